#include "slicer/simplify.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/triangulation.hpp>
#include <voxflow/mesh/attributes.hpp>

#include <map>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

namespace voxflow::plugins::slicer {
namespace {

double distance_to_segment(Vec3 point, Vec3 a, Vec3 b) {
    const double share = std::min(std::max(0.0, dot(point - a, b - a) / dot(b - a, b - a)), 1.0);
    return length((point - a) - (b - a) * share);
}

/// Finds the idle points of the rings, which shape nothing, and rebuilds the walls without them. Each point that is in
/// line with its neighbours starts as idle, and each later step takes back those that turn out to be needed.
class Simplifier {
public:
    Simplifier(const Cut& cut, Cut::Half& half, Rings& rings)
        : cut_(cut), mesh_(cut.mesh()), half_(half), rings_(rings) {}

    void run() {
        find_straight_points();
        if (idle_.empty()) return;
        face_groups_.emplace(mesh_, Domain::face);
        vertex_groups_.emplace(mesh_, Domain::vertex);
        for (std::size_t polygon = 0; polygon < half_.polygons.size(); ++polygon)
            for (const VertexIndex vertex : half_.polygons[polygon].vertices)
                if (const auto found = idle_.find(vertex); found != idle_.end()) found->second.push_back(polygon);
        std::erase_if(idle_, [&](const auto& point) { return !is_one_wall(point.second); });
        for (std::size_t ring = 0; ring < rings_.size(); ++ring) keep_bends(rings_[ring]);
        rebuild_walls();

        Rings fewer;
        for (std::size_t ring = 0; ring < rings_.size(); ++ring) fewer.add(without_idle(rings_[ring]));
        rings_ = std::move(fewer);
    }

private:
    std::vector<VertexIndex> without_idle(std::span<const VertexIndex> ring) const {
        std::vector<VertexIndex> kept;
        std::ranges::copy_if(ring, std::back_inserter(kept),
                             [&](VertexIndex vertex) { return !idle_.contains(vertex); });
        return kept;
    }

    double distance(VertexIndex point, VertexIndex a, VertexIndex b) const {
        return distance_to_segment(cut_.position(point), cut_.position(a), cut_.position(b));
    }

    /// Marks as idle the points that are in line with their neighbours, unless another ring passes through them.
    void find_straight_points() {
        std::unordered_set<VertexIndex> seen;
        for (std::size_t index = 0; index < rings_.size(); ++index) {
            const auto ring = rings_[index];
            for (std::size_t at = 0; at < ring.size(); ++at)
                if (distance(ring[at], ring[(at + ring.size() - 1) % ring.size()], ring[(at + 1) % ring.size()]) <=
                    cut_.plane().tolerance)
                    idle_.try_emplace(ring[at]);
        }
        for (const VertexIndex vertex : rings_.vertices)
            if (idle_.contains(vertex) && !seen.insert(vertex).second) idle_.erase(vertex);
    }

    Vec3 area_of(const Cut::Polygon& polygon) const {
        Vec3 sum;
        const Vec3 first = cut_.position(polygon.vertices[0]);
        for (std::size_t corner = 2; corner < polygon.vertices.size(); ++corner)
            sum += cross(cut_.position(polygon.vertices[corner - 1]) - first,
                         cut_.position(polygon.vertices[corner]) - first);
        return sum;
    }

    /// Returns whether polygons lie in one plane, face the same way, and are alike in their groups and attributes.
    bool is_one_wall(const std::vector<std::size_t>& polygons) const {
        if (polygons.size() == 1) return true;
        Vec3 area;
        std::vector<std::size_t> faces;
        for (const std::size_t polygon : polygons) {
            area += area_of(half_.polygons[polygon]);
            faces.push_back(half_.polygons[polygon].face);
        }
        const Vec3 normal = normalized(area), base = cut_.position(half_.polygons[polygons.front()].vertices[0]);
        const double tolerance = cut_.plane().tolerance;
        for (const std::size_t index : polygons) {
            const Cut::Polygon& polygon = half_.polygons[index];
            if (!(dot(area_of(polygon), normal) > -1e-9 * length(area))) return false;
            for (const VertexIndex vertex : polygon.vertices)
                if (std::abs(dot(cut_.position(vertex) - base, normal)) > tolerance) return false;
        }
        const auto groups_at = [&](VertexIndex vertex) { return vertex_groups_->set_of(vertex); };
        for (const std::size_t face : faces)
            for (const VertexIndex vertex : mesh_.face(face))
                if (groups_at(vertex) != groups_at(mesh_.face(faces.front())[0])) return false;
        return look_like_one_face(mesh_, *face_groups_, faces);
    }

    /// Keeps enough points of a ring for the idle ones to stay in line, since many nearly straight points in a row can
    /// add up to a bend. Each run between two kept points is split at its farthest point until none is too far.
    void keep_bends(std::span<const VertexIndex> ring) {
        if (without_idle(ring).size() < 3)
            for (const VertexIndex vertex : ring) idle_.erase(vertex);
        std::vector<std::size_t> kept;
        for (std::size_t at = 0; at < ring.size(); ++at)
            if (!idle_.contains(ring[at])) kept.push_back(at);
        std::vector<std::pair<std::size_t, std::size_t>> runs;
        for (std::size_t index = 0; index < kept.size(); ++index)
            runs.emplace_back(kept[index], index + 1 < kept.size() ? kept[index + 1] : kept[0] + ring.size());
        while (!runs.empty()) {
            const auto [first, last] = runs.back();
            runs.pop_back();
            std::pair<double, std::size_t> farthest{0, 0};
            for (std::size_t at = first + 1; at < last; ++at)
                farthest = std::max(
                    farthest,
                    {distance(ring[at % ring.size()], ring[first % ring.size()], ring[last % ring.size()]), at});
            if (farthest.first <= cut_.plane().tolerance) continue;
            idle_.erase(ring[farthest.second % ring.size()]);
            runs.insert(runs.end(), {{first, farthest.second}, {farthest.second, last}});
        }
    }

