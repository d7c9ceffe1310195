#include "mesh/orient.hpp"

#include <voxflow/core/random.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/column_grid.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>

#include <map>
#include <numeric>

namespace voxflow::plugins::mesh {
namespace {

/// A shell is a set of faces that are joined by edges with exactly two faces.
struct Shell {
    std::vector<std::size_t> faces;
    Extent extent = {};
    bool closed = true;
    int winding_step = 1; ///< Entering the shell adds this to the winding number: -1 for a cavity.
};

bool could_contain(const Shell& outer, const Shell& inner) {
    return outer.closed && lowest(outer.extent.min, inner.extent.min) == outer.extent.min &&
           highest(outer.extent.max, inner.extent.max) == outer.extent.max;
}

/// Decides which faces to turn over. It makes the faces of each shell agree, turns each shell outwards, and then turns
/// the cavities inwards.
class Orienter {
public:
    explicit Orienter(const MeshData& mesh)
        : mesh_(mesh), edges_(mesh), shell_of_(mesh.face_count(), none), turned_(mesh.face_count()) {
        find_shells();
        for (const Shell& shell : shells_) face_outwards(shell);
        if (std::ranges::count(shells_, true, &Shell::closed) > 1) find_cavities();
    }

    MeshData result() const {
        MeshBuilder builder(mesh_);
        for (std::size_t vertex = 0; vertex < mesh_.points.size(); ++vertex) builder.copy_vertex(vertex);
        std::map<std::pair<VertexIndex, std::size_t>, VertexIndex> copies;
        for (std::size_t face = 0; face < mesh_.face_count(); ++face)
            builder.copy_face(face, [&](VertexIndex vertex) {
                const auto owner = owner_of_.find(vertex);
                if (owner == owner_of_.end() || owner->second == shell_of_[face] || !shells_[shell_of_[face]].closed)
                    return vertex;
                const auto [copy, is_new] = copies.try_emplace({vertex, shell_of_[face]});
                if (is_new) copy->second = builder.copy_vertex(vertex);
                return copy->second;
            });
        MeshData mesh = std::move(builder).finish();
        turn_normals(mesh);
        reverse_faces(mesh, [&](std::size_t face) { return turned_[face]; });
        return mesh;
    }

private:
    static constexpr std::size_t none = SIZE_MAX;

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

    void find_shells() {
        std::vector<std::size_t> partner(mesh_.corners.size(), none);
        std::vector<std::vector<std::size_t>> odd_edges;
        for_each_edge(mesh_, [&](std::span<const std::size_t> sides) {
            if (sides.size() != 2) {
                odd_edges.emplace_back(sides.begin(), sides.end());
                return;
            }
            partner[sides[0]] = sides[1];
            partner[sides[1]] = sides[0];
        });
        for (std::size_t seed = 0; seed < shell_of_.size(); ++seed)
            if (shell_of_[seed] == none) grow_shell(seed, partner);
        // A shell stays closed at an edge without exactly two faces if its own sides there cancel.
        for (const auto& sides : odd_edges) {
            std::map<std::size_t, int> balance;
            for (const std::size_t side : sides)
                balance[shell_of_[edges_.face(side)]] +=
                    (edges_.from(side) < edges_.to(side)) != turned_[edges_.face(side)] ? 1 : -1;
            for (const auto& [shell, sum] : balance) shells_[shell].closed = shells_[shell].closed && sum == 0;
            if (sides.size() <= 2) continue;
            for (const std::size_t side : sides) owner_of_.emplace(edges_.from(side), shell_of_[edges_.face(side)]);
        }
    }

    /// Adds the shell that spreads from a face, and marks the faces that must turn over to agree with it. A shell whose
    /// faces cannot all agree is not closed.
    void grow_shell(std::size_t seed, const std::vector<std::size_t>& partner) {
        shell_of_[seed] = shells_.size();
        Shell& shell = shells_.emplace_back(Shell{{seed}});
        for (std::size_t next = 0; next < shell.faces.size(); ++next) {
            const std::size_t face = shell.faces[next];
            for (std::size_t side = mesh_.first_corner(face); side < mesh_.first_corner(face + 1); ++side) {
                shell.extent.add(mesh_.points[edges_.from(side)]);
                if (partner[side] == none) continue;
                const std::size_t other = edges_.face(partner[side]);
                const bool turn = turned_[face] != (edges_.from(side) == edges_.from(partner[side]));
                if (shell_of_[other] != none) {
                    shell.closed = shell.closed && turned_[other] == turn;
                    continue;
                }
                shell_of_[other] = shell_of_[seed];
                turned_[other] = turn;
                shell.faces.push_back(other);
            }
        }
    }

