#include "plugins/preview/meshes.hpp"
#include "plugins/preview/snapshot/pixels.hpp"
#include "preview/snapshot/render.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::preview;

constexpr Vec3 from_above{0, 0, 1}, from_below{0, 0, -1};

Image rendered(const Scene& scene, ImageSize size, int samples = 4) {
    Image image(size);
    int y = 0;
    render(scene, size, samples, [&](std::span<const Color> row) {
        for (int x = 0; x < size.width; ++x) image.set(x, y, row[std::size_t(x)]);
        ++y;
    });
    CHECK(y == size.height);
    return image;
}

Image picture_of(const std::vector<MeshData>& meshes, const SceneOptions& options = {}) {
    return rendered(scene_with(meshes, options), thumbnail);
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

TEST_CASE("a container of many layers hides no more than one of six") {
    const auto redness_behind = [](VertexIndex layers) {
        MeshData container = sheet_of(1, -1), held = sheet_of(1);
        for (Vec3& point : held.points) point = point * 0.5;
        for (VertexIndex layer = 1; layer <= layers; ++layer) {
            const MeshData sheet = sheet_of(1, 1 - 0.02 * layer);
            for (const Vec3& point : sheet.points) container.points.push_back(point);
            container.add_face({4 * layer, 4 * layer + 1, 4 * layer + 3, 4 * layer + 2});
        }
        return redness(picture_of({container, held}, {.view = from_above}).at(42, 30));
    };
    CHECK(redness_behind(30) == Approx(redness_behind(6)));
    CHECK(redness_behind(2) > redness_behind(6));
}

TEST_CASE("x runs to the right and y up, seen from above") {
    const auto options = SceneOptions{.view = from_above, .opacity = 0, .point_radius = 0.1};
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
        for (const auto& [color, count] : census_of(rendered(scene, thumbnail, samples)))
            if (redness(color) < -0.06 && redness(color) > -0.3) pixels += count;
        return pixels;
    };
    CHECK(blended(1) == 0);
    CHECK(blended(4) > 50);
}

TEST_CASE("the windows of several strips join without a seam") {
    const Image image = rendered(scene_with({sheet_of(1)}, {.view = from_above}), {300, 270}, 1);
    const Extent box = covered_in(image);
    CHECK((box.min.x < 60 && box.min.y < 40 && box.max.x > 256 && box.max.y > 230));
    int gaps = 0;
    for (int y = int(box.min.y); y <= box.max.y; ++y)
        for (int x = int(box.min.x); x <= box.max.x; ++x) gaps += redness(image.at(x, y)) < -0.1 ? 0 : 1;
    CHECK(gaps == 0);
}

} // namespace
} // namespace voxflow::test
