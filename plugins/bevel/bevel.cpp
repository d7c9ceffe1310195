#include "bevel/bevel.hpp"

#include "bevel/corner_patch.hpp"
#include "bevel/inset.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/mesh/attributes.hpp>

#include <map>
#include <unordered_map>

namespace voxflow::plugins::bevel {
namespace {

/// Makes the new mesh: the old faces, moved back, a strip for each sharp edge, and a patch for each corner.
class BevelBuilder {
public:
    BevelBuilder(const Creases& creases, const Inset& inset, OldSolid& solid, std::size_t segments)
        : creases_(creases), edges_(creases.edges), mesh_(creases.mesh), inset_(inset), solid_(solid),
          segments_(segments), builder_(mesh_), has_normals_(mesh_.attribute("normal", Domain::corner) != nullptr),
          has_corner_data_(std::ranges::any_of(mesh_.attributes,
                                               [](const Attribute& one) { return one.domain == Domain::corner; })) {}

    MeshData build(const std::vector<Flat>& flats) && {
        for (const Hub& hub : creases_.hubs) is_convex_.push_back(segments_ > 1 && solid_.is_convex(hub));
        add_vertices();
        add_old_faces(flats);
        const std::size_t first_new = builder_.mesh().corners.size();
        for (std::size_t side = 0; side < creases_.sharp.size(); ++side)
            if (creases_.sharp[side] && side < edges_.opposite(side)) add_strip(side);
        for (const Hub& hub : creases_.hubs)
            if (hub.closed && hub.sectors > 2) add_patch(hub);

        MeshData result = std::move(builder_).finish();
        if (has_normals_) set_new_normals(*result.attribute("normal", Domain::corner), first_new);
        // Keeping all faces drops the old vertices that none of them uses any more.
        return with_faces(result, std::vector<bool>(result.face_count(), true));
    }

private:
    struct Point {
        VertexIndex vertex;
        Vec3 normal;
    };

    static std::uint64_t key_of(VertexIndex from, VertexIndex to) { return std::uint64_t{from} << 32 | to; }

    Vec3 position(VertexIndex vertex) const { return builder_.mesh().points[vertex]; }

    void set_new_normals(Attribute& normals, std::size_t first_corner) const {
        if (normals.width != 3) return;
        for (std::size_t index = 0; index < new_normals_.size(); ++index) {
            const Vec3 normal = new_normals_[index];
            std::ranges::copy(std::array{normal.x, normal.y, normal.z}, normals[first_corner + index].begin());
        }
    }

    /// Returns the new vertex of an old corner. The vertices of the sectors are numbered after the old ones.
    VertexIndex vertex_at(std::size_t corner) const {
        const std::size_t sector = creases_.sector_of[corner];
        return sector == none ? mesh_.corners[corner] : VertexIndex(mesh_.points.size() + sector);
    }

    void add_vertices() {
        for (std::size_t vertex = 0; vertex < mesh_.points.size(); ++vertex) builder_.copy_vertex(vertex);
        for (const Sector& sector : creases_.sectors)
            builder_.add_vertex(inset_.position(sector.first), Origin::at(mesh_.corners[sector.first]));
    }

    /// Returns the origin of a corner at any point, by continuing a face's UVs and other corner attributes beyond the
    /// face. That way they neither slide nor smear across a seam.
    Origin extrapolated_origin(std::size_t face, Vec3 point) {
        if (!has_corner_data_) return {};
        const auto [place, is_new] = spanning_.try_emplace(face);
        if (is_new) place->second = spanning_corners(mesh_, face);
        const auto& corners = place->second;
        return {corners, barycentric(creases_.position(corners[0]), creases_.position(corners[1]),
                                     creases_.position(corners[2]), point)};
    }

    /// Returns the origin of an old corner at its new position. A corner whose attributes agreed with those of its
    /// sector's home face follows that face, so that the two still agree after the move.
    Origin moved_corner(std::size_t corner) {
        const std::size_t sector = creases_.sector_of[corner];
        if (sector == none || !has_corner_data_) return Origin::at(corner);
        std::size_t at_home = creases_.sectors[sector].first;
        while (edges_.face(at_home) != creases_.sectors[sector].home) at_home = creases_.turned(at_home);
        const bool agree = std::ranges::all_of(mesh_.attributes, [&](const Attribute& one) {
            return one.domain != Domain::corner || std::ranges::equal(one[corner], one[at_home]);
        });
        return extrapolated_origin(edges_.face(agree ? at_home : corner), inset_.position(corner));
    }

