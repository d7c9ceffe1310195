#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

enum class Morphology { dilate, erode, open, close };

struct MorphologyOptions {
    Morphology mode = Morphology::dilate;
    Index3 steps = Index3::all(1); ///< an axis takes part in its first so many steps
    int connectivity = 6;          ///< the neighbours that one step reaches: 6, 18 or 26
};

/// The mask is off beyond its bounds, which stay as they are. Between the two halves of a closing it may reach past
/// them, so closing never removes a voxel.
Volume morphology(const Volume& mask, const MorphologyOptions& options);

} // namespace voxflow::plugins::volume
