#include "support/support.hpp"

#include <voxflow/storage/sample_rows.hpp>
#include <voxflow/volume/bricks.hpp>

#include <atomic>

namespace voxflow::test {
namespace {

TEST_CASE("a thin volume takes few reads, along whichever axis it lies") {
    for (const Index3 size : {Index3{1 << 20, 1, 1}, {1, 1 << 20, 1}, {1, 1, 1 << 20}, {2, 2, 1 << 18}}) {
        const Box bounds = Box::of_size(size);
        std::atomic<int> reads = 0;
        const auto read_at = [&](std::uint64_t offset, std::span<std::byte> target) {
            ++reads;
            for (std::byte& sample : target) sample = std::byte(offset++ % 251);
        };
        const Volume volume = Volume::recipe(
            {bounds}, Kind::scalar, SampleType::uint8,
            [&](const Box& box) { return read_box(read_at, bounds, SampleType::uint8, {}, box); },
            options_for_rows(bounds));
        for_each_brick(volume, [&](const Block& block) {
            const Index3 last = block.box().max;
            CHECK(block.at(last) == ((last.z * size.y + last.y) * size.x + last.x) % 251);
        });
        CHECK(reads <= 16);
    }
}

} // namespace
} // namespace voxflow::test
