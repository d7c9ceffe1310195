#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::mesh {

/// Scales, then rotates, then moves a volume's lattice, as `placement` describes. Its samples keep their indices and
/// their active states. Vectors are turned and mirrored, and keep their lengths. An sdf's distances and band are
/// scaled. Throws for a scale of zero, and for an sdf and a scale that is not even.
Volume transformed(const Volume& volume, Vec3 scale, Vec3 rotate, Vec3 translate);

} // namespace voxflow::plugins::mesh
