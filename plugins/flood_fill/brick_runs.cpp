#include "brick_runs.hpp"

#include <voxflow/disjoint_sets.hpp>
#include <voxflow/masks.hpp>

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "brick_runs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Compiled for each target, for the sake of its bit-counting instructions.
HWY_BEFORE_NAMESPACE();
namespace voxflow::flood::HWY_NAMESPACE {
namespace {

/// A row of bits that can tell which run a voxel is in, by counting the runs that start up to it.
struct RankedRow {
    struct Rank {
        Word starts;
        std::uint32_t before;
    };

    const Word* bits;
    const Rank* ranks;

    HWY_INLINE std::uint32_t run_at(int word, int bit) const {
        return ranks[word].before + std::uint32_t(std::popcount(ranks[word].starts << (63 - bit))) - 1;
    }
    HWY_INLINE std::uint32_t run_at(int x) const { return run_at(x >> 6, x & 63); }
};

/// The last bit of each stretch of ones in `contact` that has no bit in `known`. Adding one at a stretch's start
/// sends a carry along it, which a gap left for a known bit absorbs.
HWY_INLINE Word new_contacts(Word contact, Word known) {
    const Word open = contact & ~known, starts = contact & ~(contact << 1) & open;
    const Word carried = open & ~(open + starts);
    return carried & ~(contact >> 1);
}

class Labeller {
public:
    Labeller(const Block& mask, BrickRuns& result)
        : bits_(mask.bits(mask.box().min.y, mask.box().min.z)), size_(mask.box().size()), words_(mask.words()),
          ranks_(std::size_t(words_) * std::size_t(size_.y) * std::size_t(size_.z)), result_(result) {}

    void find_runs() {
        const int rows = size_.y * size_.z;
        result_.row_starts.resize(std::size_t(rows) + 1);
        std::uint32_t count = 0;
        RankedRow::Rank* rank = ranks_.data();
        for (int row = 0; row < rows; ++row) {
            const Word* bits = bits_ + std::ptrdiff_t{row} * words_;
            for (int word = 0; word < words_; ++word, ++rank) {
                *rank = {bits[word] & ~previous_bits(bits, word), count};
                count += std::uint32_t(std::popcount(rank->starts));
            }
            result_.row_starts[std::size_t(row) + 1] = count;
        }
        list_runs(count);
    }

    void join_runs(int reach) {
        DisjointSets<std::uint32_t> sets(result_.runs.size());
        for (int z = 0; z < size_.z; ++z)
            for (int y = 0; y < size_.y; ++y) {
                const RankedRow here = row(y, z);
                if (y > 0) join_straight(sets, here, row(y - 1, z), nullptr, nullptr);
                if (z > 0 && y == 0) join_straight(sets, here, row(y, z - 1), nullptr, nullptr);
                if (z > 0 && y > 0)
                    join_straight(sets, here, row(y, z - 1), row(y - 1, z).bits, row(y - 1, z - 1).bits);
                if (reach == 1) continue;
                if (y > 0) join_aslant(sets, here, row(y - 1, z));
                if (z > 0) join_aslant(sets, here, row(y, z - 1));
                for (int other = y - 1; z > 0 && other <= y + 1; other += 2) {
                    if (other < 0 || other >= size_.y) continue;
                    const Word *beside = row(other, z).bits, *beneath = row(y, z - 1).bits;
                    join_straight(sets, here, row(other, z - 1), beside, beneath, true);
                    if (reach == 3) join_aslant(sets, here, row(other, z - 1));
                }
            }
        auto numbering = std::move(sets).numbered();
        result_.piece_of = std::move(numbering.set_of);
        result_.piece_count = numbering.count;
    }

private:
    HWY_INLINE RankedRow row(int y, int z) const {
        const std::ptrdiff_t first = (std::ptrdiff_t{z} * size_.y + y) * words_;
        return {bits_ + first, ranks_.data() + first};
    }

