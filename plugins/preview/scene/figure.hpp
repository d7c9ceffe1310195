#pragma once

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::preview {

/// One input as it is shown: triangles and dots, few enough to draw.
struct Figure {
    static constexpr std::size_t max_attributes = 16;

    std::string name;
    MeshCounts input;

    /// Triangles, with the input's attributes that are up to four wide. Its groups have names but no members.
    MeshData mesh;
    Extent extent;
    std::vector<VertexIndex> dots; ///< the vertices that no triangle uses

    /// For each vertex or triangle, the number in the input of what it stands for.
    std::vector<std::uint64_t> input_vertex, input_triangle, input_face;
    /// For each vertex or triangle, 1 + the last group that it is in; 0 for none.
    std::vector<std::uint32_t> vertex_group, face_group;
    /// For each triangle, bit i says that the side opposite corner i lies inside a polygon.
    std::vector<std::uint32_t> diagonals;

    bool thinned = false;
    double cell = 0; ///< the side of the cubes whose vertices were merged; 0 if none were

    double dot_radius = 0;
    bool container = false; ///< whether its box holds another figure
    bool glass = false;     ///< whether the scene's opacity applies to it

    std::size_t triangle_count() const { return input_triangle.size(); }
    Vec3 corner(std::size_t triangle, std::size_t which) const {
        return mesh.points[mesh.corners[3 * triangle + which]];
    }
    /// The attribute of this name, on corners, vertices or faces; null if there is none.
    const Attribute* attribute(std::string_view attribute_name) const;
    /// The vertex, triangle or corner whose value a corner takes.
    std::size_t element_at(Domain domain, std::size_t corner) const {
        return domain == Domain::corner ? corner : domain == Domain::face ? corner / 3 : mesh.corners[corner];
    }
};

/// How many triangles and dots a mesh has, as far as its counts tell.
std::size_t load_of(const MeshCounts& counts);

/// Reads a mesh chunk by chunk, in memory that follows `budget`. One whose load is above that is thinned: a point cloud
/// to an even choice of its points, and a surface by merging the vertices in each cell of a grid (Rossignac and Borrel,
/// 1993). A piece that falls within one cell stays as a dot.
Figure figure_of(const Mesh& mesh, std::size_t budget);

} // namespace voxflow::plugins::preview
