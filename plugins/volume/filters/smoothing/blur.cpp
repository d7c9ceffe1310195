#include "volume/filters/smoothing/blur.hpp"

#include "volume/filters/smoothing/convolution.hpp"

#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::volume {
namespace {

/// From this radius along z, a brick with its whole halo would take hundreds of megabytes. So the slices are blurred
/// first, a few at a time, and the pass along z keeps only what lies above and below the brick.
constexpr int slices_first_from_radius = 33;

/// Up to this radius, a brick of a file is thick enough for its halo, and small enough for any memory limit.
constexpr int widest_streamed_radius = 8;

/// Applies one kernel along each axis. An axis without weights is left as it is.
Volume convolved(const Volume& volume, const KernelWeights& weights) {
    const Index3 halo{int(weights[0].size()), int(weights[1].size()), int(weights[2].size())};
    const SampleType type = volume.type() == SampleType::float64 ? volume.type() : SampleType::float32;
    const MapOptions options{.kind = volume.kind() == Kind::sdf ? Kind::sdf : Kind::scalar,
                             .type = type,
                             .halo = {halo, EdgeRule::repeat},
                             .background = volume.background(),
                             .position_independent = true};
    Volume local = map_bricks({volume}, options, [weights, type](const Box& box, std::span<const Block> in) {
        if (const auto value = in[0].uniform()) return Block::filled(box, type, *value);
        return convolved_box({in[0].box(), [&](const Box&) { return in[0]; }}, box, weights, type);
    });
    if (volume.margin() != Index3{} || volume.sparse() || std::max({halo.x, halo.y, halo.z}) > widest_streamed_radius)
        return local;
    // Single slices of this source are cheap. So they are read as the kernel comes to them, and are never copied.
    const auto streamed = [volume, weights, type](const Box& box) {
        return convolved_box({volume.bounds(), [&](const Box& slices) { return volume.read(slices); }}, box, weights,
                             type);
    };
    return Volume::recipe(local.lattice(), options.kind, type, streamed, local.options()).with_unit(volume.unit());
}

/// Blurs with the kernel `shape(axis, distance)`, which must be 1 at distance 0. It is scaled here to a sum of one.
Volume blurred(const Volume& volume, Index3 radius, const std::function<double(int, int)>& shape) {
    KernelWeights weights;
    for (int axis = 0; axis < 3; ++axis) {
        // At distances greater than the volume is long, a kernel finds only the same two edge samples. So the halo ends
        // there, and its last weight takes the sum of all further ones.
        const int halo = std::clamp(volume.bounds().size()[axis] - 1, 0, radius[axis]);
        if (halo == 0) continue;
        std::vector<double>& kernel = weights[std::size_t(axis)];
        kernel.resize(std::size_t(halo));
        double sum = 1;
        for (int distance = 1; distance <= radius[axis]; ++distance) sum += 2 * shape(axis, distance);
        for (int distance = 1; distance <= radius[axis]; ++distance)
            kernel[std::size_t(std::min(distance, halo) - 1)] += shape(axis, distance) / sum;
    }
    if (std::ssize(weights[2]) < slices_first_from_radius) return convolved(volume, weights);
    return convolved(convolved(volume, {weights[0], weights[1], {}}), {{{}, {}, weights[2]}});
}

} // namespace

Volume gaussian(const Volume& volume, Vec3 sigma) {
    const Vec3 reach = sigma * 4 + Vec3::all(0.5);
    return blurred(volume, {int(reach.x), int(reach.y), int(reach.z)}, [&](int axis, int distance) {
        return std::exp(-0.5 * distance * distance / (sigma[axis] * sigma[axis]));
    });
}

Volume mean(const Volume& volume, Index3 radius) {
    return blurred(volume, radius, [](int, int) { return 1.0; });
}

} // namespace voxflow::plugins::volume
