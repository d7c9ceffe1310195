#include "volume/filters/grey_morphology.hpp"

#include "volume/filters/ordered_samples.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "volume/filters/grey_morphology.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::volume::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Lanes, class T>
HWY_INLINE void extreme_at(Lanes d, const T* source, std::span<const std::ptrdiff_t> offsets, bool least, T* target) {
    auto low = hn::LoadU(d, source + offsets.front()), high = low;
    for (const std::ptrdiff_t offset : offsets.subspan(1)) {
        const auto other = hn::LoadU(d, source + offset);
        low = hn::Min(low, other);
        high = hn::Max(high, other);
    }
    hn::StoreU(least ? low : high, d, target);
}

/// Returns the least or the greatest sample among the neighbours of each voxel that has all of them in the block.
Block extremes_of(const Block& samples, std::span<const Index3> neighbours, bool least) {
    const Index3 size = samples.box().size();
    Index3 reach;
    std::vector<std::ptrdiff_t> offsets;
    for (const Index3 step : neighbours) {
        reach = highest(reach, step);
        offsets.push_back((std::ptrdiff_t{step.z} * size.y + step.y) * size.x + step.x);
    }
    Block result(samples.box().grown(-reach), samples.type());
    const Box box = result.box();
    with_sample_type(samples.type(), [&]<class T>(T) {
        const hn::ScalableTag<T> wide;
        const int width = box.size().x, lanes = int(hn::Lanes(wide));
        for (int z = box.min.z; z <= box.max.z; ++z)
            for (int y = box.min.y; y <= box.max.y; ++y) {
                const T* source = samples.row<T>(y, z).data() + reach.x;
                T* target = result.writable_row<T>(y, z).data();
                for (int x = 0; width < lanes && x < width; ++x)
                    extreme_at(hn::CappedTag<T, 1>(), source + x, offsets, least, target + x);
                // The last vector overlaps the one before it.
                for (int x = 0; width >= lanes && x < width; x += lanes) {
                    const int start = std::min(x, width - lanes);
                    extreme_at(wide, source + start, offsets, least, target + start);
                }
            }
    });
    return result;
}

} // namespace
} // namespace voxflow::plugins::volume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::volume {

HWY_EXPORT(extremes_of);

namespace {

/// One brick function takes at most so many steps.
constexpr int most_grey_steps = 8;

using Neighbours = std::vector<Index3>;

/// Returns sets of neighbours that reach, one after another, just the voxels that the steps do.
std::vector<Neighbours> passes_of(Index3 steps, int connectivity) {
    std::vector<Neighbours> passes;
    if (connectivity == 26) {
        // The steps reach a box. Along each axis, three copies of what has been reached so far lie end to end.
        for (int axis = 0; axis < 3; ++axis)
            for (int reached = 0; reached < steps[axis];) {
                Index3 jump;
                jump[axis] = std::min(2 * reached + 1, steps[axis] - reached);
                passes.push_back({-jump, {}, jump});
                reached += jump[axis];
            }
        return passes;
    }
    for (Index3 left = steps; left != Index3{};) {
        const Index3 axes = lowest(left, Index3::all(1));
        Neighbours& neighbours = passes.emplace_back();
        for_each_voxel(Box{-axes, axes}, [&](Index3 step) {
            if (dot(to_vec3(step), to_vec3(step)) <= (connectivity == 6 ? 1 : 2)) neighbours.push_back(step);
        });
        left = left - axes;
    }
    return passes;
}

/// Returns a block whose rows are all stored, and whose samples every processor orders alike.
Block in_orderable_rows(const Block& block) {
    return with_sample_type(block.type(), [&]<class T>(T) {
        if constexpr (std::is_integral_v<T>) {
            return block.dense();
        } else {
            Block result(block.box(), block.type());
            for_each_row(block.box(), [&](int y, int z) {
                std::ranges::transform(block.row<T>(y, z), result.writable_row<T>(y, z).begin(),
                                       [](T sample) { return orderable(sample); });
            });
            return result;
        }
    });
}

Volume after_grey_steps(Volume volume, Index3 steps, int connectivity, bool erodes) {
    for (Index3 left = steps; left != Index3{};) {
        const Index3 now = lowest(left, Index3::all(most_grey_steps));
        const MapOptions options{.kind = volume.kind(),
                                 .type = volume.type(),
                                 .halo = {now, EdgeRule::repeat},
                                 .background = volume.background(),
                                 .position_independent = true};
        volume = map_bricks({volume}, options,
                            [passes = passes_of(now, connectivity), erodes](const Box&, std::span<const Block> in) {
                                Block block = in_orderable_rows(in[0]);
                                for (const Neighbours& neighbours : passes) {
                                    check_cancelled();
                                    block = HWY_DYNAMIC_DISPATCH(extremes_of)(block, neighbours, erodes);
                                }
                                return block;
                            });
        left = left - now;
    }
    return volume;
}

} // namespace

Volume grey_morphology(const Volume& volume, const MorphologyOptions& options) {
    Index3 steps = options.steps;
    for (int axis = 0; axis < 3; ++axis)
        if (volume.bounds().size()[axis] == 1) steps[axis] = 0;
    const bool erodes_first = options.mode == Morphology::erode || options.mode == Morphology::open;
    Volume once = after_grey_steps(volume, steps, options.connectivity, erodes_first);
    if (options.mode == Morphology::dilate || options.mode == Morphology::erode) return once;
    return after_grey_steps(once, steps, options.connectivity, !erodes_first);
}

} // namespace voxflow::plugins::volume
#endif
