#pragma once

#include "engine/model/frame.h"

#include <functional>
#include <future>
#include <map>

namespace isofield {

using Bytes = std::shared_ptr<const std::string>;

/// A published frame, and the forms that clients have asked for it in. Threads may share one.
class EncodedFrame {
public:
    /// `tag` is that of no other edition.
    EncodedFrame(FramePtr frame, std::string tag);

    [[nodiscard]] const Frame& frame() const { return *m_frame; }
    [[nodiscard]] const std::string& tag() const { return m_tag; }
    /// As `isofield run` prints it.
    [[nodiscard]] const std::string& line() const { return m_line; }

    /// The first to ask for a form makes it, and the others wait for that. Of those that are `oneOfMany`, only the
    /// first few megabytes are kept. Throws what `make` threw.
    [[nodiscard]] Bytes form(const std::string& name, const std::function<std::string()>& make,
                             bool oneOfMany = false) const;

private:
    FramePtr m_frame;
    std::string m_tag;
    std::string m_line;
    mutable std::mutex m_mutex;
    mutable std::map<std::string, std::shared_future<Bytes>> m_forms;
    mutable std::size_t m_bytesOfMany = 0;
};

using EncodedFramePtr = std::shared_ptr<const EncodedFrame>;

/// Twelve hexadecimal digits that no earlier run is likely to have used.
[[nodiscard]] std::string randomName();

} // namespace isofield
