#include "mesh/orient.hpp"

#include "mesh/cavities.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/triangulation.hpp>

#include <map>
#include <set>

namespace voxflow::plugins::mesh {
namespace {

/// Makes the mesh in which closed shells share no edge with anything, and all faces are turned as the shells say.
class ShellBuilder {
public:
    explicit ShellBuilder(const Shells& shells)
        : shells_(shells), mesh_(shells.mesh), edges_(shells.edges), builder_(mesh_), vertex_at_(mesh_.corners) {}

    MeshData build() && {
        builder_.reserve(mesh_.points.size(), mesh_.corners.size());
        for (std::size_t vertex = 0; vertex < mesh_.points.size(); ++vertex) builder_.copy_vertex(vertex);
        if (!shells_.crowded_edges.empty()) part_vertices();
        for (const auto& sides : shells_.crowded_edges) part_edge(sides);
        for (std::size_t face = 0; face < mesh_.face_count(); ++face) add_face(face);
        MeshData mesh = std::move(builder_).finish();
        turn_normals(mesh);
        reverse_faces(mesh, [&](std::size_t face) { return turned_[face]; });
        return mesh;
    }

private:
    /// Returns the fans: the sets of corners that partners lead to round a vertex.
    DisjointSets<std::size_t> find_fans() const {
        DisjointSets<std::size_t> fans(mesh_.corners.size());
        for (std::size_t side = 0; side < mesh_.corners.size(); ++side) {
            const std::size_t other = shells_.partner[side];
            if (other == Shells::none) continue;
            const bool same_way = edges_.from(side) == edges_.from(other);
            fans.join(side, same_way ? other : edges_.next(other));
            fans.join(edges_.next(side), same_way ? edges_.next(other) : other);
        }
        return fans;
    }

    /// At the ends of the crowded edges, each fan of a closed shell gets its own vertex. Open shells keep the old one.
    void part_vertices() {
        std::vector<bool> is_crowded(mesh_.points.size()), is_taken(mesh_.points.size());
        for (const auto& sides : shells_.crowded_edges) {
            is_crowded[edges_.from(sides[0])] = true;
            is_crowded[edges_.to(sides[0])] = true;
        }
        for (std::size_t corner = 0; corner < vertex_at_.size(); ++corner)
            if (!shells_.at_side(corner).closed) is_taken[vertex_at_[corner]] = true;
        DisjointSets<std::size_t> fans = find_fans();
        for (std::size_t corner = 0; corner < vertex_at_.size(); ++corner) {
            const VertexIndex vertex = vertex_at_[corner];
            if (!is_crowded[vertex] || !shells_.at_side(corner).closed) continue;
            if (fans.root(corner) != corner) vertex_at_[corner] = vertex_at_[fans.root(corner)];
            else if (is_taken[vertex]) vertex_at_[corner] = builder_.copy_vertex(vertex);
            is_taken[vertex] = true;
        }
    }

    /// Where a shell touches itself, one fan can pass the edge twice at each end. Each further pair of sides then gets
    /// a vertex of its own in the middle of the edge.
    void part_edge(std::span<const std::size_t> sides) {
        std::set<std::pair<VertexIndex, VertexIndex>> seen;
        for (const std::size_t side : sides) {
            const std::size_t other = shells_.partner[side];
            if (other == Shells::none || other < side || !shells_.at_side(side).closed) continue;
            if (seen.insert(std::minmax(vertex_at_[side], vertex_at_[edges_.next(side)])).second) continue;
            const VertexIndex from = edges_.from(side), to = edges_.to(side);
            middle_of_[side] =
                builder_.add_vertex((mesh_.points[from] + mesh_.points[to]) / 2, Origin::between(from, to, 0.5));
            middle_of_[other] = middle_of_[side];
        }
    }

    void add_face(std::size_t face) {
        corners_.clear();
        std::size_t middle = 0;
        for (std::size_t side = mesh_.first_corner(face); side < mesh_.first_corner(face + 1); ++side) {
            corners_.emplace_back(vertex_at_[side], Origin::at(side));
            const auto found = middle_of_.find(side);
            if (found == middle_of_.end()) continue;
            middle = corners_.size();
            corners_.emplace_back(found->second, Origin::between(side, edges_.next(side), 0.5));
        }
        const auto add = [&](std::span<const Corner> corners) {
            for (const auto& [vertex, origin] : corners) builder_.add_corner(vertex, origin);
            builder_.end_face(Origin::at(face));
            turned_.push_back(shells_.turned[face]);
        };
        if (middle == 0 || mesh_.face(face).size() > 3) {
            add(corners_);
            return;
        }
        // A triangle becomes a fan of triangles round a new vertex.
        std::rotate(corners_.begin(), corners_.begin() + std::ptrdiff_t(middle), corners_.end());
        for (std::size_t last = 2; last < corners_.size(); ++last)
            add(std::array{corners_[0], corners_[last - 1], corners_[last]});
    }

    /// Negates the stored normals that would point into their face once it has been turned over.
    void turn_normals(MeshData& mesh) const {
        Attribute* normals = mesh.attribute("normal", Domain::corner);
        if (normals == nullptr || normals->width != 3) return;
        for (std::size_t face = 0; face < mesh.face_count(); ++face) {
            if (!turned_[face]) continue;
            const Vec3 out = -area_vector(mesh.points, mesh.face(face));
            for (std::size_t corner = mesh.first_corner(face); corner < mesh.first_corner(face + 1); ++corner)
                if (const auto normal = (*normals)[corner]; dot(out, {normal[0], normal[1], normal[2]}) < 0)
                    std::ranges::transform(normal, normal.begin(), std::negate{});
        }
    }

    using Corner = std::pair<VertexIndex, Origin>;

    const Shells& shells_;
    const MeshData& mesh_;
    const HalfEdges& edges_;
    MeshBuilder builder_;
    std::vector<VertexIndex> vertex_at_;           ///< Each old corner has a new vertex.
    std::map<std::size_t, VertexIndex> middle_of_; ///< These sides get a vertex in their middle.
    std::vector<bool> turned_;                     ///< Each new face has a flag.
    std::vector<Corner> corners_;                  ///< These are the corners of the face that is being added.
};

} // namespace

MeshData oriented(const MeshData& mesh) {
    Shells shells(mesh);
    for (const Shell* cavity : find_cavities(shells)) shells.turn(*cavity);
    return ShellBuilder(shells).build();
}

} // namespace voxflow::plugins::mesh
