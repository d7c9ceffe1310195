#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

enum class Morphology { dilate, erode, open, close };

struct MorphologyOptions {
    Morphology mode = Morphology::dilate;
    /// Each axis takes part in as many of the first steps as it has here.
    Index3 steps = Index3::all(1);
    /// One step reaches this many neighbours: 6, 18 or 26.
    int connectivity = 6;
};

/// Dilates, erodes, opens or closes a mask. The mask is off beyond its bounds, which stay as they are. Between the two
/// halves of a closing it may reach past them, so closing never removes a voxel. An axis one voxel long takes no steps.
/// A result that reaches more than 32 voxels is computed at once and stored; any other is computed when it is read.
Volume morphology(const Volume& mask, const MorphologyOptions& options);

} // namespace voxflow::plugins::volume
