#pragma once

#include "engine/base/errors.h"
#include "engine/model/frame.h"

#include <filesystem>
#include <map>
#include <stop_token>

namespace isofield {

/// What a command line would say. docs/architecture.md has an example.
struct PipelineSpec {
    /// The sources of each stream. Without a query, the one stream is called "sensors".
    std::map<std::string, std::vector<std::string>> streams{};
    std::vector<std::string> queries{};
    std::map<std::string, std::string> parameters{};
    /// By their names without dashes, as text: {"above", "55.4"}.
    std::map<std::string, std::string> options{};
    /// Zero takes all cores.
    unsigned threads = 0;

    /// A project's sources, queries and options. Throws an Error.
    [[nodiscard]] static PipelineSpec ofProject(const std::filesystem::path& path);
};

/// The engine for other programs: sources are opened, a plan is fitted, and its frames are taken one moment at a time.
/// One thread uses it, except for `finish`. Its calls throw an Error, or Cancelled once their token is triggered.
class Pipeline {
public:
    /// It reads files whole, and listens to a live source for as long as fitting takes. `notice` may be called on any
    /// thread.
    explicit Pipeline(const PipelineSpec& spec, NoticeSink notice = {}, const std::stop_token& stop = {});
    ~Pipeline();

    /// The options that were left open, as they were fitted.
    [[nodiscard]] const std::map<std::string, std::string>& fitted() const;
    /// The typed plan, as `--explain` prints it.
    [[nodiscard]] const std::string& explanation() const;

    /// The frames of the next moment that has any, with every cell and the regions' outlines; none at the end. For a
    /// live source it waits, and also gives previews.
    [[nodiscard]] Frames next(const std::stop_token& stop = {});
    /// From any thread: live sources stop, and their open windows are the last.
    void finish();
    /// As the summary of `isofield run`.
    [[nodiscard]] RowCounts rows() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace isofield
