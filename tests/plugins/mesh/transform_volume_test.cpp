#include "mesh/edits.hpp"
#include "mesh/transform_volume.hpp"
#include "support/pipelines.hpp"

#include <voxflow/volume/description.hpp>
#include <voxflow/volume/formula.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::mesh;

Vec3 vector_in(const Volume& volume, Index3 voxel) {
    const auto at = [&](int axis) { return volume.component(axis).read({voxel, voxel}).at(voxel); };
    return {at(0), at(1), at(2)};
}

TEST_CASE("colours are not turned") {
    const Volume red = from_formula("1, 0, 0", {Box::of_size({2, 2, 2})}, {}, {.kind = Kind::vector})
                           .described({.metadata = {{"vector_type", "string", "invariant"}}});
    CHECK(vector_in(transformed(red, Vec3::all(1), {0, 0, 90}, {}), {}) == Vec3{1, 0, 0});
}

TEST_CASE("a volume's voxels go where a mesh's points would, with their samples and active states") {
    Random random(1);
    const Box box{{-9, 3, 0}, {20, 30, 12}};
    const Block samples = random_patches(random, box, SampleType::int16), active = random_mask(random, box, 0.5);
    const Affine map{{{{0.5, 0.1, 0}, {0, -1, 0}, {0, 0.2, 2}}}, {1, 2, 3}};
    const Volume before = leaves_of(samples, Index3::all(32), map)
                              .described({.active = leaves_of(active, Index3::all(32), map), .is_as_stored = true});
    const Vec3 scale{2, -1, 0.5}, rotate{10, 20, 30}, translate{5, 6, 7}, voxel{4, 5, 6};
    const Volume after = transformed(before, scale, rotate, translate);
    CHECK(length(after.lattice().map.to_world(voxel) -
                 placement(scale, rotate, translate).to_world(map.to_world(voxel))) < 1e-12);
    CHECK(same_samples(after.read(box), samples));
    CHECK(same_samples(active_voxels(after).read(box), active));
    CHECK(active_voxels(after).lattice().map == after.lattice().map);
    CHECK(after.has_leaves());
    CHECK_FALSE(after.description().is_as_stored);
    check_words(error_of([&] { transformed(before, {1, 0, 1}, {}, {}); }), {"scale", "flatten"});
}

TEST_CASE("vectors are mirrored and turned, and keep their length") {
    const Volume wind = from_formula("1, 2, 3", {Box::of_size({3, 3, 3})}, {}, {.kind = Kind::vector});
    CHECK(vector_in(transformed(wind, {-2, 5, 1}, {0, 0, 90}, {}), {1, 1, 1}) == Vec3{-2, -1, 3});
    const Volume faces = wind.described({.grid_class = GridClass::staggered});
    CHECK(is_staggered(transformed(faces, {-2, 5, 1}, {}, {1, 0, 0})));
    const Volume turned = transformed(faces, Vec3::all(1), {0, 0, 90}, {});
    CHECK_FALSE(is_staggered(inheriting(turned, faces)));
    CHECK(vector_in(turned, {2, 2, 2}) == Vec3{-2, 1, 3});
}

TEST_CASE("an sdf's distances and band follow an even scale") {
    const auto make = [](const Box& box) { return Block::filled(box, SampleType::float32, -0.5); };
    const Volume sdf =
        Volume::recipe({Box::of_size({2, 2, 2})}, Kind::sdf, SampleType::float32, make, {.background = 3});
    const Volume larger = transformed(sdf, {2, -2, 2}, {}, {});
    CHECK(larger.kind() == Kind::sdf);
    CHECK(larger.background() == 6);
    CHECK(larger.read(larger.bounds()).at({}) == -1);
    check_words(error_of([&] { transformed(sdf, {2, 1, 1}, {}, {}); }), {"sdf", "even", "scale"});
}

TEST_CASE("transform gives what it gets, by either name, and check follows the type through it") {
    const std::string nodes =
        "'n': {'op': 'noise', 'size': 4}, 'a': {'op': 'transform', 'in': {'volume': 'n'}, 'scale': 2},"
        "'b': {'op': 'transform', 'in': {'mesh': 'a.volume'}, 'unit': 'mm'}, 'end': ";
    const auto report = run(graph(nodes + "{'op': 'measure', 'in': 'b.mesh'}"));
    CHECK(number(report, "end.volume") == 64 * 8);
    CHECK(fact(report, "end.unit").text() == "mm");
    check_words(faults_in(graph(nodes + "{'op': 'write_mesh', 'in': 'b', 'path': 'a.ply'}")),
                {"takes a mesh", "gives a volume"});
    check_words(faults_in(graph(nodes + "{'op': 'transform', 'in': {'mesh': 'a', 'volume': 'b'}}")),
                {"linked already"});
    check_words(faults_in(graph("'a': {'op': 'transform', 'in': 'a'}, 'm': {'op': 'measure', 'in': 'a'}")), {"cycle"});
}

} // namespace
} // namespace voxflow::test
