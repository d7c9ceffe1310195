#include "flood_fill/brick_runs.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/volume/masks.hpp>

#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flood_fill/brick_runs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Compiled for each target, for the sake of its bit-counting instructions.
HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::flood_fill::HWY_NAMESPACE {
namespace {

/// Tells which run a voxel is in, by counting the runs that start up to it.
struct Rank {
    Word starts;
    std::uint32_t before;

    HWY_INLINE std::uint32_t run_at(int bit) const {
        return before + std::uint32_t(std::popcount(starts << (63 - bit))) - 1;
    }
};

/// The last bit of each stretch of ones in `contact` that has no bit in `known`. Adding one at a stretch's start
/// sends a carry along it, which a gap left for a known bit absorbs.
HWY_INLINE Word new_contacts(Word contact, Word known) {
    const Word open = contact & ~known, starts = contact & ~(contact << 1) & open;
    const Word carried = open & ~(open + starts);
    return carried & ~(contact >> 1);
}

/// Words are numbered through the whole brick. The bits to act on are first worked out for many words at once, with
/// no branch, and then only the words that have some are visited.
class Labeller {
public:
    Labeller(const Block& mask, BrickRuns& result)
        : bits_(mask.bits(mask.box().min.y, mask.box().min.z)), size_(mask.box().size()), row_(mask.words()),
          slice_(row_ * size_.y), ranks_(new Rank[std::size_t(slice_) * std::size_t(size_.z)]),
          todo_(std::size_t(slice_ + size_.y) + 1), continues_(std::size_t(slice_), 1), scratch_(std::size_t(slice_)),
          result_(result) {
        for (int word = 0; word < slice_; word += row_) continues_[std::size_t(word)] = 0;
    }

    void find_runs() {
        result_.row_starts.resize(std::size_t(size_.y) * std::size_t(size_.z) + 1);
        std::uint32_t count = 0, *row_end = result_.row_starts.data();
        for (int word = 0; word < slice_ * size_.z;) {
            Word carry = 0;
            for (const int end = word + row_; word < end; ++word) {
                const Word starts = bits_[word] & ~(bits_[word] << 1 | carry);
                ranks_[std::size_t(word)] = {starts, count};
                count += std::uint32_t(std::popcount(starts));
                carry = bits_[word] >> 63;
            }
            *++row_end = count;
        }
        list_runs(count);
    }

    void join_runs(int reach) {
        DisjointSets<std::uint32_t> sets(result_.runs.size());
        const int y = -row_, z = -slice_; // the steps to the neighbouring rows
        for (int first = 0; first < slice_ * size_.z; first += slice_) {
            const Words all{first, first, first + slice_}, first_row{first, first, first + row_};
            const Words later_rows{first, first + row_, all.end}, earlier_rows{first, first, all.end - row_};
            const auto none = [](const Word*) { return Word{0}; };
            join_straight(sets, later_rows, y, none);
            if (reach > 1) join_aslant(sets, later_rows, y);
            if (first == 0) continue;
            join_straight(sets, first_row, z, none);
            join_straight(sets, later_rows, z, [=](const Word* here) { return here[y] & here[y + z]; });
            if (reach == 1) continue;
            join_aslant(sets, all, z);
            join_straight(sets, later_rows, z + y, [=](const Word* here) { return here[y] | here[z]; });
            join_straight(sets, earlier_rows, z - y, [=](const Word* here) { return here[-y] | here[z]; });
            if (reach == 2) continue;
            join_aslant(sets, later_rows, z + y);
            join_aslant(sets, earlier_rows, z - y);
        }
        auto numbering = std::move(sets).numbered();
        result_.piece_of = std::move(numbering.set_of);
        result_.piece_count = numbering.count;
    }

private:
    /// Whole rows of the slice that starts at `slice`.
    struct Words {
        int slice, begin, end;
    };
    struct Todo {
        Word bits;
        int place;
    };

    /// The places where a row changes are its runs' begins and ends, in turn.
    void list_runs(std::uint32_t count) {
        constexpr int batch = 4; // written whether or not there are as many, which spares most branches
        std::vector<std::uint16_t> changes(2 * std::size_t{count} + batch);
        std::uint16_t* next = changes.data();
        const Word* bits = bits_;
        for (int z = 0; z < size_.z; ++z) {
            Todo* last = todo_.data();
            for (int y = 0; y < size_.y; ++y) {
                Word carry = 0;
                for (int x = 0; x < size_.x; x += word_bits, carry = *bits++ >> 63)
                    add(last, *bits ^ (*bits << 1 | carry), x);
                add(last, carry, row_ * word_bits);
            }
            for (const Todo* todo = todo_.data(); todo != last; ++todo) {
                Word changed = todo->bits;
                std::uint16_t* const end = next + std::popcount(changed);
                do {
                    for (int index = 0; index < batch; ++index, changed &= changed - 1)
                        *next++ = std::uint16_t(todo->place + std::countr_zero(changed));
                } while (next < end);
                next = end;
            }
        }
        result_.runs.resize(count);
        std::memcpy(result_.runs.data(), changes.data(), count * sizeof(Run));
    }

    static HWY_INLINE void add(Todo*& last, Word bits, int place) {
        *last = {bits, place};
        last += bits != 0 ? 1 : 0;
    }

    /// Calls `visit(word, bit)` for each bit of `bits_of(word, carry)`, where `carry` is 1 unless the word starts a
    /// row.
    template <class BitsOf, class Visit>
    HWY_INLINE void for_each(const Words& words, BitsOf bits_of, Visit visit) {
        const int begin = words.begin, count = words.end - words.begin;
        Word* HWY_RESTRICT found = scratch_.data();
        const Word* continues = continues_.data() + (begin - words.slice);
        for (int index = 0; index < count; ++index) found[index] = bits_of(begin + index, continues[index]);
        Todo* last = todo_.data();
        for (int index = 0; index < count; ++index) add(last, found[index], begin + index);
        // One bit a turn, and the word goes back on the list if it has more: the loops then have no branch to miss.
        while (last != todo_.data()) {
            const Todo* const end = std::exchange(last, todo_.data());
            for (const Todo* next = todo_.data(); next != end; ++next) {
                const Todo todo = *next;
                visit(todo.place, std::countr_zero(todo.bits));
                add(last, todo.bits & (todo.bits - 1), todo.place);
            }
        }
    }

    /// Joins the runs that have voxels at the same x, in rows `step` words apart. `known` gives the voxels that are
    /// joined anyway, by way of other rows.
    template <class Known>
    HWY_INLINE void join_straight(DisjointSets<std::uint32_t>& sets, const Words& words, int step, Known known) {
        const Word* bits = bits_;
        const Rank* ranks = ranks_.get();
        for_each(
            words, [=](int word, Word) { return new_contacts(bits[word] & bits[word + step], known(bits + word)); },
            [&](int word, int bit) { sets.join(ranks[word].run_at(bit), ranks[word + step].run_at(bit)); });
    }

    /// Joins the runs of which one starts just where the other ends.
    HWY_INLINE void join_aslant(DisjointSets<std::uint32_t>& sets, const Words& words, int step) {
        const Word* bits = bits_;
        const Rank* ranks = ranks_.get();
        for (const int a : {0, step}) {
            const int b = step - a;
            for_each(
                words,
                [=](int word, Word carry) {
                    const Word before = bits[word + b] << 1 | (bits[word + b - int(carry)] >> 63 & carry);
                    return ranks[word + a].starts & before & ~bits[word + b];
                },
                // Where a row is off, the run that was counted last is the one that has just ended.
                [&](int word, int bit) { sets.join(ranks[word + a].run_at(bit), ranks[word + b].run_at(bit)); });
        }
    }

    const Word* bits_;
    Index3 size_;
    int row_, slice_;               ///< in words
    std::unique_ptr<Rank[]> ranks_; // NOLINT(*-c-arrays): a vector would clear it first
    std::vector<Todo> todo_;
    std::vector<Word> continues_, scratch_;
    BrickRuns& result_;
};

void find_pieces(const Block& mask, int reach, BrickRuns& result) {
    Labeller labeller(mask, result);
    labeller.find_runs();
    labeller.join_runs(reach);
}

} // namespace
} // namespace voxflow::plugins::flood_fill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::flood_fill {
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

} // namespace voxflow::plugins::flood_fill
#endif
