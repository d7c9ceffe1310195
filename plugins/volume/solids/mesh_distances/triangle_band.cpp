#include "volume/solids/mesh_distances/triangle_band.hpp"

#include "volume/solids/boxes.hpp"
#include "volume/solids/point.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "volume/solids/mesh_distances/triangle_band.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::volume::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Rows = SquaredDistances::Rows;

/// Five planes bound the prism of a triangle. Three stand square on its sides, and two lie in the triangle and face
/// opposite ways. Each is given by its outward normal and a point. Once they are moved outwards by the band, they
/// enclose all that is within the band of the triangle.
struct Prism {
    std::array<Vec3, 5> normals, points;

    explicit Prism(const Triangle& t) : points{t[0], t[1], t[2], t[0], t[0]} {
        Vec3 normal = cross(t[1] - t[0], t[2] - t[0]);
        const double size = dot(t[1] - t[0], t[1] - t[0]) + dot(t[2] - t[0], t[2] - t[0]);
        // The normal of a triangle as thin as a needle is only rounding noise, so it gets none.
        normal = length(normal) > 1e-9 * size ? normalized(normal) : Vec3{};
        for (std::size_t side = 0; side < 3; ++side)
            normals[side] = normalized(cross(t[(side + 1) % 3] - t[side], normal));
        normals[3] = normal;
        normals[4] = -normal;
    }
};

/// Finds where a row enters and leaves a prism that is grown by the band. Coordinates count from `origin`.
class RowClipper {
public:
    RowClipper(const Prism& prism, Vec3 origin, double band) {
        for (std::size_t plane = 0; plane < 5; ++plane) {
            const Vec3 n = prism.normals[plane];
            const double inverse = 1 / (std::abs(n.x) > 1e-12 ? n.x : 1e-12);
            const Vec3 limit =
                Vec3{dot(n, prism.points[plane] - origin) + band + SquaredDistances::slack, -n.y, -n.z} * inverse;
            if (inverse > 0) {
                limits_[upper_count_] = limit;
                ++upper_count_;
            } else {
                const std::size_t lower_count = plane - upper_count_;
                limits_[4 - lower_count] = limit;
            }
        }
    }

    /// Narrows the range of x from `first` to `last` to what a row has within the prism.
    HWY_INLINE void clip(double y, double z, double& first, double& last) const {
        const auto at = [&](std::size_t plane) {
            return limits_[plane].x + limits_[plane].y * y + limits_[plane].z * z;
        };
        for (std::size_t plane = 0; plane < upper_count_; ++plane) last = std::min(last, at(plane));
        for (std::size_t plane = upper_count_; plane < 5; ++plane) first = std::max(first, at(plane));
    }

private:
    /// Each plane limits x. It is kept as that limit at y = z = 0, and its slopes along y and z. The upper limits come
    /// first.
    std::array<Vec3, 5> limits_;
    std::size_t upper_count_ = 0;
};

struct Side {
    /// The side runs from `start` to `start + along`.
    Point start, along;
    /// The dot product of this with an offset from `start` is the share of the side at which that offset lies.
    Point scaled;
    /// This unit vector lies in the triangle's plane, and points away from the triangle.
    Point outward;
};

