#pragma once

#include <array>
#include <cstdint>

namespace voxflow::plugins::marching_cubes {

/// A cell is the cube between eight neighbouring samples. Its corner c lies at (c & 1, c >> 1 & 1, c >> 2). Its edge e
/// runs along axis e / 4, and starts at the corner `edge_start(e)`.
constexpr int edge_axis(int edge) { return edge / 4; }

/// Returns the corner at the low end of an edge, by putting a zero bit for the edge's axis into e % 4.
constexpr int edge_start(int edge) {
    const int below = (1 << edge_axis(edge)) - 1, rest = edge % 4;
    return (rest & below) | (rest & ~below) << 1;
}

/// A case lists the triangles in a cell. Each is given as the three edges that its corners lie on, counter-clockwise as
/// seen from outside.
struct CellCase {
    std::array<std::uint8_t, 15> edges{};
    std::uint8_t triangles = 0;
};

/// Returns the case for each set of inside corners, where bit c of the index stands for corner c. Inside corners that
/// share no edge are kept apart, so the surface separates what 6-connected labelling separates. Any two neighbouring
/// cells agree on their common face. A triangle's side lies in a face only where the surface leaves the cell, so no
/// edge of the mesh gets four faces.
const std::array<CellCase, 256>& case_table();

} // namespace voxflow::plugins::marching_cubes
