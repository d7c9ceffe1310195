#include "framework/volume/samples.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("conversion clamps") {
    Random random(3);
    for (const SampleType from : all_types())
        for (const SampleType to : all_types()) {
            const Block samples = awkward_samples(random, from);
            if (from == to || from == SampleType::int64 || from == SampleType::uint64) continue;
            CHECK(same_samples(samples.converted(to),
                               block_of(samples.box(), to, [&](Index3 voxel) { return samples.at(voxel); })));
        }
    const Box one = Box::of_size({1, 1, 1});
    CHECK(Block::filled(one, SampleType::uint8, 300).at({}) == 255);
    CHECK(Block::filled(one, SampleType::int8, -1.9).at({}) == -1);
    CHECK(Block::filled(one, SampleType::int16, NAN).at({}) == 0);
}

TEST_CASE("misuse of a block is an error") {
    Block uniform = Block::filled(Box::of_size({4, 4, 4}), SampleType::uint8, 1);
    check_words(error_of([&] { uniform.row<float>(0, 0); }), {"uint8", "float32"});
    check_words(error_of([&] { uniform.writable_row<std::uint8_t>(0, 0); }), {"uniform"});
}

} // namespace
} // namespace voxflow::test
