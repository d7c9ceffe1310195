#pragma once

#include "runtime/run.hpp"

#include <thread>

/// The runner holds its process to `--memory`, whatever its operators do. A large allocation that would pass the limit
/// is refused. Memory that is taken in any other way is noticed by a watch, which stops the run.
namespace voxflow::cli {

/// Throws `core::PastMemoryLimit` if this new block, once it is written to, would take the process past the limit of
/// the run that the thread works for. What can be spilled to make room is spilled first.
void admit_allocation(void* block, std::size_t size);

/// Starts a thread that fails the run when the process has passed its limit. If the process then grows further, the
/// thread calls `on_runaway` once. That may end the process, since the operator is evidently not listening.
std::jthread watch_memory(runtime::Run& run, std::function<void()> on_runaway);

} // namespace voxflow::cli
