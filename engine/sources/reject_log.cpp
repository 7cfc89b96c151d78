#include "engine/sources/reject_log.h"

#include "engine/base/encoding.h"
#include "engine/base/text.h"

#include <filesystem>
#include <fstream>

namespace isofield {
namespace {

constexpr std::string_view header = "source,line,reason,row\n";

} // namespace

RejectLog::RejectLog(const std::string& path) : m_path{path} {
    // A slip such as "--rejects feed.csv" must not cost the feed.
    std::error_code ignored;
    if (std::string first; std::filesystem::is_regular_file(path, ignored) &&
                           std::getline(std::ifstream{path}, first) && first + "\n" != header)
        throw IoError{path, "this file exists, and is no list of rejected rows", "give --rejects a new name"};
    m_file.reset(std::fopen(path.c_str(), "wb"));
    write(std::string{header});
}

void RejectLog::add(const std::string& source, std::span<const RejectedRow> rows) {
    std::string text;
    for (const RejectedRow& row : rows)
        text += join({csvField(source), row.line ? std::to_string(row.line) : "", csvField(row.reason),
                      csvField(printable(validUtf8(row.text))) + "\n"},
                     ",");
    if (!text.empty())
        write(text);
}

void RejectLog::write(const std::string& text) {
    const std::lock_guard lock{m_mutex};
    if (!m_file || std::fwrite(text.data(), 1, text.size(), m_file.get()) != text.size() ||
        std::fflush(m_file.get()) != 0)
        throw IoError{m_path, "cannot list the rejected rows: " + systemReason(),
                      "check that the folder exists, is yours to write and has room"};
}

std::string describeReject(const std::string& source, const RejectedRow& row) {
    return printable(source + (row.line ? ":" + std::to_string(row.line) : "") + ": " + row.reason);
}

} // namespace isofield
