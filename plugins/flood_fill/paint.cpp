#include "flood_fill/segmentation.hpp"

namespace voxflow::plugins::flood_fill {
namespace {

/// Draws any box of a segmentation from its runs.
template <class T>
struct Painter {
    static constexpr SampleType type = sizeof(T) == 1 ? SampleType::bit : sample_type_of<T>();

    struct BrickValues {
        std::size_t first_fragment;
        /// If all voxels of the brick have one value, this is it.
        std::optional<T> plain;
    };

    BrickPlan plan;
    Store<BrickRuns> runs;
    std::vector<T> values;
    T elsewhere;
    std::vector<BrickValues> bricks = {};

    std::optional<double> uniform(const Box& box) const {
        std::optional<T> value;
        const bool alike = plan.all_overlapping(box, [&](const Brick& brick) {
            const std::optional<T>& plain = bricks[brick.index].plain;
            if (!plain || (value && *value != *plain)) return false;
            value = plain;
            return true;
        });
        return alike ? std::optional<double>(value) : std::nullopt;
    }

    Block paint(const Box& box) const {
        if (const auto value = uniform(box)) return Block::filled(box, type, *value);
        Block block(box, type);
        if (type != SampleType::bit || elsewhere != 0) block.fill(box, double(elsewhere));
        for (const Brick& brick : plan.overlapping(box)) {
            const BrickValues& known = bricks[brick.index];
            if (!known.plain) paint_runs(*runs[brick.index], values.data() + known.first_fragment, block);
            else if (*known.plain != elsewhere) block.fill(brick.box, double(*known.plain));
        }
        return block;
    }

    void paint_runs(const BrickRuns& brick, const T* value_of, Block& block) const {
        const Box& box = block.box();
        const int shift = brick.box.min.x - box.min.x, width = box.size().x;
        for_each_row(box & brick.box, [&](int y, int z) {
            const auto range = brick.row(y, z, box.min.x, box.max.x);
            for (std::uint32_t run = range.begin; run < range.end; ++run) {
                const T value = value_of[brick.fragment_of[run]];
                if (value == elsewhere) continue;
                const int begin = std::max(brick.runs[run].begin + shift, 0);
                const int end = std::min(brick.runs[run].end + shift, width);
                if constexpr (type == SampleType::bit) fill_bits(block.writable_bits(y, z), begin, end, value != 0);
                else std::fill_n(block.writable_row<T>(y, z).data() + begin, end - begin, value);
            }
        });
    }
};

} // namespace

template <class T>
Volume Segmentation::painted(std::vector<T> values, T elsewhere) const {
    const auto painter = std::make_shared<Painter<T>>(Painter<T>{plan_, runs_, std::move(values), elsewhere});
    for (std::size_t brick = 0; brick < plan_.size(); ++brick) {
        const T* first = painter->values.data() + first_fragment_[brick];
        const T* last = painter->values.data() + first_fragment_[brick + 1];
        std::optional<T> plain;
        if (solid_[brick]) plain = *first;
        else if (std::all_of(first, last, [&](T value) { return value == elsewhere; })) plain = elsewhere;
        painter->bricks.push_back({first_fragment_[brick], plain});
    }
    return Volume::recipe(
        lattice_, Painter<T>::type == SampleType::bit ? Kind::mask : Kind::labels, Painter<T>::type,
        [painter](const Box& box) { return painter->paint(box); },
        {.brick_shape = shape_, .uniform = [painter](const Box& box) { return painter->uniform(box); }});
}

template Volume Segmentation::painted(std::vector<std::uint8_t>, std::uint8_t) const;
template Volume Segmentation::painted(std::vector<std::uint32_t>, std::uint32_t) const;
template Volume Segmentation::painted(std::vector<std::uint64_t>, std::uint64_t) const;

} // namespace voxflow::plugins::flood_fill
