#include "volume/filters/smoothing/median.hpp"

#include "volume/filters/ordered_samples.hpp"
#include "volume/filters/smoothing/median_network.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>

#include <cstring>

// Arithmetic is what limits this kernel, so it is built for AVX-512 too.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_AVX3_DL | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "volume/filters/smoothing/median.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::volume::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Runs a median network on the rows of a block.
template <class T>
class MedianRows {
public:
    MedianRows(const MedianNetwork& network, const Block& samples, Block& result)
        : network_(network), samples_(samples), result_(result), wires_(network.wire_count) {}

    /// Makes those of the network's rows that are in the result. The first is at y and z.
    void make(int y, int z) {
        const Box& box = result_.box();
        const Index3 first{box.min.x, y, z};
        sources_.clear();
        for (const MedianNetwork::Stage& stage : network_.stages)
            for (const MedianNetwork::Load& load : stage.loads) {
                // Only windows beyond the result reach beyond the samples.
                const Index3 at = lowest(first + load.offset, samples_.box().max);
                sources_.push_back(samples_.row<T>(at.y, at.z).data() + (at.x - samples_.box().min.x));
            }
        const auto width = std::size_t(box.size().x);
        for (std::size_t x = 0; x < width; x += Wire::count) {
            check_cancelled();
            const std::size_t held = std::min(Wire::count, width - x);
            run(x, held);
            auto median = network_.medians.begin();
            for_each_row(network_.centres, [&](int dy, int dz) {
                const Wire& wire = wires_[*median++];
                if (box.contains(first + Index3{0, dy, dz}))
                    std::copy_n(wire.values.begin(), held, &result_.writable_row<T>(y + dy, z + dz)[x]);
            });
        }
    }

private:
    /// A wire carries one sample for each of `count` consecutive voxels.
    struct alignas(64) Wire {
        static constexpr std::size_t count = 64 / sizeof(T);
        std::array<T, count> values;

        HWY_INLINE void load(const T* source, std::size_t held) {
            if (held == count) std::memcpy(values.data(), source, sizeof values);
            else std::copy_n(source, held, values.begin());
            for (T& value : values) value = orderable(value);
        }
    };

    void run(std::size_t x, std::size_t held) {
        const hn::ScalableTag<T> d;
        Wire* const wires = wires_.data();
        auto source = sources_.begin();
        for (const MedianNetwork::Stage& stage : network_.stages) {
            for (const MedianNetwork::Load& load : stage.loads) wires[load.wire].load(*source++ + x, held);
            for (const auto [a, b, low, high] : stage.comparisons)
                for (std::size_t lane = 0; lane < Wire::count; lane += hn::Lanes(d)) {
                    const auto one = hn::Load(d, &wires[a].values[lane]), other = hn::Load(d, &wires[b].values[lane]);
                    hn::Store(hn::Min(one, other), d, &wires[low].values[lane]);
                    hn::Store(hn::Max(one, other), d, &wires[high].values[lane]);
                }
        }
    }

    const MedianNetwork& network_;
    const Block& samples_;
    Block& result_;
    std::vector<Wire> wires_;
    /// These point to the first sample of each load, in order.
    std::vector<const T*> sources_;
};

Block median_block(const Block& input, const Box& box, const MedianNetwork& network) {
    return with_sample_type(input.type(), [&]<class T>(T) {
        const Block samples = input.converted(sample_type_of<T>());
        Block result(box, samples.type());
        MedianRows<T> rows(network, samples, result);
        for (int z = box.min.z; z <= box.max.z; z += network.centres.size().z)
            for (int y = box.min.y; y <= box.max.y; y += network.centres.size().y) rows.make(y, z);
        return result;
    });
}

} // namespace
} // namespace voxflow::plugins::volume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::volume {

HWY_EXPORT(median_block);

Volume median(const Volume& volume, Index3 radius) {
    for (int axis = 0; axis < 3; ++axis)
        if (volume.bounds().size()[axis] == 1) radius[axis] = 0;
    const bool mask = volume.kind() == Kind::mask;
    const MapOptions options{.kind = mask ? Kind::scalar : volume.kind(),
                             .type = mask ? SampleType::uint8 : volume.type(),
                             .halo = {radius, EdgeRule::repeat},
                             .background = volume.background(),
                             .position_independent = true};
    // More windows than these would share little more, and their wires would outgrow the processor's cache.
    const int along_z = radius.z > 0 ? 8 : 1, along_y = radius.y == 0 ? 1 : radius.z > 0 ? 2 : 8;
    const auto network = std::make_shared<const MedianNetwork>(median_network(radius, along_y, along_z));
    return map_bricks({volume}, options, [network](const Box& box, std::span<const Block> in) {
        const double value = in[0].uniform().value_or(NAN);
        if (!std::isnan(value)) return Block::filled(box, in[0].type(), value);
        return HWY_DYNAMIC_DISPATCH(median_block)(in[0], box, *network);
    });
}

} // namespace voxflow::plugins::volume
#endif
