#pragma once

#include "zarr/metadata.hpp"

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::zarr {

/// Picks a volume out of an array.
struct Selection {
    /// These axes of the array are x, y and z. A flat array has fewer than three.
    std::vector<std::size_t> space;
    /// This is the index along each other axis, and zero along those.
    Extents sample;
};

/// Returns the selected samples, which are fetched when they are needed. Booleans give a mask.
Volume array_volume(const InputFolder& store, const std::string& member, const Array& array, const Selection& selection,
                    const Affine& map, Space space);

} // namespace voxflow::plugins::zarr
