#include "volume/filters/median.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "volume/filters/median.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// The median is found by a sorting network, which is a fixed list of comparisons between pairs of wires. It has no
// branch, so it sorts the windows of many voxels of a row at once.
HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::volume::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A wire carries one sample of the window for each of `count` consecutive voxels.
template <class T>
struct alignas(64) Wire {
    static constexpr std::size_t count = 128 / sizeof(T);
    std::array<T, count> values;

    /// Takes `held` samples. NaN becomes infinity, and adding zero turns -0 into 0, so that the order is the same on
    /// every processor.
    HWY_INLINE void load(const T* source, std::size_t held) {
        if (held == count) std::memcpy(values.data(), source, sizeof values);
        else std::copy_n(source, held, values.begin());
        if constexpr (std::is_floating_point_v<T>)
            for (T& value : values) value = std::isnan(value) ? std::numeric_limits<T>::infinity() : value + 0;
    }

    /// Keeps the lesser sample of each pair, and gives the greater to the other wire.
    HWY_INLINE void order_with(Wire& higher) {
        const hn::ScalableTag<T> d;
        for (std::size_t first = 0; first < count; first += hn::Lanes(d)) {
            const auto a = hn::Load(d, &values[first]), b = hn::Load(d, &higher.values[first]);
            hn::Store(hn::Min(a, b), d, &values[first]);
            hn::Store(hn::Max(a, b), d, &higher.values[first]);
        }
    }
};

Block median_block(const Block& input, const Box& box, Index3 radius, std::span<const std::array<int, 2>> network) {
    const Box window{-radius, radius};
    return with_sample_type(input.type(), [&]<class T>(T) {
        const Block samples = input.converted(sample_type_of<T>());
        Block result(box, samples.type());
        std::vector<Wire<T>> wires(std::size_t(window.count()));
        for_each_row(box, [&](int y, int z) {
            check_cancelled();
            const std::span<T> target = result.writable_row<T>(y, z);
            for (std::size_t first = 0; first < target.size(); first += Wire<T>::count) {
                const std::size_t held = std::min(Wire<T>::count, target.size() - first);
                Wire<T>* wire = wires.data();
                for_each_row(window, [&](int dy, int dz) {
                    const T* middle = samples.row<T>(y + dy, z + dz).data() + (box.min.x - samples.box().min.x) + first;
                    for (int dx = -radius.x; dx <= radius.x; ++dx, ++wire) wire->load(middle + dx, held);
                });
                for (const auto& [low, high] : network) wires[std::size_t(low)].order_with(wires[std::size_t(high)]);
                std::copy_n(wires[wires.size() / 2].values.begin(), held, &target[first]);
            }
        });
        return result;
    });
}

} // namespace
} // namespace voxflow::plugins::volume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::volume {

HWY_EXPORT(median_block);

namespace {

using Network = std::vector<std::array<int, 2>>;

/// Appends Batcher's odd-even merge of two sorted halves. They have `count` wires in all, `step` apart from `first` on.
void merge(int first, int count, int step, Network& network) {
    if (count == 2) {
        network.push_back({first, first + step});
        return;
    }
    merge(first, count / 2, 2 * step, network);
    merge(first + step, count / 2, 2 * step, network);
    for (int wire = 1; wire + 1 < count; wire += 2) network.push_back({first + wire * step, first + (wire + 1) * step});
}

/// Builds a network that sorts `count` wires, and returns only the comparisons that the middle wire depends on.
Network median_network(int count) {
    // Merging needs a power of two. The further wires would hold infinity and never move, so their comparisons go too.
    const int padded = int(std::bit_ceil(unsigned(count)));
    Network all, kept;
    for (int size = 2; size <= padded; size *= 2)
        for (int first = 0; first < padded; first += size) merge(first, size, 1, all);
    std::vector<bool> needed(std::size_t(padded), false);
    needed[std::size_t(count / 2)] = true;
    for (auto pair = all.rbegin(); pair != all.rend(); ++pair) {
        const auto low = std::size_t((*pair)[0]), high = std::size_t((*pair)[1]);
        if ((*pair)[1] >= count || (!needed[low] && !needed[high])) continue;
        needed[low] = true;
        needed[high] = true;
        kept.push_back(*pair);
    }
    return {kept.rbegin(), kept.rend()};
}

} // namespace

Volume median(const Volume& volume, Index3 radius) {
    for (int axis = 0; axis < 3; ++axis)
        if (volume.bounds().size()[axis] == 1) radius[axis] = 0;
    const bool mask = volume.kind() == Kind::mask;
    const MapOptions options{.kind = mask ? Kind::scalar : volume.kind(),
                             .type = mask ? SampleType::uint8 : volume.type(),
                             .halo = {radius, EdgeRule::repeat},
                             .background = volume.background(),
                             .position_independent = true};
    const Network network = median_network(int(Box{-radius, radius}.count()));
    return map_bricks({volume}, options, [radius, network](const Box& box, std::span<const Block> in) {
        const double value = in[0].uniform().value_or(NAN);
        if (!std::isnan(value)) return Block::filled(box, in[0].type(), value);
        return HWY_DYNAMIC_DISPATCH(median_block)(in[0], box, radius, network);
    });
}

} // namespace voxflow::plugins::volume
#endif
