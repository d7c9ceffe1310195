#pragma once

#include "volume/solids/voxels/solid.hpp"

#include <voxflow/geometry/column_grid.hpp>

namespace voxflow::plugins::volume {

/// A probe looks this many voxels to each side of a face, so faces that are nearer to each other count as touching.
constexpr double probe_depth = 1e-3;

/// Tells whether any point of a solid's index space is inside it, by the rule that decides for its voxels.
class Probe {
public:
    /// The solid must outlive the probe.
    explicit Probe(const Solid& solid) : gaps_(solid.gaps()), columns_(solid.triangles(), 2) {}

    /// Returns the size of the generalised winding number.
    double winding(Vec3 point) const {
        const double caps = gaps_ != nullptr ? gaps_->winding_number(point) : 0;
        return std::abs(columns_.winding_number(point).value_or(0) - caps);
    }
    bool is_inside(Vec3 point) const { return winding(point) > 0.5; }

private:
    const Gaps* gaps_;
    ColumnGrid columns_;
};

} // namespace voxflow::plugins::volume
