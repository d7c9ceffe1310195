#pragma once

#include <voxflow/core/work.hpp>
#include <voxflow/volume/brick_plan.hpp>
#include <voxflow/volume/volume.hpp>

#include <set>
#include <tuple>

namespace voxflow::plugins::level_sets {

constexpr Tiling leaf_tiling = SparseBlock::tiling;

/// Orders the cells of a tiling by z, y and x.
struct FileOrder {
    bool operator()(Index3 a, Index3 b) const { return std::tie(a.z, a.y, a.x) < std::tie(b.z, b.y, b.x); }
};

using CellSet = std::set<Index3, FileOrder>;

/// Tells whether a box holds one of the cells.
bool any_within(const CellSet& cells, const Box& box);

/// Tells whether two samples are equal, or both NaN.
inline bool is_same_sample(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

/// Finds the leaves of a volume that may have more than one value within a halo round them. Beyond its bounds a volume
/// has its background, so some of those leaves may lie there. The cost follows their number.
class LeafScan {
public:
    LeafScan(const Volume& volume, Index3 halo);

    /// Calls `make(cell, samples)` for each such leaf on all threads, with the samples of the leaf and its halo. It
    /// returns an optional, and `take` gets the results that are set, one at a time and in a fixed order.
    template <class Make, class Take>
    void run(const Make& make, const Take& take) const {
        using Result = typename decltype(make(Index3{}, Block{}))::value_type;
        in_order(
            plan_.size(),
            [&](std::size_t index) {
                std::vector<Result> results;
                visit_brick(plan_[index], [&](Index3 cell, const Block& samples) {
                    if (auto result = make(cell, samples)) results.push_back(std::move(*result));
                });
                return results;
            },
            [&](std::vector<Result> results) {
                for (Result& result : results) take(std::move(result));
            });
    }

private:
    void visit_brick(const Brick& brick, const std::function<void(Index3, const Block&)>& visit) const;

    Volume volume_;
    Index3 halo_;
    BrickPlan plan_;
};

/// Does what `require_memory` does, and names the remedy for an operator that holds a sparse grid whole.
void require_room(double bytes, std::string_view what);

/// Counts the bytes that an operator holds, and throws soon after they have passed the memory limit.
class HeldBytes {
public:
    /// `what` names those bytes in the error.
    explicit HeldBytes(std::string what) : what_(std::move(what)) {}
    void add(double bytes);

private:
    std::string what_;
    double bytes_ = 0, checked_ = 0;
};

} // namespace voxflow::plugins::level_sets
