#pragma once

#include "distributed/ranks.hpp"

#include <atomic>
#include <functional>
#include <string>

/// Under MPI every rank runs every node, in one order, and so they reach each loop over bricks together. There each
/// makes the parts of its own stretch of the volume, and they hand them round.
namespace voxflow::detail {

/// The steps of a loop.
struct Steps {
    std::size_t count = 0;
    std::function<double(std::size_t)> place = nullptr; ///< as in `Brick`; empty for even shares
    bool first_rank_only = false;                       ///< no other rank needs the parts
};

using MakePart = std::function<std::string(std::size_t)>;
using TakePart = std::function<void(std::string_view)>;

/// `in_order`, with the work shared between the ranks where they are in step.
void spread(const Steps& steps, const MakePart& make, const TakePart& take);

/// Each rank's text, on all ranks. For use outside a run.
std::vector<std::string> exchange_texts(Ranks& ranks, const std::string& own);

/// The ranks during one run. Methods throw `Cancelled` when they find that a rank has stopped.
class Team {
public:
    explicit Team(Ranks& ranks) : ranks_(ranks) {}

    bool is_first() const { return ranks_.own() == 0; }
    void share(const Steps& steps, const MakePart& make, const TakePart& take);
    /// The first of the steps that are this rank's, and the end of them.
    std::pair<std::size_t, std::size_t> own_steps(const Steps& steps);
    std::string text_of_first(std::string own);
    /// Whether all ranks give the same number, which is not negative.
    bool agree(std::int64_t number);
    /// Ends the run on this rank, and waits for the others. Returns whether all have succeeded.
    bool finish(bool succeeded);

    std::int64_t bytes_sent() const { return bytes_sent_; }

private:
    std::vector<std::int64_t> exchange(std::int64_t number);

    Ranks& ranks_;
    bool stopped_ = false;
    std::atomic<std::int64_t> bytes_sent_ = 0;
};

} // namespace voxflow::detail
