#pragma once

#include "engine/operators/window/window.h"
#include "engine/sources/imagery/image_feed.h"

namespace isofield {

/// The scans of an image feed, as windows that start and end at their times.
class ScanStream final : public WindowSource {
public:
    /// Starts with the scan that stands at `from`, and gives each scan once for each of `specs` window specs.
    /// `feed` must outlive the stream.
    ScanStream(const ImageFeed& feed, std::size_t specs, Time from)
        : m_feed{feed}, m_specs{specs}, m_scan{feed.scanAt(from)} {}

    [[nodiscard]] std::optional<Window> next(const std::stop_token& stop) override;
    [[nodiscard]] bool isReady() override;

private:
    const ImageFeed& m_feed;
    std::size_t m_specs;
    ScanPtr m_scan;
    std::size_t m_given = 0; // windows of that scan
};

} // namespace isofield
