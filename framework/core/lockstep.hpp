#pragma once

#include "core/running_node.hpp"

#include <voxflow/core/work.hpp>

#include <string>
#include <utility>
#include <vector>

/// Under MPI every rank runs every node, in one order, and so they reach each loop over bricks together. There each
/// makes the results of its own share of the volume, and they hand them round.
namespace voxflow::core {

/// Describes the steps of a loop that ranks may share.
struct Steps {
    std::size_t count = 0;
    /// Gives the place of a step, as `Brick::place` does. Without it, each rank gets as many steps.
    std::function<double(std::size_t)> place = nullptr;
    /// If this is set, only the first rank takes the results.
    bool first_rank_only = false;
};

using MakeResult = std::function<std::string(std::size_t step)>;
using TakeResult = std::function<void(std::string_view result)>;
/// Answers a question of another rank. It runs on a thread of its own, outside any node.
using Answer = std::function<std::string(std::string_view question)>;

/// Offers what the ranks of a run do together; distributed/ implements it. All ranks must make the same calls, or the
/// run fails. A call throws `Cancelled` when it finds that some rank has stopped.
class Lockstep {
public:
    virtual ~Lockstep() = default;

    virtual bool is_first() const = 0;
    /// Makes the results of this rank's steps, and takes those of all ranks in order.
    virtual void share(const Steps& steps, const MakeResult& make, const TakeResult& take) = 0;
    /// Returns the first of this rank's steps, and the step after its last.
    virtual std::pair<std::size_t, std::size_t> own_steps(const Steps& steps) = 0;
    /// Returns the text that each rank has given.
    virtual std::vector<std::string> texts_of_all(std::string own) = 0;
    /// Returns whether all ranks have given the same number. Only its lowest 44 bits count.
    virtual bool agree(std::int64_t number) = 0;

    virtual int own_rank() const = 0;
    virtual int rank_count() const = 0;
    /// Lets the other ranks ask this one, until `user` is gone on all of them. Returns the number of the offer.
    virtual std::size_t offer(Answer answer, std::weak_ptr<const void> user) = 0;
    /// Asks a rank about an offer, and waits for its answer. This call alone is not made by all ranks together, and any
    /// thread may make it.
    virtual std::string ask(int rank, std::size_t offer, std::string question) = 0;
};

/// Works like `in_order`, but shares the steps among the ranks if they are in lockstep.
inline void in_order_on_ranks(const Steps& steps, const MakeResult& make, const TakeResult& take) {
    if (Lockstep* lockstep = current_lockstep()) lockstep->share(steps, make, take);
    else in_order(steps.count, make, take);
}

} // namespace voxflow::core
