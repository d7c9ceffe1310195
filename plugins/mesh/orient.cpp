#include "mesh/repair.hpp"

#include <voxflow/core/random.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/column_grid.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>

#include <map>
#include <numeric>

namespace voxflow::plugins::mesh {
namespace {

/// Faces joined by edges that have just two.
struct Shell {
    std::vector<std::size_t> faces;
    Extent extent = {};
    bool closed = true;
    int solid = 1; ///< -1 for a cavity
};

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
                return is_new ? copy->second = builder.copy_vertex(vertex) : copy->second;
            });
        MeshData mesh = std::move(builder).finish();
        // Stored normals that would point into their face turn with it.
        if (Attribute* normals = mesh.attribute("normal", Domain::corner); normals != nullptr && normals->width == 3)
            for (std::size_t face = 0; face < mesh.face_count(); ++face) {
                const Vec3 out = area_vector(mesh.points, mesh.face(face)) * (turned_[face] ? -1 : 1);
                for (std::size_t corner = mesh.first_corner(face);
                     turned_[face] && corner < mesh.first_corner(face + 1); ++corner)
                    if (const auto normal = (*normals)[corner]; dot(out, {normal[0], normal[1], normal[2]}) < 0)
                        std::ranges::transform(normal, normal.begin(), std::negate{});
            }
        reverse_faces(mesh, [&](std::size_t face) { return turned_[face]; });
        return mesh;
    }

private:
    static constexpr std::size_t none = SIZE_MAX;

    void find_shells() {
        std::vector<std::size_t> partner(mesh_.corners.size(), none);
        std::vector<std::vector<std::size_t>> odd_edges;
        for_each_edge(mesh_, [&](std::span<const std::size_t> sides) {
            if (sides.size() != 2) return void(odd_edges.emplace_back(sides.begin(), sides.end()));
            partner[sides[0]] = sides[1];
            partner[sides[1]] = sides[0];
        });
        for (std::size_t seed = 0; seed < shell_of_.size(); ++seed)
            if (shell_of_[seed] == none) grow_shell(seed, partner);
        for (const auto& sides : odd_edges) {
            std::map<std::size_t, int> balance;
            for (const std::size_t side : sides)
                balance[shell_of_[edges_.face(side)]] +=
                    (edges_.from(side) < edges_.to(side)) != turned_[edges_.face(side)] ? 1 : -1;
            for (const auto& [shell, sum] : balance) shells_[shell].closed = shells_[shell].closed && sum == 0;
            for (std::size_t index = 0; sides.size() > 2 && index < sides.size(); ++index)
                owner_of_.emplace(edges_.from(sides[index]), shell_of_[edges_.face(sides[index])]);
        }
    }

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

    /// An open shell that hardly encloses anything has no outside, and follows the most of its area.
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

    /// The closed shells that hold all of a sample of points on this one's edges. Vertices alone would not do: a spoke
    /// has all of its in the rim.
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
            for (const auto& [other, holds] : inside)
                if (const Extent& box = shells_[other].extent; sample == 0 && other != index && shells_[other].closed &&
                                                               lowest(box.min, shell.extent.min) == box.min &&
                                                               highest(box.max, shell.extent.max) == box.max)
                    containers.push_back(other);
            std::erase_if(containers, [&](std::size_t other) { return !inside[other]; });
            if (containers.empty()) break;
        }
        return containers;
    }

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
                winding += shells_[container].solid;
            if (winding <= 0) continue;
            shells_[index].solid = -1;
            turn(shells_[index]);
        }
    }

    const MeshData& mesh_;
    HalfEdges edges_;
    std::vector<std::size_t> shell_of_;
    std::vector<bool> turned_;
    std::vector<Shell> shells_;
    std::map<VertexIndex, std::size_t>
        owner_of_; ///< the shell that keeps each vertex of an edge with more than two faces
};

} // namespace

MeshData oriented(const MeshData& mesh) { return Orienter(mesh).result(); }

} // namespace voxflow::plugins::mesh
