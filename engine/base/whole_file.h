#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace isofield {

/// Writes a file under a hidden name, then renames, so that the file appears whole or not at all. Throws IoError.
void writeWholeFile(const std::filesystem::path& path, std::string_view bytes);

/// Writes a file atomically through `write`, which is given the hidden path and returns false if it fails.
void writeWholeFile(const std::filesystem::path& path, const std::function<bool(const std::filesystem::path&)>& write);

} // namespace isofield
