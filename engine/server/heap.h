#pragma once

// glibc keeps what a burst of queries has freed, up to 64 MiB for each of its arenas. With another C library, these do
// nothing.
namespace isofield {

/// From now on, large blocks go back to the system as they are freed. It holds for the whole process.
void keepHeapSmall();

/// Gives back the free pages between the blocks that are in use.
void trimHeap();

} // namespace isofield
