#include "engine/base/errors.h"
#include "engine/io/net/links.h"

#include <poll.h>
#include <unistd.h>

#include <vector>

namespace isofield {
namespace {

class StandardInput final : public Receiver {
public:
    void run(Inbox& inbox, const std::stop_token& stop) override {
        inbox.setState(LinkState::Connected, "");
        std::vector<char> buffer(readBytes);
        for (; !stop.stop_requested(); inbox.flush()) {
            // Asio would make standard input non-blocking, also for the shell that shares it.
            if (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, patienceMs) <= 0)
                continue;
            const ssize_t got = read(STDIN_FILENO, buffer.data(), buffer.size());
            if (got == 0)
                return inbox.endChannel({}, ChannelEnd::Whole);
            if (got > 0)
                inbox.addBytes({}, {buffer.data(), std::size_t(got)});
            else if (errno != EINTR && errno != EAGAIN)
                throw IoError{"standard input", systemReason(), "pipe the readings in, or name their file"};
        }
        inbox.endChannel({}, ChannelEnd::Broken);
    }
};

} // namespace

std::unique_ptr<Receiver> readStandardInput() {
    return std::make_unique<StandardInput>();
}

} // namespace isofield
