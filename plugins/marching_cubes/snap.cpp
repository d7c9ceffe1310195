#include "marching_cubes/snap.hpp"

#include "marching_cubes/case_table.hpp"

#include <numeric>

namespace voxflow::plugins::marching_cubes {
namespace {

using Triangle = std::array<VertexIndex, 3>;

/// Snaps the vertices of a patch. The vertices that are near one sample form a cluster, which is merged into its first
/// member.
class Snapper {
public:
    explicit Snapper(const Patch& wide)
        : wide_(wide), corners_(triangles_of(wide)), merged_into_(wide.vertices.size()), keys_(wide.vertices),
          normals_(wide.normals), first_use_(wide.vertices.size() + 2), uses_(corners_.size()) {
        std::iota(merged_into_.begin(), merged_into_.end(), VertexIndex{0});
        // A counting sort lists the triangles by vertex. The counts are stored two places on, so that filling the list
        // moves each vertex's start to its own place.
        for (const VertexIndex vertex : corners_) ++first_use_[vertex + 2];
        std::partial_sum(first_use_.begin(), first_use_.end(), first_use_.begin());
        for (std::size_t corner = 0; corner < corners_.size(); ++corner)
            uses_[first_use_[corners_[corner] + 1]++] = std::uint32_t(corner / 3);
    }

    void snap(double distance) {
        // A turn holds the sample's colour above its key, and then a vertex near that sample. Sorting the turns puts
        // the colours in order and each cluster together.
        std::vector<std::pair<std::uint64_t, VertexIndex>> turns;
        for (VertexIndex vertex = 0; vertex < keys_.size(); ++vertex) {
            const double share = wide_.share(vertex);
            if (std::min(share, 1 - share) >= distance) continue;
            Index3 offset = keys_[vertex].offset();
            if (share > 0.5) ++offset[keys_[vertex].axis()];
            const Index3 sample = wide_.owned.min + offset;
            const auto colour = std::uint64_t((sample.x & 1) | (sample.y & 1) << 1 | (sample.z & 1) << 2);
            turns.emplace_back(colour << 32 | Key::of(offset, Key::on_sample).bits, vertex);
        }
        std::ranges::sort(turns);
        std::vector<VertexIndex> cluster;
        for (std::size_t index = 0; index < turns.size(); ++index) {
            cluster.push_back(turns[index].second);
            if (index + 1 < turns.size() && turns[index + 1].first == turns[index].first) continue;
            const Key target{std::uint32_t(turns[index].first)};
            if (can_merge(cluster, to_vec3(target.offset() + wide_.owned.min))) merge(cluster, target);
            cluster.clear();
        }
    }

    /// Returns the triangles of the cells in `owned`, with their vertices numbered afresh.
    Patch patch_within(const Box& owned) const {
        Patch patch{owned};
        std::vector<bool> used(keys_.size());
        std::size_t next_triangle = 0;
        for (std::size_t cell = 0; cell < wide_.cells.size(); ++cell) {
            const std::size_t end = next_triangle + case_table()[wide_.cases[cell]].triangles;
            const bool is_own = owned.contains(wide_.owned.min + wide_.cells[cell].offset());
            for (; is_own && next_triangle < end; ++next_triangle)
                if (const auto triangle = current(next_triangle))
                    for (const VertexIndex vertex : *triangle) {
                        patch.snapped_corners.push_back(vertex);
                        used[vertex] = true;
                    }
            next_triangle = end;
        }
        patch.triangle_count = patch.snapped_corners.size() / 3;

        // Each entry starts with whether the vertex is borrowed, so that the patch's own ones sort first.
        std::vector<std::tuple<bool, Key, VertexIndex>> kept;
        for (VertexIndex vertex = 0; vertex < keys_.size(); ++vertex) {
            const Index3 sample = wide_.owned.min + keys_[vertex].offset();
            const bool is_own = owned.contains(sample) && merged_into_[vertex] == vertex;
            if (is_own || used[vertex])
                kept.emplace_back(!is_own, Key::of(sample - owned.min, keys_[vertex].axis()), vertex);
        }
        std::ranges::sort(kept);
        std::vector<VertexIndex> number_of(keys_.size());
        for (const auto& [borrowed, key, vertex] : kept) {
            number_of[vertex] = VertexIndex(patch.vertices.size());
            patch.own_count += borrowed ? 0 : 1;
            patch.vertices.push_back(key);
            patch.along.push_back(wide_.share(vertex));
            if (!normals_.empty()) patch.normals.push_back(normals_[vertex]);
        }
        for (VertexIndex& corner : patch.snapped_corners) corner = number_of[corner];
        return patch;
    }

private:
    /// Returns a triangle as the merges so far have left it, or nothing if it has collapsed.
    std::optional<Triangle> current(std::size_t index) const {
        const VertexIndex a = merged_into_[corners_[3 * index]];
        const VertexIndex b = merged_into_[corners_[3 * index + 1]];
        const VertexIndex c = merged_into_[corners_[3 * index + 2]];
        return a != b && b != c && c != a ? std::optional(Triangle{a, b, c}) : std::nullopt;
    }

