#pragma once

#include "engine/server/http.h"

namespace isofield {

/// The web page or one of its files, which are built into the program. Nullopt for any other path.
[[nodiscard]] std::optional<HttpReply> pageFileAt(const std::string& path);

} // namespace isofield
