#include "plugins/volume/filters/samples.hpp"
#include "support/sparse_checks.hpp"
#include "volume/filters/bit_string.hpp"
#include "volume/filters/morphology.hpp"

#include <voxflow/volume/masks.hpp>

#include <atomic>

namespace voxflow::test {
namespace {

using namespace plugins::volume;

/// Dilates a mask if `grow` is true, and else erodes it, in the slow and obvious way.
Block stepped(Block mask, const MorphologyOptions& options, bool grow) {
    const int most = options.connectivity == 6 ? 1 : options.connectivity == 18 ? 2 : 3;
    for (int step = 0; step < std::max({options.steps.x, options.steps.y, options.steps.z}); ++step) {
        const Index3 reach{step < options.steps.x, step < options.steps.y, step < options.steps.z};
        mask = block_of(mask.box(), SampleType::bit, [&](Index3 voxel) {
            bool found = false;
            for_each_voxel(Box{-reach, reach}, [&](Index3 by) {
                if (dot(to_vec3(by), to_vec3(by)) > most) return;
                found = found || (mask.box().contains(voxel + by) && mask.at(voxel + by) != 0) == grow;
            });
            return found == grow ? 1 : 0;
        });
    }
    return mask;
}

/// Does what `stepped` does, with one step of a string of bits at a time. It is quick enough for many steps.
Block stepped_in_words(const Block& mask, const MorphologyOptions& options, bool grow) {
    BitString bits(mask.reframed(mask.box().grown(options.steps)).dense(), options.steps);
    if (!grow) bits.invert();
    for (int step = 0; step < std::max({options.steps.x, options.steps.y, options.steps.z}); ++step)
        bits.dilate({step < options.steps.x, step < options.steps.y, step < options.steps.z}, options.connectivity);
    if (!grow) bits.invert();
    return bits.to_block(mask.box());
}

Block expected_of(const Block& mask, MorphologyOptions options, const auto& take_steps) {
    for (int axis = 0; axis < 3; ++axis)
        if (mask.box().size()[axis] == 1) options.steps[axis] = 0;
    const bool grows = options.mode == Morphology::dilate || options.mode == Morphology::close;
    Block expected = take_steps(mask.reframed(mask.box().grown(options.steps)), options, grows);
    if (options.mode == Morphology::open || options.mode == Morphology::close)
        expected = take_steps(expected, options, !grows);
    return expected.reframed(mask.box());
}

TEST_CASE("morphology agrees with steps taken voxel by voxel, on volumes, images and lines") {
    Random random(3);
    for (int round = 0; round < 96; ++round) {
        Box box = random_box(random, {80, 8, 8});
        for (int axis = 0; axis < 3; ++axis)
            if (round >= 48 && between(random, 0, 1) == 0) box.max[axis] = box.min[axis];
        const Block mask = random_mask(random, box, round % 8 < 4 ? 0.05 : 0.9);
        const MorphologyOptions options{Morphology(round % 4), random_steps(random, 3),
                                        std::array{6, 18, 26}[std::size_t(round % 3)]};
        CAPTURE(round);
        CHECK(same_samples(whole(morphology(volume_of(mask, random_bricks(random), round % 5 < 2), options)),
                           expected_of(mask, options, stepped)));
    }
}

TEST_CASE("many steps, taken in leaps and stages, agree with single ones") {
    Random random(4);
    for (int round = 0; round < 36; ++round) {
        const std::array sizes{Index3{300, 150, 60}, Index3{2200, 1, 600}, Index3{1, 180, 180}};
        const Box box = Box::of_size(sizes[std::size_t(round / 12)], {-70, -9, -130});
        const MorphologyOptions options{Morphology(round % 4), random_steps(random, round < 12 ? 44 : 90),
                                        std::array{6, 18, 26}[std::size_t(round % 3)]};
        const bool grows = options.mode == Morphology::dilate || options.mode == Morphology::close;
        Block mask(box, SampleType::bit);
        mask.fill(box, grows ? 0 : 1);
        for (int speck = 0; speck < 6; ++speck) {
            const Index3 at{between(random, box.min.x, box.max.x), between(random, box.min.y, box.max.y),
                            between(random, box.min.z, box.max.z)};
            mask.fill({at, at + random_steps(random, 9)}, grows ? 1 : 0);
        }
        CAPTURE(round);
        CHECK(same_samples(whole(morphology(volume_of(mask, {128, 64, 32}, round % 5 < 2), options)),
                           expected_of(mask, options, stepped_in_words)));
    }
}

TEST_CASE("the most steps read each voxel of the input once, a brick at a time") {
    const Box bounds = Box::of_size({600, 1, 600});
    const Volume speck = boxes_in(bounds, {Box::of_size({1, 1, 1}, {300, 0, 300})});
    std::atomic<std::int64_t> voxels_read = 0;
    const auto counted = [&](const Box& box) {
        voxels_read += box.count();
        CHECK(box.count() <= bounds.count() / 4);
        return speck.read(box);
    };
    const Volume mask = Volume::recipe({bounds}, Kind::mask, SampleType::bit, counted, {Index3::all(64)});
    CHECK(count_on(whole(morphology(mask, {Morphology::dilate, Index3::all(128), 26}))) == 257 * 257);
    CHECK(voxels_read == bounds.count());
}

TEST_CASE("many steps keep a sparse mask sparse") {
    const Box bounds = Box::of_size(Index3::all(1 << 20)), part = Box::of_size(Index3::all(9), Index3::all(700000));
    const Volume grown = morphology(boxes_in(bounds, {part}), {Morphology::dilate, Index3::all(70), 26});
    CHECK(count_on(grown.read(part.grown(80))) == part.grown(70).count());
    CHECK(grown.uniform(Box::of_size(Index3::all(699000))) == 0);
}

TEST_CASE("a mask with leaves gives the same voxels, in leaves") {
    Random random(5);
    for (int round = 0; round < 8; ++round) {
        Block mask = random_patches(random, random_box(random, {200, 90, 90}), SampleType::bit);
        const MorphologyOptions options{Morphology(round % 4), Index3::all(round < 4 ? 2 : 34)};
        if (options.mode == Morphology::erode || options.mode == Morphology::open) mask = inverted(mask);
        const Volume result = morphology(leaves_of(mask), options);
        CAPTURE(round);
        CHECK(same_samples(whole(result), expected_of(mask, options, stepped_in_words)));
        check_sparse(result, random);
    }
}

} // namespace
} // namespace voxflow::test
