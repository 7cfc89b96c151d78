#pragma once

#include <string>

// How a server's answer leads to its next page.
namespace isofield {

struct PageLinks {
    /// The whole URL of the next page; empty if there is none.
    std::string next{};
    /// The page is JSON whose list of records is empty.
    bool isEmpty = false;
};

/// Looks at the `Link` header, at the links of OGC API and SensorThings, and at ArcGIS's `exceededTransferLimit`.
[[nodiscard]] PageLinks linksOf(const std::string& url, const std::string& linkHeader, const std::string& body);

/// Whether two URLs have one scheme, host and port.
[[nodiscard]] bool haveOneOrigin(const std::string& a, const std::string& b);

} // namespace isofield
