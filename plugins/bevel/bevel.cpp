#include "bevel/bevel.hpp"

#include "bevel/corner_patch.hpp"
#include "bevel/inset.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/mesh/attributes.hpp>

#include <unordered_map>

namespace voxflow::plugins::bevel {
namespace {

/// Makes the new mesh: the old faces, moved back, a strip for each sharp edge, and a patch for each corner.
class BevelBuilder {
public:
    BevelBuilder(const Creases& creases, const Inset& inset, std::size_t segments)
        : creases_(creases), edges_(creases.edges), mesh_(creases.mesh), inset_(inset), segments_(segments),
          builder_(mesh_), shaded_(mesh_.attribute("normal", Domain::corner) != nullptr),
          has_corner_data_(std::ranges::any_of(mesh_.attributes,
                                               [](const Attribute& one) { return one.domain == Domain::corner; })) {}

    MeshData build(const std::vector<Flat>& flats) && {
        add_vertices();
        add_old_faces(flats);
        const std::size_t first_new = builder_.mesh().corners.size();
        for (std::size_t side = 0; side < creases_.sharp.size(); ++side)
            if (creases_.sharp[side] && side < edges_.opposite(side)) add_strip(side);
        for (const Hub& hub : creases_.hubs)
            if (hub.closed && hub.sectors > 2) add_patch(hub);

        MeshData result = std::move(builder_).finish();
        Attribute* normals = result.attribute("normal", Domain::corner);
        for (std::size_t index = 0; shaded_ && normals->width == 3 && index < new_normals_.size(); ++index)
            std::ranges::copy(std::array{new_normals_[index].x, new_normals_[index].y, new_normals_[index].z},
                              (*normals)[first_new + index].begin());
        return with_faces(result, std::vector<bool>(result.face_count(), true));
    }

private:
    struct Point {
        VertexIndex vertex;
        Vec3 normal;
    };

    Vec3 position(VertexIndex vertex) const { return builder_.mesh().points[vertex]; }

    VertexIndex vertex_at(std::size_t corner) const {
        const std::size_t sector = creases_.sector_of[corner];
        return sector == none ? mesh_.corners[corner] : VertexIndex(mesh_.points.size() + sector);
    }

    void add_vertices() {
        for (std::size_t vertex = 0; vertex < mesh_.points.size(); ++vertex) builder_.copy_vertex(vertex);
        for (const Sector& sector : creases_.sectors)
            builder_.add_vertex(inset_.position(sector.first), Origin::at(mesh_.corners[sector.first]));
    }

    /// A face's UVs go on beyond it, so that they neither slide nor smear across a seam.
    Origin carried_on(std::size_t face, Vec3 point) {
        if (!has_corner_data_) return {};
        const auto [place, is_new] = spanning_.try_emplace(face);
        if (is_new) place->second = spanning_corners(mesh_, face);
        const auto& corners = place->second;
        return {corners, barycentric(creases_.position(corners[0]), creases_.position(corners[1]),
                                     creases_.position(corners[2]), point)};
    }

    /// Corners that agreed before the move agree after it.
    Origin moved_corner(std::size_t corner) {
        const std::size_t sector = creases_.sector_of[corner];
        if (sector == none || !has_corner_data_) return Origin::at(corner);
        std::size_t at_home = creases_.sectors[sector].first;
        while (edges_.face(at_home) != creases_.sectors[sector].home) at_home = creases_.turned(at_home);
        const bool agree = std::ranges::all_of(mesh_.attributes, [&](const Attribute& one) {
            return one.domain != Domain::corner || std::ranges::equal(one[corner], one[at_home]);
        });
        return carried_on(edges_.face(agree ? at_home : corner), inset_.position(corner));
    }

    void add_old_faces(const std::vector<Flat>& flats) {
        std::vector<const Flat*> recut(mesh_.face_count());
        for (const Flat& flat : flats)
            if (flat.faces.size() > 1 && !inset_.keeps_its_faces(flat))
                for (const std::size_t face : flat.faces) recut[face] = &flat;
        for (std::size_t face = 0; face < mesh_.face_count(); ++face) {
            if (recut[face] != nullptr) {
                if (recut[face]->faces.front() == face) add_recut(*recut[face]);
                continue;
            }
            for (std::size_t corner = mesh_.first_corner(face); corner < mesh_.first_corner(face + 1); ++corner)
                builder_.add_corner(vertex_at(corner), moved_corner(corner));
            builder_.end_face(Origin::at(face));
        }
    }

    void add_recut(const Flat& flat) {
        check_cancelled();
        std::vector<VertexIndex> vertices;
        for (const std::size_t side : flat.outline) vertices.push_back(vertex_at(side));
        for (const CornerTriangle& triangle :
             triangulate_rings(builder_.mesh().points, vertices, flat.ring_starts, flat.normal)) {
            for (const std::size_t corner : triangle)
                builder_.add_corner(vertices[corner], moved_corner(flat.outline[corner]));
            builder_.end_face(Origin::at(flat.faces.front()));
        }
    }

