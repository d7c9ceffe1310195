#include "shapes/menger.hpp"

#include <vector>

namespace voxflow::plugins::shapes {
namespace {

/// Returns a bit for each digit of the index in base 3, which is set if that digit is 1.
unsigned middle_digits(int index) {
    unsigned digits = 0;
    for (int place = 0; index > 0; index /= 3, ++place) digits |= unsigned(index % 3 == 1) << place;
    return digits;
}

Block sponge_on(const Box& box, int level) {
    Block block(box, SampleType::bit);
    const auto words = std::size_t(block.words());
    // Each place in base 3 has a row of bits, which marks the x that have a 1 at that place.
    std::vector<Word> middles(std::size_t(level) * words);
    for (int x = 0; x < box.size().x; ++x)
        for_each_bit(middle_digits(box.min.x + x),
                     [&](int place) { fill_bits(&middles[std::size_t(place) * words], x, x + 1, true); });
    for_each_row(box, [&](int y, int z) {
        const unsigned of_y = middle_digits(y), of_z = middle_digits(z);
        if ((of_y & of_z) != 0) return;
        Word* row = block.writable_bits(y, z);
        fill_bits(row, 0, box.size().x, true);
        for_each_bit(of_y | of_z, [&](int place) {
            for (std::size_t word = 0; word < words; ++word) row[word] &= ~middles[std::size_t(place) * words + word];
        });
    });
    return block;
}

} // namespace

Volume menger(int level) {
    int side = 1;
    for (int step = 0; step < level; ++step) side *= 3;
    return Volume::recipe({Box::of_size(Index3::all(side))}, Kind::mask, SampleType::bit,
                          [level](const Box& box) { return sponge_on(box, level); });
}

} // namespace voxflow::plugins::shapes
