#include "core/running_node.hpp"

#include "core/memory_limit.hpp"
#include "core/threads.hpp"

#include <voxflow/core/work.hpp>

#include <chrono>
#include <future>

namespace voxflow::core {
namespace {

using Clock = std::chrono::steady_clock;

/// One level of `run_as` takes a kilobyte or two of stack, and TBB's threads have four megabytes.
constexpr int levels_per_stack = 256;

thread_local const std::shared_ptr<RunningNode>* current = nullptr;
thread_local Clock::time_point timed_until;
thread_local int depth = 0;

RunningNode* current_or_null() { return current != nullptr ? current->get() : nullptr; }

/// Makes a node the thread's current one for a scope.
class NodeScope {
public:
    explicit NodeScope(const std::shared_ptr<RunningNode>* node) : outer_(current) {
        add_elapsed_time();
        current = node;
        ++depth;
    }
    NodeScope(const NodeScope&) = delete;
    NodeScope& operator=(const NodeScope&) = delete;
    ~NodeScope() {
        add_elapsed_time();
        current = outer_;
        --depth;
    }

private:
    static void add_elapsed_time() {
        const auto now = Clock::now();
        if (RunningNode* node = current_or_null())
            node->nanoseconds += (now - timed_until) / std::chrono::nanoseconds(1);
        timed_until = now;
    }

    const std::shared_ptr<RunningNode>* outer_;
};

/// The new thread stands in for this one, which waits. It gets an arena for itself alone: outside of any, its parallel
/// loops would use more threads than the run may.
void run_on_fresh_stack(const std::function<void()>& work) {
    run_untimed([&] { std::async(std::launch::async, [&] { run_in_arena(1, work); }).get(); });
}

} // namespace

std::shared_ptr<RunningNode> current_node() { return current != nullptr ? *current : nullptr; }

Lockstep* current_lockstep() {
    const RunningNode* node = current_or_null();
    const bool in_operator = depth == 1 && node != nullptr && node->lockstep_thread == std::this_thread::get_id();
    return in_operator ? node->run->lockstep : nullptr;
}

void run_as(const std::shared_ptr<RunningNode>& node, const std::function<void()>& work) {
    if (depth >= levels_per_stack) {
        run_on_fresh_stack([&] { run_as(node, work); });
        return;
    }
    const NodeScope scope(&node);
    if (!node || node->run->over) {
        work();
        return;
    }
    try {
        check_cancelled();
        work();
    } catch (const Cancelled&) {
        throw;
    } catch (const NodeFailure&) {
        throw;
    } catch (const PastMemoryLimit& error) {
        throw NodeFailure{node->index, error.what()};
    } catch (const std::bad_alloc&) {
        throw NodeFailure{node->index, "out of memory"};
    } catch (const std::exception& error) {
        throw NodeFailure{node->index, error.what()};
    } catch (...) {
        throw NodeFailure{node->index, "the operator threw something that is no std::exception"};
    }
}

void run_untimed(const std::function<void()>& wait) {
    const NodeScope nobody(nullptr);
    wait();
}

} // namespace voxflow::core

void voxflow::check_cancelled() {
    const core::RunningNode* node = core::current_or_null();
    if (node != nullptr && node->run->cancelled.load(std::memory_order_relaxed)) throw Cancelled();
}
