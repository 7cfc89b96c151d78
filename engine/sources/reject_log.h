#pragma once

#include "engine/io/formats/rows/row_parser.h"

#include <cstdio>
#include <mutex>

namespace isofield {

/// The file of `--rejects`: CSV with a line for each rejected row. Threads may share one.
class RejectLog {
public:
    /// Throws IoError, and leaves a file alone that is not such a list.
    explicit RejectLog(const std::string& path);

    /// The rows are in the file on return. Throws IoError.
    void add(const std::string& source, std::span<const RejectedRow> rows);

private:
    void write(const std::string& text);

    std::string m_path;
    std::mutex m_mutex;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_file{nullptr, std::fclose};
};

/// "feed.csv:12: the reason".
[[nodiscard]] std::string describeReject(const std::string& source, const RejectedRow& row);

} // namespace isofield
