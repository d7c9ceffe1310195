#pragma once

#include <array>
#include <cstdint>

namespace voxflow::plugins::marching_cubes {

/// A cell's corner c lies at (c & 1, c >> 1 & 1, c >> 2). Its edge e runs along axis e / 4, from `edge_start(e)`.
constexpr int edge_axis(int edge) { return edge / 4; }

constexpr int edge_start(int edge) {
    const int below = (1 << edge_axis(edge)) - 1, rest = edge % 4;
    return (rest & below) | (rest & ~below) << 1;
}

/// The triangles in a cell, as the edges that their corners lie on, counter-clockwise from outside.
struct CellCase {
    std::array<std::uint8_t, 15> edges{};
    std::uint8_t triangles = 0;
};

/// For each set of inside corners. Inside corners that share no edge are kept apart, so the surface parts what
/// 6-connected labelling parts. Any two neighbouring cells agree on their common face, and no triangle's side lies in
/// a face unless the surface leaves the cell there, so no edge of the mesh gets four faces.
const std::array<CellCase, 256>& case_table();

} // namespace voxflow::plugins::marching_cubes
