#include "engine/core/errors.h"
#include "engine/core/text.h"
#include "engine/net/links.h"

#include <curl/curl.h>

#include <mutex>

namespace isofield {
namespace {

class HttpPoller final : public Receiver {
public:
    HttpPoller(const Address& address, const LinkOptions& options) : m_name{address.name}, m_period{options.poll} {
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
        set(CURLOPT_WRITEFUNCTION, &HttpPoller::onBytes);
        set(CURLOPT_WRITEDATA, this);
        set(CURLOPT_XFERINFOFUNCTION, &HttpPoller::onProgress);
        set(CURLOPT_XFERINFODATA, this);
        set(CURLOPT_NOPROGRESS, 0L);
    }

    void run(Inbox& inbox, const std::stop_token& stop) override {
        m_stop = stop;
        while (!stop.stop_requested()) {
            const auto due = std::chrono::steady_clock::now() + m_period;
            if (const std::string fault = fetch(); fault.empty()) {
                m_everAnswered = true;
                inbox.setState(LinkState::Connected, "polled every " + formatDuration(m_period));
                inbox.addMessage({.payload = m_body, .polled = true});
            } else if (!stop.stop_requested()) {
                inbox.setState(LinkState::Retrying, fault);
            }
            inbox.flush();
            idleFor(std::chrono::ceil<Duration>(due - std::chrono::steady_clock::now()), inbox, stop);
        }
    }

private:
    template <class Value>
    void set(CURLoption option, Value value) {
        if (const CURLcode fault = curl_easy_setopt(m_curl.get(), option, value))
            throw IoError{m_name, curl_easy_strerror(fault), "check the URL"};
    }

    /// Why there is no body; empty if there is one. curl's own account of a fault may hold the URL, and is not used.
    std::string fetch() {
        m_body.clear();
        const CURLcode fault = curl_easy_perform(m_curl.get());
        long status = 0;
        curl_easy_getinfo(m_curl.get(), CURLINFO_RESPONSE_CODE, &status);
        if (fault == CURLE_URL_MALFORMAT)
            throw UsageError{m_name, "the URL is malformed", "write a space in it as %20"};
        if (!m_everAnswered && fault == CURLE_PEER_FAILED_VERIFICATION)
            throw IoError{m_name, "the server's certificate is not trusted for this host",
                          "give its authority with --ca-file"};
        if (!m_everAnswered && (status == 401 || status == 403))
            throw IoError{m_name, "the server answers " + std::to_string(status),
                          "put the user in the URL, and the password in ISOFIELD_PASSWORD or --password-file"};
        if (fault == CURLE_WRITE_ERROR)
            return "the answer is larger than 16 MiB";
        if (fault != CURLE_OK)
            return lowerCase(curl_easy_strerror(fault));
        return status / 100 == 2 ? "" : "the server answers " + std::to_string(status);
    }

    /// The bytes are unpacked already, so the limit holds for a small answer that unpacks into a huge one.
    static std::size_t onBytes(char* bytes, std::size_t, std::size_t count, void* poller) {
        std::string& body = static_cast<HttpPoller*>(poller)->m_body;
        return body.append(bytes, count).size() <= Message::largest ? count : 0;
    }

    static int onProgress(void* poller, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
        return static_cast<HttpPoller*>(poller)->m_stop.stop_requested();
    }

    std::string m_name;
    Duration m_period;
    std::unique_ptr<CURL, void (*)(CURL*)> m_curl{nullptr, curl_easy_cleanup};
    std::string m_body;
    std::stop_token m_stop;
    bool m_everAnswered = false;
};

} // namespace

std::unique_ptr<Receiver> pollHttp(const Address& address, const LinkOptions& options) {
    return std::make_unique<HttpPoller>(address, options);
}

} // namespace isofield
