#include "smooth.hpp"

#include <voxflow/bricks.hpp>
#include <voxflow/work.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "blur.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::filters::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A symmetric kernel, without its middle: each pair of neighbours adds its weighted difference from the sample,
/// so a constant stays exactly what it is.
template <class Real>
class Kernel {
public:
    explicit Kernel(const std::vector<double>& weights) : weights_(weights.begin(), weights.end()) {}
    int radius() const { return int(weights_.size()); }

    /// Neighbours are `stride` apart.
    void apply(const Real* source, std::ptrdiff_t stride, std::size_t count, Real* target) const {
        const hn::ScalableTag<Real> wide;
        const std::size_t lanes = hn::Lanes(wide);
        std::size_t x = 0;
        for (; x + 4 * lanes <= count; x += 4 * lanes) step<4>(wide, source + x, stride, target + x);
        for (; x + lanes <= count; x += lanes) step<1>(wide, source + x, stride, target + x);
        for (; x < count; ++x) step<1>(hn::CappedTag<Real, 1>(), source + x, stride, target + x);
    }

private:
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

/// Along z first, so that the halo's slices are read but not worked on.
template <class Real>
Block blur_as(const Block& input, const Box& box, const std::array<std::vector<double>, 3>& weights) {
    const Block samples = input.converted(sample_type_of<Real>());
    const Kernel<Real> along_x(weights[0]), along_y(weights[1]), along_z(weights[2]);
    const Box wide = box.grown({along_x.radius(), along_y.radius(), 0});
    const auto width = std::size_t(wide.size().x);
    const std::ptrdiff_t slice_stride = std::ptrdiff_t{samples.box().size().x} * samples.box().size().y;
    std::vector<Real> slice(width * std::size_t(wide.size().y)), row(width);
    const auto in_slice = [&](int y) { return &slice[std::size_t(y - wide.min.y) * width]; };
    Block result(box, samples.type());
    for (int z = box.min.z; z <= box.max.z; ++z) {
        check_cancelled();
        for (int y = wide.min.y; y <= wide.max.y; ++y)
            along_z.apply(samples.row<Real>(y, z).data() + (wide.min.x - samples.box().min.x), slice_stride, width,
                          in_slice(y));
        for (int y = box.min.y; y <= box.max.y; ++y) {
            along_y.apply(in_slice(y), std::ptrdiff_t(width), width, row.data());
            along_x.apply(row.data() + along_x.radius(), 1, std::size_t(box.size().x),
                          result.writable_row<Real>(y, z).data());
        }
    }
    return result;
}

Block blur_block(const Block& input, const Box& box, const std::array<std::vector<double>, 3>& weights) {
    return input.type() == SampleType::float64 ? blur_as<double>(input, box, weights)
                                               : blur_as<float>(input, box, weights);
}

} // namespace
} // namespace voxflow::filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::filters {

HWY_EXPORT(blur_block);

namespace {

/// `shape(axis, distance)` is the kernel before it is scaled to a sum of one.
Volume blurred(const Volume& volume, Index3 radius, const std::function<double(int, int)>& shape) {
    std::array<std::vector<double>, 3> weights;
    int halo = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (volume.bounds().size()[axis] == 1) continue;
        halo = std::max(halo, radius[axis]);
        double sum = 1;
        for (int distance = 1; distance <= radius[axis]; ++distance) sum += 2 * shape(axis, distance);
        for (int distance = 1; distance <= radius[axis]; ++distance)
            weights[std::size_t(axis)].push_back(shape(axis, distance) / sum);
    }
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

} // namespace voxflow::filters
#endif
