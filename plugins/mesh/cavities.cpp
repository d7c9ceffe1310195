#include "mesh/cavities.hpp"

#include "mesh/box_tree.hpp"

#include <voxflow/core/random.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/column_grid.hpp>

#include <map>
#include <memory>

namespace voxflow::plugins::mesh {
namespace {

/// Holds a copy of some faces, and finds those that a line along z meets.
struct SearchedFaces {
    explicit SearchedFaces(MeshData faces) : mesh(std::move(faces)), triangles(mesh), columns(triangles, 2) {}

    MeshData mesh;
    Triangles triangles;
    ColumnGrid columns;
};

MeshData copy_of(const MeshData& mesh, const Shell& shell) {
    std::vector<VertexIndex> used;
    for (const std::size_t face : shell.faces) std::ranges::copy(mesh.face(face), std::back_inserter(used));
    std::ranges::sort(used);
    used.erase(std::unique(used.begin(), used.end()), used.end());
    MeshData copy;
    for (const VertexIndex vertex : used) copy.points.push_back(mesh.points[vertex]);
    std::vector<VertexIndex> corners;
    for (const std::size_t face : shell.faces) {
        corners.clear();
        for (const VertexIndex vertex : mesh.face(face))
            corners.push_back(VertexIndex(std::ranges::lower_bound(used, vertex) - used.begin()));
        copy.add_face(corners);
    }
    return copy;
}

/// Finds the smallest shell that holds each closed shell. Shells go by their rank, from the largest down.
class Nesting {
public:
    explicit Nesting(const Shells& shells) : shells_(shells), rank_of_(shells.all.size(), Shells::none) {
        for (const Shell& shell : shells.all)
            if (shell.closed) ranked.push_back(&shell);
        std::ranges::stable_sort(ranked, std::greater{}, &Shell::volume);
        std::vector<Extent> boxes;
        for (const Shell* shell : ranked) {
            rank_of_[std::size_t(shell - shells.all.data())] = boxes.size();
            boxes.push_back(shell->extent);
        }
        boxes_ = BoxTree(boxes);
        searched_.resize(ranked.size());
    }

    std::vector<const Shell*> ranked;

    /// The boxes nearly always lead to the container at once, however deep the nesting. Where many boxes hold a shell
    /// in vain, as those of rings within rings do, one line through all shells is quicker.
    std::optional<std::size_t> container_of(std::size_t rank) {
        constexpr int most_tries = 8;
        std::size_t limit = rank;
        for (int tries = 0; tries < most_tries; ++tries) {
            const auto candidate = boxes_.last_holder(ranked[rank]->extent, limit);
            if (!candidate || contains(*candidate, *ranked[rank])) return candidate;
            limit = *candidate;
        }
        for (const std::size_t candidate : ranks_round(sample_point(*ranked[rank], 1)))
            if (candidate < limit && holds(ranked[candidate]->extent, ranked[rank]->extent) &&
                contains(candidate, *ranked[rank]))
                return candidate;
        return std::nullopt;
    }

private:
    static constexpr std::size_t samples = 64;

    /// Returns a point at a vertex or on an edge. Vertices alone would not do: all those of a wheel's spoke can lie
    /// inside the rim. The point is drawn a little into its face, since a cavity may touch its container along an edge.
    Vec3 sample_point(const Shell& shell, std::size_t sample) const {
        const auto face = shells_.mesh.face(shell.faces[sample * shell.faces.size() / samples]);
        const auto corner = [&](std::size_t step) { return shells_.mesh.points[face[(sample + step) % face.size()]]; };
        const Vec3 point = corner(0) + (corner(1) - corner(0)) * (sample % 3 == 0 ? 0 : Random(sample).uniform());
        return point + ((corner(0) + corner(1) + corner(2)) / 3 - point) * 1e-4;
    }

    /// Returns whether some sample points of a shell lie inside the shell of this rank, and none outside it.
    bool contains(std::size_t rank, const Shell& inner) {
        if (!searched_[rank]) searched_[rank] = std::make_unique<SearchedFaces>(copy_of(shells_.mesh, *ranked[rank]));
        bool any_inside = false;
        for (std::size_t sample = 0; sample < samples; ++sample) {
            // The faces have not been turned yet, so only the parity of the winding number tells anything.
            const std::optional<int> winding = searched_[rank]->columns.winding_number(sample_point(inner, sample));
            if (winding && *winding % 2 == 0) return false;
            any_inside = any_inside || winding.has_value();
        }
        return any_inside;
    }

    /// Returns the ranks of the shells that hold a point, the smallest shell first.
    std::vector<std::size_t> ranks_round(Vec3 point) {
        const MeshData& mesh = shells_.mesh;
        if (!everything_) everything_.emplace(MeshData{mesh.points, mesh.corners, mesh.face_starts, {}, {}});
        std::vector<ColumnGrid::Crossing> crossings;
        everything_->columns.crossings(point, crossings);
        std::map<std::size_t, bool, std::greater<>> inside;
        for (const auto& crossing : crossings)
            if (crossing.height < point.z)
                inside[rank_of_[shells_.shell_of[everything_->triangles.face(crossing.triangle)]]] ^= true;
        std::vector<std::size_t> ranks;
        for (const auto& [rank, is_inside] : inside)
            if (is_inside) ranks.push_back(rank);
        return ranks;
    }

    const Shells& shells_;
    std::vector<std::size_t> rank_of_; ///< Each shell has a rank, or `none` if it is open.
    BoxTree boxes_;
    std::vector<std::unique_ptr<SearchedFaces>> searched_; ///< Each rank has an entry, which is made on first use.
    std::optional<SearchedFaces> everything_;
};

} // namespace

std::vector<const Shell*> find_cavities(const Shells& shells) {
    Nesting nesting(shells);
    std::vector<bool> is_cavity(nesting.ranked.size());
    std::vector<const Shell*> cavities;
    for (std::size_t rank = 0; rank < is_cavity.size(); ++rank) {
        check_cancelled();
        const auto container = nesting.container_of(rank);
        is_cavity[rank] = container && !is_cavity[*container];
        if (is_cavity[rank]) cavities.push_back(nesting.ranked[rank]);
    }
    return cavities;
}

} // namespace voxflow::plugins::mesh
