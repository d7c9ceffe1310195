#include "volume/filters/blur.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "volume/filters/blur.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::volume::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Applies a symmetric kernel along one axis. `weights[i]` belongs to the two neighbours at distance i + 1, and the
/// middle has no weight of its own. Each pair of neighbours adds its weighted difference from the sample instead, so a
/// constant stays exactly what it is.
template <class Real>
class Kernel {
public:
    explicit Kernel(const std::vector<double>& weights) : weights_(weights.begin(), weights.end()) {}
    int radius() const { return int(weights_.size()); }

    /// Blurs `count` consecutive samples. The neighbours of each lie `stride` samples apart.
    void apply(const Real* source, std::ptrdiff_t stride, std::size_t count, Real* target) const {
        const hn::ScalableTag<Real> wide;
        const std::size_t lanes = hn::Lanes(wide);
        std::size_t x = 0;
        for (; x + 4 * lanes <= count; x += 4 * lanes) step<4>(wide, source + x, stride, target + x);
        for (; x + lanes <= count; x += lanes) step<1>(wide, source + x, stride, target + x);
        for (; x < count; ++x) step<1>(hn::CappedTag<Real, 1>(), source + x, stride, target + x);
    }

private:
    /// Blurs some vectors of samples together, so that their additions can overlap in the processor.
    template <std::size_t Vectors, class Tag>
    HWY_INLINE void step(Tag d, const Real* source, std::ptrdiff_t stride, Real* target) const {
        const std::size_t lanes = hn::Lanes(d);
        std::array<hn::Vec<Tag>, Vectors> twice, sums;
        for (std::size_t v = 0; v < Vectors; ++v) {
            sums[v] = hn::LoadU(d, source + v * lanes);
            twice[v] = sums[v] + sums[v];
        }
        const Real *before = source, *after = source;
        for (const Real weight : weights_) {
            before -= stride;
            after += stride;
            for (std::size_t v = 0; v < Vectors; ++v)
                sums[v] += (hn::LoadU(d, before + v * lanes) + hn::LoadU(d, after + v * lanes) - twice[v]) *
                           hn::Set(d, weight);
        }
        for (std::size_t v = 0; v < Vectors; ++v) hn::StoreU(sums[v], d, target + v * lanes);
    }

    std::vector<Real> weights_;
};

/// From this radius along z, the slices of a kernel would push each other out of the processor's cache.
constexpr int gather_from_radius = 9;
constexpr int slices_per_gathering = 16;

/// Blurs the slices of `portion` along z, and puts them in the first slices of `result`. The portion is as wide as the
/// samples in x and y. A wide kernel works on a copy of the rows that lie above one another, which then serves several
/// slices.
template <class Real>
void blur_slices(const Block& samples, const Kernel<Real>& kernel, const Box& portion, Block& result) {
    const auto width = std::size_t(portion.size().x);
    const auto target = [&](int y, int z) {
        return result.writable_row<Real>(y, result.box().min.z + z - portion.min.z).data();
    };
    if (kernel.radius() < gather_from_radius) {
        for_each_row(portion, [&](int y, int z) {
            kernel.apply(samples.row<Real>(y, z).data(), std::ptrdiff_t(width) * portion.size().y, width, target(y, z));
        });
        return;
    }
    // The copied rows lie an odd multiple of 16 samples apart, which spreads them over the sets of the cache.
    const std::size_t stride = ((width / 16 + 1) | 1) * 16;
    const int first = portion.min.z - kernel.radius(), last = portion.max.z + kernel.radius();
    std::vector<Real> rows(stride * std::size_t(last - first + 1));
    const auto row = [&](int z) { return &rows[stride * std::size_t(z - first)]; };
    for (int y = portion.min.y; y <= portion.max.y; ++y) {
        for (int z = first; z <= last; ++z) std::ranges::copy(samples.row<Real>(y, z), row(z));
        for (int z = portion.min.z; z <= portion.max.z; ++z)
            kernel.apply(row(z), std::ptrdiff_t(stride), width, target(y, z));
    }
}

/// Blurs a box along each axis in turn. It starts with z, so that the halo's slices are read but not worked on.
template <class Real>
Block blur_as(const Block& input, const Box& box, const std::array<std::vector<double>, 3>& weights) {
    const Block samples = input.converted(sample_type_of<Real>());
    const Kernel<Real> along_x(weights[0]), along_y(weights[1]), along_z(weights[2]);
    const Box wide = box.grown({along_x.radius(), along_y.radius(), 0});
    const auto slices_from = [&](int z, int count) {
        return wide & Box{{wide.min.x, wide.min.y, z}, {wide.max.x, wide.max.y, z + count - 1}};
    };
    const int at_once = along_z.radius() < gather_from_radius ? 1 : slices_per_gathering;
    Block slices(slices_from(box.min.z, at_once), samples.type()), result(box, samples.type());
    std::vector<Real> row(std::size_t(wide.size().x));
    for (int first = box.min.z; first <= box.max.z; first += at_once) {
        check_cancelled();
        const Box portion = slices_from(first, at_once);
        blur_slices(samples, along_z, portion, slices);
        for_each_row(portion & box, [&](int y, int z) {
            along_y.apply(slices.row<Real>(y, box.min.z + z - first).data(), std::ssize(row), row.size(), row.data());
            along_x.apply(row.data() + along_x.radius(), 1, std::size_t(box.size().x),
                          result.writable_row<Real>(y, z).data());
        });
    }
    return result;
}

Block blur_block(const Block& input, const Box& box, const std::array<std::vector<double>, 3>& weights) {
    return input.type() == SampleType::float64 ? blur_as<double>(input, box, weights)
                                               : blur_as<float>(input, box, weights);
}

} // namespace
} // namespace voxflow::plugins::volume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::volume {

HWY_EXPORT(blur_block);

namespace {

/// From this radius along z, a brick with its whole halo would take hundreds of megabytes. So the slices are blurred
/// first, a few at a time, and the pass along z keeps only what lies above and below the brick.
constexpr int slices_first_from_radius = 33;

/// Applies one kernel along each axis. An axis without weights is left as it is.
Volume convolved(const Volume& volume, const std::array<std::vector<double>, 3>& weights) {
    const Index3 halo{int(weights[0].size()), int(weights[1].size()), int(weights[2].size())};
    const MapOptions options{.kind = volume.kind() == Kind::sdf ? Kind::sdf : Kind::scalar,
                             .type = volume.type() == SampleType::float64 ? volume.type() : SampleType::float32,
                             .halo = {halo, EdgeRule::repeat},
                             .background = volume.background(),
                             .position_independent = true};
    return map_bricks({volume}, options, [weights, type = options.type](const Box& box, std::span<const Block> in) {
        if (const auto value = in[0].uniform()) return Block::filled(box, type, *value);
        return HWY_DYNAMIC_DISPATCH(blur_block)(in[0], box, weights);
    });
}

/// Blurs with the kernel `shape(axis, distance)`, which must be 1 at distance 0. It is scaled here to a sum of one.
Volume blurred(const Volume& volume, Index3 radius, const std::function<double(int, int)>& shape) {
    std::array<std::vector<double>, 3> weights;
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
#endif
