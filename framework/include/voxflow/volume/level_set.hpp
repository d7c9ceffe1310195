#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow {

/// Tells whether a volume is an sdf that is not cut off at any distance, as one from a formula or a dense file is.
inline bool lacks_band(const Volume& volume) { return volume.kind() == Kind::sdf && !(volume.background() > 0); }

/// Returns an sdf that lacks a band as a level set, which is cut off at three of its longest voxel sides. Any other
/// volume is returned as it is. Where the values rise much faster than distances do, the band is three of their
/// greatest steps across the surface instead, so that the surface stays where it is. This reads the whole volume.
Volume with_band(const Volume& volume);

} // namespace voxflow
