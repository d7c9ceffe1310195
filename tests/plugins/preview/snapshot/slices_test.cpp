#include "plugins/preview/snapshot/pixels.hpp"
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
    auto middle = census_of(draw_slices(labels, {300, 200}));
    auto corner = census_of(draw_slices(labels, {300, 200}, Index3{0, 0, 0}));
    for (std::uint64_t label = 1; label <= 8; ++label) {
        CHECK((middle[distinct_color(label - 1)] > 500) == (label != 1));
        CHECK((corner[distinct_color(label - 1)] > 500) == (label != 8));
    }
    check_words(error_of([&] { draw_slices(labels, thumbnail, Index3{8, 0, 0}); }), {"\"at\"", "[7, 7, 7]"});
}

TEST_CASE("a volume far larger than memory is sliced, at any size of picture") {
    const Volume volume = boxes_in(Box::of_size(Index3::all(1 << 20)), {Box::of_size(Index3::all(3 << 18))});
    CHECK(census_of(draw_slices(volume, thumbnail))[distinct_color(0)] > 1000);
    for (const ImageSize size : {ImageSize{1, 1}, {2, 300}, {300, 2}})
        CHECK(!covered_in(draw_slices(volume, size)).empty());
}

} // namespace
} // namespace voxflow::test
