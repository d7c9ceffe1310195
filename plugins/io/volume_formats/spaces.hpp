#pragma once

#include <voxflow/volume/lattice.hpp>

namespace voxflow::plugins::io {

/// Turns LPS coordinates into RAS, and RAS into LPS.
inline Affine in_other_space(Affine map) {
    // Subtracting from zero, unlike negating, gives no negative zeros.
    for (Vec3* vector : {map.axes.data(), &map.axes[1], &map.axes[2], &map.origin})
        *vector = {0 - vector->x, 0 - vector->y, vector->z};
    return map;
}

/// Returns the map for a file whose indices start at zero and whose format fixes the space. Coordinates that are not
/// anatomical count as LPS, as in ITK.
inline Affine map_for_file(const Lattice& lattice, Space space) {
    const Affine map{lattice.map.axes, lattice.map.to_world(to_vec3(lattice.bounds.min))};
    return (lattice.space == Space::ras) == (space == Space::ras) ? map : in_other_space(map);
}

} // namespace voxflow::plugins::io
