#pragma once

#include <voxflow/mesh/mesh.hpp>

#include <array>

/// These functions answer questions about a mesh's attributes and groups, and change them.
namespace voxflow {

/// Tells which groups each vertex or each face is in. Elements that are in the same groups share a *set*, and those in
/// no group have set 0.
class Memberships {
public:
    Memberships(const MeshData& mesh, Domain domain) : Memberships(mesh, domain, 0, mesh.count(domain)) {}
    Memberships(const MeshChunk& chunk, Domain domain)
        : Memberships(chunk.data(), domain, chunk.begin[domain], chunk.end[domain]) {}

    std::uint32_t set_of(std::size_t element) const { return set_of_.empty() ? 0 : set_of_[element - first_]; }
    /// Some sets may have no element.
    std::size_t set_count() const { return sets_.size(); }
    /// Returns the groups of a set as positions in `mesh.groups`, in rising order.
    std::vector<std::size_t> groups_in(std::uint32_t set) const;

private:
    Memberships(const MeshData& mesh, Domain domain, std::size_t begin, std::size_t end);

    struct Set {
        std::uint32_t smaller = 0; ///< This is the set that lacks only `group`.
        std::size_t group = 0;
    };
    std::size_t first_;
    std::vector<std::uint32_t> set_of_;
    std::vector<Set> sets_{1};
};

/// Returns what an element gets that has no value: white for a colour, and zero otherwise.
inline double default_value(const Attribute& attribute) { return attribute.name == "color" ? 1 : 0; }

/// Returns the attribute with an entry for each corner.
Attribute on_corners(const MeshData& mesh, const Attribute& attribute);

/// Returns whether the mesh has faces, and a "normal" or a "uv" on its vertices.
bool has_vertex_shading(const MeshData& mesh);
/// Moves "normal" and "uv" from the vertices to the corners, so that they can differ on the two sides of an edge.
void move_shading_to_corners(MeshData& mesh);

/// Moves a corner attribute to the vertices, if the corners of each vertex agree on it. Returns whether it did.
bool move_to_vertices(MeshData& mesh, std::string_view name);

/// Returns whether faces that lie in one plane could be cut up differently without a change in look. They must have the
/// same face attributes and groups, and each vertex or corner attribute must be one linear function of position, to
/// about 1e-5.
bool look_like_one_face(const MeshData& mesh, const Memberships& face_groups, std::span<const std::size_t> faces);

/// Returns three corners of a face that span a large triangle, as positions in `mesh.corners`.
std::array<std::size_t, 3> spanning_corners(const MeshData& mesh, std::size_t face);
/// Returns the weights of a, b and c that give the point of their plane nearest to `point`.
Vec3 barycentric(Vec3 a, Vec3 b, Vec3 c, Vec3 point);

} // namespace voxflow
