#include "support/support.hpp"
#include "volume/filters/voxel_size.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::volume;

TEST_CASE("a tilted stack gets square corners, and its slices stay in their planes") {
    const Affine tilted{{{{1, 0, 0}, {0, 1, 0}, {0, 0.5, 2}}}, {10, 20, 30}};
    const Lattice found = with_voxel_size({Box::of_size({6, 5, 4}), tilted}, {1, 1, 2});
    CHECK(found.bounds == Box::of_size({6, 7, 4}));
    CHECK(found.map == Affine::scaled({1, 1, 2}, {10, 19.75, 30}));
}

TEST_CASE("one size for all axes leaves an image flat and in its plane") {
    for (int flat = 0; flat < 3; ++flat)
        for (const double size : {0.25, 4.0}) {
            Index3 voxels = Index3::all(8);
            voxels[flat] = 1;
            Affine map = Affine::scaled(Vec3::all(1), {5, 6, 7});
            map.axes[std::size_t(flat)][(flat + 1) % 3] = 3;
            const Lattice found = with_voxel_size({Box::of_size(voxels), map}, Vec3::all(size));
            CHECK(found.bounds.size()[flat] == 1);
            CHECK(found.bounds.count() == int(64 / (size * size)));
            CHECK(found.map.voxel_volume() == size * size);
            CHECK(found.map.origin[flat] == map.origin[flat]);
        }
    CHECK(with_voxel_size({Box::of_size({8, 8, 1})}, {1, 1, 0.25}).bounds == Box::of_size({8, 8, 4}));
}

} // namespace
} // namespace voxflow::test
