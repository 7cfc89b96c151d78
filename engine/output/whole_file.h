#pragma once

#include <filesystem>
#include <string_view>

namespace isofield {

/// Writes under a hidden name, then renames, so that the file appears whole or not at all. Throws IoError.
void writeWholeFile(const std::filesystem::path& path, std::string_view bytes);

} // namespace isofield
