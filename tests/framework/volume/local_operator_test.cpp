#include "support/support.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/resample.hpp>

#include <atomic>

namespace voxflow::test {
namespace {

/// Adds up the samples at two far corners of the halo of each input.
Volume corner_sums(const std::vector<Volume>& inputs, const Halo& halo, std::atomic<std::int64_t>* made = nullptr) {
    return map_bricks(inputs, {.halo = halo, .position_independent = true},
                      [=](const Box& box, std::span<const Block> in) {
                          if (made != nullptr) *made += box.count();
                          return block_of(box, SampleType::float32, [&](Index3 voxel) {
                              double sum = 1;
                              for (const Block& block : in)
                                  sum += block.at(voxel - halo.voxels) + 2 * block.at(voxel + halo.voxels);
                              return sum;
                          });
                      });
}

TEST_CASE("a local operator gives the same samples for leaves as for plain blocks") {
    Random random(2);
    for (int round = 0; round < 36; ++round) {
        const Block one = random_patches(random, random_box(random, {70, 40, 40}), SampleType::int16);
        const Block other = random_patches(random, random_box(random, {70, 40, 40}), SampleType::bit);
        const Halo halo{round % 3 == 2 ? Index3{9, 0, 2} : Index3::all(round % 3),
                        round % 2 == 0 ? EdgeRule::repeat : EdgeRule::background};
        const Volume sparse = corner_sums({leaves_of(one), leaves_of(other)}, halo);
        const Volume dense = corner_sums({volume_of(one, {16, 16, 16}), volume_of(other, {16, 16, 16})}, halo);
        CHECK(sparse.has_leaves());
        CHECK(same_samples(sparse.read(one.box().grown(2)), dense.read(one.box().grown(2))));
    }
}

TEST_CASE("a local operator sees only the stored leaves and their neighbours") {
    Block samples = Block::filled(Box::of_size({128, 64, 64}), SampleType::float32, 0).dense();
    for (const Index3 voxel : {Index3{3, 3, 3}, Index3{100, 60, 20}}) samples.fill({voxel, voxel}, 1);
    for (const int halo : {0, 1}) {
        std::atomic<std::int64_t> made = 0;
        const SparseBlock result =
            corner_sums({leaves_of(samples, {128, 64, 64})}, halo, &made).read_leaves(samples.box());
        CHECK(result.at({3 - halo, 3 - halo, 3 - halo}) == (halo == 0 ? 4 : 3));
        CHECK(made <= (halo == 0 ? 2 : 2 * 27) * SparseBlock::leaf_voxels + 10);
        CHECK(result.byte_count() < 10'000);
    }
}

TEST_CASE("resampling gives the same samples for leaves as for plain blocks") {
    Random random(3);
    for (int round = 0; round < 30; ++round) {
        const Block samples = random_patches(random, random_box(random, {60, 40, 40}),
                                             round % 2 == 0 ? SampleType::float32 : SampleType::bit);
        Affine map = Affine::scaled(Vec3::all(round % 3 == 0 ? 1 : 0.5 + random.uniform()), {3, -8, 1});
        if (round % 5 == 1) map.axes[0].y = 0.3;
        const Lattice lattice{random_box(random, {70, 50, 50}), map};
        const Volume sparse = on_lattice(leaves_of(samples), lattice);
        CHECK(sparse.has_leaves());
        CHECK(same_samples(sparse.read(lattice.bounds),
                           on_lattice(volume_of(samples, {16, 16, 16}), lattice).read(lattice.bounds)));
    }
}

} // namespace
} // namespace voxflow::test
