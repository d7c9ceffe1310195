#include "core/running_node.hpp"

#include <voxflow/core/work.hpp>

#include <chrono>
#include <future>

namespace voxflow::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// One level takes a kilobyte or two of stack, and the scheduler's threads have four megabytes.
constexpr int levels_per_stack = 256;

thread_local const std::shared_ptr<Account>* current = nullptr;
thread_local Clock::time_point charged_until;
thread_local int depth = 0;

/// Makes an account the thread's current one for a scope.
class Switch {
public:
    explicit Switch(const std::shared_ptr<Account>* account) : outer_(current) {
        settle();
        current = account;
        ++depth;
    }
    Switch(const Switch&) = delete;
    Switch& operator=(const Switch&) = delete;
    ~Switch() {
        settle();
        current = outer_;
        --depth;
    }

private:
    static void settle() {
        const auto now = Clock::now();
        if (current != nullptr && *current)
            (*current)->nanoseconds += (now - charged_until) / std::chrono::nanoseconds(1);
        charged_until = now;
    }

    const std::shared_ptr<Account>* outer_;
};

} // namespace

std::shared_ptr<Account> current_account() { return current != nullptr ? *current : nullptr; }

Team* team_in_step() {
    const bool in_step =
        depth == 1 && current != nullptr && *current && (*current)->team_thread == std::this_thread::get_id();
    return in_step ? (*current)->job->team : nullptr;
}

void charge(const std::shared_ptr<Account>& account, const std::function<void()>& work) {
    if (depth >= levels_per_stack) {
        const Switch waiting(nullptr);
        std::async(std::launch::async, [&] { charge(account, work); }).get();
        return;
    }
    const Switch scope(&account);
    if (!account || account->job->over) return work();
    try {
        check_cancelled();
        work();
    } catch (const Cancelled&) {
        throw;
    } catch (const NodeFailure&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw NodeFailure{account->node, "out of memory"};
    } catch (const std::exception& error) {
        throw NodeFailure{account->node, error.what()};
    } catch (...) {
        throw NodeFailure{account->node, "the operator threw something that is no std::exception"};
    }
}

void charge_nobody(const std::function<void()>& work) {
    const Switch waiting(nullptr);
    work();
}

} // namespace voxflow::detail

void voxflow::check_cancelled() {
    const auto* account = detail::current;
    if (account != nullptr && *account && (*account)->job->cancelled.load(std::memory_order_relaxed)) throw Cancelled();
}
