#include <voxflow/core/random.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/volume/box.hpp>

#include <bit>

namespace voxflow {
namespace {

/// A hash table of points by a key that several may share.
class PointTable {
public:
    explicit PointTable(std::size_t points) : slots_(std::bit_ceil(points + points / 2 + 1), empty) {}

    /// Calls `visit(point)` for each point that may have this key.
    template <class Visit>
    void near(Vec3 key, Visit&& visit) const {
        for (std::size_t slot = home(key); slots_[slot] != empty; slot = (slot + 1) & (slots_.size() - 1))
            visit(slots_[slot]);
    }

    void add(Vec3 key, VertexIndex point) {
        std::size_t slot = home(key);
        while (slots_[slot] != empty) slot = (slot + 1) & (slots_.size() - 1);
        slots_[slot] = point;
    }

private:
    static constexpr VertexIndex empty = UINT32_MAX;

    std::size_t home(Vec3 key) const {
        const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value + 0.0); }; // -0 is 0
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

    PointTable table(points.size());
    std::vector<VertexIndex> kept(points.size());
    for (VertexIndex index = 0; index < points.size(); ++index) {
        if (index % (1 << 16) == 0) check_cancelled();
        const Vec3 point = points[index];
        VertexIndex first = index;
        if (tolerance == 0) {
            table.near(point, [&](VertexIndex other) { first = points[other] == point ? other : first; });
        } else {
            const Vec3 low = cell_of(point - Vec3::all(tolerance)), span = cell_of(point + Vec3::all(tolerance)) - low;
            for_each_voxel({{}, {span.x > 0 ? 1 : 0, span.y > 0 ? 1 : 0, span.z > 0 ? 1 : 0}}, [&](Index3 step) {
                table.near(low + to_vec3(step), [&](VertexIndex other) {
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
