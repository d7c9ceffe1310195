#pragma once

#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::io {

/// Turns LPS coordinates into RAS, and RAS into LPS.
inline Affine in_other_space(Affine map) {
    // Subtracting from zero, unlike negating, gives no negative zeros.
    for (Vec3* vector : {map.axes.data(), &map.axes[1], &map.axes[2], &map.origin})
        *vector = {0 - vector->x, 0 - vector->y, vector->z};
    return map;
}

/// Does the same to the vectors of a vector volume, and leaves its lattice alone. Any other volume stays as it is.
inline Volume with_vectors_in_other_space(const Volume& volume) {
    return volume.kind() == Kind::vector ? turned_vectors(volume, in_other_space({}).axes) : volume;
}

/// Returns the map for a file whose indices start at zero and whose format fixes the space. Coordinates that are not
/// anatomical count as LPS, as in ITK.
inline Affine map_for_file(const Lattice& lattice, Space space) {
    const Affine map{lattice.map.axes, lattice.map.to_world(to_vec3(lattice.bounds.min))};
    return (lattice.space == Space::ras) == (space == Space::ras) ? map : in_other_space(map);
}

} // namespace voxflow::plugins::io
