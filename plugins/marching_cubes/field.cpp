#include "marching_cubes/field.hpp"

namespace voxflow::plugins::marching_cubes {
namespace {

/// Gives quick access to any sample of a block, which must be dense and not of bits.
template <class T>
class Field {
public:
    explicit Field(const Block& block)
        : box_(block.box()),
          first_(block.row<T>(box_.min.y, box_.min.z).data()), strides_{1, box_.size().x,
                                                                        std::ptrdiff_t{box_.size().x} * box_.size().y} {
    }

    const Box& box() const { return box_; }
    std::ptrdiff_t stride(int axis) const { return strides_[std::size_t(axis)]; }
    const T* at(Index3 sample) const {
        const Index3 offset = sample - box_.min;
        return first_ + offset.x + offset.y * strides_[1] + offset.z * strides_[2];
    }

    /// Returns the gradient from central differences, or from one-sided ones at the border of the block.
    Vec3 gradient(Index3 sample) const {
        const T* centre = at(sample);
        Vec3 result;
        for (int axis = 0; axis < 3; ++axis) {
            const int back = sample[axis] > box_.min[axis] ? 1 : 0, ahead = sample[axis] < box_.max[axis] ? 1 : 0;
            result[axis] = (double(centre[ahead * stride(axis)]) - double(centre[-back * stride(axis)])) /
                           std::max(back + ahead, 1);
        }
        return result;
    }

private:
    Box box_;
    const T* first_;
    std::array<std::ptrdiff_t, 3> strides_;
};

constexpr std::array<Index3, 3> steps{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// Returns how far along an edge the line between its two samples meets the level.
double share_of(double from, double to, double level) {
    const double rise = to - from, share = (level - from) / rise;
    if (share > 0 && share < 1) [[likely]]
        return share;
    if (!std::isfinite(rise) || rise == 0) return 0.5;
    return share > 0 ? 1 : 0;
}

template <class T>
void interpolate_in(const Field<T>& field, double level, Patch& patch) {
    const Box reach{patch.owned.min, patch.owned.max + Index3::all(1)};
    const bool all_within = field.box().contains(reach);
    patch.along.resize(patch.vertices.size());
    for (std::size_t vertex = 0; vertex < patch.vertices.size(); ++vertex) {
        const Index3 sample = patch.sample(vertex);
        const int axis = patch.vertices[vertex].axis();
        double share = 0.5;
        if (all_within || field.box().contains(Box{sample, sample + steps[std::size_t(axis)]})) {
            const T* start = field.at(sample);
            share = share_of(double(*start), double(start[field.stride(axis)]), level);
        }
        patch.along[vertex] = share;
    }
}

/// Returns the direction in the world of a gradient along the index axes, at a vertex on an edge that rises by `rise`.
///
/// The gradient may run against that rise for two reasons. Where the surface is almost parallel to a long edge, it does
/// so only a little, and is right. On a feature one voxel thin, its differences reach across the feature and are wrong.
/// So the rise replaces its part along the edge only if that turns it by more than 45°.
Vec3 direction_of(Vec3 gradient, int axis, double rise, const Affine& map) {
    const Vec3 direction = normalized(map.gradient_to_world(gradient));
    if (gradient[axis] * rise > 0) return direction;
    gradient[axis] = rise;
    const Vec3 corrected = normalized(map.gradient_to_world(gradient));
    return dot(direction, corrected) > std::numbers::sqrt2 / 2 ? direction : corrected;
}

template <class T>
void add_normals_in(const Field<T>& field, const Block& inside, double outward, const Affine& map, Patch& patch) {
    patch.normals.reserve(patch.vertices.size());
    for (std::size_t vertex = 0; vertex < patch.vertices.size(); ++vertex) {
        const int axis = patch.vertices[vertex].axis();
        const Index3 step = steps[std::size_t(axis)], from = patch.sample(vertex), to = from + step;
        const Vec3 way_out = to_vec3(inside.at(from) != 0 ? step : -step);
        Vec3 normal;
        if (field.box().contains(Box{from, to})) {
            const double share = patch.share(vertex), rise = double(*field.at(to)) - double(*field.at(from));
            const Vec3 gradient = field.gradient(from) * (1 - share) + field.gradient(to) * share;
            normal = direction_of(gradient * outward, axis, rise * outward, map);
        }
        // Where the gradient gave no unit normal, the direction of the edge stands in for it.
        if (!(dot(normal, normal) > 0.5)) normal = normalized(map.gradient_to_world(way_out));
        patch.normals.push_back({float(normal.x), float(normal.y), float(normal.z)});
    }
}

} // namespace

void interpolate(const Block& samples, double level, Patch& patch) {
    const Block dense = (samples.type() == SampleType::bit ? samples.converted(SampleType::uint8) : samples).dense();
    with_sample_type(dense.type(), [&]<class T>(T) { interpolate_in(Field<T>(dense), level, patch); });
}

void add_normals(const Block& samples, const Block& inside, double outward, const Affine& map, Patch& patch) {
    const Block dense = (samples.type() == SampleType::bit ? samples.converted(SampleType::uint8) : samples).dense();
    with_sample_type(dense.type(), [&]<class T>(T) { add_normals_in(Field<T>(dense), inside, outward, map, patch); });
}

} // namespace voxflow::plugins::marching_cubes
