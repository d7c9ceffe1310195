#include "flood_fill/seed_mask.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::flood_fill {
namespace {

/// Returns whether a mask is on anywhere in a box of any size.
bool any_on(const Volume& mask, const Box& box) {
    return !plan_bricks(mask, box, mask.brick_shape()).all_overlapping(box, [&](const Brick& brick) {
        check_cancelled();
        return count_on(read_brick({mask}, brick).front()) == 0;
    });
}

bool any_on(const Word* row, Run run) {
    for (int first = run.begin / word_bits * word_bits; first < run.end; first += word_bits)
        if ((row[first / word_bits] & low_bits(run.end - first) & ~low_bits(run.begin - first)) != 0) return true;
    return false;
}

/// Returns those of a brick's fragments that hold a seed.
std::vector<std::size_t> seeded_fragments(const BrickRuns& brick, const Volume& seeds) {
    if (brick.fragment_count == 0 || seeds.uniform(brick.box) == 0) return {};
    if (brick.solid) return std::vector<std::size_t>(any_on(seeds, brick.box) ? 1 : 0);
    const Block bits = seeds.read(brick.box);
    std::vector<bool> is_seeded(brick.fragment_count);
    for_each_row(brick.box, [&](int y, int z) {
        const auto [begin, end] = brick.row(y, z);
        for (std::uint32_t run = begin; run < end; ++run)
            if (any_on(bits.bits(y, z), brick.runs[run])) is_seeded[brick.fragment_of[run]] = true;
    });
    std::vector<std::size_t> fragments;
    for (std::size_t fragment = 0; fragment < is_seeded.size(); ++fragment)
        if (is_seeded[fragment]) fragments.push_back(fragment);
    return fragments;
}

} // namespace

std::vector<std::size_t> fragments_meeting(const Segmentation& segmentation, const Volume& seeds) {
    const Volume mask = on_lattice(as_mask(seeds), segmentation.lattice());
    std::vector<std::size_t> all;
    reduce_bricks(
        segmentation.plan(),
        [&](const Brick& brick) {
            std::vector<std::size_t> own = seeded_fragments(*segmentation.runs(brick.index), mask);
            for (std::size_t& fragment : own) fragment += segmentation.first_fragment(brick.index);
            return own;
        },
        [&](const std::vector<std::size_t>& own) { all.insert(all.end(), own.begin(), own.end()); });
    return all;
}

} // namespace voxflow::plugins::flood_fill
