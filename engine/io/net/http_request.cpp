#include "engine/io/net/http_request.h"

#include "engine/base/text.h"
#include "engine/io/net/links.h"

#include <mutex>

namespace isofield {

CurlRequest::CurlRequest(const Address& address, const LinkOptions& options) : m_name{address.name} {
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
    if (!options.caFile.empty()) // curl would also trust the system's folder of authorities
        set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    set(CURLOPT_WRITEFUNCTION, &CurlRequest::onBytes);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_XFERINFOFUNCTION, &CurlRequest::onProgress);
    set(CURLOPT_XFERINFODATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
}

void CurlRequest::setHeaders(const std::vector<std::string>& lines) {
    curl_slist* list = nullptr;
    for (const std::string& line : lines)
        list = curl_slist_append(list, line.c_str());
    m_headers.reset(list);
    set(CURLOPT_HTTPHEADER, list);
}

std::string CurlRequest::Outcome::problem() const {
    return fault == CURLE_WRITE_ERROR ? "the answer is larger than 16 MiB"
           : fault != CURLE_OK        ? lowerCase(curl_easy_strerror(fault))
           : status / 100 == 2        ? ""
                                      : "the server answers " + std::to_string(status);
}

CurlRequest::Outcome CurlRequest::make(const std::stop_token& stop) {
    m_stop = stop;
    answer.clear();
    Outcome outcome{curl_easy_perform(m_curl.get())};
    curl_easy_getinfo(m_curl.get(), CURLINFO_RESPONSE_CODE, &outcome.status);
    curl_off_t seconds = 0;
    curl_easy_getinfo(m_curl.get(), CURLINFO_RETRY_AFTER, &seconds);
    outcome.retryAfter = std::chrono::seconds{std::clamp<curl_off_t>(seconds, 0, 3600)};
    return outcome;
}

std::string CurlRequest::makeOnce(const std::stop_token& stop) {
    const Outcome outcome = make(stop);
    if (outcome.fault != CURLE_OK)
        throw IoError{"", outcome.problem(), ""};
    if (outcome.status / 100 == 2)
        return std::move(answer);
    // 408, 425 and 429 ask for the same request later.
    const bool isFinal =
        outcome.status / 100 == 4 && outcome.status != 408 && outcome.status != 425 && outcome.status != 429;
    throw Declined{outcome.problem(), isFinal, outcome.retryAfter};
}

std::string CurlRequest::header(const char* name) const {
    std::vector<std::string> values;
    for (curl_header* found = nullptr;
         curl_easy_header(m_curl.get(), name, values.size(), CURLH_HEADER, -1, &found) == CURLHE_OK;)
        values.emplace_back(found->value);
    return join(values);
}

std::string CurlRequest::textOf(CURLINFO what) const {
    const char* text = nullptr;
    curl_easy_getinfo(m_curl.get(), what, &text);
    return text ? text : "";
}

/// The bytes are unpacked already, so the limit holds for a small answer that unpacks into a huge one.
std::size_t CurlRequest::onBytes(char* bytes, std::size_t size, std::size_t count, void* request) {
    std::string& body = static_cast<CurlRequest*>(request)->answer;
    return body.append(bytes, size * count).size() <= Message::largest ? count : 0;
}

int CurlRequest::onProgress(void* request, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<CurlRequest*>(request)->m_stop.stop_requested();
}

std::string postToHttp(const Address& address, const LinkOptions& options, const std::string& id,
                       const std::string& body, const std::stop_token& stop) {
    CurlRequest request{address, options};
    request.set(CURLOPT_FOLLOWLOCATION, 0L); // a redirected POST would go on as a GET, and seem delivered
    request.setHeaders({"Content-Type: application/json", "Idempotency-Key: " + id}); // curl leaves out an empty one
    request.set(CURLOPT_POSTFIELDS, body.c_str());
    return request.makeOnce(stop);
}

std::string fetch(const Address& address, const LinkOptions& options, const std::stop_token& stop) {
    return CurlRequest{address, options}.makeOnce(stop);
}

} // namespace isofield
