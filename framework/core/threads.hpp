#pragma once

#include <cstddef>
#include <functional>
#include <memory>

/// This is all that the library asks of oneTBB. It changes no setting of the process, which may be another program's.
namespace voxflow::core {

/// Returns the number of cores that this process may run on.
int core_count();

/// Runs `work` in a new arena, whose loops and tasks use at most so many threads, this one included. The threads come
/// from TBB's pool, so they are also no more than the process allows it: by default, one for each core.
void run_in_arena(int threads, const std::function<void()>& work);

/// Returns the most threads that the caller's arena may use.
int arena_size();

/// Runs `work` such that this thread, while it waits in there, takes no steps that were begun outside. The caller may
/// therefore hold a lock that such a step would want.
void run_isolated(const std::function<void()>& work);

/// Does the same as `run_isolated`, and returns what `work` returns.
template <class Work>
auto compute_isolated(Work&& work) {
    decltype(work()) result;
    run_isolated([&] { result = work(); });
    return result;
}

using Step = std::function<void(std::size_t index)>;

/// Calls `step` for each index below `count`, on the arena's threads and isolated. It passes the first exception on.
void run_steps(std::size_t count, const Step& step);

/// Calls `make` for each index below `count` in the same way, and after it `take`, one at a time and in order.
/// The call of `make` for an index begins only after `take` has returned for the index `window` before it.
void run_steps_in_order(std::size_t count, std::size_t window, const Step& make, const Step& take);

/// Runs tasks, which may start further ones, on the arena's threads.
class TaskGroup {
public:
    TaskGroup();
    ~TaskGroup();

    void start(std::function<void()> task);
    /// Helps with the tasks until all have ended.
    void wait();

private:
    struct Tasks;
    std::unique_ptr<Tasks> tasks_;
};

} // namespace voxflow::core
