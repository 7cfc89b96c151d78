#pragma once

#include "engine/operators/window/window.h"
#include "engine/sources/imagery/image_feed.h"

namespace isofield {

/// The scans of an image feed, as windows that start and end at their times.
class ScanStream final : public WindowSource {
public:
    /// Starts with the scan that stands at `from`, and gives each scan for so many cuts. `feed` must outlive it.
    ScanStream(const ImageFeed& feed, std::size_t cuts, Time from)
        : m_feed{feed}, m_cuts{cuts}, m_scan{feed.scanAt(from)} {}

    [[nodiscard]] std::optional<Window> next(const std::stop_token& stop) override;
    [[nodiscard]] bool isReady() override;

private:
    const ImageFeed& m_feed;
    std::size_t m_cuts;
    ScanPtr m_scan;
    std::size_t m_given = 0; // of that scan
};

} // namespace isofield
