#pragma once

#include <voxflow/mesh/mesh_data.hpp>
#include <voxflow/volume/block.hpp>

#include <array>
#include <optional>
#include <tuple>

namespace voxflow::plugins::marching_cubes {

/// A sample within a patch, and the edge that leads from it along an axis. Keys sort by z, y, axis and x.
struct Key {
    /// In place of an axis: the vertex lies on the sample itself.
    static constexpr int on_sample = 3;

    std::uint32_t bits = 0;

    static Key of(Index3 offset, int axis) {
        return {std::uint32_t(offset.z) << 24 | std::uint32_t(offset.y << 16 | axis << 14 | offset.x)};
    }
    Index3 offset() const { return {int(bits & 0x3fff), int(bits >> 16 & 0xff), int(bits >> 24)}; }
    int axis() const { return int(bits >> 14 & 3); }
    /// The same for all keys in one row of samples, and rising with y and z.
    std::uint32_t row() const { return bits >> 16; }

    friend auto operator<=>(const Key&, const Key&) = default;
};

/// The surface in one brick, in about 17 bytes a vertex. A patch owns the vertices on the edges that lead up from its
/// samples, and the cells above those. Cells on its upper sides borrow vertices from the patches there.
struct Patch {
    /// With a halo for snapping, keys still fit their bits.
    static constexpr Index3 max_shape{4096, 128, 128};

    Box owned;
    std::vector<Key> vertices = {}; ///< its own in order, then the borrowed ones in order
    std::size_t own_count = 0;
    std::vector<double> along = {}; ///< how far along its edge each vertex is; empty if all are halfway
    std::vector<Vector3<float>> normals = {};

    std::vector<Key> cells = {}; ///< those that the surface crosses, in order
    std::vector<std::uint8_t> cases = {};
    std::size_t triangle_count = 0;
    std::vector<VertexIndex> snapped_corners = {}; ///< stand in for the cells after snapping

    /// A crowded brick has nothing but these: the boxes that it is cut into, each with a patch of its own.
    std::vector<Box> pieces = {};

    auto fields() {
        return std::tie(owned, vertices, own_count, along, normals, cells, cases, triangle_count, snapped_corners,
                        pieces);
    }

    Index3 sample(std::size_t vertex) const { return owned.min + vertices[vertex].offset(); }
    double share(std::size_t vertex) const { return along.empty() ? 0.5 : along[vertex]; }

    /// In index space.
    Vec3 position(std::size_t vertex) const {
        static constexpr std::array<Vec3, 4> steps{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
        return to_vec3(sample(vertex)) + steps[std::size_t(vertices[vertex].axis())] * share(vertex);
    }
};

/// The vertices and cells of `owned`, from the inside bits of its samples and of those one step up, where the
/// lattice has them. Nothing if it would own more than `max_vertices`.
std::optional<Patch> find_crossings(const Block& inside, const Box& owned, std::size_t max_vertices);

/// Three vertices for each triangle, cell after cell, counter-clockwise from outside in index space.
std::vector<VertexIndex> triangles_of(const Patch& patch);

} // namespace voxflow::plugins::marching_cubes
