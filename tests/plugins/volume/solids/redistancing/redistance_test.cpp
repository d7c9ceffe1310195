#include "plugins/volume/solids/solids.hpp"
#include "support/pipelines.hpp"
#include "volume/solids/redistancing/redistance.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::volume;

/// Runs these nodes, and returns the volume that the surface of the node "it" encloses. That surface must be closed.
double enclosed(const std::string& nodes) {
    const auto report =
        run(graph(nodes + ", 'skin': {'op': 'marching_cubes', 'in': 'it'}, 'facts': {'op': 'measure', 'in': 'skin'}"));
    CHECK(fact(report, "facts.closed").get<bool>());
    return number(report, "facts.volume");
}

TEST_CASE("offsets reach past the band, and buried faces do not count") {
    const double ball = 4 * std::acos(-1.0) / 3;
    const std::string boxes =
        "'a': {'op': 'box', 'size': [4, 4, 4]}, 'b': {'op': 'box', 'size': 4, 'center': [2, 0, 0]},"
        "'both': {'op': 'merge', 'in': ['a', 'b']},"
        "'sdf': {'op': 'to_sdf', 'in': 'both', 'voxel_size': 0.1},";
    CHECK(enclosed(boxes + "'it': {'op': 'offset', 'in': 'sdf', 'distance': -1}") == Approx(4 * 2 * 2).epsilon(0.02));
    CHECK(enclosed(boxes + "'it': {'op': 'offset', 'in': 'sdf', 'distance': 2}") ==
          Approx(96 + 128 * 2 + 14 * std::acos(-1.0) * 4 + ball * 8).epsilon(0.01));
    CHECK(enclosed(boxes + "'it': {'op': 'offset', 'in': 'sdf', 'distance': -3}") == 0);
    CHECK(enclosed("'ball': {'op': 'formula', 'expression': 'x^2 + y^2 + z^2 < 1', 'kind': 'mask', 'min': -1.1,"
                   "'max': 1.1, 'voxel_size': 0.04}, 'sdf': {'op': 'to_sdf', 'in': 'ball'},"
                   "'it': {'op': 'offset', 'in': 'sdf', 'distance': 1}") == Approx(ball * 8).epsilon(0.03));
}

/// Returns the world positions halfway between each on voxel and each off voxel beside it.
std::vector<Vec3> face_centres(const Block& mask, const Affine& map) {
    const Block padded = mask.reframed(mask.box().grown(1));
    std::vector<Vec3> centres;
    for_each_voxel(mask.box(), [&](Index3 voxel) {
        for (int side = 0; side < 6; ++side) {
            Index3 next = voxel;
            next[side / 2] += side % 2 == 0 ? -1 : 1;
            if (mask.box().size()[side / 2] > 1 && padded.at(voxel) > padded.at(next))
                centres.push_back(map.to_world(to_vec3(voxel + next) / 2));
        }
    });
    return centres;
}

TEST_CASE("a mask's distances are the world's on any lattice, and an image's lie in its plane") {
    Random random(1);
    for (int round = 0; round < 32; ++round) {
        const Affine map = awkward_map(random, round);
        Box box = random_box(random, {12, 9, 9});
        if (round >= 16) box.max[round % 3] = box.min[round % 3];
        const Block mask = random_mask(random, box, round % 3 == 0 ? 0.9 : 0.05);
        const std::vector<Vec3> centres = face_centres(mask, map);
        const double offset = round % 5 - 2;
        const Volume sdf = redistanced(volume_of(mask, {5, 4, 3}, round % 3 == 1, map), {offset, 2.5});
        CAPTURE(round);
        CHECK(bordered_axes(sdf.bounds()) == bordered_axes(box));
        CHECK(error_of_sdf(sdf, [&](Vec3 point) {
                  double nearest = 1e9;
                  for (const Vec3 centre : centres) nearest = std::min(nearest, length(centre - point));
                  const Vec3 at = map.to_index(point);
                  const Index3 voxel{int(std::lround(at.x)), int(std::lround(at.y)), int(std::lround(at.z))};
                  return (box.contains(voxel) && mask.at(voxel) != 0 ? -nearest : nearest) - offset;
              }) < 1e-4);
    }
}

TEST_CASE("the offset of a ball is a ball on any lattice") {
    Random random(2);
    for (int round = 0; round < 16; ++round) {
        const Affine map = awkward_map(random, round);
        const double voxel = voxel_size_of({{}, map}), offset = round % 3 == 0 ? -4.5 : round % 3 * 2.5;
        const Volume sdf = redistanced(ball_on(map, {}, 10, 3 * voxel), {offset, 3 * voxel});
        CAPTURE(round);
        CHECK(error_of_sdf(sdf, [&](Vec3 point) { return length(point) - 10 - offset; }) < 0.15 * voxel);
    }
}

TEST_CASE("a source's leaves give the distances that its plain blocks give") {
    Random random(3);
    for (int round = 0; round < 8; ++round) {
        Box box = random_box(random, {90, 60, 50});
        if (round >= 6) box.max.z = box.min.z;
        Block mask = random_patches(random, box, SampleType::bit);
        if (round % 2 == 1) mask = inverted(mask);
        const Affine map = awkward_map(random, round);
        const RedistanceOptions options{round % 3 * 4 - 2.0, 3};
        const Volume sparse = redistanced(leaves_of(mask, {256, 64, 64}, map), options);
        const Volume dense = redistanced(volume_of(mask, {256, 64, 64}, false, map), options);
        CAPTURE(round);
        REQUIRE(sparse.bounds() == dense.bounds());
        const Block expected = dense.read(dense.bounds()), found = sparse.read(dense.bounds());
        double error = 0;
        for_each_voxel(dense.bounds(),
                       [&](Index3 voxel) { error = std::max(error, std::abs(found.at(voxel) - expected.at(voxel))); });
        CHECK(error < 1e-4);
        check_sparse(sparse, random);
    }
}

TEST_CASE("a small dense volume that grows far costs only its shell") {
    const Volume grown = redistanced(ball_on({}, {}, 4, 3), {600, 3});
    CHECK(busy_bricks(grown) < 9000);
    CHECK(grown.read(Box::of_size({1, 1, 1}, {0, 605, 0})).at({0, 605, 0}) == Approx(1).epsilon(0.05));
}

} // namespace
} // namespace voxflow::test