/// Lowers the squared distances of a box to those from a triangle. The distance is to the triangle's plane where a
/// voxel is over the triangle, and else to the nearest side. Coordinates count from a voxel near the first corner, so
/// that floats hold them well.
void add_triangle(const Triangle& t, const Box& box, Rows& rows) {
    const Index3 origin{int(t[0].x), int(t[0].y), int(t[0].z)};
    const Prism prism(t);
    const RowClipper clipper(prism, to_vec3(origin), rows.band);
    std::array<Side, 3> sides;
    for (std::size_t side = 0; side < 3; ++side) {
        const Vec3 along = t[(side + 1) % 3] - t[side];
        sides[side] = {to_point(t[side] - to_vec3(origin)), to_point(along),
                       to_point(along / std::max(dot(along, along), 1e-30)), to_point(prism.normals[side])};
    }
    const Point normal = to_point(prism.normals[3]);
    const hn::CappedTag<float, SquaredDistances::widest_vector> d;
    const auto all = [&](float value) { return hn::Set(d, value); };
    for (int z = box.min.z; z <= box.max.z; ++z)
        for (int y = box.min.y; y <= box.max.y; ++y) {
            double first = box.min.x - origin.x, last = box.max.x - origin.x;
            clipper.clip(y - origin.y, z - origin.z, first, last);
            if (first > last) continue;
            const std::size_t number = rows.number(y, z);
            for (int x = int(std::ceil(first)); x <= last; x += int(hn::Lanes(d))) {
                const auto xs = hn::Iota(d, float(x));
                float* target = &rows.squares[number * rows.stride + std::size_t(x + origin.x - rows.box.min.x)];
                auto nearest = hn::LoadU(d, target), outside = all(-1e30F), height = all(0);
                for (const Side& side : sides) {
                    const auto dx = xs - all(side.start.x);
                    const float dy = float(y - origin.y) - side.start.y, dz = float(z - origin.z) - side.start.z;
                    const auto times = [&](Point v) { return dx * all(v.x) + all(dy * v.y + dz * v.z); };
                    const auto share = hn::Min(hn::Max(times(side.scaled), all(0)), all(1));
                    const auto ex = dx - share * all(side.along.x), ey = all(dy) - share * all(side.along.y),
                               ez = all(dz) - share * all(side.along.z);
                    nearest = hn::Min(nearest, ex * ex + ey * ey + ez * ez);
                    outside = hn::Max(outside, times(side.outward));
                    height = times(normal);
                }
                hn::StoreU(hn::IfThenElse(outside < all(0), hn::Min(nearest, height * height), nearest), d, target);
            }
        }
}

using LeafDistances = std::array<float, SparseBlock::leaf_voxels>;

/// Copies the squares of one leaf, and returns whether any of them is within the band.
HWY_INLINE bool gather_leaf(const Rows& rows, Index3 cell, LeafDistances& squares) {
    const Box leaf = SparseBlock::tiling.voxels_of(cell);
    const hn::CappedTag<float, SparseBlock::side> d;
    const auto limit = hn::Set(d, float(rows.band * rows.band));
    auto least = limit;
    float* target = squares.data();
    for (int z = leaf.min.z; z <= leaf.max.z; ++z)
        for (int y = leaf.min.y; y <= leaf.max.y; ++y, target += SparseBlock::side) {
            const float* row =
                &rows.squares[rows.number(y, z) * rows.stride + std::size_t(leaf.min.x - rows.box.min.x)];
            for (std::size_t x = 0; x < SparseBlock::side; x += hn::Lanes(d)) {
                const auto some = hn::LoadU(d, row + x);
                least = hn::Min(least, some);
                hn::StoreU(some, d, target + x);
            }
        }
    return !hn::AllFalse(d, least < limit);
}

/// Replaces each sample that is within the band by `value(distance in voxels, sample)`.
template <class Value>
HWY_INLINE void write_leaves(const Rows& rows, SparseBlock& distances, Value value) {
    const auto limit = float(rows.band * rows.band);
    const Box leaves = SparseBlock::tiling.cells_of(rows.box);
    LeafDistances squares, samples;
    for (int z = leaves.min.z; z <= leaves.max.z; ++z)
        for (int y = leaves.min.y; y <= leaves.max.y; ++y)
            for (int x = leaves.min.x; x <= leaves.max.x; ++x) {
                const Index3 cell{x, y, z};
                if (!gather_leaf(rows, cell, squares)) continue;
                if (const auto one = distances.value_of(cell)) samples.fill(float(*one));
                else std::copy_n(distances.leaf<float>(cell), samples.size(), samples.data());
                for (std::size_t index = 0; index < samples.size(); ++index) {
                    const float before = samples[index], found = value(std::sqrt(squares[index]), before);
                    samples[index] = squares[index] < limit ? found : before;
                }
                distances.set_leaf(cell, samples.data());
            }
}