    void turn(const Shell& shell) {
        for (const std::size_t face : shell.faces) turned_[face] = !turned_[face];
    }

    /// Turns a shell over if it encloses a negative volume. An open shell that hardly encloses anything has no outside,
    /// and faces the way that most of its area did.
    void face_outwards(const Shell& shell) {
        double volume = 0, area = 0, agreeing = 0;
        for (const std::size_t face : shell.faces) {
            const Vec3 normal = area_vector(mesh_.points, mesh_.face(face)) * (turned_[face] ? -0.5 : 0.5);
            volume += dot(normal, mesh_.points[mesh_.face(face)[0]] - shell.extent.center()) / 3;
            area += length(normal);
            agreeing += turned_[face] ? 0 : length(normal);
        }
        const bool encloses = shell.closed || std::abs(volume) > 0.01 * area * std::sqrt(area);
        if (encloses ? volume < 0 : agreeing < area / 2) turn(shell);
    }

    /// Returns the closed shells that hold all of a sample of points on this shell's edges. Vertices alone would not
    /// do: all the vertices of a wheel's spoke can lie inside the rim.
    std::vector<std::size_t> containers_of(std::size_t index, const Triangles& triangles,
                                           const ColumnGrid& columns) const {
        constexpr std::size_t samples = 64;
        const Shell& shell = shells_[index];
        std::vector<std::size_t> containers;
        std::vector<ColumnGrid::Crossing> crossings;
        for (std::size_t sample = 0; sample < samples; ++sample) {
            const auto face = mesh_.face(shell.faces[sample * shell.faces.size() / samples]);
            const Vec3 from = mesh_.points[face[sample % face.size()]],
                       to = mesh_.points[face[(sample + 1) % face.size()]];
            const Vec3 point = from + (to - from) * (sample % 3 == 0 ? 0 : Random(sample).uniform());
            columns.crossings(point, crossings);
            std::map<std::size_t, bool> inside;
            for (const auto& crossing : crossings)
                if (crossing.height < point.z) inside[shell_of_[triangles.face(crossing.triangle)]] ^= true;
            // The first point gives the candidates, and each point strikes out those that do not hold it.
            if (sample == 0)
                for (const auto& [other, holds] : inside)
                    if (other != index && could_contain(shells_[other], shell)) containers.push_back(other);
            std::erase_if(containers, [&](std::size_t other) { return !inside[other]; });
            if (containers.empty()) break;
        }
        return containers;
    }

    /// Turns inwards each closed shell that lies within a solid. Large shells go first, so that a shell's containers
    /// have been judged before it is.
    void find_cavities() {
        const Triangles triangles(mesh_);
        const ColumnGrid columns(triangles, 2);
        std::vector<std::size_t> order(shells_.size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        std::ranges::stable_sort(order, std::greater{},
                                 [&](std::size_t shell) { return shells_[shell].extent.diagonal(); });
        for (const std::size_t index : order) {
            check_cancelled();
            if (!shells_[index].closed) continue;
            int winding = 0;
            for (const std::size_t container : containers_of(index, triangles, columns))
                winding += shells_[container].winding_step;
            if (winding <= 0) continue;
            shells_[index].winding_step = -1;
            turn(shells_[index]);
        }
    }

    const MeshData& mesh_;
    HalfEdges edges_;
    std::vector<std::size_t> shell_of_;
    std::vector<bool> turned_;
    std::vector<Shell> shells_;
    /// One shell keeps each vertex of an edge with more than two faces, and the other closed shells get copies.
    std::map<VertexIndex, std::size_t> owner_of_;
};

} // namespace

MeshData oriented(const MeshData& mesh) { return Orienter(mesh).result(); }

} // namespace voxflow::plugins::mesh
