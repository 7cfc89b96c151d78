#include "tests/support/scratch_folder.h"

#include <fstream>
#include <random>
#include <sstream>

namespace isofield {

ScratchFolder::ScratchFolder() {
    do
        m_path = std::filesystem::temp_directory_path() / ("isofield-test-" + std::to_string(std::random_device{}()));
    while (!std::filesystem::create_directory(m_path));
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

std::string ScratchFolder::write(const std::string& name, std::string_view bytes) const {
    std::ofstream{path(name), std::ios::binary} << bytes;
    return path(name);
}

std::string contentsOf(const std::string& path) {
    std::ostringstream bytes;
    bytes << std::ifstream{path, std::ios::binary}.rdbuf();
    return bytes.str();
}

} // namespace isofield
