#include "plugins/scans/samples.hpp"
#include "scans/profile.hpp"

namespace voxflow::test {
namespace {

using plugins::scans::profile;

double cell(const Columns& columns, std::size_t column, int row) {
    if (const auto* integers = std::get_if<Column::Integers>(&columns[column].values))
        return double(integers->at(std::size_t(row)));
    return std::get<Column::Numbers>(columns[column].values).at(std::size_t(row));
}

TEST_CASE("a profile has the mean of each slice's finite voxels within the mask") {
    Random random(1);
    for (int round = 0; round < 36; ++round) {
        INFO("round ", round);
        const int axis = round % 3;
        const Box box = random_box(random, {150, 9, 9});
        const SampleType type = std::array{SampleType::bit, SampleType::int16, SampleType::float32}[round / 3 % 3];
        Block samples = random_patches(random, box, type).dense();
        if (type == SampleType::float32) samples.fill(random_box(random, {40, 4, 4}), not_a_number);
        const Block mask = random_mask(random, box, round < 9 ? 1 : 0.6);
        const Columns found =
            profile(volume_of(samples, {70, 2, 3}, true), volume_of(mask, {8, 8, 8}, true), axis).whole();
        REQUIRE(found[0].size() == std::size_t(box.size()[axis]));
        for (int row = 0; row < box.size()[axis]; ++row) {
            Box slice = box;
            slice.min[axis] = slice.max[axis] = box.min[axis] + row;
            double sum = 0, count = 0;
            for_each_voxel(slice, [&](Index3 at) {
                if (mask.at(at) == 0 || std::isnan(samples.at(at))) return;
                sum += samples.at(at);
                ++count;
            });
            CHECK(cell(found, 0, row) == slice.min[axis]);
            CHECK(cell(found, 2, row) == count);
            CHECK((count == 0 ? std::isnan(cell(found, 3, row)) : cell(found, 3, row) == Approx(sum / count)));
        }
    }
}

TEST_CASE("a slice's position is its distance from the first, on a mirrored and sheared lattice too") {
    const Affine map{{{{-2, 0, 0}, {0, 1, 0}, {0, 3, 4}}}, {7, 8, 9}};
    const Volume volume =
        Volume::resident(Block::filled(Box::of_size({3, 3, 3}, {5, 5, 5}), SampleType::bit, 1), Kind::mask, map);
    CHECK(cell(profile(volume, {}, 0).whole(), 1, 2) == 4);
    CHECK(cell(profile(volume, {}, 2).whole(), 1, 2) == 8);
}

TEST_CASE("a profile takes tiles whole") {
    const Volume parts = boxes_in(Box::of_size({1 << 20, 1 << 20, 4096}), {Box::of_size({1 << 19, 1 << 19, 1024})});
    const Columns found = profile(parts, {}, 2).whole();
    CHECK(cell(found, 2, 1023) == 0x1p40);
    CHECK(cell(found, 3, 1023) == 0.25);
    CHECK(cell(found, 3, 1024) == 0);
}

} // namespace
} // namespace voxflow::test
