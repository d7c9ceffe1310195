#include "core/running_node.hpp"

#include <voxflow/core/work.hpp>

#include "core/machine.hpp"
#include "storage/memory_pool.hpp"
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

namespace voxflow {
namespace {

/// Waits for a parallel loop. The thread takes no other loop's steps meanwhile, so its caller may hold a lock.
/// The loop gets a context of its own: TBB would otherwise end it silently when an outer loop fails.
void wait_for(const std::function<void(tbb::task_group_context&)>& loop) {
    detail::charge_nobody([&] {
        tbb::task_group_context context(tbb::task_group_context::isolated);
        tbb::this_task_arena::isolate([&] { loop(context); });
    });
}

} // namespace

void require_memory(double bytes, std::string_view what) {
    const auto account = detail::current_account();
    const auto limit = double(account ? account->job->memory_limit : detail::machine_memory());
    if (!(bytes <= limit))
        throw Error("{} would take about {:.3g} GiB, but the memory limit (--memory) is {:.3g} GiB", what,
                    bytes / 0x1p30, limit / 0x1p30);
    if (account) account->job->stores->make_room(std::int64_t(bytes));
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& step) {
    const auto account = detail::current_account();
    if (count == 1) return detail::charge(account, [&] { step(0); });
    std::atomic<std::size_t> done = 0;
    wait_for([&](tbb::task_group_context& context) {
        const auto charged_step = [&](std::size_t index) {
            detail::charge(account, [&] { step(index); });
            if (account) account->progress = double(++done) / double(count);
        };
        tbb::parallel_for(std::size_t{0}, count, charged_step, context);
    });
}

void detail::in_order(std::size_t count, const std::function<std::shared_ptr<void>(std::size_t)>& make,
                      const std::function<void(void*)>& take) {
    const auto account = current_account();
    // Results wait in a ring, not in TBB's tokens, which a failed pipeline does not destroy.
    const std::size_t in_flight = 3 * std::size_t(tbb::this_task_arena::max_concurrency());
    std::vector<std::shared_ptr<void>> results(in_flight);
    std::size_t next = 0;
    const auto deal = [&](tbb::flow_control& control) {
        if (next == count) control.stop();
        return next == count ? next : next++;
    };
    const auto work = [&](std::size_t index) {
        charge(account, [&] { results[index % in_flight] = make(index); });
        return index;
    };
    const auto collect = [&](std::size_t index) {
        charge(account, [&] { take(std::exchange(results[index % in_flight], nullptr).get()); });
        if (account) account->progress = double(index + 1) / double(count);
    };
    wait_for([&](tbb::task_group_context& context) {
        tbb::parallel_pipeline(in_flight,
                               tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, deal) &
                                   tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, work) &
                                   tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, collect),
                               context);
    });
}

} // namespace voxflow
