#include "runtime/resources.hpp"

#include "core/machine.hpp"
#include "core/threads.hpp"

#include <thread>

namespace voxflow::runtime {
namespace {

/// Each thread needs so much of the memory limit. It has a few bricks in hand and a few results waiting, and those must
/// fit in the third of the limit that no budget takes.
constexpr std::int64_t limit_per_thread = 96 << 20;

} // namespace

Resources::Resources(const RunOptions& options) : threads(options.threads), memory(options.memory) {
    const int neighbours = options.ranks != nullptr ? options.ranks->count_on_this_machine() : 1;
    if (memory == 0) memory = core::machine_memory() / 5 * 4 / neighbours;
    if (threads == 0) {
        const int installed = int(std::thread::hardware_concurrency());
        const int cores = std::min(installed, core::Allowance::read().cores.value_or(installed));
        // A rank that is bound to some cores may use only those, which is what `core_count` counts.
        threads = std::clamp(cores / neighbours, 1, core::core_count());
    }
    threads = int(std::clamp<std::int64_t>(memory / limit_per_thread, 1, threads));
}

} // namespace voxflow::runtime
