#include "core/threads.hpp"
#include "support/support.hpp"

#include <mutex>
#include <set>
#include <thread>

namespace voxflow::test {
namespace {

/// Returns how many threads take part in a loop whose steps are slow enough for all to join in.
std::size_t threads_in_a_loop() {
    std::mutex mutex;
    std::set<std::thread::id> seen;
    core::run_steps(200, [&](std::size_t) {
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        const std::lock_guard lock(mutex);
        seen.insert(std::this_thread::get_id());
    });
    return seen.size();
}

TEST_CASE("an arena of one thread keeps its loops on the caller's thread") {
    core::run_in_arena(1, [] {
        CHECK(core::arena_size() == 1);
        CHECK(threads_in_a_loop() == 1);
    });
    core::run_in_arena(3, [] { CHECK(core::arena_size() == 3); });
}

TEST_CASE("steps in order never run further ahead than their window") {
    core::run_in_arena(8, [] {
        constexpr std::size_t window = 5;
        std::atomic<std::size_t> taken = 0, too_early = 0;
        core::run_steps_in_order(
            3000, window, [&](std::size_t index) { too_early += index >= taken + window ? 1 : 0; },
            [&](std::size_t index) { taken += index == taken ? 1 : 0; });
        CHECK(taken == 3000);
        CHECK(too_early == 0);
    });
}

TEST_CASE("a group waits for the tasks that its tasks start") {
    core::run_in_arena(4, [] {
        core::TaskGroup group;
        std::vector<int> done(100);
        for (std::size_t first = 0; first < done.size(); first += 2)
            group.start([&, first] {
                done[first] = 1;
                group.start([&, first] { done[first + 1] = done[first]; });
            });
        group.wait();
        CHECK(std::ranges::count(done, 1) == 100);
    });
}

} // namespace
} // namespace voxflow::test
