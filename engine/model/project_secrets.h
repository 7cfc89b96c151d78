#pragma once

#include "engine/model/project.h"

// A project's HTTP URLs stand in it without their secret parts, and whole in a file beside it.
namespace isofield {

/// Takes the secret parts out of the project's URLs, and returns those URLs as they were.
std::vector<std::string> takeSecrets(Project& project);

/// Keeps the URLs beside the project at this path, in a file that only the user can read. Throws IoError.
void saveSecrets(const std::filesystem::path& project, const std::vector<std::string>& urls);

/// Completes each URL with the first one of that file which it is the public part of. A URL that has none stays as it
/// is, and is refused once it is used. Throws IoError.
void restoreSecrets(Project& project, const std::filesystem::path& path);

} // namespace isofield