void write_signed(const Rows& rows, float voxel_size, SparseBlock& distances) {
    write_leaves(rows, distances, [=, least = 1e-6F * voxel_size](float voxels, float before) {
        const float found = voxels * voxel_size, inside = -std::max(found, least);
        return before < 0 ? inside : found;
    });
}

void write_layer(const Rows& rows, float radius, float voxel_size, float limit, SparseBlock& distances) {
    write_leaves(rows, distances, [=](float voxels, float /*before*/) {
        return std::min(std::max((voxels - radius) * voxel_size, -limit), limit);
    });
}

/// Returns the distance from a point to the nearest side of a triangle.
double distance_to_sides(const Triangle& t, Vec3 point) {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t side = 0; side < 3; ++side) {
        const Vec3 along = t[(side + 1) % 3] - t[side], offset = point - t[side];
        const double share = std::clamp(dot(offset, along) / std::max(dot(along, along), 1e-30), 0.0, 1.0);
        least = std::min(least, length(offset - along * share));
    }
    return least;
}

/// Returns false if the box lies wholly beyond one plane of the triangle's prism, grown by the band.
bool prism_meets(const Triangle& t, const Box& box, double band) {
    const Prism prism(t);
    const Vec3 centre = centre_of(box), half = to_vec3(box.max) - centre;
    // A needle has no prism. It is at most a thousandth of a voxel thick for each million of its length.
    if (prism.normals[3] == Vec3{})
        return distance_to_sides(t, centre) <= length(half) + band + SquaredDistances::slack;
    for (std::size_t plane = 0; plane < 5; ++plane) {
        const Vec3 n = prism.normals[plane];
        if (dot(n, centre - prism.points[plane]) - dot(highest(n, -n), half) > band + SquaredDistances::slack)
            return false;
    }
    return true;
}

} // namespace
} // namespace voxflow::plugins::volume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::volume {

HWY_EXPORT(add_triangle);
HWY_EXPORT(write_signed);
HWY_EXPORT(write_layer);
HWY_EXPORT(prism_meets);

SquaredDistances::SquaredDistances(const Box& box, double band)
    : wanted_(box), rows_{whole_leaves(box), band, std::size_t(whole_leaves(box).size().x) + widest_vector, {}} {
    rows_.squares.resize(std::size_t(rows_.box.size().y * rows_.box.size().z) * rows_.stride, float(band * band));
}

void SquaredDistances::add(const Triangle& triangle) {
    const Box near = voxels_near(triangle, rows_.band) & wanted_;
    if (!near.empty()) HWY_DYNAMIC_DISPATCH(add_triangle)(triangle, near, rows_);
}

void SquaredDistances::apply_to(SparseBlock& distances, double voxel_size) const {
    HWY_DYNAMIC_DISPATCH(write_signed)(rows_, float(voxel_size), distances);
}

void SquaredDistances::write_layer_to(SparseBlock& distances, double radius, double voxel_size, float limit) const {
    HWY_DYNAMIC_DISPATCH(write_layer)(rows_, float(radius), float(voxel_size), limit, distances);
}

Box voxels_near(const Triangle& triangle, double band) {
    const Vec3 reach = Vec3::all(band + SquaredDistances::slack);
    const Extent extent = extent_of(triangle);
    return voxels_in({extent.min - reach, extent.max + reach});
}

bool may_be_near(const Triangle& triangle, const Box& box, double band) {
    return HWY_DYNAMIC_DISPATCH(prism_meets)(triangle, box, band);
}

} // namespace voxflow::plugins::volume
#endif
