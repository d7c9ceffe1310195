#include "runtime/resources.hpp"

#include "core/machine.hpp"
#include "storage/memory_pool.hpp"

#include <oneapi/tbb/info.h>

namespace voxflow::detail {
namespace {

/// A thread has a few bricks in hand and a few results waiting. Those get the third of the limit that nothing keeps.
constexpr std::int64_t limit_per_thread = 96 << 20;

} // namespace

Resources::Resources(const RunOptions& options) : threads(options.threads), memory(options.memory) {
    const int neighbours = options.ranks != nullptr ? options.ranks->count_on_this_machine() : 1;
    if (memory == 0) memory = machine_memory() / 5 * 4 / neighbours;
    if (threads == 0) // a rank that is bound to some cores sees only those
        threads =
            std::clamp(int(std::thread::hardware_concurrency()) / neighbours, 1, tbb::info::default_concurrency());
    threads = int(std::clamp<std::int64_t>(memory / limit_per_thread, 1, threads));
}

void Resources::equip(Job& job) const {
    job.memory_limit = memory;
    job.keep_budget = std::min<std::int64_t>(memory / 10, 1 << 30);
    job.stores = std::make_shared<MemoryPool>(memory / 2, memory);
    job.unpacked =
        std::make_shared<MemoryPool>(std::min<std::int64_t>(memory / 16, std::int64_t{threads} * (32 << 20)));
}

} // namespace voxflow::detail
