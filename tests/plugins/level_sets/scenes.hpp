#pragma once

#include "level_sets/lattices.hpp"
#include "support/support.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/resample.hpp>

// These are the lattices, fields and measures that the tests of this plugin share.
namespace voxflow::test {

using Field = std::function<double(Vec3)>;

/// Returns maps that are cubic, oblique and mirrored, uneven, and all that and sheared. No step is longer than 1.
inline std::vector<Affine> odd_maps() {
    const Vec3 a = Vec3{1, 2, 2} / 3, b = Vec3{2, 1, -2} / 3, c = Vec3{2, -2, 1} / 3;
    return {Affine::scaled(Vec3::all(1), {0.3, 0.1, 0.2}),
            {{a, b, c}, {5, -7, 3}},
            Affine::scaled({0.5, 1, 0.7}, {0.1, 0.2, 0.3}),
            {{a * 0.6, c * 0.8 + a * 0.3, b}, {-9, 2, 4}}};
}

/// Returns the voxels of a map that cover a cube round the origin.
inline Lattice lattice_round(double half_side, const Affine& map) {
    return {bounds_on(map, {Box{{}, {}}, Affine::scaled(Vec3::all(2 * half_side))}), map};
}

/// Returns an image that covers the origin. Its pixels are uneven, and its flat axis is long and leans.
inline Lattice leaning_image(int half_side) {
    return {{{-2 * half_side, -half_side, 3}, {2 * half_side, half_side, 3}},
            {{{{0.5, 0, 0}, {0, 1, 0}, {2, 1, 9}}}, {-6, -3, -27}}};
}

/// Returns a dense volume of a field. An sdf that has a band is cut off there.
inline Volume sampled(const Lattice& lattice, const Field& field, Kind kind = Kind::sdf, double band = 0,
                      SampleType type = SampleType::float32) {
    const Block samples = block_of(lattice.bounds, type, [&](Index3 voxel) {
        const double value = field(lattice.map.to_world(to_vec3(voxel)));
        return band > 0 ? std::clamp(value, -band, band) : value;
    });
    return Volume::recipe(lattice, kind, type, [samples](const Box& box) { return samples.reframed(box); },
                          {.brick_shape = Index3::all(32), .background = band});
}

inline Volume sampled_vectors(const Lattice& lattice, const std::function<Vec3(Vec3)>& field) {
    const auto component = [&](int axis) {
        return sampled(
            lattice, [&](Vec3 place) { return field(place)[axis]; }, Kind::scalar);
    };
    return Volume::of_components({component(0), component(1), component(2)});
}

inline Field ball(double radius, Vec3 centre = {}) {
    return [=](Vec3 place) { return length(place - centre) - radius; };
}

inline Field cuboid(Vec3 half) {
    return [=](Vec3 place) {
        const Vec3 beyond = highest(place, -place) - half;
        return length(highest(beyond, {})) + std::min(0.0, std::max({beyond.x, beyond.y, beyond.z}));
    };
}

/// Returns a sparse level set of two balls of radius 6, one at the origin and one at `far`.
inline Volume two_balls(Index3 far) {
    const Box near_box = Box{{}, {}}.grown(10), far_box = Box{far, far}.grown(10);
    const auto uniform = [=](const Box& box) {
        return (box & near_box).empty() && (box & far_box).empty() ? std::optional(3.0) : std::nullopt;
    };
    const auto make = [=](const Box& box) {
        SparseBlock block(box, SampleType::float32, 3);
        for (const Index3 centre : {Index3{}, far})
            if (const Box part = Box{centre, centre}.grown(10) & box; !part.empty())
                block.paste(block_of(part, SampleType::float32, [&](Index3 voxel) {
                    return std::clamp(length(to_vec3(voxel - centre)) - 6, -3.0, 3.0);
                }));
        return block;
    };
    return Volume::leaf_recipe({near_box | far_box}, Kind::sdf, SampleType::float32, make,
                               {.brick_shape = Index3::all(32), .background = 3, .uniform = uniform});
}

/// Returns the largest difference from a field within a region, which may reach beyond the bounds. For an sdf, the
/// field is cut off at the band. Places where the field is NaN do not count.
inline double largest_error(const Volume& volume, const Field& field, const Box& region) {
    const Block samples = volume.read(region);
    const double band = volume.kind() == Kind::sdf ? volume.background() : INFINITY;
    double largest = 0;
    for_each_voxel(region, [&](Index3 voxel) {
        const double expected = field(volume.lattice().map.to_world(to_vec3(voxel)));
        const double error = std::abs(samples.at(voxel) - std::clamp(expected, -band, band));
        if (!std::isnan(expected)) largest = std::isnan(error) ? INFINITY : std::max(largest, error);
    });
    return largest;
}

/// Does the same for the bounds and two voxels round them, so that bounds that are too small show.
inline double largest_error(const Volume& volume, const Field& field) {
    return largest_error(volume, field, volume.bounds().grown(plugins::level_sets::deep_axes(volume.bounds()) * 2));
}

} // namespace voxflow::test
