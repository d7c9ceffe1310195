#pragma once

#include <voxflow/volume/volume.hpp>

#include <span>

namespace voxflow::plugins::distances::parts {

/// Gives each on voxel of a mask the number, from 1, of the point that is nearest to its centre in the world. Of points
/// that are equally near it takes the first. The off voxels are 0, as all are if there is no point. Any lattice will
/// do. Throws if a point is not finite.
///
/// A box is halved again and again, and each half keeps only the points that can be nearest somewhere in it (Kanungo et
/// al., "An efficient k-means clustering algorithm: analysis and implementation", 2002). So only the voxels near the
/// wall of a cell are looked at one by one.
Volume voronoi(const Volume& mask, std::span<const Vec3> points);

} // namespace voxflow::plugins::distances::parts
