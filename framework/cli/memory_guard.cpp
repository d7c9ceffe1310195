#include "cli/memory_guard.hpp"

#include "core/machine.hpp"
#include "core/memory_limit.hpp"
#include "core/running_node.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <condition_variable>

namespace voxflow::cli {
namespace {

#ifdef VOXFLOW_SANITIZED
// A sanitizer takes much memory of its own, so the size of the process says nothing about the run.
constexpr bool guards_memory = false;
#else
constexpr bool guards_memory = true;
#endif

/// Returns the size at which a run fails. The budgets aim at the limit itself, and this leaves them room to miss. Under
/// a small limit, the code of the libraries needs that room.
std::int64_t ceiling_of(std::int64_t limit) { return limit + std::max<std::int64_t>(limit / 5, 48 << 20); }

/// Returns how many bytes of a block are not in memory yet. A block that malloc has reused is there already.
std::int64_t untouched_bytes(void* block, std::size_t size) {
    constexpr std::size_t page = 4096;
    std::array<unsigned char, 16384> is_resident{};
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(block) % page, pages = (size - skipped) / page;
    // A block that is larger than the array can describe always comes fresh from the system.
    if (pages > is_resident.size() ||
        mincore(static_cast<char*>(block) + skipped, pages * page, is_resident.data()) != 0)
        return std::int64_t(size);
    return std::count_if(is_resident.begin(), is_resident.begin() + std::ptrdiff_t(pages),
                         [](unsigned char flags) { return (flags & 1) == 0; }) *
           std::int64_t(page);
}

/// So many bytes may be allocated before the size of the process is looked at again, which takes some system calls.
std::atomic<std::int64_t> unchecked_allowance = 0;

} // namespace

void admit_allocation(void* block, std::size_t size) {
    if (!guards_memory || (unchecked_allowance -= std::int64_t(size)) >= 0) return;
    const auto node = core::current_node();
    if (!node || core::UncheckedAllocations::are_on() || std::uncaught_exceptions() > 0) return;
    const core::UncheckedAllocations unchecked;
    const std::int64_t limit = node->run->memory_limit, ceiling = ceiling_of(limit);
    const auto size_with_block = [&] { return core::resident_bytes() + untouched_bytes(block, size); };
    std::int64_t needed = size_with_block();
    if (needed > ceiling) {
        try {
            node->run->make_room(std::int64_t(size));
        } catch (const std::exception& error) {
            throw core::PastMemoryLimit(error.what());
        }
        needed = size_with_block();
    }
    unchecked_allowance = (ceiling - needed) / 2;
    if (needed > ceiling) throw core::PastMemoryLimit(core::past_limit_message(needed, limit));
}

std::jthread watch_memory(runtime::Run& run, std::function<void()> on_runaway) {
    if (!guards_memory) return {};
    unchecked_allowance = 0;
    return std::jthread([&run, on_runaway = std::move(on_runaway)](const std::stop_token& stop) {
        const std::int64_t limit = run.memory_limit(), ceiling = ceiling_of(limit);
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleeper;
        bool failed = false;
        while (!stop.stop_requested()) {
            std::int64_t size = core::resident_bytes();
            if (size > ceiling && !failed) {
                // Memory that malloc keeps for reuse is no fault of the run.
                malloc_trim(0);
                size = core::resident_bytes();
                failed = size > ceiling;
                if (failed) run.fail(core::past_limit_message(size, limit));
            }
            if (failed && size > ceiling + limit / 64) {
                on_runaway();
                return;
            }
            // The next look comes before the fastest operator could have filled the room that is left.
            constexpr std::int64_t bytes_per_microsecond = 16 << 10;
            const std::chrono::microseconds pause(
                std::clamp<std::int64_t>((ceiling - size) / bytes_per_microsecond, 1000, 100'000));
            sleeper.wait_for(lock, stop, pause, [] { return false; });
        }
    });
}

} // namespace voxflow::cli
