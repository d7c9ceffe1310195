#pragma once

#include "distances/faces.hpp"

#include <voxflow/storage/field.hpp>

namespace voxflow::plugins::distances {

/// Gives each voxel the least width along the best 6-connected path to it from one of the faces. For a mask of widths,
/// that is a flood through its on voxels. Other widths must have an unsigned type.
///
/// This is reconstruction by dilation (Vincent, "Morphological grayscale reconstruction in image analysis: applications
/// and efficient algorithms", 1993), in place within each piece. A piece is taken up again when a neighbour's rim has
/// changed. The tiles of the plan must have the result `in_tiles`, which they are given.
Field inflow(const Volume& widths, const BrickPlan& plan, const Faces& faces, double in_tiles = 0);

} // namespace voxflow::plugins::distances