    /// The arc across a sharp edge at the start of one of its sides, from that side's face to the other.
    std::vector<Point> profile(std::size_t side) {
        const std::size_t across = edges_.next(edges_.opposite(side));
        const Sector &left = creases_.sectors[creases_.sector_of[side]],
                     &right = creases_.sectors[creases_.sector_of[across]];
        const Hub& hub = creases_.hubs[left.hub];
        if (hub.is_tip()) return std::vector(segments_ + 1, Point{vertex_at(side), left.normal});
        if (const auto known = profiles_.find(side); known != profiles_.end()) return known->second;

        // The arc touches both faces, and bulges towards a point of the edge. Where one edge leads on into another,
        // they share the arc, in the plane of their mitre.
        const bool shared = hub.closed && hub.sectors == 2;
        const Vec3 a = inset_.move_of(side), b = inset_.move_of(across), start = creases_.position(side);
        const Vec3 way =
            normalized(normalized(creases_.along(side)) - (shared ? normalized(creases_.along(right.first)) : Vec3{}));
        const Vec3 apex = shared && !inset_.slides(side) ? Vec3{} : way * dot((a + b) / 2, way);
        const Vec3 from = shared ? left.normal : creases_.normals[edges_.face(side)],
                   to = shared ? right.normal : creases_.normals[edges_.face(across)];
        const double bend =
            std::clamp(std::atan2(length(cross(from, to)), dot(from, to)), 1e-6, std::numbers::pi - 1e-6);
        const auto pull = [&](double angle) { return std::pow(std::sin(angle / 2) / std::sin(bend / 2), 2); };

        std::vector<Point> points{{vertex_at(side), left.normal}};
        for (std::size_t step = 1; step < segments_; ++step) {
            const double angle = bend * double(step) / double(segments_);
            const Vec3 point = start + (apex + (a - apex) * pull(bend - angle) + (b - apex) * pull(angle));
            points.push_back({builder_.add_vertex(point, Origin::at(hub.vertex)),
                              normalized(from * std::sin(bend - angle) + to * std::sin(angle))});
        }
        points.push_back({vertex_at(across), right.normal});
        if (shared) profiles_[right.first] = {points.rbegin(), points.rend()};
        return profiles_[side] = points;
    }

    /// A new face takes its look from an old one.
    void add_face(std::span<const Point> points, std::size_t like) {
        for (std::size_t index = 0; index < points.size(); ++index) {
            const Point& point = points[index];
            if (point.vertex == points[(index + 1) % points.size()].vertex) continue;
            builder_.add_corner(point.vertex, carried_on(like, position(point.vertex)));
            if (shaded_) new_normals_.push_back(point.normal);
        }
        builder_.end_face(Origin::at(like));
    }

    void add_strip(std::size_t side) {
        if (side % 1024 == 0) check_cancelled();
        const std::size_t opposite = edges_.opposite(side);
        const std::vector<Point> near = profile(side), far = profile(opposite);
        for (std::size_t step = 0; step < segments_; ++step)
            add_face(std::array{near[step], near[step + 1], far[segments_ - step - 1], far[segments_ - step]},
                     edges_.face(2 * step < segments_ ? side : opposite));
    }

    void add_patch(const Hub& hub) {
        const auto sectors = std::span(creases_.sectors).subspan(hub.first_sector, hub.sectors);
        std::vector<Point> points;
        for (const Sector& sector : sectors) {
            const std::vector<Point> arc = profile(sector.first);
            points.insert(points.end(), arc.rbegin(), arc.rend() - 1);
        }
        std::vector<SurfacePoint> rim;
        for (const Point& point : points) rim.push_back({position(point.vertex), point.normal});
        const CornerPatch patch = corner_patch(std::move(rim), segments_);
        for (const SurfacePoint& point : std::span(patch.points).subspan(points.size()))
            points.push_back({builder_.add_vertex(point.position, Origin::at(hub.vertex)), point.normal});
        for (const auto& face : patch.faces) {
            std::vector<Point> corners;
            Vec3 normal;
            for (const std::size_t index : face) corners.push_back(points[index]), normal += points[index].normal;
            add_face(corners, std::ranges::max_element(sectors, {}, [&](const Sector& sector) {
                                  return dot(sector.normal, normal);
                              })->home);
        }
    }

    const Creases& creases_;
    const HalfEdges& edges_;
    const MeshData& mesh_;
    const Inset& inset_;
    std::size_t segments_;
    MeshBuilder builder_;
    bool shaded_, has_corner_data_;
    std::unordered_map<std::size_t, std::vector<Point>> profiles_;
    std::unordered_map<std::size_t, std::array<std::size_t, 3>> spanning_;
    std::vector<Vec3> new_normals_; ///< for the corners of the new faces
};

} // namespace

Bevelled bevel(const MeshData& mesh, const BevelOptions& options) {
    if (has_vertex_shading(mesh)) {
        MeshData copy = mesh;
        move_shading_to_corners(copy);
        return bevel(copy, options);
    }
    const Creases creases(mesh, options.angle);
    if (creases.hubs.empty() || options.offset == 0) return {mesh};
    const auto segments = std::size_t(options.segments),
               edges = std::size_t(std::count(creases.sharp.begin(), creases.sharp.end(), true)) / 2;
    double faces = double(edges * segments);
    for (const Hub& hub : creases.hubs) faces += hub.sectors > 2 ? double(hub.sectors * segments * segments) / 4 : 0;
    require_memory(200 * faces, "this many segments");

    const std::vector<Flat> flats = find_flats(creases);
    const Inset inset(creases, flats, options.offset);
    Bevelled result{BevelBuilder(creases, inset, segments).build(flats), edges, 0, options.offset};
    for (std::size_t hub = 0; hub < creases.hubs.size(); ++hub) {
        result.clamped += inset.offset_at(hub) < options.offset ? 1 : 0;
        result.least_offset = std::min(result.least_offset, inset.offset_at(hub));
    }
    return result;
}

} // namespace voxflow::plugins::bevel
