#pragma once

#include "engine/model/plan/settings.h"
#include "engine/model/project_view.h"
#include "engine/model/query_spec.h"

namespace isofield {

/// A job as a file: what a command line would say, any number of rules, and how it looks.
struct Project {
    static constexpr int format = 2;
    static constexpr std::string_view suffix = ".isofield";

    QuerySpec spec;
    Options options;
    /// The rules beside the one that `--alert` makes.
    std::vector<Rule> rules{};
    ProjectView view{};

    /// A project's paths count from its own folder. Throws IoError, with the line.
    [[nodiscard]] static Project load(const std::filesystem::path& path);
    /// The text of the project for that path, without the secret parts of its URLs. Throws UsageError for a URL with a
    /// password.
    [[nodiscard]] std::string text(const std::filesystem::path& path) const;
    /// Writes the text, and the URLs' secrets in a file beside it. Throws an Error.
    void save(const std::filesystem::path& path) const;

    /// The project with all that `other` gives in place of its own.
    [[nodiscard]] Project overriddenBy(const Project& other) const;

    friend bool operator==(const Project&, const Project&) = default;
};

[[nodiscard]] bool isProject(const std::string& source);

/// The rules of a project and that of the options, with the options' other settings for alerts.
[[nodiscard]] AlertOptions alertsOf(const Settings& settings, const std::vector<Rule>& rules);

} // namespace isofield
