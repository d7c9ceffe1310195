#include "distances/parts/flood.hpp"

#include "distances/parts/plateaus.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/volume/leaves.hpp>

#include <algorithm>

namespace voxflow::plugins::distances::parts {
namespace {

/// While the pieces are joined, the source of a catchment is another catchment, unless it has this flag.
constexpr std::uint32_t label_flag = 1U << 31;

Store<Catchments> catchments_of(const Field& levels, const Store<Markers>& markers) {
    const auto plateaus = std::make_shared<const Plateaus>(levels, markers);
    return {levels.plan().size(), [=](std::size_t piece) {
                const Brick& brick = levels.plan()[piece];
                if (brick.tile) return Catchments{};
                const Block block = levels.piece(brick);
                if (block.uniform() == 0) return Catchments{};
                return find_catchments(Places(brick.box), block.dense(), plateaus->delays(brick), *markers[piece]);
            }};
}

struct LabelTally {
    std::uint64_t label = 0;
    PartTally tally = {};
};

} // namespace

Flood::Flood(const Field& levels, const Store<Markers>& markers)
    : lattice_(levels.lattice()), plan_(levels.plan()), catchments_(catchments_of(levels, markers)) {
    join_pieces();
    follow_inlets();
}

void Flood::join_pieces() {
    const Neighbours neighbours(plan_);
    SideMatcher<Crossing> sides;
    const auto meet = [&](Crossing a, Crossing b) {
        if (a.is_inlet) sources_[a.catchment] = b.catchment;
        if (b.is_inlet) sources_[b.catchment] = a.catchment;
    };
    reduce_bricks(
        plan_, [&](const Brick& brick) { return catchments_[brick.index]->outline; },
        [&](CatchmentOutline outline) {
            const std::uint32_t first = firsts_.back();
            if (first + outline.count >= label_flag)
                throw Error(
                    "the floods cross the sides of bricks at over 2^31 voxels; flood a part of the volume at a time");
            for (const std::uint64_t label : outline.labels) {
                sources_.push_back(std::uint32_t(labels_.size()) | label_flag);
                labels_.push_back(label);
            }
            sources_.resize(first + outline.count);
            for (std::vector<Crossing>& crossings : outline.crossings)
                for (Crossing& crossing : crossings) crossing.catchment += first;
            sides.add(firsts_.size() - 1, std::move(outline.crossings), neighbours, meet);
            firsts_.push_back(first + outline.count);
        });
}

void Flood::follow_inlets() {
    for (std::uint32_t catchment = 0; catchment < firsts_.back(); ++catchment) {
        if (catchment % 0x10000 == 0) check_cancelled();
        std::uint32_t source = catchment;
        while (source < label_flag) source = sources_[source];
        for (std::uint32_t passed = catchment; passed < label_flag;) passed = std::exchange(sources_[passed], source);
    }
    for (std::uint32_t& source : sources_) source &= ~label_flag;
}

std::vector<PartTally> Flood::tallies(std::size_t count) const {
    const auto tallies_of = [&](const Brick& brick) {
        std::vector<LabelTally> found;
        const auto piece = catchments_[brick.index];
        if (piece->runs.empty()) return found;
        std::unordered_map<std::uint64_t, std::uint32_t> slot_of_label;
        std::vector<std::uint32_t> slots(piece->outline.count);
        for (std::uint32_t catchment = 0, slot = 0; catchment < slots.size(); ++catchment) {
            const std::uint64_t label = label_of(brick.index, catchment);
            if (found.empty() || found[slot].label != label)
                slot = slot_of_label.try_emplace(label, std::uint32_t(found.size())).first->second;
            if (slot == found.size()) found.push_back({label});
            slots[catchment] = slot;
        }
        const Places places(brick.box);
        auto run = piece->runs.begin();
        for_each_row(brick.box, [&](int y, int z) {
            const Index3 first{brick.box.min.x, y, z};
            const Place begin = places.of(first), end = begin + Place(brick.box.size().x);
            const std::int64_t position = position_in(lattice_.bounds, first);
            for (; run != piece->runs.end() && run->first < end; ++run) {
                const auto x = int(run->first - begin);
                found[slots[run->number]].tally.add_run({first.x + x, y, z}, run->length, position + x);
            }
        });
        return found;
    };
    std::vector<PartTally> result(count);
    reduce_bricks(plan_, tallies_of, [&](const std::vector<LabelTally>& found) {
        for (const LabelTally& one : found) result[one.label].add(one.tally);
    });
    return result;
}

void Flood::renumber(std::span<const std::uint32_t> numbers) {
    for (std::uint64_t& label : labels_) label = numbers[label];
}

std::optional<double> Flood::uniform(const Box& box) const {
    const auto is_dry = [&](const Brick& brick) { return firsts_[brick.index] == firsts_[brick.index + 1]; };
    return plan_.all_overlapping(box, is_dry) ? std::optional(0.0) : std::nullopt;
}

/// `Bytes` is the unsigned type of the size of a sample.
template <class Bytes>
void Flood::paint(const Brick& brick, Block& block) const {
    if (firsts_[brick.index] == firsts_[brick.index + 1]) return;
    const auto piece = catchments_[brick.index];
    const Places places(brick.box);
    const Box &box = block.box(), common = box & brick.box;
    auto* const samples = reinterpret_cast<Bytes*>(block.writable_bytes().data());
    auto run = piece->runs.begin();
    for_each_row(common, [&](int y, int z) {
        const Place begin = places.of({common.min.x, y, z}), end = begin + Place(common.size().x);
        const auto is_before = [&](const Run& one) { return Place(one.first + one.length) <= begin; };
        if (run != piece->runs.end() && is_before(*run)) run = std::partition_point(run, piece->runs.end(), is_before);
        Bytes* const row = samples + position_in(box, {common.min.x, y, z});
        for (; run != piece->runs.end() && run->first < end; ++run)
            std::fill(row + (std::max<Place>(run->first, begin) - begin),
                      row + (std::min<Place>(run->first + run->length, end) - begin),
                      Bytes(label_of(brick.index, run->number)));
    });
}

Volume Flood::painted(SampleType type, const Volume& like) && {
    const auto flood = std::make_shared<const Flood>(std::move(*this));
    const auto uniform_in = [flood](const Box& box) { return flood->uniform(box); };
    const auto plain = [flood, type](const Box& box) {
        if (flood->uniform(box)) return Block::filled(box, type, 0);
        Block block(box, type);
        std::ranges::fill(block.writable_bytes(), std::byte{0});
        for (const Brick& brick : flood->plan_.overlapping(box)) switch (size_of(type)) {
            case 1: flood->paint<std::uint8_t>(brick, block); break;
            case 2: flood->paint<std::uint16_t>(brick, block); break;
            case 4: flood->paint<std::uint32_t>(brick, block); break;
            default: flood->paint<std::uint64_t>(brick, block);
            }
        return block;
    };
    if (!like.has_leaves()) return Volume::recipe(flood->lattice_, Kind::labels, type, plain, {.uniform = uniform_in});
    const auto leaves = [=](const Box& box) { return sparse_block_of(box, type, {uniform_in, plain}).in_leaves(); };
    return Volume::leaf_recipe(flood->lattice_, Kind::labels, type, BothRecipes{leaves, plain},
                               {.brick_shape = like.brick_shape(), .uniform = uniform_in});
}

} // namespace voxflow::plugins::distances::parts
