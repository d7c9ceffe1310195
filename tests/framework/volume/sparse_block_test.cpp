#include "support/support.hpp"

namespace voxflow::test {
namespace {

constexpr std::array sparse_types{SampleType::bit, SampleType::uint8, SampleType::int16, SampleType::float32,
                                  SampleType::int64};

TEST_CASE("a sparse block holds the same samples as a plain one, whatever is done to both") {
    Random random(1);
    for (std::size_t round = 0; round < 150; ++round) {
        const SampleType type = sparse_types[round % sparse_types.size()];
        const Box box = random_box(random, {90, 30, 30});
        Block plain = random_patches(random, box, type);
        SparseBlock sparse =
            round % 2 == 0 ? SparseBlock(plain).in_leaves() : SparseBlock(plain.reframed(box.grown(1)).reframed(box));
        for (int step = 0; step < 4; ++step) {
            const Box region = random_box(random, {70, 20, 20});
            const Block other = random_patches(random, region, type);
            const int action = between(random, 0, 2);
            if (action == 0) sparse.fill(region, step);
            if (action == 0) plain.fill(region, step);
            if (action == 1) sparse.paste(other);
            if (action == 2) sparse.paste(SparseBlock(other).in_leaves());
            if (action > 0) plain.paste(other);
        }
        REQUIRE(same_samples(sparse.block(), plain));

        const Box frame = random_box(random, {90, 30, 30});
        CHECK(same_samples(sparse.reframed(frame, 1).block(), plain.reframed(frame, 1)));
        CHECK(same_samples(sparse.moved_to(frame.min).block(), plain.moved_to(frame.min)));
        CHECK(same_samples(sparse.converted(SampleType::uint16).block(), plain.converted(SampleType::uint16)));
        CHECK(same_samples(SparseBlock::decoded(sparse.encoded()).block(), plain));
        CHECK(same_samples(SparseBlock::decoded(SparseBlock(plain).encoded()).block(), plain));
        if (const Box part = frame & box; !part.empty()) {
            CHECK(same_samples(sparse.block(part), plain.reframed(part)));
            if (const auto value = sparse.uniform(part))
                CHECK(same_samples(Block::filled(part, type, *value), plain.reframed(part)));
        }
    }
}

TEST_CASE("a sparse block stores only the leaves that have more than one value") {
    SparseBlock block(Box::of_size({128, 64, 64}, {-3, -3, -3}), SampleType::float32, 3);
    const std::size_t empty = block.byte_count();
    block.fill({{-3, -3, -3}, {63, 31, 31}}, -3);
    block.paste(block_of({{70, 40, 40}, {71, 41, 41}}, SampleType::float32, [](Index3 voxel) { return voxel.x; }));
    CHECK(block.byte_count() < empty + 10'000);
    CHECK(block.value_of({0, 0, 0}) == -3);
    CHECK(block.value_of({9, 5, 5}) == 3);
    CHECK(block.leaf<float>({8, 5, 5})[(1 * 8 + 0) * 8 + 7] == 71);
    block.writable_leaf<float>({0, 0, 0})[1] = 5;
    CHECK(block.at({1, 0, 0}) == 5);
    CHECK(block.at({2, 0, 0}) == -3);
}

TEST_CASE("a leaf of integers that no double holds is stored") {
    Block plain(Box::of_size(Index3::all(8)), SampleType::int64);
    for_each_row(plain.box(),
                 [&](int y, int z) { std::ranges::fill(plain.writable_row<std::int64_t>(y, z), INT64_MAX - 1); });
    CHECK(SparseBlock(plain).in_leaves().block().row<std::int64_t>(3, 3)[3] == INT64_MAX - 1);
}

} // namespace
} // namespace voxflow::test
