#pragma once

#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::measure {

/// Hands on those samples of a brick that are to be counted. The first block holds the samples, and the second, if
/// there is one, is the mask. `many(samples)` gets them as type T, some thousands at a time, and `same(value, voxels)`
/// those that are known to have one value.
template <class T, class Many, class Same>
void for_each_counted(std::span<const Block> blocks, Many&& many, Same&& same) {
    constexpr std::size_t at_once = 16384;
    const Box box = blocks[0].box();
    const std::int64_t voxels = blocks.size() > 1 ? count_on(blocks[1]) : box.count();
    if (voxels == 0) return;
    if (const auto value = blocks[0].uniform()) {
        same(*value, voxels);
        return;
    }
    const Block samples = blocks[0].converted(sample_type_of<T>());
    if (voxels == box.count()) {
        const std::span all(reinterpret_cast<const T*>(samples.bytes().data()), std::size_t(voxels));
        for (std::size_t first = 0; first < all.size(); first += at_once)
            many(all.subspan(first, std::min(at_once, all.size() - first)));
        return;
    }
    const Block& mask = blocks[1];
    std::vector<T> gathered(at_once + word_bits);
    std::size_t count = 0;
    for_each_row(box, [&](int y, int z) {
        const T* row = samples.row<T>(y, z).data();
        for (const Word word : std::span(mask.bits(y, z), std::size_t(mask.words()))) {
            T* next = &gathered[count];
            if (word == ~Word{0}) next = std::copy_n(row, word_bits, next);
            else for_each_bit(word, [&](int bit) { *next++ = row[bit]; });
            count = std::size_t(next - gathered.data());
            row += word_bits;
            if (count < at_once) continue;
            many(std::span<const T>(gathered.data(), at_once));
            count -= at_once;
            std::copy_n(&gathered[at_once], count, gathered.begin());
        }
    });
    many(std::span<const T>(gathered.data(), count));
}

} // namespace voxflow::plugins::measure
