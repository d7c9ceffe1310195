#pragma once

namespace voxflow::cli {

/// Sets malloc up for the runner's work. The library leaves that to the program that embeds it.
void tune_allocator();

} // namespace voxflow::cli
