#pragma once

#include <voxflow/core/affine.hpp>

#include <span>
#include <tuple>
#include <vector>

namespace voxflow::plugins::labels {

/// Holds some voxels of a part, among which are all the corners of its convex hull. On any lattice, the two voxels that
/// are furthest apart are such corners.
class Corners {
public:
    /// Adds a voxel. Voxels of one row must come in the order of x.
    void add(Index3 voxel) {
        const auto in_row = [&](Index3 other) { return other.y == voxel.y && other.z == voxel.z; };
        if (voxels_.size() >= 2 && in_row(voxels_.back()) && in_row(voxels_.end()[-2]) &&
            voxels_.end()[-2].x < voxels_.back().x && voxels_.back().x < voxel.x)
            voxels_.pop_back();
        voxels_.push_back(voxel);
    }
    void add(const Corners& other);

    /// Drops the voxels that are no corner of the hull of their slice, across any axis (Andrew's monotone chain, 1979).
    /// It does nothing until their number has doubled since the last time.
    void thin_out();

    std::span<const Index3> voxels() const { return voxels_; }
    auto fields() { return std::tie(voxels_, thinned_count_); }

private:
    std::vector<Index3> voxels_;
    std::size_t thinned_count_ = 256;
};

/// Returns the greatest distance between two of the points. It searches pairs of boxes in a tree, and passes over those
/// that cannot hold a longer pair than it has (Har-Peled, 2001).
double greatest_distance(std::vector<Vec3> points);

} // namespace voxflow::plugins::labels
