#include "support/support.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("bits are copied between any two offsets, and their neighbours stay") {
    Random random(7);
    for (int round = 0; round < 3000; ++round) {
        const auto place = [&] { return int(random.bits() % 2 == 0 ? random.bits() % 200 : random.bits() % 4 * 64); };
        const int from = place(), to = place(), count = place();
        std::vector<Word> source(std::size_t(from + count + 63) / 64), target(std::size_t(to + count + 63) / 64);
        for (auto* row : {&source, &target}) std::ranges::generate(*row, [&] { return random.bits(); });
        std::vector<Word> expected = target;
        for (int bit = 0; bit < count; ++bit)
            fill_bits(expected.data(), to + bit, to + bit + 1, bit_at(source.data(), from + bit));
        copy_bits(source.data(), from, target.data(), to, count);
        REQUIRE(target == expected);
    }
}

} // namespace
} // namespace voxflow::test
