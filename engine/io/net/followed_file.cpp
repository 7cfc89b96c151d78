#include "engine/base/errors.h"
#include "engine/io/net/descriptor.h"
#include "engine/io/net/links.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <vector>

namespace isofield {
namespace {

/// Reads a file from its start, and then whatever is added. A file that is renamed away is read to its end, and one
/// that is emptied or written over is read again from its start.
class FollowedFile final : public Receiver {
public:
    explicit FollowedFile(std::string path) : m_path{std::move(path)} {}

    void run(Inbox& inbox, const std::stop_token& stop) override {
        pumpUntil(stop, [&](int timeoutMs) {
            const bool any = pump(inbox);
            inbox.flush();
            if (!any)
                sleepFor(std::chrono::milliseconds{timeoutMs}, stop);
            return any;
        });
        if (m_file)
            inbox.endChannel(ChannelId{m_generation}, ChannelEnd::Broken);
    }

private:
    static constexpr std::size_t tailBytes = 256;

    bool pump(Inbox& inbox) {
        if (!m_file && !openFile(inbox))
            return false;
        // Asked before the read, so that nothing can slip into the old file between its end and the switch.
        const bool replaced = isReplaced();
        // Reading the tail again shows a file that was emptied, even if it has since grown past this place.
        const ssize_t got = pread(m_file.get(), m_buffer.data(), m_buffer.size(), m_offset - off_t(m_tail.size()));
        if (got < 0) {
            inbox.setState(LinkState::Retrying, systemReason());
            return false;
        }
        const std::string_view bytes{m_buffer.data(), std::size_t(got)};
        if (replaced && bytes == m_tail && !m_tail.empty()) {
            // A writer may replace the file with a longer copy. If the new file is no copy, the tail will not match.
            if (Descriptor successor{open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)}) {
                m_file = std::move(successor);
                return true;
            }
        }
        if (!bytes.starts_with(m_tail) || (replaced && bytes.size() == m_tail.size())) {
            inbox.endChannel(ChannelId{m_generation++}, ChannelEnd::Rotated);
            m_file = Descriptor{};
            return true;
        }
        const std::string_view fresh = bytes.substr(m_tail.size());
        m_offset += off_t(fresh.size());
        m_tail = bytes.substr(bytes.size() - std::min(bytes.size(), tailBytes));
        if (!fresh.empty())
            inbox.addBytes(ChannelId{m_generation}, fresh);
        return !fresh.empty();
    }

    bool openFile(Inbox& inbox) {
        m_file = Descriptor{open(m_path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
        m_file ? inbox.setState(LinkState::Connected, "") : inbox.setState(LinkState::Retrying, systemReason());
        m_offset = 0;
        m_tail.clear();
        return bool(m_file);
    }

    /// A writer goes on with the old file until it is told, so the new one counts once it has something in it.
    [[nodiscard]] bool isReplaced() const {
        struct stat ours {
        }, named{};
        return fstat(m_file.get(), &ours) == 0 && stat(m_path.c_str(), &named) == 0 && named.st_size > 0 &&
               (named.st_ino != ours.st_ino || named.st_dev != ours.st_dev);
    }

    std::string m_path;
    Descriptor m_file;
    off_t m_offset = 0;
    std::string m_tail; // the last bytes that were read
    std::uint64_t m_generation = 0;
    std::vector<char> m_buffer = std::vector<char>(readBytes);
};

} // namespace

std::unique_ptr<Receiver> followFile(const Address& address) {
    return std::make_unique<FollowedFile>(address.path);
}

} // namespace isofield
