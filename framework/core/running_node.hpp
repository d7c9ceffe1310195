#pragma once

#include <voxflow/core/error.hpp>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <thread>

/// Bricks are made long after their operator has returned, on whichever thread wants them. Each thread therefore
/// knows the account of the node whose code it is running, and each recipe remembers the account that defined it.
namespace voxflow::detail {

class MemoryPool;
class Outputs;
class Team;

/// What the nodes of one run share.
struct Job {
    std::atomic<bool> cancelled = false;
    std::atomic<bool> over = false; ///< values that outlive their run fail like those made outside one
    std::atomic<std::int64_t> bricks = 0;
    std::atomic<std::int64_t> spilled_bytes = 0, merged_bytes = 0;
    std::filesystem::path scratch; ///< empty for the system's temporary folder

    std::int64_t memory_limit = 0;
    std::atomic<std::int64_t> keep_budget = 0; ///< bytes left for bricks that have several readers
    std::shared_ptr<MemoryPool> stores;        ///< for what operators keep between their passes
    std::shared_ptr<MemoryPool> unpacked;      ///< for the pieces of stored values that were read last

    Outputs* outputs = nullptr;
    Team* team = nullptr; ///< null without MPI
};

struct Account {
    std::shared_ptr<Job> job;
    std::size_t node = 0;
    std::atomic<std::int64_t> nanoseconds = 0; ///< summed over threads
    std::atomic<double> progress = 0;
    std::atomic<bool> reads_voxels = false; ///< which a local operator does not before it has returned
    std::thread::id team_thread = {};       ///< that runs the node while the other ranks do the same
};

/// A failure in the code of `node`, wherever it surfaced. Not a std::exception, so that operators let it pass.
struct NodeFailure {
    std::size_t node = 0;
    std::string message;
};

/// Null outside a run.
std::shared_ptr<Account> current_account();

/// The other ranks, if they are at this same point of the same node: in its own code, not in a brick or a step of it.
Team* team_in_step();

/// Runs `work` on an account: that node pays for its time, but for nested calls of `charge`, and answers for its
/// exceptions. Calls may nest to any depth, since deep ones move to a fresh stack.
void charge(const std::shared_ptr<Account>& account, const std::function<void()>& work);

/// Runs `work` without charging its time to the current account, for waiting on parallel steps.
void charge_nobody(const std::function<void()>& work);

template <class Work>
auto charged(const std::shared_ptr<Account>& account, Work&& work) {
    decltype(work()) result;
    charge(account, [&] { result = work(); });
    return result;
}

} // namespace voxflow::detail
