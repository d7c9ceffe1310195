#include "core/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <vector>

#ifdef VOXFLOW_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace voxflow::core {
namespace {

/// Stands for an order that TBB guarantees: what a thread did before `send` comes before what another does after
/// `receive`. ThreadSanitizer cannot see that, since TBB's library is not built for it. This file is therefore left
/// uninstrumented, and states each such order itself. In other builds a handover does nothing.
class Handover {
public:
#ifdef VOXFLOW_THREAD_SANITIZER
    void send() { __tsan_release(this); }
    void receive() { __tsan_acquire(this); }
#else
    void send() {}
    void receive() {}
#endif

    /// Runs `work` and then sends, also if it throws.
    template <class Work>
    void send_after(Work&& work) {
        try {
            work();
        } catch (...) {
            send();
            throw;
        }
        send();
    }

    /// Runs `wait` and then receives, also if it throws.
    template <class Wait>
    void receive_after(Wait&& wait) {
        try {
            wait();
        } catch (...) {
            receive();
            throw;
        }
        receive();
    }
};

/// Runs a loop whose steps receive `begun` and send `ended`.
/// The loop gets a context of its own: TBB would otherwise end it silently when an outer loop fails.
template <class Loop>
void run_loop(Handover& begun, Handover& ended, Loop&& loop) {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    begun.send();
    ended.receive_after([&] { tbb::this_task_arena::isolate([&] { loop(context); }); });
}

} // namespace

int core_count() { return tbb::info::default_concurrency(); }

void run_in_arena(int threads, const std::function<void()>& work) {
    // TBB would print a warning for an arena that is larger than its pool.
    const std::size_t pool = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    tbb::task_arena(int(std::min(std::size_t(threads), pool))).execute(work);
}

int arena_size() { return tbb::this_task_arena::max_concurrency(); }

void run_isolated(const std::function<void()>& work) { tbb::this_task_arena::isolate(work); }

void run_steps(std::size_t count, const Step& step) {
    Handover begun, ended;
    const auto run_step = [&](std::size_t index) {
        begun.receive();
        ended.send_after([&] { step(index); });
    };
    run_loop(begun, ended,
             [&](tbb::task_group_context& context) { tbb::parallel_for(std::size_t{0}, count, run_step, context); });
}

void run_steps_in_order(std::size_t count, std::size_t window, const Step& make, const Step& take) {
    Handover begun, ended, last_taken;
    std::vector<Handover> slots(window);
    std::size_t next = 0;
    const auto deal = [&](tbb::flow_control& control) {
        if (next < count) return next++;
        control.stop();
        return next;
    };
    const auto run_make = [&](std::size_t index) {
        Handover& slot = slots[index % window];
        begun.receive();
        slot.receive();
        ended.send_after([&] { make(index); });
        slot.send();
        return index;
    };
    const auto run_take = [&](std::size_t index) {
        Handover& slot = slots[index % window];
        slot.receive();
        last_taken.receive();
        ended.send_after([&] { take(index); });
        last_taken.send();
        slot.send();
    };
    run_loop(begun, ended, [&](tbb::task_group_context& context) {
        tbb::parallel_pipeline(window,
                               tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, deal) &
                                   tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, run_make) &
                                   tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, run_take),
                               context);
    });
}

struct TaskGroup::Tasks {
    tbb::task_group group;
    Handover ended;
};

TaskGroup::TaskGroup() : tasks_(std::make_unique<Tasks>()) {}
TaskGroup::~TaskGroup() = default;

void TaskGroup::start(std::function<void()> task) {
    struct Waiting {
        std::function<void()> task;
        Handover begun = {};
    };
    auto waiting = std::make_shared<Waiting>(Waiting{std::move(task)});
    waiting->begun.send();
    tasks_->group.run([this, waiting = std::move(waiting)] {
        waiting->begun.receive();
        tasks_->ended.send_after(waiting->task);
    });
}

void TaskGroup::wait() {
    tasks_->ended.receive_after([&] { tasks_->group.wait(); });
}

} // namespace voxflow::core
