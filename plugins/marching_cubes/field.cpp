#include "marching_cubes/field.hpp"

namespace voxflow::plugins::marching_cubes {
namespace {

constexpr std::array<Index3, 3> steps{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// Gives quick access to any sample of a block, which must be dense and not of bits.
template <class T>
class RowField {
public:
    explicit RowField(const Block& block)
        : box_(block.box()),
          first_(block.row<T>(box_.min.y, box_.min.z).data()), strides_{1, box_.size().x,
                                                                        std::ptrdiff_t{box_.size().x} * box_.size().y} {
    }

    const Box& box() const { return box_; }
    double at(Index3 sample) const { return double(*address_of(sample)); }
    /// Returns the samples at both ends of the edge that leads up from a sample.
    std::pair<double, double> edge(Index3 sample, int axis) const {
        const T* start = address_of(sample);
        return {double(*start), double(start[strides_[std::size_t(axis)]])};
    }

private:
    const T* address_of(Index3 sample) const {
        const Index3 offset = sample - box_.min;
        return first_ + offset.x + offset.y * strides_[1] + offset.z * strides_[2];
    }

    Box box_;
    const T* first_;
    std::array<std::ptrdiff_t, 3> strides_;
};

/// Does the same for a sparse block, which must be neither whole nor of bits.
template <class T>
class LeafField {
public:
    explicit LeafField(const SparseBlock& block) : block_(block) {}

    const Box& box() const { return block_.box(); }
    double at(Index3 sample) const {
        const T* leaf = block_.leaf<T>(cell_of(sample));
        return leaf == nullptr ? block_.value_of(cell_of(sample)).value_or(0) : double(leaf[place_of(sample)]);
    }
    std::pair<double, double> edge(Index3 sample, int axis) const {
        // Seven of eight edges end in the leaf that they start in.
        const T* leaf = block_.leaf<T>(cell_of(sample));
        const int place = place_of(sample), shift = 3 * axis;
        if (leaf != nullptr && (place >> shift & 7) != 7) [[likely]]
            return {double(leaf[place]), double(leaf[place + (1 << shift)])};
        return {at(sample), at(sample + steps[std::size_t(axis)])};
    }

private:
    static_assert(SparseBlock::side == 8);
    static Index3 cell_of(Index3 sample) { return {sample.x >> 3, sample.y >> 3, sample.z >> 3}; }
    static int place_of(Index3 sample) { return (sample.z & 7) << 6 | (sample.y & 7) << 3 | (sample.x & 7); }

    const SparseBlock& block_;
};

/// Calls `work` with the field that suits the samples.
template <class Work>
void with_field(const SparseBlock& samples, const Work& work) {
    if (samples.type() == SampleType::bit) {
        with_field(samples.converted(SampleType::uint8), work);
        return;
    }
    with_sample_type(samples.type(), [&]<class T>(T) {
        if (samples.is_whole()) work(RowField<T>(samples.block()));
        else work(LeafField<T>(samples));
    });
}

/// Returns the gradient from central differences, or from one-sided ones at the border of the field.
template <class Field>
Vec3 gradient_at(const Field& field, Index3 sample) {
    Vec3 result;
    for (int axis = 0; axis < 3; ++axis) {
        const int back = sample[axis] > field.box().min[axis] ? 1 : 0;
        const int ahead = sample[axis] < field.box().max[axis] ? 1 : 0;
        const Index3 step = steps[std::size_t(axis)];
        result[axis] = (field.at(sample + step * ahead) - field.at(sample - step * back)) / std::max(back + ahead, 1);
    }
    return result;
}

/// Returns how far along an edge the line between its two samples meets the level.
double share_of(double from, double to, double level) {
    const double rise = to - from, share = (level - from) / rise;
    if (share > 0 && share < 1) [[likely]]
        return share;
    if (!std::isfinite(rise) || rise == 0) return 0.5;
    return share > 0 ? 1 : 0;
}

template <class Field>
void interpolate_in(const Field& field, double level, Patch& patch) {
    const Box reach{patch.owned.min, patch.owned.max + Index3::all(1)};
    const bool all_within = field.box().contains(reach);
    patch.along.resize(patch.vertices.size());
    for (std::size_t vertex = 0; vertex < patch.vertices.size(); ++vertex) {
        const Index3 sample = patch.sample(vertex);
        const int axis = patch.vertices[vertex].axis();
        double share = 0.5;
        if (all_within || field.box().contains(Box{sample, sample + steps[std::size_t(axis)]})) {
            const auto [from, to] = field.edge(sample, axis);
            share = share_of(from, to, level);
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

template <class Field>
void add_normals_in(const Field& field, const Block& inside, double outward, const Affine& map, Patch& patch) {
    patch.normals.reserve(patch.vertices.size());
    for (std::size_t vertex = 0; vertex < patch.vertices.size(); ++vertex) {
        const int axis = patch.vertices[vertex].axis();
        const Index3 step = steps[std::size_t(axis)], from = patch.sample(vertex), to = from + step;
        const Vec3 way_out = to_vec3(inside.at(from) != 0 ? step : -step);
        Vec3 normal;
        if (field.box().contains(Box{from, to})) {
            const double share = patch.share(vertex), rise = field.at(to) - field.at(from);
            const Vec3 gradient = gradient_at(field, from) * (1 - share) + gradient_at(field, to) * share;
            normal = direction_of(gradient * outward, axis, rise * outward, map);
        }
        // Where the gradient gave no unit normal, the direction of the edge stands in for it.
        if (!(dot(normal, normal) > 0.5)) normal = normalized(map.gradient_to_world(way_out));
        patch.normals.push_back({float(normal.x), float(normal.y), float(normal.z)});
    }
}

} // namespace

void interpolate(const SparseBlock& samples, double level, Patch& patch) {
    with_field(samples, [&](const auto& field) { interpolate_in(field, level, patch); });
}

void add_normals(const SparseBlock& samples, const Block& inside, double outward, const Affine& map, Patch& patch) {
    with_field(samples, [&](const auto& field) { add_normals_in(field, inside, outward, map, patch); });
}

} // namespace voxflow::plugins::marching_cubes
