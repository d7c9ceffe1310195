#include "volume/filters/stored_mask.hpp"

#include <voxflow/storage/store.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::volume {
namespace {

enum class Content : std::uint8_t { off, on, mixed };

/// Only a mixed brick keeps its rows.
struct BrickBits {
    Content content = Content::off;
    std::vector<Word> rows = {};

    auto fields() { return std::tie(content, rows); }
};

BrickBits bits_of(const Block& mask) {
    const std::int64_t on = count_on(mask);
    if (on == 0 || on == mask.box().count()) return {on == 0 ? Content::off : Content::on};
    const Word* first = mask.bits(mask.box().min.y, mask.box().min.z);
    return {Content::mixed, {first, first + mask.bytes().size() / sizeof(Word)}};
}

/// Copies what a brick on `box` has in common with `target`.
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
            return brick.tile && uniform(brick.box) != 0 ? Content::on : content;
        },
        [&](Content content) { contents.push_back(content); });
    bricks_ = std::make_shared<Bricks>(Bricks{bounds, plan, bits, std::move(contents)});
}

Block StoredMask::read(const Box& box) const {
    if (const auto value = uniform(box)) return Block::filled(box, SampleType::bit, *value);
    Block result(box, SampleType::bit);
    for (const Brick& brick : bricks_->plan.overlapping(box)) {
        const Content content = bricks_->contents[brick.index];
        if (content == Content::on) result.fill(brick.box, 1);
        if (content == Content::mixed) paste_rows(bricks_->bits[brick.index]->rows, brick.box, result);
    }
    return result;
}

std::optional<double> StoredMask::uniform(const Box& box) const {
    const auto all_are = [&](Content content) {
        return bricks_->plan.all_overlapping(
            box, [&](const Brick& brick) { return bricks_->contents[brick.index] == content; });
    };
    if (all_are(Content::off)) return 0;
    if (bricks_->bounds.contains(box) && all_are(Content::on)) return 1;
    return std::nullopt;
}

} // namespace voxflow::plugins::volume
