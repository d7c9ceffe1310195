#include "volume/solids/redistancing/nearest_points.hpp"

#include <voxflow/volume/box.hpp>

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "volume/solids/redistancing/nearest_points.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// These kernels load and store whole vectors past the last point. `Candidates::make_room` leaves room for that.
HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::volume::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, Candidates::widest_vector>;
using Vector = hn::Vec<Floats>;

constexpr float infinity = std::numeric_limits<float>::infinity();

/// This table lists the set lanes of each mask. It serves in place of `CompressStore`, which in Highway 1.0 copies such
/// a table on every call.
constexpr auto set_lanes = [] {
    std::array<std::array<std::int32_t, Candidates::widest_vector>, 1 << Candidates::widest_vector> table{};
    for (unsigned mask = 0; mask < table.size(); ++mask) {
        unsigned count = 0;
        for (unsigned rest = mask; rest != 0; rest &= rest - 1) table[mask][count++] = std::countr_zero(rest);
    }
    return table;
}();

HWY_INLINE Vector all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE Vector squared(Vector x, Vector y, Vector z) { return x * x + y * y + z * z; }
/// Loads a vector of coordinates, and takes `offset` from each.
HWY_INLINE Vector relative(const std::vector<float>& values, std::size_t first, float offset) {
    return hn::LoadU(Floats(), &values[first]) - all(offset);
}

/// Finds the least squared distance in one pass, and the first point that has it in a second.
std::size_t find_nearest(const Candidates& points, Point place) {
    const Floats d;
    const auto squares = [&](std::size_t first) {
        return hn::IfThenElse(hn::FirstN(d, std::min(hn::Lanes(d), points.count - first)),
                              squared(relative(points.x, first, place.x), relative(points.y, first, place.y),
                                      relative(points.z, first, place.z)),
                              all(infinity));
    };
    auto least = all(infinity);
    for (std::size_t first = 0; first < points.count; first += hn::Lanes(d)) least = hn::Min(least, squares(first));
    least = hn::MinOfLanes(d, least);
    for (std::size_t first = 0; first < points.count; first += hn::Lanes(d))
        if (const auto lane = hn::FindFirstTrue(d, squares(first) == least); lane >= 0)
            return first + std::size_t(lane);
    return 0;
}

/// Does the work of `keep_contenders`. The difference between the squared distances to a point and to the rival is
/// linear in the place. So within the box a point gains at most the sum of `gain` over the axes on what it has at the
/// centre.
void filter_contenders(const Candidates& points, Point centre, Point half, Point rival, float reach, Candidates& kept) {
    const Floats d;
    const Point to_rival = rival - centre;
    const auto rivals = squared(all(to_rival.x), all(to_rival.y), all(to_rival.z));
    std::size_t count = 0;
    for (std::size_t first = 0; first < points.count; first += hn::Lanes(d)) {
        const auto x = relative(points.x, first, centre.x), y = relative(points.y, first, centre.y),
                   z = relative(points.z, first, centre.z);
        const auto gap = [](Vector offset, float size) { return hn::Max(hn::Abs(offset) - all(size), all(0)); };
        const auto gain = [](Vector offset, float other, float size) {
            return hn::Abs(offset - all(other)) * all(2 * size);
        };
        const auto near = squared(gap(x, half.x), gap(y, half.y), gap(z, half.z)) <= all(reach * reach);
        const auto wins = squared(x, y, z) <= rivals + gain(x, to_rival.x, half.x) + gain(y, to_rival.y, half.y) +
                                                  gain(z, to_rival.z, half.z);
        const auto keep = hn::And(hn::And(near, wins), hn::FirstN(d, std::min(hn::Lanes(d), points.count - first)));
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(d, keep, bits.data());
        const auto order = hn::SetTableIndices(d, set_lanes[bits[0]].data());
        const auto keep_of = [&](const std::vector<float>& from, std::vector<float>& to) {
            hn::StoreU(hn::TableLookupLanes(hn::LoadU(d, &from[first]), order), d, &to[count]);
        };
        keep_of(points.x, kept.x);
        keep_of(points.y, kept.y);
        keep_of(points.z, kept.z);
        count += hn::CountTrue(d, keep);
    }
    kept.count = count;
}

/// Works on two vectors of voxels at a time, so that each point that is loaded serves both.
SmallestCell::Values cell_distances(const SmallestCell& cell, Point origin, const Candidates& points) {
    const Floats d;
    SmallestCell::Values found;
    for (std::size_t first = 0; first < found.size(); first += 2 * hn::Lanes(d)) {
        const auto place = [&](const SmallestCell::Values& values, float start, std::size_t vector) {
            return hn::LoadU(d, &values[first + vector * hn::Lanes(d)]) + all(start);
        };
        const auto x0 = place(cell.x, origin.x, 0), y0 = place(cell.y, origin.y, 0), z0 = place(cell.z, origin.z, 0);
        const auto x1 = place(cell.x, origin.x, 1), y1 = place(cell.y, origin.y, 1), z1 = place(cell.z, origin.z, 1);
        auto least0 = all(infinity), least1 = least0;
        for (std::size_t index = 0; index < points.count; ++index) {
            const auto x = all(points.x[index]), y = all(points.y[index]), z = all(points.z[index]);
            least0 = hn::Min(least0, squared(x0 - x, y0 - y, z0 - z));
            least1 = hn::Min(least1, squared(x1 - x, y1 - y, z1 - z));
        }
        hn::StoreU(hn::Sqrt(least0), d, &found[first]);
        hn::StoreU(hn::Sqrt(least1), d, &found[first + hn::Lanes(d)]);
    }
    return found;
}

} // namespace
} // namespace voxflow::plugins::volume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::volume {

HWY_EXPORT(find_nearest);
HWY_EXPORT(filter_contenders);
HWY_EXPORT(cell_distances);

void Candidates::make_room(std::size_t size) {
    size += widest_vector;
    if (x.size() < size)
        for (std::vector<float>* values : {&x, &y, &z}) values->resize(size);
}

void Candidates::assign(const std::vector<Point>& points) {
    count = points.size();
    make_room(count);
    for (std::size_t index = 0; index < count; ++index) {
        x[index] = points[index].x;
        y[index] = points[index].y;
        z[index] = points[index].z;
    }
}

std::size_t nearest_to(const Candidates& points, Point place) {
    return HWY_DYNAMIC_DISPATCH(find_nearest)(points, place);
}

void keep_contenders(const Candidates& points, Point centre, Point half_size, Point rival, float reach,
                     Candidates& kept) {
    kept.make_room(points.count);
    HWY_DYNAMIC_DISPATCH(filter_contenders)(points, centre, half_size, rival, reach, kept);
}

SmallestCell::SmallestCell(const Affine& frame) {
    std::size_t index = 0;
    for_each_voxel(Box::of_size(Index3::all(side)), [&](Index3 voxel) {
        const Vec3 place = frame.to_world(to_vec3(voxel));
        x[index] = float(place.x);
        y[index] = float(place.y);
        z[index] = float(place.z);
        ++index;
    });
}

SmallestCell::Values SmallestCell::distances(Point origin, const Candidates& points) const {
    return HWY_DYNAMIC_DISPATCH(cell_distances)(*this, origin, points);
}

} // namespace voxflow::plugins::volume
#endif