    /// Adds the old faces with their corners moved. A flat whose inner edges are in the way is cut up afresh.
    void add_old_faces(const std::vector<Flat>& flats) {
        std::vector<const Flat*> recut(mesh_.face_count());
        for (const Flat& flat : flats)
            if (flat.faces.size() > 1 && !inset_.keeps_its_faces(flat))
                for (const std::size_t face : flat.faces) recut[face] = &flat;
        count_sides_round(recut);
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

    /// Counts the sides of old faces and strips that a new diagonal could fall on.
    void count_sides_round(const std::vector<const Flat*>& recut) {
        std::vector<bool> in_recut(builder_.mesh().points.size());
        for (std::size_t side = 0; side < mesh_.corners.size(); ++side)
            if (recut[edges_.face(side)] != nullptr) in_recut[vertex_at(side)] = true;
        for (std::size_t side = 0; side < mesh_.corners.size(); ++side) {
            const VertexIndex from = vertex_at(side);
            if (!in_recut[from]) continue;
            const VertexIndex to = vertex_at(edges_.next(side));
            if (!in_recut[to]) continue;
            if (recut[edges_.face(side)] == nullptr) ++side_uses_[key_of(from, to)];
            if (creases_.sharp[side]) ++side_uses_[key_of(to, from)];
        }
    }

    /// A diagonal of a flat may fall on an edge that has its two faces already, as that of a sliver beside the flat.
    /// Each further pair of faces then gets a vertex of its own in the middle of the edge.
    void add_middle_if_taken(std::size_t corner, std::size_t next_corner) {
        const VertexIndex from = vertex_at(corner), to = vertex_at(next_corner);
        const std::uint32_t earlier = side_uses_[key_of(from, to)]++;
        if (earlier == 0) return;
        const Vec3 middle = (position(from) + position(to)) / 2;
        const auto [place, is_new] = middles_.try_emplace({std::minmax(from, to), earlier});
        if (is_new)
            place->second =
                builder_.add_vertex(middle, Origin::between(mesh_.corners[corner], mesh_.corners[next_corner], 0.5));
        builder_.add_corner(place->second, Origin::between(corner, next_corner, 0.5));
    }

    /// Adds new triangles that fill the moved outline of a flat.
    void add_recut(const Flat& flat) {
        check_cancelled();
        std::vector<VertexIndex> vertices;
        for (const std::size_t side : flat.outline) vertices.push_back(vertex_at(side));
        for (const CornerTriangle& triangle :
             triangulate_rings(builder_.mesh().points, vertices, flat.ring_starts, flat.normal)) {
            for (std::size_t step = 0; step < 3; ++step) {
                const std::size_t corner = flat.outline[triangle[step]];
                builder_.add_corner(vertex_at(corner), moved_corner(corner));
                add_middle_if_taken(corner, flat.outline[triangle[(step + 1) % 3]]);
            }
            builder_.end_face(Origin::at(flat.faces.front()));
        }
    }

    /// Returns the step from the start of a sharp side to the point that its arc bulges towards, which is some way
    /// along the edge's line. The arc lies between that point and its ends, so at a convex hub the point must not be in
    /// the air.
    Vec3 apex_at(std::size_t side, Vec3 way, double distance) {
        const Vec3 start = creases_.position(side), step = way * distance;
        const bool is_on_edge = distance >= 0 && distance <= length(creases_.along(side));
        if (is_on_edge || !is_convex_[creases_.sectors[creases_.sector_of[side]].hub]) return step;
        const Vec3 settled = solid_.on_surface(start + step);
        return settled == start + step ? step : settled - start;
    }

    /// Returns the arc across a sharp edge at the start of one of its sides, from that side's face to the other face.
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
        const Vec3 apex = shared && !inset_.slides(side) ? Vec3{} : apex_at(side, way, dot((a + b) / 2, way));
        const Vec3 from = shared ? left.normal : creases_.normals[edges_.face(side)],
                   to = shared ? right.normal : creases_.normals[edges_.face(across)];
        const double bend =
            std::clamp(std::atan2(length(cross(from, to)), dot(from, to)), 1e-6, std::numbers::pi - 1e-6);
        // An end of the arc draws a point towards itself by this weight. The angle is measured from the other end.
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
        profiles_[side] = points;
        return points;
    }

