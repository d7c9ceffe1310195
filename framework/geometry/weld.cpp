#include <voxflow/core/random.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/volume/box.hpp>

#include <bit>

namespace voxflow {
namespace {

/// This is a hash table of points with linear probing. Several points may share a key.
class PointTable {
public:
    explicit PointTable(std::size_t points) : slots_(std::bit_ceil(points + points / 2 + 1), empty) {}

    /// Calls `visit(point)` for each point that may have this key.
    template <class Visit>
    void for_each_candidate(Vec3 key, Visit&& visit) const {
        for (std::size_t slot = first_slot(key); slots_[slot] != empty; slot = (slot + 1) & (slots_.size() - 1))
            visit(slots_[slot]);
    }

    void add(Vec3 key, VertexIndex point) {
        std::size_t slot = first_slot(key);
        while (slots_[slot] != empty) slot = (slot + 1) & (slots_.size() - 1);
        slots_[slot] = point;
    }

private:
    static constexpr VertexIndex empty = UINT32_MAX;

    std::size_t first_slot(Vec3 key) const {
        // Adding zero turns -0 into 0, so that both have the same hash.
        const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value + 0.0); };
        return scrambled(scrambled(scrambled(bits(key.x)) + bits(key.y)) + bits(key.z)) & (slots_.size() - 1);
    }

    std::vector<VertexIndex> slots_;
};

} // namespace

std::vector<VertexIndex> weld_points(std::span<const Vec3> points, double tolerance) {
    double farthest = 0;
    for (const Vec3& point : points)
        farthest = std::max({farthest, std::abs(point.x), std::abs(point.y), std::abs(point.z)});
    const double cell_size = std::max(4 * tolerance, farthest * 0x1p-40);
    const auto cell_of = [&](Vec3 point) {
        return Vec3{std::floor(point.x / cell_size), std::floor(point.y / cell_size), std::floor(point.z / cell_size)};
    };

    // The table holds the points that stand for themselves. Their key is their position if the tolerance is zero, and
    // otherwise their cell. Cells are so wide that the tolerance reaches at most two of them along each axis.
    PointTable table(points.size());
    std::vector<VertexIndex> kept(points.size());
    for (VertexIndex index = 0; index < points.size(); ++index) {
        if (index % (1 << 16) == 0) check_cancelled();
        const Vec3 point = points[index];
        VertexIndex first = index;
        if (tolerance == 0) {
            table.for_each_candidate(point, [&](VertexIndex other) {
                if (points[other] == point) first = other;
            });
        } else {
            const Vec3 low = cell_of(point - Vec3::all(tolerance)), span = cell_of(point + Vec3::all(tolerance)) - low;
            for_each_voxel({{}, {span.x > 0 ? 1 : 0, span.y > 0 ? 1 : 0, span.z > 0 ? 1 : 0}}, [&](Index3 step) {
                table.for_each_candidate(low + to_vec3(step), [&](VertexIndex other) {
                    if (other < first && length(points[other] - point) <= tolerance) first = other;
                });
            });
        }
        if (first == index) table.add(tolerance == 0 ? point : cell_of(point), index);
        kept[index] = first;
    }
    return kept;
}

} // namespace voxflow
