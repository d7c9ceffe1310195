#pragma once

#include <voxflow/core/affine.hpp>

namespace voxflow::plugins::labels {

struct Ellipsoid {
    /// These are the full axes in world units, the longest first.
    Vec3 axes;
    /// This unit vector runs along the longest axis. Its largest component is positive.
    Vec3 direction;
};

/// Returns the solid ellipsoid that has the second moments of some voxels' centres, given the covariance of their
/// indices. The eigenvalues are found by Jacobi's rotations.
Ellipsoid ellipsoid_of(const std::array<Vec3, 3>& covariance, const Affine& map);

} // namespace voxflow::plugins::labels