    /// Adds a face that takes its attributes and groups from an old one. Repeated points, as at a tip, count once.
    void add_face(std::span<const Point> points, std::size_t old_face) {
        for (std::size_t index = 0; index < points.size(); ++index) {
            const Point& point = points[index];
            if (point.vertex == points[(index + 1) % points.size()].vertex) continue;
            builder_.add_corner(point.vertex, extrapolated_origin(old_face, position(point.vertex)));
            if (has_normals_) new_normals_.push_back(point.normal);
        }
        builder_.end_face(Origin::at(old_face));
    }

    /// Adds the quads that join the profiles at the two ends of a sharp edge.
    void add_strip(std::size_t side) {
        if (side % 1024 == 0) check_cancelled();
        const std::size_t opposite = edges_.opposite(side);
        const std::vector<Point> near = profile(side), far = profile(opposite);
        for (std::size_t step = 0; step < segments_; ++step)
            add_face(std::array{near[step], near[step + 1], far[segments_ - step - 1], far[segments_ - step]},
                     edges_.face(2 * step < segments_ ? side : opposite));
    }

    /// Fills the hole that the profiles round a hub leave. Each face looks like the sector that faces most nearly its
    /// way.
    void add_patch(const Hub& hub) {
        const auto sectors = std::span(creases_.sectors).subspan(hub.first_sector, hub.sectors);
        std::vector<Point> points;
        for (const Sector& sector : sectors) {
            const std::vector<Point> arc = profile(sector.first);
            points.insert(points.end(), arc.rbegin(), arc.rend() - 1);
        }
        std::vector<SurfacePoint> rim;
        for (const Point& point : points) rim.push_back({position(point.vertex), point.normal});
        CornerPatch patch = corner_patch(std::move(rim), segments_);
        const auto inner_points = std::span(patch.points).subspan(points.size());
        if (is_convex_[sectors.front().hub]) solid_.keep_inside(hub, inner_points);
        for (const SurfacePoint& point : inner_points)
            points.push_back({builder_.add_vertex(point.position, Origin::at(hub.vertex)), point.normal});
        for (const auto& face : patch.faces) {
            std::vector<Point> corners;
            Vec3 normal;
            for (const std::size_t index : face) {
                corners.push_back(points[index]);
                normal += points[index].normal;
            }
            const auto agreement = [&](const Sector& sector) { return dot(sector.normal, normal); };
            add_face(corners, std::ranges::max_element(sectors, {}, agreement)->home);
        }
    }

    const Creases& creases_;
    const HalfEdges& edges_;
    const MeshData& mesh_;
    const Inset& inset_;
    OldSolid& solid_;
    std::size_t segments_;
    MeshBuilder builder_;
    bool has_normals_, has_corner_data_;
    /// Each hub has a flag, which is set if it is convex and has round profiles.
    std::vector<bool> is_convex_;
    /// The profile at the start of each side is made once, since a strip shares it with a patch or another strip.
    std::unordered_map<std::size_t, std::vector<Point>> profiles_;
    /// This remembers the `spanning_corners` of each old face.
    std::unordered_map<std::size_t, std::array<std::size_t, 3>> spanning_;
    /// This counts the sides that lead from one vertex of a flat that is cut up afresh to another.
    std::unordered_map<std::uint64_t, std::uint32_t> side_uses_;
    /// An edge has a vertex in its middle for each number of earlier uses.
    std::map<std::pair<std::pair<VertexIndex, VertexIndex>, std::uint32_t>, VertexIndex> middles_;
    /// Each corner of a new face has its normal here.
    std::vector<Vec3> new_normals_;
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
    const auto segments = std::size_t(options.segments);
    const auto edges = std::size_t(std::count(creases.sharp.begin(), creases.sharp.end(), true)) / 2;
    double faces = double(edges * segments);
    for (const Hub& hub : creases.hubs)
        if (hub.sectors > 2) faces += double(hub.sectors * segments * segments) / 4;
    require_memory(200 * faces, "this many segments");

    const std::vector<Flat> flats = find_flats(creases);
    OldSolid solid(creases);
    const Inset inset(creases, flats, options.offset, solid);
    Bevelled result{BevelBuilder(creases, inset, solid, segments).build(flats), edges, 0, options.offset};
    for (std::size_t hub = 0; hub < creases.hubs.size(); ++hub) {
        if (inset.offset_at(hub) < options.offset) ++result.clamped;
        result.least_offset = std::min(result.least_offset, inset.offset_at(hub));
    }
    return result;
}

} // namespace voxflow::plugins::bevel
