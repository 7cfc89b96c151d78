#pragma once

#include "engine/pipeline/job.h"

namespace isofield {

/// To stdout, at once. Throws IoError.
void printOutput(std::string_view text);

/// Keeps what libraries print, as GRIB's decoder does, out of the output. Call it once, before any thread starts.
void guardOutput();

/// While this object lives, lines for stderr are written from another thread, and dropped beyond 4 MiB if no one reads
/// them. Make it after `onInterrupt`, and let it outlive all threads that print.
class DetachedErrors {
public:
    DetachedErrors();
    ~DetachedErrors();
    DetachedErrors(const DetachedErrors&) = delete;
    DetachedErrors& operator=(const DetachedErrors&) = delete;
};

// To stderr, a line each.
void printNotice(const Notice& notice);
void printError(const std::string& text);
/// The plan's warnings, and what was fitted as options to paste.
void printFit(const FittedDefaults& fitted);
/// Says so if the scene is simulated.
void printOrigin(const Scene& scene);
/// Says so once for each simulated scene among the feeds.
void printOrigins(const Feeds& feeds);

/// Shows how far a long load has got, on one line of a terminal.
class LoadProgress {
public:
    ~LoadProgress() { clear(); }

    /// The listener prints notices too, from any thread, and must not outlive this object.
    [[nodiscard]] LoadListener listener();
    void clear();
    [[nodiscard]] const RowCounts& rows() const { return m_rows; }

private:
    RowCounts m_rows;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
    std::atomic<bool> m_shown = false;
};

} // namespace isofield
