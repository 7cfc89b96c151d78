#pragma once

#include "engine/io/net/transport.h"

#include <curl/curl.h>

#include <vector>

namespace isofield {

/// One HTTP client, whose request can be made again and again. Its calls throw IoError.
class CurlRequest {
public:
    CurlRequest(const Address& address, const LinkOptions& options);
    CurlRequest(const CurlRequest&) = delete;
    CurlRequest& operator=(const CurlRequest&) = delete;

    template <class Value>
    void set(CURLoption option, Value value) {
        if (const CURLcode fault = curl_easy_setopt(m_curl.get(), option, value))
            throw IoError{m_name, curl_easy_strerror(fault), "check the URL"};
    }
    /// Each line is "Name: value".
    void setHeaders(const std::vector<std::string>& lines);

    struct Outcome {
        CURLcode fault = CURLE_OK;
        long status = 0;
        /// How long the server has asked to be left alone, up to an hour.
        Duration retryAfter{};

        /// Empty if all went well. curl's own account of a fault may hold the URL, and is not used.
        [[nodiscard]] std::string problem() const;
    };
    Outcome make(const std::stop_token& stop);
    /// Returns the answer, or throws Declined or IoError.
    std::string makeOnce(const std::stop_token& stop);

    /// The values of the latest answer's headers with this name, joined by commas.
    [[nodiscard]] std::string header(const char* name) const;
    /// The URL that gave the latest answer, and the one to which it redirects, if it does.
    [[nodiscard]] std::string finalUrl() const { return textOf(CURLINFO_EFFECTIVE_URL); }
    [[nodiscard]] std::string redirectUrl() const { return textOf(CURLINFO_REDIRECT_URL); }

    std::string answer;

private:
    [[nodiscard]] std::string textOf(CURLINFO what) const;
    static std::size_t onBytes(char* bytes, std::size_t size, std::size_t count, void* request);
    static int onProgress(void* request, curl_off_t, curl_off_t, curl_off_t, curl_off_t);

    std::string m_name;
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> m_headers{nullptr, curl_slist_free_all};
    std::unique_ptr<CURL, void (*)(CURL*)> m_curl{nullptr, curl_easy_cleanup};
    std::stop_token m_stop;
};

} // namespace isofield
