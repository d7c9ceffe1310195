#include "plugins/preview/meshes.hpp"
#include "preview/snapshot/render.hpp"
#include "preview/snapshot/section.hpp"
#include "preview/snapshot/slices.hpp"

#include <map>

namespace voxflow::test {
namespace {

using plugins::preview::Color;
using plugins::preview::Image;

constexpr plugins::preview::ImageSize thumbnail{80, 60};
constexpr Vec3 from_above{0, 0, 1}, from_below{0, 0, -1};

/// The first input is green and the second red.
double redness(Color color) { return plugins::preview::channels_of(color).x - plugins::preview::channels_of(color).y; }

Image picture_of(const std::vector<MeshData>& meshes, const plugins::preview::SceneOptions& options = {}) {
    return plugins::preview::render(scene_with(meshes, options), thumbnail);
}

/// The box of the pixels that are neither backdrop nor shadow.
Extent covered_in(const Image& image) {
    Extent covered;
    for (int y = 0; y < image.size().height; ++y)
        for (int x = 0; x < image.size().width; ++x)
            if (std::abs(redness(image.at(x, y))) > 0.1) covered.add(Vec3{double(x), double(y), 0});
    return covered;
}

std::map<Color, int> census_of(const Image& image) {
    std::map<Color, int> counts;
    for (int y = 0; y < image.size().height; ++y)
        for (int x = 0; x < image.size().width; ++x) ++counts[image.at(x, y)];
    return counts;
}

TEST_CASE("a mesh fills the frame, however large, small or far off") {
    Random random(2);
    const MeshData solid = random_solid(random, 0);
    for (const auto& [scale, shift] : {std::pair(1.0, 0.0), {1e-30, 0}, {1e30, 0}, {1, 1e12}}) {
        MeshData moved = solid;
        for (Vec3& point : moved.points) point = point * scale + Vec3::all(shift);
        const Extent box = covered_in(picture_of({moved}));
        CHECK((box.min.x > 1 && box.min.y > 1 && box.max.x < 78 && box.max.y < 58));
        CHECK(std::max((box.max.x - box.min.x) / 80, (box.max.y - box.min.y) / 60) > 0.7);
    }
}

TEST_CASE("near faces hide far ones, unless they are faint") {
    const std::vector sheets{sheet_of(1, 1), sheet_of(1, 0)};
    const double solid = redness(picture_of(sheets, {.view = from_above}).at(40, 30));
    CHECK(solid < -0.2);
    CHECK(redness(picture_of(sheets, {.view = from_below}).at(40, 30)) > 0.2);
    CHECK(redness(picture_of(sheets, {.view = from_above, .opacity = 0.4}).at(40, 30)) > solid + 0.2);
}

TEST_CASE("x runs to the right and y up, seen from above") {
    const auto options = plugins::preview::SceneOptions{.view = from_above, .opacity = 0, .point_radius = 0.1};
    const Extent box = covered_in(picture_of({sheet_of(1), cloud_of({{0.7, 0.7, 0}})}, options));
    CHECK((box.min.x > 50 && box.max.y < 20 && !box.empty()));
}

TEST_CASE("of faces in the same place, the later input shows everywhere") {
    const Image image = picture_of({sheet_of(40), sheet_of(40)}, {.view = from_above});
    for (int y = 10; y < 50; ++y)
        for (int x = 20; x < 60; ++x) CHECK(redness(image.at(x, y)) > 0.3);
}

TEST_CASE("edges are anti-aliased") {
    const auto scene = scene_with({sheet_of(1)}, {.view = from_above, .up = {1, 3, 0}});
    const auto blended = [&](int samples) {
        int pixels = 0;
        for (const auto& [color, count] : census_of(plugins::preview::render(scene, thumbnail, samples)))
            if (redness(color) < -0.06 && redness(color) > -0.3) pixels += count;
        return pixels;
    };
    CHECK(blended(1) == 0);
    CHECK(blended(4) > 50);
}

TEST_CASE("a section has the voxels of its slice, or evenly spread ones") {
    const auto value = [](Index3 voxel) { return voxel.x + 1000 * voxel.y + 10000 * voxel.z; };
    const Box box = Box::of_size({600, 6, 5}, {-300, -2, 7});
    const Volume volume = volume_of(block_of(box, SampleType::float32, value), {64, 4, 4});
    const auto whole = plugins::preview::section_of(volume, 1, -1, 1000, 1000),
               few = plugins::preview::section_of(volume, 2, 9, 10, 2);
    REQUIRE((whole.columns == 600 && whole.rows == 5 && few.columns == 10 && few.rows == 2));
    for (int row = 0; row < 5; ++row)
        for (int column = 0; column < 600; ++column) CHECK(whole.at(column, row) == value({column - 300, -1, row + 7}));
    for (int column = 0; column < 10; ++column) CHECK(few.at(column, 1) == value({60 * column - 270, 2, 9}));
}

TEST_CASE("slices give each label its colour, and meet at the chosen voxel") {
    const Box box = Box::of_size({8, 8, 8});
    const Block octants =
        block_of(box, SampleType::uint32, [](Index3 at) { return 1 + at.x / 4 + at.y / 4 * 2 + at.z / 4 * 4; });
    const Volume labels = Volume::recipe({box}, Kind::labels, SampleType::uint32,
                                         [octants](const Box& part) { return octants.reframed(part); });
    auto middle = census_of(plugins::preview::draw_slices(labels, {300, 200}));
    auto corner = census_of(plugins::preview::draw_slices(labels, {300, 200}, Index3{0, 0, 0}));
    for (std::uint64_t label = 1; label <= 8; ++label) {
        CHECK((middle[plugins::preview::distinct_color(label - 1)] > 500) == (label != 1));
        CHECK((corner[plugins::preview::distinct_color(label - 1)] > 500) == (label != 8));
    }
    check_words(error_of([&] {
                    plugins::preview::draw_slices(labels, thumbnail, Index3{8, 0, 0});
                }),
                {"\"at\"", "[7, 7, 7]"});
}

TEST_CASE("a volume far larger than memory is sliced, at any size of picture") {
    const Volume volume = boxes_in(Box::of_size(Index3::all(1 << 20)), {Box::of_size(Index3::all(3 << 18))});
    CHECK(census_of(plugins::preview::draw_slices(volume, thumbnail))[plugins::preview::distinct_color(0)] > 1000);
    for (const plugins::preview::ImageSize size : {plugins::preview::ImageSize{1, 1}, {2, 300}, {300, 2}})
        CHECK(!covered_in(plugins::preview::draw_slices(volume, size)).empty());
}

} // namespace
} // namespace voxflow::test
