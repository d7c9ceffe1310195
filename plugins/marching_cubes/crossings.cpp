#include "marching_cubes/case_table.hpp"
#include "marching_cubes/patch.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "marching_cubes/crossings.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// This code is compiled for each SIMD target, so that it can use that target's bit-counting instructions.
HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::marching_cubes::HWY_NAMESPACE {
namespace {

/// Collects keys, taking all set bits of a word at a time.
class KeyList {
public:
    /// Makes room for `count` more keys. `add` does not check that there is room.
    HWY_INLINE void expect(int count) {
        if (size_ + std::size_t(count) + batch > keys_.size())
            keys_.resize(2 * keys_.size() + std::size_t(count) + batch);
    }

    /// Adds a key for each set bit: `first`, moved along x by the bit's position.
    HWY_INLINE void add(Key first, Word bits) {
        Key* next = keys_.data() + size_;
        size_ += std::size_t(std::popcount(bits));
        do {
            for (std::size_t index = 0; index < batch; ++index, bits &= bits - 1)
                *next++ = {first.bits + std::uint32_t(std::countr_zero(bits))};
        } while (bits != 0);
    }

    std::span<const Key> keys() const { return {keys_.data(), size_}; }

private:
    // Keys are written this many at a time, whether or not there are as many, which spares most branches.
    static constexpr std::size_t batch = 4;
    std::vector<Key> keys_;
    std::size_t size_ = 0;
};

/// Finds the crossed edges and cells of a block of inside bits, 64 samples at a time. An edge is crossed where the bits
/// at its ends differ, so an XOR of two rows, or of a row with itself shifted by one, marks all such edges. A cell is
/// crossed unless its eight corners are alike.
class Sweep {
public:
    Sweep(const Block& inside, const Box& owned)
        : inside_(inside), size_(inside.box().size()), owned_(owned.size()), words_(inside.words()),
          owned_bits_(std::size_t(words_)), words_found_(std::size_t(words_)) {
        fill_bits(owned_bits_.data(), 0, owned_.x, true);
    }

    /// Visits all rows. Gives up and returns false as soon as the patch owns more than `max_vertices`.
    bool run(std::size_t max_vertices) {
        for (int z = 0; z < size_.z; ++z)
            for (int y = 0; y < size_.y; ++y) {
                // Where there is no next row, this row stands in for it, so that no edge is crossed in that direction.
                const int next_y = std::min(y + 1, size_.y - 1), next_z = std::min(z + 1, size_.z - 1);
                const std::array rows{row(y, z), row(next_y, z), row(y, next_z), row(next_y, next_z)};
                if (!find_busy_words(rows)) continue;
                add_edges(rows, y, z);
                if (next_y != y && next_z != z) add_cells(y, z);
                if (own_.keys().size() > max_vertices) return false;
            }
        return true;
    }

    /// Copies the vertices and cells into the patch, and works out the case of each cell.
    void store(Patch& patch) const {
        patch.own_count = own_.keys().size();
        patch.vertices.reserve(patch.own_count + borrowed_.keys().size());
        for (const KeyList* list : {&own_, &borrowed_})
            patch.vertices.insert(patch.vertices.end(), list->keys().begin(), list->keys().end());
        patch.cells.assign(cells_.keys().begin(), cells_.keys().end());
        patch.cases.resize(patch.cells.size());
        const auto& table = case_table();
        const auto* const first = reinterpret_cast<const std::uint8_t*>(row(0, 0));
        const std::ptrdiff_t along_y = words_ * std::ptrdiff_t{sizeof(Word)}, along_z = along_y * size_.y;
        std::size_t triangles = 0;
        std::uint8_t* next_case = patch.cases.data();
        for (const Key cell : cells_.keys()) {
            const Index3 at = cell.offset();
            // Bits x and x + 1 are in the two bytes that start at this one, and those end within the row.
            const int byte = std::min(at.x >> 3, int(along_y) - 2), shift = at.x - 8 * byte;
            const std::uint8_t* bits = first + at.y * along_y + at.z * along_z + byte;
            const Word rows = two_bytes_at(bits) | two_bytes_at(bits + along_y) << 16 |
                              two_bytes_at(bits + along_z) << 32 | two_bytes_at(bits + along_y + along_z) << 48;
            const unsigned corners = lowest_pairs(rows >> shift);
            *next_case++ = std::uint8_t(corners);
            triangles += table[corners].triangles;
        }
        patch.triangle_count = triangles;
    }

private:
    /// These are the four rows round a row of cells: the row itself, and the next one along y, along z and along both.
    using Rows = std::array<const Word*, 4>;

    /// A word is busy if the surface passes through it.
    struct BusyWord {
        /// These bits mark the crossed edges within the first row.
        Word along_x;
        /// These bits mark the crossed cells.
        Word cells;
        int word;
    };

    HWY_INLINE const Word* row(int y, int z) const {
        return inside_.bits(inside_.box().min.y + y, inside_.box().min.z + z);
    }

    static HWY_INLINE Word two_bytes_at(const std::uint8_t* bytes) {
        std::uint16_t bits = 0;
        std::memcpy(&bits, bytes, sizeof bits);
        return bits;
    }

    /// Gathers the lowest two bits of each quarter of a word into one byte. The product has a copy of each pair at four
    /// places, none of which overlap, and its top byte gets one of each.
    static HWY_INLINE unsigned lowest_pairs(Word quarters) {
        constexpr Word shifts = Word{1} << 56 | Word{1} << 42 | Word{1} << 28 | Word{1} << 14;
        return unsigned((quarters & 0x0003'0003'0003'0003) * shifts >> 56);
    }

    /// Lists the busy words in `busy_`, and returns whether there are any. To avoid a branch, every word is written to
    /// the list, and the end of the list moves on only past a busy one.
    HWY_INLINE bool find_busy_words(const Rows& rows) {
        // A bit is mixed where the four rows do not all agree.
        const auto mixed_at = [&](int word) {
            return (rows[0][word] ^ rows[1][word]) | (rows[0][word] ^ rows[2][word]) | (rows[0][word] ^ rows[3][word]);
        };
        BusyWord* next = words_found_.data();
        const int last = words_ - 1;
        Word mixed = mixed_at(0);
        for (int word = 0; word < last; ++word) {
            const Word after = mixed_at(word + 1);
            const Word along_x = rows[0][word] ^ (rows[0][word] >> 1 | rows[0][word + 1] << 63);
            const Word cells = mixed | mixed >> 1 | after << 63 | along_x;
            *next = {along_x, cells, word};
            next += cells != 0 ? 1 : 0;
            mixed = after;
        }
        // No edge along x, and no cell, starts at the last sample of a row.
        const Word within = low_bits(size_.x - 1 - last * word_bits);
        const Word along_x = (rows[0][last] ^ rows[0][last] >> 1) & within;
        *next = {along_x, ((mixed | mixed >> 1) & within) | along_x, last};
        next += (mixed | along_x) != 0 ? 1 : 0;
        busy_ = {words_found_.data(), next};
        return !busy_.empty();
    }

    /// Adds the crossed edges that start in row (y, z). Those that start beyond the owned box are borrowed.
    HWY_INLINE void add_edges(const Rows& rows, int y, int z) {
        KeyList& list = y < owned_.y && z < owned_.z ? own_ : borrowed_;
        own_.expect(3 * size_.x);
        borrowed_.expect(3 * size_.x);
        const auto key = [&](const BusyWord& busy, int axis) { return Key::of({busy.word * word_bits, y, z}, axis); };
        for (const BusyWord& busy : busy_) list.add(key(busy, 0), busy.along_x);
        for (int axis = 1; axis < 3; ++axis) {
            const Word *from = rows[0], *to = rows[std::size_t(axis)];
            for (const BusyWord& busy : busy_)
                list.add(key(busy, axis), (from[busy.word] ^ to[busy.word]) & owned_bits_[std::size_t(busy.word)]);
            if (size_.x > owned_.x && bit_at(from, owned_.x) != bit_at(to, owned_.x))
                borrowed_.add(Key::of({owned_.x, y, z}, axis), 1);
        }
    }

    HWY_INLINE void add_cells(int y, int z) {
        cells_.expect(size_.x);
        for (const BusyWord& busy : busy_) cells_.add(Key::of({busy.word * word_bits, y, z}, 0), busy.cells);
    }

    const Block& inside_;
    Index3 size_, owned_;
    int words_;
    std::vector<Word> owned_bits_;
    std::vector<BusyWord> words_found_;
    std::span<const BusyWord> busy_;
    KeyList own_, borrowed_, cells_;
};

bool sweep(const Block& inside, std::size_t max_vertices, Patch& patch) {
    Sweep sweep(inside, patch.owned);
    if (!sweep.run(max_vertices)) return false;
    sweep.store(patch);
    return true;
}

} // namespace
} // namespace voxflow::plugins::marching_cubes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::marching_cubes {

HWY_EXPORT(sweep);

std::optional<Patch> find_crossings(const Block& inside, const Box& owned, std::size_t max_vertices) {
    Patch patch{owned};
    if (!inside.uniform() && !HWY_DYNAMIC_DISPATCH(sweep)(inside, max_vertices, patch)) return std::nullopt;
    return patch;
}

} // namespace voxflow::plugins::marching_cubes
#endif
