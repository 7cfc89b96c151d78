#pragma once

#include <gdal_priv.h>

namespace isofield {

/// An item of a dataset's or a band's metadata, or empty.
[[nodiscard]] inline std::string itemOf(GDALMajorObject& object, const std::string& key, const char* domain = "") {
    const char* text = CSLFetchNameValue(object.GetMetadata(domain), key.c_str());
    return text ? text : "";
}

} // namespace isofield
