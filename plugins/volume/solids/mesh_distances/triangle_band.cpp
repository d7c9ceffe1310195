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

using Floats = hn::CappedTag<float, SquaredDistances::widest_vector>;
using Vector = hn::Vec<Floats>;
using Lanes = std::array<float, SquaredDistances::widest_vector>;

HWY_INLINE Vector all(float value) { return hn::Set(Floats(), value); }

/// Finds where rows enter and leave all that may be within the band of a triangle: its prism and a ball round it, both
/// grown by the band. Coordinates count from `origin`, which must be near the rows.
class RowClipper {
public:
    RowClipper(const Triangle& t, const Prism& prism, Vec3 origin, double band) {
        const double reach = band + SquaredDistances::slack;
        for (std::size_t plane = 0; plane < 5; ++plane) {
            const Vec3 n = prism.normals[plane];
            const double inverse = 1 / (std::abs(n.x) > 1e-12 ? n.x : 1e-12);
            const Point limit = to_point(Vec3{dot(n, prism.points[plane] - origin) + reach, -n.y, -n.z} * inverse);
            const float never = std::numeric_limits<float>::infinity();
            planes_[plane] = {limit, inverse > 0 ? 0 : never, inverse > 0 ? never : 0};
        }
        const Vec3 centre = (t[0] + t[1] + t[2]) / 3;
        double farthest = 0;
        for (const Vec3 corner : t) farthest = std::max(farthest, dot(corner - centre, corner - centre));
        // The factor makes up for the rounding of floats in a huge triangle.
        const double radius = std::sqrt(farthest) * 1.001 + reach;
        centre_ = to_point(centre - origin);
        radius_squared_ = float(radius * radius);
    }

    /// Narrows the range of x from `first` to `last` for the rows at each y. That of a row that misses ends up empty.
    HWY_INLINE void clip(Vector y, float z, Vector& first, Vector& last) const {
        const Vector dy = y - all(centre_.y);
        const Vector squared = all(radius_squared_ - (z - centre_.z) * (z - centre_.z)) - dy * dy;
        const Vector half = hn::IfThenElse(squared < all(0), all(-1), hn::Sqrt(hn::Abs(squared)));
        first = hn::Max(first, all(centre_.x) - half);
        last = hn::Min(last, all(centre_.x) + half);
        for (const Plane& plane : planes_) {
            const Vector at = all(plane.limit.x + plane.limit.z * z) + y * all(plane.limit.y);
            first = hn::Max(first, at - all(plane.lowering));
            last = hn::Min(last, at + all(plane.raising));
        }
    }

private:
    /// A plane limits x. It is kept as that limit at y = z = 0, and its slopes along y and z.
    struct Plane {
        Point limit;
        /// One of these is zero. The other is infinite, and moves the limit away from the end that it does not apply
        /// to.
        float raising, lowering;
    };

    std::array<Plane, 5> planes_;
    Point centre_;
    float radius_squared_;
};

struct Side {
    /// The side runs from `start` to `start + along`.
    Point start, along;
    /// The dot product of this with an offset from `start` is the share of the side at which that offset lies.
    Point scaled;
    /// This unit vector lies in the triangle's plane, and points away from the triangle.
    Point outward;
};

/// Gives the squared distances from a triangle, for a few neighbouring rows at a time. The distance is to the
/// triangle's plane where a voxel is over the triangle, and else to the nearest side. Coordinates count from `origin`.
class RowDistances {
public:
    RowDistances(const Triangle& t, const Prism& prism, Vec3 origin) : normal_(to_point(prism.normals[3])) {
        for (std::size_t side = 0; side < 3; ++side) {
            const Vec3 along = t[(side + 1) % 3] - t[side];
            sides_[side] = {to_point(t[side] - origin), to_point(along),
                            to_point(along / std::max(dot(along, along), 1e-30)), to_point(prism.normals[side])};
        }
    }

    /// Works out all that does not depend on x, for one row in each lane.
    HWY_INLINE void choose_rows(Vector y, float z) {
        for (std::size_t index = 0; index < 3; ++index) {
            const Side& side = sides_[index];
            Terms& terms = terms_[index];
            const Vector dy = y - all(side.start.y);
            terms.dz = z - side.start.z;
            const auto keep_times = [&](Point v, Lanes& lanes) {
                hn::StoreU(dy * all(v.y) + all(terms.dz * v.z), Floats(), lanes.data());
            };
            hn::StoreU(dy, Floats(), terms.dy.data());
            keep_times(side.scaled, terms.share);
            keep_times(side.outward, terms.outside);
            if (index == 2) keep_times(normal_, heights_);
        }
    }

