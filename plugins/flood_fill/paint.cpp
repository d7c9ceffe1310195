#include "flood_fill/segmentation.hpp"

#include <voxflow/volume/leaves.hpp>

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
        Block block = blank(box);
        for (const Brick& brick : plan.overlapping(box)) {
            const BrickValues& known = bricks[brick.index];
            if (!known.plain) paint_runs(*runs[brick.index], values.data() + known.first_fragment, block);
            else if (*known.plain != elsewhere) block.fill(brick.box, double(*known.plain));
        }
        return block;
    }

    SparseBlock paint_leaves(const Box& box) const {
        if (const auto value = uniform(box)) return {box, type, *value};
        SparseBlock leaves(box, type, double(elsewhere));
        for (const Brick& brick : plan.overlapping(box)) {
            const BrickValues& known = bricks[brick.index];
            if (known.plain) leaves.fill(brick.box, double(*known.plain));
            else paint_leaves_of(*runs[brick.index], values.data() + known.first_fragment, leaves);
        }
        return leaves;
    }

    void paint_leaves_of(const BrickRuns& brick, const T* value_of, SparseBlock& leaves) const {
        const auto make = [&](const Box& box) {
            Block block = blank(box);
            paint_runs(brick, value_of, block);
            return block;
        };
        const auto value_of_part = [&](const Box& part) { return value_of_rows(brick, value_of, part); };
        const Box box = brick.box & leaves.box();
        // Bits are painted in less time than it takes to find their uniform parts.
        if constexpr (type == SampleType::bit) leaves.paste(make(box));
        else leaves.paste(sparse_block_of(box, type, {value_of_part, make}));
    }

    /// Returns the one value of a box within a brick, if it has one.
    std::optional<double> value_of_rows(const BrickRuns& brick, const T* value_of, const Box& box) const {
        const int begin = box.min.x - brick.box.min.x, end = begin + box.size().x;
        std::optional<T> common;
        for (int z = box.min.z; z <= box.max.z; ++z)
            for (int y = box.min.y; y <= box.max.y; ++y) {
                const auto range = brick.row(y, z, box.min.x, box.max.x);
                T value = elsewhere;
                for (std::uint32_t run = range.begin; run < range.end; ++run) {
                    value = value_of[brick.fragment_of[run]];
                    if (value != elsewhere && (brick.runs[run].begin > begin || brick.runs[run].end < end))
                        return std::nullopt;
                }
                if (value != common.value_or(value)) return std::nullopt;
                common = value;
            }
        return common;
    }

    Block blank(const Box& box) const {
        Block block(box, type);
        if (type != SampleType::bit || elsewhere != 0) block.fill(box, double(elsewhere));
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
    constexpr SampleType type = Painter<T>::type;
    constexpr Kind kind = type == SampleType::bit ? Kind::mask : Kind::labels;
    const RecipeOptions options{.brick_shape = shape_, .uniform = std::bind_front(&Painter<T>::uniform, painter)};
    const BothRecipes recipes{std::bind_front(&Painter<T>::paint_leaves, painter),
                              std::bind_front(&Painter<T>::paint, painter)};
    return has_leaves_ ? Volume::leaf_recipe(lattice_, kind, type, recipes, options)
                       : Volume::recipe(lattice_, kind, type, recipes.plain, options);
}

template Volume Segmentation::painted(std::vector<std::uint8_t>, std::uint8_t) const;
template Volume Segmentation::painted(std::vector<std::uint32_t>, std::uint32_t) const;
template Volume Segmentation::painted(std::vector<std::uint64_t>, std::uint64_t) const;

} // namespace voxflow::plugins::flood_fill
