#include "engine/io/net/http_pages.h"

#include "engine/base/text.h"

#include <curl/curl.h>
#include <simdjson.h>

namespace isofield {
namespace {

class CurlUrl {
public:
    explicit CurlUrl(const std::string& text) { set(CURLUPART_URL, text); }

    /// A whole URL is resolved against the present one.
    bool set(CURLUPart part, const std::string& text) {
        return curl_url_set(m_url.get(), part, text.c_str(), 0) == CURLUE_OK;
    }
    [[nodiscard]] std::string get(CURLUPart part) const {
        char* text = nullptr;
        curl_url_get(m_url.get(), part, &text, part == CURLUPART_PORT ? CURLU_DEFAULT_PORT : 0);
        const std::unique_ptr<char, void (*)(void*)> owned{text, curl_free};
        return text ? text : "";
    }

private:
    std::unique_ptr<CURLU, void (*)(CURLU*)> m_url{curl_url(), curl_url_cleanup};
};

/// The header is a list such as `<URL>; rel="prev", <URL>; rel="next last"`.
std::string nextInHeader(const std::string& header) {
    for (const std::string& link : split(header, '<')) {
        const std::size_t end = link.find('>');
        for (const std::string& parameter : split(end == link.npos ? "" : lowerCase(link.substr(end + 1)), ';')) {
            std::string words = parameter;
            std::replace_if(
                words.begin(), words.end(), [](char c) { return c == '"' || c == '=' || c == ','; }, ' ');
            if (trimmed(words).starts_with("rel ") && (words + " ").find(" next ") != words.npos)
                return link.substr(0, end);
        }
    }
    return {};
}

std::string nextInBody(simdjson::dom::element body) {
    std::string_view text;
    if (!body["@iot.nextLink"].get(text) || !body["@odata.nextLink"].get(text) || !body["@nextLink"].get(text))
        return std::string{text};
    if (simdjson::dom::array links; !body["links"].get(links))
        for (const simdjson::dom::element link : links)
            if (!link["rel"].get(text) && text == "next" && !link["href"].get(text))
                return std::string{text};
    return {};
}

std::string withResultOffsetMovedBy(const std::string& url, std::size_t records) {
    CurlUrl next{url};
    std::vector<std::string> parameters;
    auto offset = double(records);
    for (const std::string& parameter : split(next.get(CURLUPART_QUERY), '&'))
        if (lowerCase(parameter).starts_with("resultoffset="))
            offset += parseNumber(parameter.substr(parameter.find('=') + 1)).value_or(0);
        else if (!parameter.empty())
            parameters.push_back(parameter);
    parameters.push_back("resultOffset=" + std::to_string(std::int64_t(std::clamp(offset, 0.0, 1e15))));
    next.set(CURLUPART_QUERY, join(parameters, "&"));
    return next.get(CURLUPART_URL);
}

} // namespace

PageLinks linksOf(const std::string& url, const std::string& linkHeader, const std::string& body) {
    PageLinks links{nextInHeader(linkHeader)};
    simdjson::dom::parser parser;
    const std::size_t start = body.find_first_not_of(" \t\r\n");
    if (simdjson::dom::element root;
        start != body.npos && (body[start] == '{' || body[start] == '[') && !parser.parse(body).get(root)) {
        std::optional<std::size_t> records;
        for (const char* list : {"", "/features", "/value", "/results", "/data", "/items"})
            if (simdjson::dom::array found; !records && !root.at_pointer(list).get(found))
                records = found.size();
        links.isEmpty = records == 0U || trimmed(body) == "{}";
        if (links.next.empty())
            links.next = nextInBody(root);
        for (const char* flag : {"/exceededTransferLimit", "/properties/exceededTransferLimit"})
            if (bool isSet = false; links.next.empty() && !root.at_pointer(flag).get(isSet) && isSet && records > 0U)
                links.next = withResultOffsetMovedBy(url, *records);
    }
    // SensorThings servers leave the spaces of a filter in their links.
    for (std::size_t at = 0; (at = links.next.find(' ', at)) != std::string::npos;)
        links.next.replace(at, 1, "%20");
    if (CurlUrl whole{url}; !links.next.empty() && whole.set(CURLUPART_URL, links.next))
        links.next = whole.get(CURLUPART_URL);
    return links;
}

bool haveOneOrigin(const std::string& a, const std::string& b) {
    const auto originOf = [](const CurlUrl& url) {
        return lowerCase(join({url.get(CURLUPART_SCHEME), url.get(CURLUPART_HOST), url.get(CURLUPART_PORT)}));
    };
    return originOf(CurlUrl{a}) == originOf(CurlUrl{b});
}

} // namespace isofield
