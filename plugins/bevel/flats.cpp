#include "bevel/flats.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/mesh/attributes.hpp>

namespace voxflow::plugins::bevel {
namespace {

class FlatFinder {
public:
    explicit FlatFinder(const Creases& creases)
        : creases_(creases), mesh_(creases.mesh), groups_(mesh_, Domain::face), tolerance_(plane_tolerance(mesh_)),
          flat_of_(mesh_.face_count(), none), traced_(mesh_.corners.size()) {}

    std::vector<Flat> find() && {
        // Large faces go first, since their planes are the surest.
        std::vector<std::pair<double, std::size_t>> seeds;
        for (std::size_t face = 0; face < mesh_.face_count(); ++face)
            for (std::size_t corner = mesh_.first_corner(face); corner < mesh_.first_corner(face + 1); ++corner)
                if (creases_.sector_of[corner] != none) {
                    seeds.emplace_back(-length(area_vector(mesh_.points, mesh_.face(face))), face);
                    break;
                }
        std::ranges::sort(seeds);
        for (const auto& [area, face] : seeds)
            if (flat_of_[face] == none) grow(face);
        for (Flat& flat : flats_) trace_outline(flat);
        return std::move(flats_);
    }

private:
    /// Adds the flat that spreads from a face over all neighbours that lie in its plane and look like it.
    void grow(std::size_t seed) {
        if (flats_.size() % 1024 == 0) check_cancelled();
        flat_of_[seed] = flats_.size();
        Flat& flat = flats_.emplace_back(Flat{{seed}, creases_.normals[seed]});
        const Vec3 base = mesh_.points[mesh_.face(seed)[0]];
        const auto in_plane = [&](VertexIndex vertex) {
            return std::abs(dot(mesh_.points[vertex] - base, flat.normal)) <= tolerance_;
        };
        for (std::size_t next = 0; next < flat.faces.size(); ++next)
            for (std::size_t side = mesh_.first_corner(flat.faces[next]);
                 side < mesh_.first_corner(flat.faces[next] + 1); ++side) {
                const std::size_t opposite = creases_.edges.opposite(side);
                if (opposite == none || creases_.sharp[side]) continue;
                const std::size_t face = creases_.edges.face(opposite);
                if (flat_of_[face] != none || !(dot(creases_.normals[face], flat.normal) > least_agreement)) continue;
                if (!creases_.planes.share_plane(seed, face) && !std::ranges::all_of(mesh_.face(face), in_plane))
                    continue;
                if (!look_like_one_face(mesh_, groups_, std::array{seed, face})) continue;
                flat_of_[face] = flat_of_[seed];
                flat.faces.push_back(face);
            }
    }

    bool is_outline(std::size_t side) const {
        const std::size_t opposite = creases_.edges.opposite(side);
        return opposite == none || creases_.sharp[side] ||
               flat_of_[creases_.edges.face(opposite)] != flat_of_[creases_.edges.face(side)];
    }

    /// Fills in the outline and the triangles of a flat.
    void trace_outline(Flat& flat) {
        const HalfEdges& edges = creases_.edges;
        for (const std::size_t face : flat.faces) {
            const auto add_if_upright = [&](std::size_t /*face*/, const CornerTriangle& triangle) {
                const Vec3 a = creases_.position(triangle[1]) - creases_.position(triangle[0]),
                           b = creases_.position(triangle[2]) - creases_.position(triangle[0]);
                if (flat.faces.size() > 1 || dot(cross(a, b), flat.normal) > 1e-9 * (dot(a, a) + dot(b, b)))
                    flat.triangles.push_back(triangle);
            };
            for_each_triangle(mesh_, add_if_upright, face, face + 1);
            for (std::size_t first = mesh_.first_corner(face); first < mesh_.first_corner(face + 1); ++first) {
                if (traced_[first] || !is_outline(first)) continue;
                for (std::size_t side = first; !traced_[side];) {
                    traced_[side] = true;
                    flat.outline.push_back(side);
                    side = edges.next(side);
                    while (!is_outline(side)) side = edges.next(edges.opposite(side));
                }
                flat.ring_starts.push_back(flat.outline.size());
            }
        }
    }

    const Creases& creases_;
    const MeshData& mesh_;
    Memberships groups_;
    double tolerance_;
    std::vector<std::size_t> flat_of_;
    std::vector<bool> traced_;
    std::vector<Flat> flats_;
};

} // namespace

std::vector<Flat> find_flats(const Creases& creases) { return FlatFinder(creases).find(); }

} // namespace voxflow::plugins::bevel