    Vec3 position(VertexIndex vertex) const {
        return keys_[vertex].axis() == Key::on_sample ? to_vec3(wide_.owned.min + keys_[vertex].offset())
                                                      : wide_.position(vertex);
    }

    bool is_flat(Vec3 apex, VertexIndex a, VertexIndex b) const {
        return cross(position(a) - apex, position(b) - apex) == Vec3{};
    }

    /// Returns whether the triangles round the cluster form a disc whose border is one simple loop, and whether moving
    /// the cluster to `target` would flatten none of those that remain.
    bool can_merge(const std::vector<VertexIndex>& cluster, Vec3 target) {
        const auto in_cluster = [&](VertexIndex vertex) { return std::ranges::find(cluster, vertex) != cluster.end(); };
        border_.clear();
        flanks_.clear();
        // A triangle is met once for each of its corners in the cluster, so each meeting counts as a whole, a half or a
        // third of it. Counting in sixths keeps the sum an integer.
        std::size_t sixths = 0;
        for (const VertexIndex member : cluster)
            for (std::uint32_t use = first_use_[member]; use < first_use_[member + 1]; ++use) {
                auto triangle = current(uses_[use]);
                if (!triangle) continue;
                std::rotate(triangle->begin(), std::ranges::find(*triangle, member), triangle->end());
                const VertexIndex a = (*triangle)[1], b = (*triangle)[2];
                const bool has_a = in_cluster(a), has_b = in_cluster(b);
                sixths += has_a && has_b ? 2 : has_a || has_b ? 3 : 6;
                if (has_a != has_b) flanks_.push_back(has_a ? b : a);
                if (has_a || has_b) continue;
                if (is_flat(target, a, b) && !is_flat(position(member), a, b)) return false;
                border_.emplace_back(a, b);
            }
        // By Euler's formula, a disc with b vertices on its border and n within has b + 2n - 2 triangles.
        if (border_.size() < 3 || sixths != 6 * (border_.size() + 2 * cluster.size() - 2)) return false;

        // Following the border must lead back to the start after exactly as many steps as it has sides.
        const auto leaving = [&](VertexIndex vertex) { return std::ranges::find(border_, vertex, &Side::first); };
        auto side = border_.begin();
        for (std::size_t steps = 1; steps <= border_.size(); ++steps) {
            side = leaving(side->second);
            if (side == border_.end() || (side == border_.begin()) != (steps == border_.size())) return false;
        }
        return std::ranges::all_of(flanks_, [&](VertexIndex vertex) { return leaving(vertex) != border_.end(); });
    }

    void merge(const std::vector<VertexIndex>& cluster, Key target) {
        keys_[cluster.front()] = target;
        Vec3 sum;
        for (const VertexIndex member : cluster) {
            merged_into_[member] = cluster.front();
            if (!normals_.empty()) sum += {normals_[member].x, normals_[member].y, normals_[member].z};
        }
        if (sum == Vec3{}) return;
        sum = normalized(sum);
        normals_[cluster.front()] = {float(sum.x), float(sum.y), float(sum.z)};
    }

    using Side = std::pair<VertexIndex, VertexIndex>;

    const Patch& wide_;
    std::vector<VertexIndex> corners_, merged_into_;
    std::vector<Key> keys_;
    std::vector<Vector3<float>> normals_;
    /// The triangles of vertex v stand in `uses_`, from `first_use_[v]` to before `first_use_[v + 1]`.
    std::vector<std::uint32_t> first_use_, uses_;
    /// `can_merge` keeps these two lists here to reuse their memory. The border has the sides that lie opposite the
    /// cluster.
    std::vector<Side> border_;
    /// The flanks are the outer corners of the triangles that would collapse.
    std::vector<VertexIndex> flanks_;
};

} // namespace

Patch snapped(const Patch& wide, const Box& owned, double distance) {
    Snapper snapper(wide);
    snapper.snap(distance);
    return snapper.patch_within(owned);
}

} // namespace voxflow::plugins::marching_cubes
