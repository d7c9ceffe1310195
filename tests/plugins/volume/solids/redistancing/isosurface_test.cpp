#include "plugins/volume/solids/solids.hpp"
#include "volume/solids/redistancing/redistance.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::volume;

/// Returns samples of a function of the distance from the origin, in bounds that reach 15 units from it.
Volume round_field(const Affine& map, SampleType type, const std::function<double(double)>& value, bool flat = false) {
    Box box = bounds_on(map, {Box::of_size({1, 1, 1}), Affine::scaled(Vec3::all(30))});
    if (flat) box.min.z = box.max.z = 0;
    const Block block = block_of(box, type, [&](Index3 voxel) { return value(length(map.to_world(to_vec3(voxel)))); });
    return volume_of(block, {64, 16, 16}, false, map);
}

TEST_CASE("the distance to a round isosurface is right to a fraction of a voxel, on any lattice") {
    Random random(1);
    for (int round = 0; round < 20; ++round) {
        Affine map = awkward_map(random, round % 16 + round / 16 * 4);
        const bool flat = round >= 16, below = round % 3 == 0;
        if (flat) map.origin = {};
        const auto value = [&](double radius) { return (below ? 1 : -1) * radius * radius * 10; };
        const Volume field = round_field(map, round % 2 == 0 ? SampleType::float64 : SampleType::int32, value, flat);
        const double voxel = voxel_size_of(field.lattice());
        const Volume sdf = sdf_of_isosurface(field, {value(9), below}, 3 * voxel);
        CAPTURE(round);
        CHECK(error_of_sdf(sdf, [](Vec3 point) { return length(point) - 9; }) < 0.1 * voxel);
    }
}

TEST_CASE("an isosurface has the inside of marching_cubes, and the same samples in any box") {
    Random random(2);
    for (int round = 0; round < 6; ++round) {
        Block samples = random_patches(random, random_box(random, {80, 40, 40}), SampleType::float32);
        samples.paste(block_of(Box::of_size({9, 5, 5}, samples.box().min), SampleType::float32, [&](Index3) {
            return std::array<double, 4>{NAN, INFINITY, -INFINITY, 2}[random.bits() % 4];
        }));
        const bool is_below = round % 2 == 0;
        const Volume sdf =
            sdf_of_isosurface(leaves_of(samples, Index3::all(32), awkward_map(random, round)), {2, is_below}, 3);
        const Block distances = sdf.read(samples.box());
        CHECK(same_samples(as_mask(distances, Kind::sdf), is_below ? below(samples, 2) : within(samples, 2, INFINITY)));
        CHECK(count_on(within(distances, -3, 3)) == samples.box().count());
        check_sparse(sdf, random);
    }
}

} // namespace
} // namespace voxflow::test
