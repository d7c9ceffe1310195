#pragma once

#include "distances/parts/catchments.hpp"

#include <voxflow/storage/field.hpp>
#include <voxflow/storage/store.hpp>
#include <voxflow/table/parts.hpp>

#include <deque>

namespace voxflow::plugins::distances::parts {

/// Gives each open voxel of a field of levels the label of the marker whose flood arrives first. The result is that of
/// flooding with a hierarchical queue (Beucher and Meyer, "The morphological approach to segmentation: the watershed
/// transformation", 1993), with a fixed rule for arrivals at the same step. But it needs no queue: each voxel points to
/// its earliest neighbour, and union-find follows those links within each piece and then across them (Meijster and
/// Roerdink, "A disjoint set algorithm for the watershed transform", 1998).
class Flood {
public:
    Flood(const Field& levels, const Store<Markers>& markers);

    /// Returns whether no voxel is flooded.
    bool empty() const { return sources_.empty(); }
    /// Measures the voxels of each label. All labels must be below `count`.
    std::vector<PartTally> tallies(std::size_t count) const;
    /// Puts `numbers[label]` in the place of each label.
    void renumber(std::span<const std::uint32_t> numbers);
    /// Returns the labels, and 0 where no flood arrives. It has leaves if the volume `like` has.
    Volume painted(SampleType type, const Volume& like) &&;

private:
    void join_pieces();
    void follow_inlets();
    std::uint64_t label_of(std::size_t piece, std::uint32_t catchment) const {
        return labels_[sources_[firsts_[piece] + catchment]];
    }
    std::optional<double> uniform(const Box& box) const;
    template <class Bytes>
    void paint(const Brick& brick, Block& block) const;

    Lattice lattice_;
    BrickPlan plan_;
    Store<Catchments> catchments_;
    /// This gives the first catchment of each piece, in a count through all pieces, and ends with their total.
    std::vector<std::uint32_t> firsts_ = {0};
    /// This gives for each catchment an index into `labels_`.
    std::deque<std::uint32_t> sources_;
    std::vector<std::uint64_t> labels_;
};

} // namespace voxflow::plugins::distances::parts
