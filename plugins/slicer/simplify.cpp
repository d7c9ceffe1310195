#include "slicer/rings.hpp"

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

class Simplifier {
public:
    Simplifier(const Cut& cut, Cut::Half& half, Rings& rings)
        : cut_(cut), mesh_(cut.mesh()), half_(half), rings_(rings) {}

    void run() {
        find_straight_points();
        if (idle_.empty()) return;
        face_groups_.emplace(mesh_, Domain::face);
        vertex_groups_.emplace(mesh_, Domain::vertex);
        for (std::size_t piece = 0; piece < half_.pieces.size(); ++piece)
            for (const VertexIndex vertex : half_.pieces[piece].vertices)
                if (const auto found = idle_.find(vertex); found != idle_.end()) found->second.push_back(piece);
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

    /// Those in line with their neighbours, where no other ring passes.
    void find_straight_points() {
        std::unordered_set<VertexIndex> seen;
        for (std::size_t index = 0; index < rings_.size(); ++index) {
            const auto ring = rings_[index];
            for (std::size_t at = 0; at < ring.size(); ++at)
                if (distance(ring[at], ring[(at + ring.size() - 1) % ring.size()], ring[(at + 1) % ring.size()]) <=
                    cut_.plane().tolerance)
                    idle_[ring[at]];
        }
        for (const VertexIndex vertex : rings_.vertices)
            if (idle_.contains(vertex) && !seen.insert(vertex).second) idle_.erase(vertex);
    }

    Vec3 area_of(const Cut::Piece& piece) const {
        Vec3 sum;
        const Vec3 first = cut_.position(piece.vertices[0]);
        for (std::size_t corner = 2; corner < piece.vertices.size(); ++corner)
            sum +=
                cross(cut_.position(piece.vertices[corner - 1]) - first, cut_.position(piece.vertices[corner]) - first);
        return sum;
    }

    /// Whether pieces lie in one plane, face the same way, and look alike.
    bool is_one_wall(const std::vector<std::size_t>& pieces) const {
        if (pieces.size() == 1) return true;
        Vec3 area;
        std::vector<std::size_t> faces;
        for (const std::size_t piece : pieces) {
            area += area_of(half_.pieces[piece]);
            faces.push_back(half_.pieces[piece].face);
        }
        const Vec3 normal = normalized(area), base = cut_.position(half_.pieces[pieces.front()].vertices[0]);
        const double tolerance = cut_.plane().tolerance;
        for (const std::size_t index : pieces) {
            const Cut::Piece& piece = half_.pieces[index];
            if (!(dot(area_of(piece), normal) > -1e-9 * length(area))) return false;
            for (const VertexIndex vertex : piece.vertices)
                if (std::abs(dot(cut_.position(vertex) - base, normal)) > tolerance) return false;
        }
        const auto groups_at = [&](VertexIndex vertex) { return vertex_groups_->set_of(vertex); };
        for (const std::size_t face : faces)
            for (const VertexIndex vertex : mesh_.face(face))
                if (groups_at(vertex) != groups_at(mesh_.face(faces.front())[0])) return false;
        return look_like_one_face(mesh_, *face_groups_, faces);
    }

    /// Many straight points in a row can add up to a bend. Keeps enough of them for the rest to stay in line.
    void keep_bends(std::span<const VertexIndex> ring) {
        if (without_idle(ring).size() < 3)
            for (const VertexIndex vertex : ring) idle_.erase(vertex);
        std::vector<std::size_t> kept;
        for (std::size_t at = 0; at < ring.size(); ++at)
            if (!idle_.contains(ring[at])) kept.push_back(at);
        std::vector<std::pair<std::size_t, std::size_t>> stretches;
        for (std::size_t index = 0; index < kept.size(); ++index)
            stretches.emplace_back(kept[index], index + 1 < kept.size() ? kept[index + 1] : kept[0] + ring.size());
        while (!stretches.empty()) {
            const auto [first, last] = stretches.back();
            stretches.pop_back();
            std::pair<double, std::size_t> farthest{0, 0};
            for (std::size_t at = first + 1; at < last; ++at)
                farthest = std::max(
                    farthest,
                    {distance(ring[at % ring.size()], ring[first % ring.size()], ring[last % ring.size()]), at});
            if (farthest.first <= cut_.plane().tolerance) continue;
            idle_.erase(ring[farthest.second % ring.size()]);
            stretches.insert(stretches.end(), {{first, farthest.second}, {farthest.second, last}});
        }
    }

    /// The pieces round idle points form walls, each of which is cut up afresh without them.
    void rebuild_walls() {
        DisjointSets<std::size_t> sets(half_.pieces.size());
        for (const auto& [vertex, pieces] : idle_)
            for (const std::size_t piece : pieces) sets.join(piece, pieces.front());
        std::map<std::size_t, std::vector<std::size_t>> walls;
        for (const auto& [vertex, pieces] : idle_) walls[sets.root(pieces.front())];
        std::vector<Cut::Piece> rebuilt;
        for (std::size_t piece = 0; piece < half_.pieces.size(); ++piece)
            if (const auto wall = walls.find(sets.root(piece)); wall != walls.end()) wall->second.push_back(piece);
        std::vector<bool> replaced(half_.pieces.size());
        for (const auto& [first, pieces] : walls) {
            check_cancelled();
            const bool done = is_one_wall(pieces) && rebuild(pieces, rebuilt);
            for (const std::size_t piece : pieces) {
                replaced[piece] = done;
                for (const VertexIndex vertex : half_.pieces[piece].vertices)
                    if (!done) idle_.erase(vertex);
            }
        }
        for (std::size_t piece = 0; piece < replaced.size(); ++piece)
            if (!replaced[piece]) rebuilt.push_back(std::move(half_.pieces[piece]));
        half_.pieces = std::move(rebuilt);
    }

    bool rebuild(const std::vector<std::size_t>& pieces, std::vector<Cut::Piece>& rebuilt) {
        std::vector<Edge> edges;
        std::unordered_map<VertexIndex, Origin> origin_of;
        Vec3 area;
        for (const std::size_t index : pieces) {
            const Cut::Piece& piece = half_.pieces[index];
            area += area_of(piece);
            for (std::size_t corner = 0; corner < piece.vertices.size(); ++corner) {
                edges.emplace_back(piece.vertices[corner], piece.vertices[(corner + 1) % piece.vertices.size()]);
                origin_of.try_emplace(piece.vertices[corner], piece.origins[corner]);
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
        for (const CornerTriangle& t : triangles)
            covered += length(cross(points[t[1]] - points[t[0]], points[t[2]] - points[t[0]]));
        if (covered > length(area) * (1 + 1e-6))
            return false; // the outline touches itself, and rounding has made it cross

        half_.has_new_diagonals = true;
        const std::unordered_set<VertexIndex> staying(kept.vertices.begin(), kept.vertices.end());
        for (const auto& [vertex, origin] : origin_of)
            if (!staying.contains(vertex)) half_.dropped.push_back(vertex);
        const auto add = [&](std::span<const VertexIndex> vertices) {
            Cut::Piece& piece =
                rebuilt.emplace_back(Cut::Piece{half_.pieces[pieces.front()].face, {vertices.begin(), vertices.end()}});
            for (const VertexIndex vertex : vertices) piece.origins.push_back(origin_of.at(vertex));
        };
        if (kept.size() == 1) return add(kept[0]), true;
        for (const CornerTriangle& one : triangles) {
            const std::array t{kept.vertices[one[0]], kept.vertices[one[1]], kept.vertices[one[2]]};
            if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) add(t);
        }
        return true;
    }

    const Cut& cut_;
    const MeshData& mesh_;
    Cut::Half& half_;
    Rings& rings_;
    std::optional<Memberships> face_groups_, vertex_groups_;
    std::unordered_map<VertexIndex, std::vector<std::size_t>> idle_; ///< the points to drop, with their pieces
};

} // namespace

void simplify(const Cut& cut, Cut::Half& half, Rings& rings) { Simplifier(cut, half, rings).run(); }

} // namespace voxflow::plugins::slicer