    /// Returns the lesser of `nearest` and the squared distance at each x of one of those rows.
    HWY_INLINE Vector lowered(Vector nearest, Vector x, std::size_t row) const {
        Vector outside = all(-1e30F);
        for (std::size_t index = 0; index < 3; ++index) {
            const Side& side = sides_[index];
            const Terms& terms = terms_[index];
            const Vector dx = x - all(side.start.x);
            const Vector share = hn::Min(hn::Max(dx * all(side.scaled.x) + all(terms.share[row]), all(0)), all(1));
            const Vector ex = dx - share * all(side.along.x), ey = all(terms.dy[row]) - share * all(side.along.y),
                         ez = all(terms.dz) - share * all(side.along.z);
            nearest = hn::Min(nearest, ex * ex + ey * ey + ez * ez);
            outside = hn::Max(outside, dx * all(side.outward.x) + all(terms.outside[row]));
        }
        const Vector height = (x - all(sides_[2].start.x)) * all(normal_.x) + all(heights_[row]);
        return hn::IfThenElse(outside < all(0), hn::Min(nearest, height * height), nearest);
    }

private:
    /// Holds the offsets of the rows from a side's start, and what they add to its two dot products.
    struct Terms {
        Lanes dy, share, outside;
        float dz;
    };

    std::array<Side, 3> sides_;
    Point normal_;
    std::array<Terms, 3> terms_;
    Lanes heights_;
};

/// Lowers the squared distances of a box to those from a triangle. They are measured from a voxel near the first
/// corner, so that floats hold them well and they do not depend on the box.
void add_triangle(const Triangle& t, const Box& box, Rows& rows) {
    const Index3 origin{int(t[0].x), int(t[0].y), int(t[0].z)}, shift = box.min - origin, size = box.size();
    const Prism prism(t);
    const RowClipper clipper(t, prism, to_vec3(box.min), rows.band);
    RowDistances distances(t, prism, to_vec3(origin));
    const Floats d;
    const hn::RebindToSigned<Floats> whole;
    const int lanes = int(hn::Lanes(d));
    const Vector counting = hn::Iota(d, 0);
    const std::size_t stride = rows.stride;
    for (int z = 0; z < size.z; ++z)
        for (int y = 0; y < size.y; y += lanes) {
            const Vector ys = counting + all(float(y));
            Vector first = all(0), last = all(float(size.x - 1));
            clipper.clip(ys, float(z), first, last);
            first = hn::Ceil(first);
            std::array<std::uint8_t, 8> met{};
            hn::StoreMaskBits(d, hn::And(first <= last, ys < all(float(size.y))), met.data());
            if (met[0] == 0) continue;
            std::array<std::int32_t, SquaredDistances::widest_vector> firsts, lasts;
            hn::StoreU(hn::ConvertTo(whole, first), whole, firsts.data());
            hn::StoreU(hn::ConvertTo(whole, last), whole, lasts.data());
            distances.choose_rows(ys + all(float(shift.y)), float(z + shift.z));
            float* squares = &rows.squares[rows.number(box.min.y + y, box.min.z + z) * stride +
                                           std::size_t(box.min.x - rows.box.min.x)];
            for (unsigned left = met[0]; left != 0; left &= left - 1) {
                const auto row = std::size_t(std::countr_zero(left));
                for (int x = firsts[row]; x <= lasts[row]; x += lanes) {
                    float* target = squares + row * stride + x;
                    hn::StoreU(distances.lowered(hn::LoadU(d, target), counting + all(float(x + shift.x)), row), d,
                               target);
                }
            }
        }
}

using LeafDistances = std::array<float, SparseBlock::leaf_voxels>;

/// Copies the squares of one leaf, and returns whether any of them is within the band.
HWY_INLINE bool gather_leaf(const Rows& rows, Index3 cell, LeafDistances& squares) {
    const Box leaf = SparseBlock::tiling.voxels_of(cell);
    static_assert(SquaredDistances::widest_vector <= SparseBlock::side);
    const Floats d;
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
