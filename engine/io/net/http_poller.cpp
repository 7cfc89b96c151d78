#include "engine/base/text.h"
#include "engine/base/text_file.h"
#include "engine/io/net/http_pages.h"
#include "engine/io/net/http_request.h"
#include "engine/io/net/links.h"

#include <utility>

namespace isofield {
namespace {

using namespace std::chrono_literals;

std::vector<std::string> headersIn(const std::string& path) {
    std::vector<std::string> headers;
    if (path.empty())
        return headers;
    std::string text;
    TextFile{path}.readLines(text, std::size_t{1} << 20);
    std::erase(text, '\r');
    std::size_t number = 0;
    for (const std::string& whole : split(text, '\n')) {
        ++number;
        const std::string_view line = trimmed(whole);
        if (line.empty() || line.starts_with('#'))
            continue;
        const std::size_t colon = line.find(':');
        if (colon == 0 || colon == line.npos || line.find_first_of(" \t=") < colon)
            throw IoError{path + ":" + std::to_string(number), "the line is no header",
                          "write it as in X-API-Key: abc123"};
        headers.emplace_back(line);
    }
    return headers;
}

/// Fetches all the pages of an answer, again and again.
class HttpPoller final : public Receiver {
public:
    HttpPoller(const Address& address, const LinkOptions& options)
        : m_address{address}, m_period{options.poll}, m_headers{headersIn(options.headerFile)},
          m_request{address, options} {
        // curl would send the headers on to any host that a redirect names.
        m_request.set(CURLOPT_FOLLOWLOCATION, long{m_headers.empty()});
    }

    void run(Inbox& inbox, const std::stop_token& stop) override {
        while (!stop.stop_requested()) {
            const auto due = std::chrono::steady_clock::now() + m_period;
            poll(inbox, stop);
            inbox.addMessage({.payload = {}, .polled = true});
            inbox.flush();
            idleFor(std::max(std::chrono::ceil<Duration>(due - std::chrono::steady_clock::now()), m_pause), inbox,
                    stop);
        }
    }

private:
    static constexpr std::size_t mostPages = 1000;

    /// What an unchanged page would say again.
    struct Page {
        std::string tag;
        std::string next;
    };

    void poll(Inbox& inbox, const std::stop_token& stop) {
        std::map<std::string, Page> pages; // by URL
        std::string url = m_address.path, origin = url, gap;
        for (std::size_t refusals = 0; !url.empty() && !pages.contains(url) && gap.empty() && !stop.stop_requested();) {
            const CurlRequest::Outcome outcome = request(url, inbox.wantsRepeats(), stop);
            const bool isWhole = outcome.fault == CURLE_OK;
            if (isWhole && outcome.status == 304 && m_pages.contains(url)) {
                url = (pages[url] = m_pages.at(url)).next;
            } else if (const std::string target = m_request.redirectUrl(); isWhole && !target.empty()) {
                url = (pages[url] = {"", target}).next;
            } else if (outcome.problem().empty()) {
                const PageLinks links = linksOf(m_request.finalUrl(), m_request.header("Link"), m_request.answer);
                if (pages.empty())
                    origin = m_request.finalUrl();
                if (!links.isEmpty)
                    inbox.addMessage({.payload = m_request.answer, .polled = true, .hasMore = true});
                url = (pages[url] = {m_request.header("ETag"), links.next}).next;
                m_everAnswered = true;
            } else if (!pages.empty() && outcome.status == 429 && m_pause <= 1min && ++refusals <= 10) {
                sleepFor(m_pause, stop); // starting over would meet the server's limit at the same page again
                continue;
            } else if (!stop.stop_requested()) {
                inbox.setState(LinkState::Retrying, outcome.problem());
                if (!pages.empty())
                    inbox.setGap("its later pages", "page " + std::to_string(pages.size() + 1) + " is missing, since " +
                                                        outcome.problem());
                return;
            }
            if (!url.empty() && !haveOneOrigin(url, origin))
                gap = "the server leads on to another origin, which gets no request, so readings are missing; give "
                      "that URL as a source";
            else if (!url.empty() && pages.size() >= mostPages)
                gap = "the answer has over " + formatCount(mostPages) +
                      " pages, so readings are missing; ask for larger pages or a shorter span";
        }
        if (stop.stop_requested())
            return;
        m_pages = std::move(pages);
        inbox.setState(LinkState::Connected, "polled every " + formatDuration(m_period));
        inbox.setGap("its later pages", gap);
    }

    /// Throws an Error for what trying again will not mend.
    CurlRequest::Outcome request(const std::string& url, bool wantsRepeats, const std::stop_token& stop) {
        std::vector<std::string> headers = m_headers;
        if (const auto known = m_pages.find(url); known != m_pages.end() && !known->second.tag.empty() && !wantsRepeats)
            headers.push_back("If-None-Match: " + known->second.tag);
        m_request.setHeaders(headers);
        m_request.set(CURLOPT_URL, url.c_str());
        const CurlRequest::Outcome outcome = m_request.make(stop);
        m_pause = outcome.retryAfter > 0s && outcome.status >= 400 ? outcome.retryAfter
                  : outcome.status == 429
                      ? std::clamp<Duration>(2 * m_pause, std::min<Duration>(2 * m_period, 10min), 10min)
                      : 0s;
        if (m_everAnswered)
            return outcome;
        if (outcome.fault == CURLE_URL_MALFORMAT)
            throw UsageError{m_address.name, "the URL is malformed", "write a space in it as %20"};
        if (outcome.fault == CURLE_PEER_FAILED_VERIFICATION)
            throw IoError{m_address.name, "the server's certificate is not trusted for this host",
                          "give its authority with --ca-file"};
        if (outcome.status == 401 || outcome.status == 403)
            throw IoError{m_address.name, outcome.problem(),
                          "put the user in the URL, and the password in ISOFIELD_PASSWORD or --password-file; give an "
                          "API key in --header-file"};
        return outcome;
    }

    Address m_address;
    Duration m_period;
    std::vector<std::string> m_headers;
    CurlRequest m_request;
    std::map<std::string, Page> m_pages; // of the latest whole answer
    Duration m_pause{};                  // that the server has asked for
    bool m_everAnswered = false;
};

} // namespace

std::unique_ptr<Receiver> pollHttp(const Address& address, const LinkOptions& options) {
    return std::make_unique<HttpPoller>(address, options);
}

} // namespace isofield
