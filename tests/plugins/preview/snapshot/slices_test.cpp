#include "plugins/preview/snapshot/pixels.hpp"
#include "preview/scene/shading.hpp"
#include "preview/snapshot/captions.hpp"
#include "preview/snapshot/slices.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::preview;

TEST_CASE("slices give each label its colour, and meet at the chosen voxel") {
    const Box box = Box::of_size({8, 8, 8});
    const Block octants =
        block_of(box, SampleType::uint32, [](Index3 at) { return 1 + at.x / 4 + at.y / 4 * 2 + at.z / 4 * 4; });
    const Volume labels = Volume::recipe({box}, Kind::labels, SampleType::uint32,
                                         [octants](const Box& part) { return octants.reframed(part); });
    auto middle = census_of(draw_slices(labels, {}, {{300, 200}}));
    auto corner = census_of(draw_slices(labels, {}, {{300, 200}, Index3{0, 0, 0}}));
    for (std::uint64_t label = 1; label <= 8; ++label) {
        CHECK((middle[distinct_color(label - 1)] > 500) == (label != 1));
        CHECK((corner[distinct_color(label - 1)] > 500) == (label != 8));
    }
    check_words(error_of([&] { draw_slices(labels, {}, {thumbnail, Index3{8, 0, 0}}); }), {"\"at\"", "[7, 7, 7]"});
}

TEST_CASE("a disc is drawn round on an uneven, turned, mirrored or sheared lattice") {
    Random random(8);
    for (int round = 0; round < 12; ++round) {
        Affine map = Affine::scaled({1, round % 2 == 0 ? 1.5 : -1.5, 2});
        for (Vec3& axis : map.axes) axis += random_vector(random) * (round < 3 ? 0 : 0.5);
        Box box = Box{{}, {}}.grown(70);
        box.min[round % 3] = 0;
        box.max[round % 3] = 0;
        const Block disc =
            block_of(box, SampleType::bit, [&](Index3 at) { return length(map.to_world(to_vec3(at))) < 30; });
        const Image image = draw_slices(volume_of(disc, Index3::all(64), false, map), {}, {{500, 500}});
        std::vector<Vec3> pixels;
        Extent extent;
        for (int y = 0; y < 500; ++y)
            for (int x = 0; x < 500; ++x)
                if (image.at(x, y) == distinct_color(0)) extent.add(pixels.emplace_back(to_vec3({x, y, 0})));
        REQUIRE(!pixels.empty());
        double radius = 0;
        for (const Vec3 pixel : pixels) radius = std::max(radius, length(pixel - extent.center()));
        CHECK(double(pixels.size()) > 0.88 * std::numbers::pi * radius * radius);
    }
}

TEST_CASE("the greys show through a tint, which lies where its own lattice puts it") {
    const Block stripes =
        block_of(Box::of_size({40, 20, 1}), SampleType::uint8, [](Index3 at) { return at.y < 10 ? 50 : 150; });
    const Block coarse = block_of(Box::of_size({1, 2, 1}), SampleType::bit, [](Index3) { return 1; });
    const Volume left_quarter = Volume::resident(coarse, Kind::mask, Affine::scaled({10, 10, 1}, {4.5, 4.5, 0}));
    const Image image = picture_of_volume(Volume::resident(stripes, Kind::scalar), left_quarter,
                                          {.size = {40, 20}, .window = ValueRange{0, 255}});
    CHECK((image.at(10, 0) == 0x323232 && image.at(10, 19) == 0x969696));
    CHECK((redness(image.at(9, 0)) < -0.1 && redness(image.at(0, 19)) < -0.1));
    CHECK(length(channels_of(image.at(9, 19)) - channels_of(image.at(9, 0))) >
          0.6 * length(channels_of(0x969696) - channels_of(0x323232)));
}

TEST_CASE("an overlay of a few labels has a key, and one of many has none") {
    const auto ink_with = [](int count) {
        const Box box = Box::of_size({40, 40, 1});
        const Block labels = block_of(box, SampleType::uint8, [&](Index3 at) { return 1 + at.x % count; });
        const Volume scan = Volume::resident(labels, Kind::scalar);
        return census_of(draw_slices(scan, Volume::resident(labels, Kind::labels),
                                     {.size = {1200, 600}, .window = ValueRange{0, 99}}))[caption_ink];
    };
    CHECK(ink_with(8) > ink_with(2));
    CHECK(ink_with(2) > ink_with(9));
    CHECK(ink_with(9) == ink_with(20));
}

TEST_CASE("the scale bar has a round length in the world") {
    const Block on = block_of(Box::of_size({100, 10, 1}), SampleType::bit, [](Index3) { return 1; });
    const Volume strip = Volume::resident(on, Kind::mask, Affine::scaled({0.008, 0.04, 1}));
    const Image image = draw_slices(strip, {}, {{800, 600}});
    const Extent panel = covered_in(image);
    int bar = 0;
    for (int y = int(panel.max.y); y < 600; ++y) {
        int run = 0;
        while (image.at(int(panel.min.x) + run, y) == caption_ink) ++run;
        bar = std::max(bar, run);
    }
    CHECK(std::abs(bar - (panel.max.x - panel.min.x + 1) * 0.2 / 0.8) < 1);
    CHECK(census_of(draw_slices(strip, {}, {.size = {800, 600}, .captions = false}))[caption_ink] == 0);
}

TEST_CASE("a volume far larger than memory is sliced, at any size of picture") {
    const Volume volume = boxes_in(Box::of_size(Index3::all(1 << 20)), {Box::of_size(Index3::all(3 << 18))});
    CHECK(census_of(draw_slices(volume, {}, {thumbnail}))[distinct_color(0)] > 1000);
    for (const ImageSize size : {ImageSize{1, 1}, {2, 300}, {300, 2}})
        CHECK(!covered_in(draw_slices(volume, {}, {size})).empty());
}

} // namespace
} // namespace voxflow::test
