#include "volume/filters/stored_mask.hpp"

#include "volume/solids/boxes.hpp"

#include <voxflow/storage/store.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::volume {
namespace {

/// Says where a brick has voxels on.
struct Content {
    /// This is the least box that holds them.
    Box box;
    /// They fill that box.
    bool is_solid = false;
};

/// Only a brick that is not solid keeps rows, which are those of its content's box.
struct BrickBits {
    Content content;
    std::vector<Word> rows = {};

    auto fields() { return std::tie(content, rows); }
};

/// Returns the least box that holds the voxels that are on.
Box box_of_on_voxels(const Block& mask) {
    Box box;
    std::vector<Word> columns(std::size_t(mask.words()));
    for_each_row(mask.box(), [&](int y, int z) {
        const Word* bits = mask.bits(y, z);
        Word any = 0;
        for (std::size_t word = 0; word < columns.size(); ++word) {
            columns[word] |= bits[word];
            any |= bits[word];
        }
        if (any != 0) box = box | Box{{0, y, z}, {0, y, z}};
    });
    if (box.empty()) return box;
    box.min.x = mask.box().min.x;
    box.max.x = mask.box().max.x;
    while (!bit_at(columns.data(), box.min.x - mask.box().min.x)) ++box.min.x;
    while (!bit_at(columns.data(), box.max.x - mask.box().min.x)) --box.max.x;
    return box;
}

BrickBits bits_of(const Block& mask) {
    const std::int64_t on = count_on(mask);
    if (on == 0) return {};
    const Box box = on == mask.box().count() ? mask.box() : box_of_on_voxels(mask);
    if (on == box.count()) return {{box, true}};
    const Block kept = mask.reframed(box);
    const Word* first = kept.bits(box.min.y, box.min.z);
    return {{box}, {first, first + kept.bytes().size() / sizeof(Word)}};
}

/// Copies what the rows of `box` have in common with `target`.
void paste_rows(const std::vector<Word>& rows, const Box& box, Block& target) {
    const Box common = box & target.box();
    const int from = common.min.x - box.min.x, to = common.min.x - target.box().min.x, count = common.size().x;
    const auto words = std::size_t(words_for(box.size().x)), height = std::size_t(box.size().y);
    for_each_row(common, [&](int y, int z) {
        const std::size_t row = std::size_t(z - box.min.z) * height + std::size_t(y - box.min.y);
        copy_bits(&rows[row * words], from, target.writable_bits(y, z), to, count);
    });
}

} // namespace

struct StoredMask::Bricks {
    Box bounds;
    BrickPlan plan;
    Store<BrickBits> bits;
    std::vector<Content> contents;
};

StoredMask::StoredMask(const Box& bounds, Index3 brick_shape, const Uniform& uniform,
                       std::function<Block(const Box&)> make) {
    const BrickPlan plan(bounds, brick_shape, [&](const Box& box) { return uniform(box).has_value(); });
    const Store<BrickBits> bits(plan.size(), [plan, make = std::move(make)](std::size_t index) {
        return plan[index].tile ? BrickBits{} : bits_of(make(plan[index].box));
    });
    std::vector<Content> contents;
    reduce_bricks(
        plan,
        [&](const Brick& brick) {
            // A tile's entry is asked for too, since a store lets go of its inputs only when it has all its entries.
            const Content content = bits[brick.index]->content;
            return brick.tile && uniform(brick.box) != 0 ? Content{brick.box, true} : content;
        },
        [&](const Content& content) { contents.push_back(content); });
    bricks_ = std::make_shared<Bricks>(Bricks{bounds, plan, bits, std::move(contents)});
}

Block StoredMask::read(const Box& box) const {
    if (const auto value = uniform(box)) return Block::filled(box, SampleType::bit, *value);
    Block result(box, SampleType::bit);
    for (const Brick& brick : bricks_->plan.overlapping(box)) {
        const Content& content = bricks_->contents[brick.index];
        if ((content.box & box).empty()) continue;
        if (content.is_solid) result.fill(content.box, 1);
        else paste_rows(bricks_->bits[brick.index]->rows, content.box, result);
    }
    return result;
}

SparseBlock StoredMask::read_leaves(const Box& box) const {
    SparseBlock result(box, SampleType::bit, 0);
    if (const Box on = on_within(box); !on.empty()) result.paste(read(whole_leaves(on)));
    return result;
}

std::optional<double> StoredMask::uniform(const Box& box) const {
    const auto holds_for_all = [&](const auto& test) {
        return bricks_->plan.all_overlapping(
            box, [&](const Brick& brick) { return test(bricks_->contents[brick.index], brick.box & box); });
    };
    const auto is_off = [](const Content& content, const Box& part) { return (content.box & part).empty(); };
    const auto is_on = [](const Content& content, const Box& part) {
        return content.is_solid && content.box.contains(part);
    };
    if (holds_for_all(is_off)) return 0;
    if (bricks_->bounds.contains(box) && holds_for_all(is_on)) return 1;
    return std::nullopt;
}

Box StoredMask::on_within(const Box& box) const {
    Box on;
    for (const Brick& brick : bricks_->plan.overlapping(box)) on = on | (bricks_->contents[brick.index].box & box);
    return on;
}

} // namespace voxflow::plugins::volume