    /// Joins the polygons round idle points into walls, and cuts each wall up afresh without those points. A wall that
    /// cannot be rebuilt keeps its points.
    void rebuild_walls() {
        DisjointSets<std::size_t> sets(half_.polygons.size());
        for (const auto& [vertex, polygons] : idle_)
            for (const std::size_t polygon : polygons) sets.join(polygon, polygons.front());
        std::map<std::size_t, std::vector<std::size_t>> walls;
        for (const auto& [vertex, polygons] : idle_) walls.try_emplace(sets.root(polygons.front()));
        std::vector<Cut::Polygon> rebuilt;
        for (std::size_t polygon = 0; polygon < half_.polygons.size(); ++polygon)
            if (const auto wall = walls.find(sets.root(polygon)); wall != walls.end()) wall->second.push_back(polygon);
        std::vector<bool> replaced(half_.polygons.size());
        for (const auto& [first, polygons] : walls) {
            check_cancelled();
            const bool done = is_one_wall(polygons) && rebuild(polygons, rebuilt);
            for (const std::size_t polygon : polygons) {
                replaced[polygon] = done;
                for (const VertexIndex vertex : half_.polygons[polygon].vertices)
                    if (!done) idle_.erase(vertex);
            }
        }
        for (std::size_t polygon = 0; polygon < replaced.size(); ++polygon)
            if (!replaced[polygon]) rebuilt.push_back(std::move(half_.polygons[polygon]));
        half_.polygons = std::move(rebuilt);
    }

    /// Appends to `rebuilt` the polygons that cover a wall without its idle points. Returns false if that cannot be
    /// done.
    bool rebuild(const std::vector<std::size_t>& polygons, std::vector<Cut::Polygon>& rebuilt) {
        std::vector<Edge> edges;
        std::unordered_map<VertexIndex, Origin> origin_of;
        Vec3 area;
        for (const std::size_t index : polygons) {
            const Cut::Polygon& polygon = half_.polygons[index];
            area += area_of(polygon);
            for (std::size_t corner = 0; corner < polygon.vertices.size(); ++corner) {
                edges.emplace_back(polygon.vertices[corner], polygon.vertices[(corner + 1) % polygon.vertices.size()]);
                origin_of.try_emplace(polygon.vertices[corner], polygon.origins[corner]);
            }
        }
        const Rings outline = rings_of(net_edges(edges));
        Rings kept;
        for (std::size_t ring = 0; ring < outline.size(); ++ring) {
            kept.add(without_idle(outline[ring]));
            if (kept[ring].size() < 3) return false;
        }
        std::vector<Vec3> points;
        for (const VertexIndex vertex : kept.vertices) points.push_back(cut_.position(vertex));
        std::vector<VertexIndex> corners(points.size());
        std::iota(corners.begin(), corners.end(), 0U);
        std::vector<CornerTriangle> triangles;
        if (kept.size() == 1) triangulate_face(points, corners, triangles);
        else triangles = triangulate_rings(points, corners, kept.starts, area);
        double covered = 0;
        for (const auto& [a, b, c] : triangles) covered += length(cross(points[b] - points[a], points[c] - points[a]));
        // The triangles cover too much if the outline touches itself and rounding has made it cross.
        if (covered > length(area) * (1 + 1e-6)) return false;

        half_.has_new_diagonals = true;
        const std::unordered_set<VertexIndex> staying(kept.vertices.begin(), kept.vertices.end());
        for (const auto& [vertex, origin] : origin_of)
            if (!staying.contains(vertex)) half_.dropped.push_back(vertex);
        const auto add = [&](std::span<const VertexIndex> vertices) {
            Cut::Polygon& polygon = rebuilt.emplace_back(
                Cut::Polygon{half_.polygons[polygons.front()].face, {vertices.begin(), vertices.end()}});
            for (const VertexIndex vertex : vertices) polygon.origins.push_back(origin_of.at(vertex));
        };
        if (kept.size() == 1) {
            add(kept[0]);
            return true;
        }
        for (const CornerTriangle& triangle : triangles) {
            const VertexIndex a = kept.vertices[triangle[0]], b = kept.vertices[triangle[1]],
                              c = kept.vertices[triangle[2]];
            if (a != b && b != c && c != a) add(std::array{a, b, c});
        }
        return true;
    }

    const Cut& cut_;
    const MeshData& mesh_;
    Cut::Half& half_;
    Rings& rings_;
    std::optional<Memberships> face_groups_, vertex_groups_;
    /// This maps each point that is to be dropped to the polygons that have it.
    std::unordered_map<VertexIndex, std::vector<std::size_t>> idle_;
};

} // namespace

void simplify(const Cut& cut, Cut::Half& half, Rings& rings) { Simplifier(cut, half, rings).run(); }

} // namespace voxflow::plugins::slicer
