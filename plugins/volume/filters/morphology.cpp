#include "volume/filters/morphology.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

#include <cstring>

namespace voxflow::plugins::volume {
namespace {

/// Holds a box of bits as one long string of words, so that a step is a few plain loops. A step wrongly carries bits
/// from the end of one row or slice into the next. That error moves inwards by only one voxel with each step, so it
/// never gets through the halo.
class BitString {
public:
    explicit BitString(const Block& mask)
        : box_(mask.box()), row_(std::size_t(mask.words())), slice_(row_ * std::size_t(box_.size().y)),
          count_(slice_ * std::size_t(box_.size().z)), bits_(count_ + 2 * slice_), spare_(bits_.size()) {
        std::memcpy(start(bits_), mask.bytes().data(), mask.bytes().size());
    }

    void invert() {
        for (Word& word : bits_) word = ~word;
    }

    /// Takes one step of dilation. `along` is positive for the axes that take part.
    void dilate(Index3 along, int connectivity) {
        const Strides all{along.x > 0 ? 1U : 0U, along.y > 0 ? row_ : 0, along.z > 0 ? slice_ : 0};
        if (connectivity == 6) {
            spread(bits_, all, spare_);
        } else if (connectivity == 26) {
            spread(bits_, {all.x, 0, 0}, spare_);
            spread(spare_, {0, all.y, 0}, bits_);
            spread(bits_, {0, 0, all.z}, spare_);
        } else {
            // The 18 neighbours are a square in this slice, and a cross in each of the two slices beside it.
            third_.resize(bits_.size());
            spread(bits_, {all.x, all.y, 0}, third_);
            spread(bits_, {all.x, 0, 0}, spare_);
            spread(spare_, {0, all.y, 0}, bits_);
            spread(third_, {0, 0, all.z}, spare_);
            std::ranges::transform(spare_, bits_, spare_.begin(), std::bit_or());
        }
        bits_.swap(spare_);
    }

    Block to_block(const Box& box) {
        Block mask(box, SampleType::bit);
        for_each_row(box, [&](int y, int z) {
            const Word* row = start(bits_) + std::size_t(z - box_.min.z) * slice_ + std::size_t(y - box_.min.y) * row_;
            copy_bits(row, box.min.x - box_.min.x, mask.writable_bits(y, z), 0, box.size().x);
        });
        return mask;
    }

private:
    /// A string has a slice to spare at each end, so that every word has all its neighbours.
    using Words = std::vector<Word>;
    using Strides = Vector3<std::size_t>;

    Word* start(Words& words) const { return words.data() + slice_; }

    /// Turns a voxel on in `to` if it or a neighbour is on in `from`. Only axes whose stride is not zero count.
    void spread(Words& from, Strides strides, Words& to) const {
        const Word *here = start(from), *left = here - 1, *right = here + 1;
        const Word *front = here - strides.y, *back = here + strides.y, *below = here - strides.z,
                   *above = here + strides.z;
        const Word sideways = strides.x != 0 ? ~Word{0} : 0;
        Word* __restrict target = start(to);
        for (std::size_t at = 0, count = count_; at < count; ++at)
            target[at] = here[at] | front[at] | back[at] | below[at] | above[at] |
                         ((here[at] << 1 | left[at] >> 63 | here[at] >> 1 | right[at] << 63) & sideways);
    }

    Box box_;
    /// These are the lengths of a row, a slice and the whole box, in words.
    std::size_t row_, slice_, count_;
    Words bits_, spare_, third_;
};

int step_count(Index3 steps) { return std::max({steps.x, steps.y, steps.z}); }

Index3 reach_of(const MorphologyOptions& options) {
    return options.steps * (options.mode == Morphology::open || options.mode == Morphology::close ? 2 : 1);
}

Block transformed(const Block& mask, const Box& box, const MorphologyOptions& options) {
    if (const auto value = mask.uniform()) return Block::filled(box, SampleType::bit, *value);
    BitString bits(mask);
    const auto dilate = [&] {
        for (int step = 0; step < step_count(options.steps); ++step) {
            check_cancelled();
            bits.dilate(options.steps - Index3::all(step), options.connectivity);
        }
    };
    if (options.mode == Morphology::dilate || options.mode == Morphology::close) dilate();
    if (options.mode != Morphology::dilate) {
        // Erosion is the dilation of the voxels that are off.
        bits.invert();
        dilate();
        bits.invert();
    }
    if (options.mode == Morphology::open) dilate();
    return bits.to_block(box);
}

} // namespace

Volume morphology(const Volume& mask, const MorphologyOptions& options) {
    return map_bricks(
        {as_mask(mask)}, {.kind = Kind::mask, .halo = reach_of(options), .position_independent = true},
        [options](const Box& box, std::span<const Block> in) { return transformed(in[0], box, options); });
}

} // namespace voxflow::plugins::volume
