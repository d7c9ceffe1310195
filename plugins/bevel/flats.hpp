#pragma once

#include "bevel/creases.hpp"

#include <voxflow/geometry/triangulation.hpp>

namespace voxflow::plugins::bevel {

/// Faces next to a bevel that lie in one plane and look like one face. Only their outline needs room for the offset:
/// if their own edges are in the way, they can be cut up afresh.
struct Flat {
    std::vector<std::size_t> faces;
    Vec3 normal;
    std::vector<std::size_t> outline = {}; ///< sides, ring after ring
    std::vector<std::size_t> ring_starts = {0};
    std::vector<CornerTriangle> triangles = {}; ///< of the faces as they are, those that have area
};

/// The flats that have a corner in a sector.
std::vector<Flat> find_flats(const Creases& creases);

} // namespace voxflow::plugins::bevel
