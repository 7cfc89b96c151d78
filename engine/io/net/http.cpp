#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/net/links.h"

#include <curl/curl.h>

#include <mutex>

namespace isofield {
namespace {

/// One request, which can be made again and again.
class HttpRequest {
public:
    HttpRequest(const Address& address, const LinkOptions& options) : m_name{address.name} {
        static std::once_flag once;
        std::call_once(once, curl_global_init, CURL_GLOBAL_DEFAULT);
        m_curl.reset(curl_easy_init());
        set(CURLOPT_URL, address.path.c_str());
        set(CURLOPT_PROTOCOLS_STR, "http,https");
        set(CURLOPT_REDIR_PROTOCOLS_STR, address.secure ? "https" : "http,https");
        set(CURLOPT_FOLLOWLOCATION, 1L);
        set(CURLOPT_MAXREDIRS, 5L);
        set(CURLOPT_ACCEPT_ENCODING, "");
        set(CURLOPT_USERAGENT, "isofield");
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_CONNECTTIMEOUT, 10L);
        set(CURLOPT_TIMEOUT, 60L);
        set(CURLOPT_LOW_SPEED_LIMIT, 1L);
        set(CURLOPT_LOW_SPEED_TIME, 15L);
        if (address.host == "localhost" || address.host.starts_with("127.") || address.host == "::1")
            set(CURLOPT_NOPROXY, "*");
        if (!address.user.empty()) {
            set(CURLOPT_USERNAME, address.user.c_str());
            set(CURLOPT_PASSWORD, passwordFor(address, options).value_or("").c_str());
        }
        for (const auto& [option, path] : {std::pair{CURLOPT_CAINFO, options.caFile},
                                           {CURLOPT_SSLCERT, options.certFile},
                                           {CURLOPT_SSLKEY, options.keyFile}})
            if (!path.empty())
                set(option, path.c_str());
        set(CURLOPT_WRITEFUNCTION, &HttpRequest::onBytes);
        set(CURLOPT_WRITEDATA, this);
        set(CURLOPT_XFERINFOFUNCTION, &HttpRequest::onProgress);
        set(CURLOPT_XFERINFODATA, this);
        set(CURLOPT_NOPROGRESS, 0L);
    }

    template <class Value>
    void set(CURLoption option, Value value) {
        if (const CURLcode fault = curl_easy_setopt(m_curl.get(), option, value))
            throw IoError{m_name, curl_easy_strerror(fault), "check the URL"};
    }

    struct Outcome {
        CURLcode fault = CURLE_OK;
        long status = 0;

        /// Empty if all went well. curl's own account of a fault may hold the URL, and is not used.
        [[nodiscard]] std::string problem() const {
            return fault == CURLE_WRITE_ERROR ? "the answer is larger than 16 MiB"
                   : fault != CURLE_OK        ? lowerCase(curl_easy_strerror(fault))
                   : status / 100 == 2        ? ""
                                              : "the server answers " + std::to_string(status);
        }
    };
    Outcome make(const std::stop_token& stop) {
        m_stop = stop;
        answer.clear();
        Outcome outcome{curl_easy_perform(m_curl.get())};
        curl_easy_getinfo(m_curl.get(), CURLINFO_RESPONSE_CODE, &outcome.status);
        return outcome;
    }

    /// Returns the answer, or throws Declined or IoError.
    std::string makeOnce(const std::stop_token& stop) {
        const Outcome outcome = make(stop);
        if (outcome.fault != CURLE_OK)
            throw IoError{"", outcome.problem(), ""};
        if (outcome.status / 100 == 2)
            return std::move(answer);
        curl_off_t seconds = 0;
        curl_easy_getinfo(m_curl.get(), CURLINFO_RETRY_AFTER, &seconds);
        // 408, 425 and 429 ask for the same request later.
        const bool isFinal =
            outcome.status / 100 == 4 && outcome.status != 408 && outcome.status != 425 && outcome.status != 429;
        throw Declined{outcome.problem(), isFinal, std::chrono::seconds{std::clamp<curl_off_t>(seconds, 0, 3600)}};
    }

    std::string answer;

private:
    /// The bytes are unpacked already, so the limit holds for a small answer that unpacks into a huge one.
    static std::size_t onBytes(char* bytes, std::size_t, std::size_t count, void* request) {
        std::string& body = static_cast<HttpRequest*>(request)->answer;
        return body.append(bytes, count).size() <= Message::largest ? count : 0;
    }

    static int onProgress(void* request, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
        return static_cast<HttpRequest*>(request)->m_stop.stop_requested();
    }

    std::string m_name;
    std::unique_ptr<CURL, void (*)(CURL*)> m_curl{nullptr, curl_easy_cleanup};
    std::stop_token m_stop;
};

class HttpPoller final : public Receiver {
public:
    HttpPoller(const Address& address, const LinkOptions& options)
        : m_name{address.name}, m_period{options.poll}, m_request{address, options} {}

    void run(Inbox& inbox, const std::stop_token& stop) override {
        while (!stop.stop_requested()) {
            const auto due = std::chrono::steady_clock::now() + m_period;
            if (const std::string fault = fetch(stop); fault.empty()) {
                m_everAnswered = true;
                inbox.setState(LinkState::Connected, "polled every " + formatDuration(m_period));
                inbox.addMessage({.payload = m_request.answer, .polled = true});
            } else if (!stop.stop_requested()) {
                inbox.setState(LinkState::Retrying, fault);
            }
            inbox.flush();
            idleFor(std::chrono::ceil<Duration>(due - std::chrono::steady_clock::now()), inbox, stop);
        }
    }

private:
    /// Why there is no body; empty if there is one.
    std::string fetch(const std::stop_token& stop) {
        const HttpRequest::Outcome outcome = m_request.make(stop);
        const auto [fault, status] = outcome;
        if (fault == CURLE_URL_MALFORMAT)
            throw UsageError{m_name, "the URL is malformed", "write a space in it as %20"};
        if (!m_everAnswered && fault == CURLE_PEER_FAILED_VERIFICATION)
            throw IoError{m_name, "the server's certificate is not trusted for this host",
                          "give its authority with --ca-file"};
        if (!m_everAnswered && (status == 401 || status == 403))
            throw IoError{m_name, "the server answers " + std::to_string(status),
                          "put the user in the URL, and the password in ISOFIELD_PASSWORD or --password-file"};
        return outcome.problem();
    }

    std::string m_name;
    Duration m_period;
    HttpRequest m_request;
    bool m_everAnswered = false;
};

} // namespace

std::string postToHttp(const Address& address, const LinkOptions& options, const std::string& id,
                       const std::string& body, const std::stop_token& stop) {
    const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{
        curl_slist_append(curl_slist_append(nullptr, "Content-Type: application/json"),
                          ("Idempotency-Key: " + id).c_str()), // curl leaves out a header that is empty

        curl_slist_free_all};
    HttpRequest request{address, options};
    request.set(CURLOPT_FOLLOWLOCATION, 0L); // a redirected POST would go on as a GET, and seem delivered
    request.set(CURLOPT_HTTPHEADER, headers.get());
    request.set(CURLOPT_POSTFIELDS, body.c_str());
    return request.makeOnce(stop);
}

std::string fetch(const Address& address, const LinkOptions& options, const std::stop_token& stop) {
    return HttpRequest{address, options}.makeOnce(stop);
}

std::unique_ptr<Receiver> pollHttp(const Address& address, const LinkOptions& options) {
    return std::make_unique<HttpPoller>(address, options);
}

} // namespace isofield
