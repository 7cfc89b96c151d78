#pragma once

#include "engine/io/store/database.h"

namespace isofield {

/// The schema and the migrations of a journal. docs/formats.md describes its tables.
extern const FileFormat journalFormat;

} // namespace isofield