    /// The places where a row changes are its runs' begins and ends, in turn.
    void list_runs(std::uint32_t count) {
        constexpr int batch = 4; // written whether or not there are as many, which spares most branches
        std::vector<std::uint16_t> changes(2 * std::size_t{count} + batch + 1);
        std::uint16_t* next = changes.data();
        const Word* bits = bits_;
        for (int row = 0; row < size_.y * size_.z; ++row, bits += words_) {
            for (int word = 0; word < words_; ++word) {
                Word changed = bits[word] ^ previous_bits(bits, word);
                std::uint16_t* const end = next + std::popcount(changed);
                do {
                    for (int index = 0; index < batch; ++index, changed &= changed - 1)
                        *next++ = std::uint16_t(word * word_bits + std::countr_zero(changed));
                } while (next < end);
                next = end;
            }
            *next = std::uint16_t(words_ * word_bits);
            next += bits[words_ - 1] >> 63;
        }
        result_.runs.resize(count);
        std::memcpy(result_.runs.data(), changes.data(), count * sizeof(Run));
    }

    /// Joins the runs of two rows that have voxels at the same x. Where both of the rows `one` and `other` are on
    /// (with `either`, one of them), the two voxels are joined through those anyway.
    HWY_INLINE void join_straight(DisjointSets<std::uint32_t>& sets, RankedRow a, RankedRow b, const Word* one,
                                  const Word* other, bool either = false) const {
        for (int word = 0; word < words_; ++word) {
            const Word contact = a.bits[word] & b.bits[word];
            Word known = one == nullptr ? 0 : either ? one[word] | other[word] : one[word] & other[word];
            if (word > 0) known |= (a.bits[word - 1] & b.bits[word - 1]) >> 63; // it began in the last word
            for (Word rest = new_contacts(contact, known); rest != 0; rest &= rest - 1) {
                const int bit = std::countr_zero(rest);
                sets.join(a.run_at(word, bit), b.run_at(word, bit));
            }
        }
    }

    /// Joins the runs of two rows of which one starts just where the other ends.
    HWY_INLINE void join_aslant(DisjointSets<std::uint32_t>& sets, RankedRow a, RankedRow b) const {
        for (int turn = 0; turn < 2; ++turn, std::swap(a, b))
            for (int word = 0; word < words_; ++word)
                for (Word rest = a.ranks[word].starts & previous_bits(b.bits, word) & ~b.bits[word]; rest != 0;
                     rest &= rest - 1) {
                    const int x = word * word_bits + std::countr_zero(rest);
                    sets.join(a.run_at(x), b.run_at(x - 1));
                }
    }

    const Word* bits_;
    Index3 size_;
    int words_;
    std::vector<RankedRow::Rank> ranks_;
    BrickRuns& result_;
};

void find_pieces(const Block& mask, int reach, BrickRuns& result) {
    Labeller labeller(mask, result);
    labeller.find_runs();
    labeller.join_runs(reach);
}

} // namespace
} // namespace voxflow::flood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::flood {
namespace {

HWY_EXPORT(find_pieces);

void find_rim(BrickRuns& brick, Sides rim_sides) {
    std::vector<Sides> sides(brick.piece_count);
    const Box& box = brick.box;
    const auto if_at = [](bool there, Sides which) { return there ? which : Sides{0}; };
    for_each_row(box, [&](int y, int z) {
        const auto [begin, end] = brick.row(y, z);
        if (begin == end) return;
        sides[brick.piece_of[begin]] |= if_at(brick.runs[begin].begin == 0, side(0, false));
        sides[brick.piece_of[end - 1]] |= if_at(brick.runs[end - 1].end == box.size().x, side(0, true));
        const Sides whole_row = if_at(y == box.min.y, side(1, false)) | if_at(y == box.max.y, side(1, true)) |
                                if_at(z == box.min.z, side(2, false)) | if_at(z == box.max.z, side(2, true));
        for (std::uint32_t run = begin; whole_row != 0 && run < end; ++run) sides[brick.piece_of[run]] |= whole_row;
    });
    for (std::uint32_t piece = 0; piece < brick.piece_count; ++piece)
        if ((sides[piece] & rim_sides) != 0) brick.rim.push_back({piece, std::uint32_t(sides[piece] & rim_sides)});
}

} // namespace

BrickRuns label_runs(const Block& mask, Connectivity connectivity, Sides rim_sides) {
    const std::int64_t on = count_on(mask);
    if (on == 0) return {mask.box()};
    if (on == mask.box().count()) return {.box = mask.box(), .piece_count = 1, .solid = true, .rim = {{0, rim_sides}}};
    BrickRuns brick{mask.box()};
    HWY_DYNAMIC_DISPATCH(find_pieces)(mask, reach_of(connectivity), brick);
    find_rim(brick, rim_sides);
    return brick;
}

} // namespace voxflow::flood
#endif
