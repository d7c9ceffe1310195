#pragma once

#include "bevel/creases.hpp"

#include <voxflow/geometry/triangulation.hpp>

namespace voxflow::plugins::bevel {

/// A flat is a set of faces next to a bevel that lie in one plane and look like one face. Only its outline needs room
/// for the offset: if its inner edges are in the way, it can be cut up afresh.
struct Flat {
    std::vector<std::size_t> faces;
    Vec3 normal;
    /// The outline lists its sides ring after ring.
    std::vector<std::size_t> outline = {};
    std::vector<std::size_t> ring_starts = {0};
    /// These triangles cover the faces before any corner moves. A flat of one face leaves out those without area.
    std::vector<CornerTriangle> triangles = {};
};

/// Returns the flats that have a corner in some sector.
std::vector<Flat> find_flats(const Creases& creases);

} // namespace voxflow::plugins::bevel
