#pragma once

#include "volume/solids/voxels/voxel_rows.hpp"

namespace voxflow::plugins::volume {

/// Tells of one place where the voxels miss a piece of their mesh. All is in world units.
struct Loss {
    enum class Kind {
        part,  ///< A fin, a wire or a small body falls between the centres of the voxels, or most of it does.
        gap,   ///< A slit or a cavity does so, and closes up.
        sheet, ///< A face has no inside behind it, so no size of voxel would keep it.
    };

    Kind kind = Kind::part;
    Vec3 place;
    /// This is how thick the part or how wide the gap is. It is zero for a sheet.
    double thickness = 0;
};

/// Returns the thinnest loss of each kind that is found. The tips of cones and wedges, which all voxels blunt, do not
/// count, nor does what lies within about two voxels of a thick part. The result depends on the solid alone.
std::vector<Loss> losses_of(const VoxelRows& rows);

/// Returns a round size of voxel that keeps a part or a gap of this thickness, however it lies in the lattice.
double voxel_size_to_keep(double thickness);

} // namespace voxflow::plugins::volume
