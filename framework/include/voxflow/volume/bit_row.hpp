#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

/// A row of a mask is packed into words: voxel i is bit i % 64 of word i / 64. Bits past the row's end are zero.
namespace voxflow {

using Word = std::uint64_t;
constexpr int word_bits = 64;

constexpr int words_for(int bits) { return (bits + word_bits - 1) / word_bits; }

/// Returns a word whose lowest `count` bits are set. A count below 1 sets none, and one above 63 sets all.
constexpr Word low_bits(int count) { return count <= 0 ? 0 : count >= word_bits ? ~Word{0} : (Word{1} << count) - 1; }

constexpr bool bit_at(const Word* row, int index) { return ((row[index >> 6] >> (index & 63)) & 1) != 0; }

/// Returns one word of a row of `words` words, with each voxel replaced by the one after it.
constexpr Word next_bits(const Word* row, int word, int words) {
    return row[word] >> 1 | (word + 1 < words ? row[word + 1] << 63 : 0);
}

/// Calls `visit(position)` for each set bit, lowest first.
template <class Visit>
[[gnu::always_inline]] inline void for_each_bit(Word bits, Visit&& visit) {
    for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Sets voxels `begin` to `end - 1` to `value`.
inline void fill_bits(Word* row, int begin, int end, bool value) {
    if (begin >= end) return;
    const int last = (end - 1) >> 6;
    const Word pattern = value ? ~Word{0} : 0;
    Word mask = ~Word{0} << (begin & 63);
    for (int word = begin >> 6; word < last; ++word) {
        row[word] ^= (row[word] ^ pattern) & mask;
        mask = ~Word{0};
    }
    mask &= ~Word{0} >> (-end & 63);
    row[last] ^= (row[last] ^ pattern) & mask;
}

/// Copies `count` voxels between rows, at any two offsets.
inline void copy_bits(const Word* source, int from, Word* target, int to, int count) {
    if (count <= 0) return;
    const auto copy_within_word = [&](int step) {
        if (step == 0) return;
        const int shift = from & 63;
        Word bits = source[from >> 6] >> shift;
        if (shift + step > word_bits) bits |= source[(from >> 6) + 1] << (word_bits - shift);
        target[to >> 6] ^= (target[to >> 6] ^ bits << (to & 63)) & low_bits(step) << (to & 63);
        from += step;
        to += step;
        count -= step;
    };
    // The voxels up to the target's next word come first, then whole words of the target, and then the rest.
    copy_within_word(count < (-to & 63) ? count : -to & 63);
    const int shift = from & 63, words = count >> 6;
    const Word *low = source + (from >> 6), *high = low + (shift > 0 ? 1 : 0);
    Word* whole = target + (to >> 6);
    for (int word = 0; word < words; ++word) whole[word] = low[word] >> shift | high[word] << (-shift & 63);
    from += words * word_bits;
    to += words * word_bits;
    copy_within_word(count & 63);
}

} // namespace voxflow
