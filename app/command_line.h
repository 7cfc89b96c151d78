#pragma once

#include "engine/model/plan/settings.h"
#include "engine/model/project.h"

namespace isofield {

/// What the user asked for, still as text.
struct Request {
    int (*command)(const Request&) = nullptr;
    /// Sources, or a scenario.
    std::vector<std::string> operands;
    /// The options that shape the plan.
    Options options;
    /// The options of the command itself. A flag that is set has empty text.
    Options own;

    /// The command's own options that may be given again, in their order.
    std::map<std::string, std::vector<std::string>> lists;

    /// The job: that of a project among the sources, with all else that is given in place of its own. Throws an Error.
    [[nodiscard]] Project project() const;
    /// Throws UsageError if an operand is a project.
    void refuseProjects() const;
    /// Writes the job to the file of `--save-project`. False if there is none. Throws an Error.
    [[nodiscard]] bool savesProject(const Project& job) const;

    // These calls check the text of one of the command's own options, and throw UsageError.
    [[nodiscard]] std::optional<int> integer(const std::string& name, int least, int most) const;
    [[nodiscard]] std::optional<double> number(const std::string& name, double least, double most) const;
    [[nodiscard]] std::optional<std::string> path(const std::string& name) const;

    [[nodiscard]] unsigned threads() const;
    [[nodiscard]] std::optional<double> speed() const { return number("speed", 1e-6, 1e15); }
    [[nodiscard]] std::optional<int> frames() const { return integer("frames", 1, 2'000'000'000); }
    [[nodiscard]] std::size_t mostFrames() const { return frames() ? std::size_t(*frames()) : SIZE_MAX; }
};

/// Nullopt once help or the version has been printed. Throws UsageError.
[[nodiscard]] std::optional<Request> parseCommandLine(std::vector<std::string> arguments);

} // namespace isofield
