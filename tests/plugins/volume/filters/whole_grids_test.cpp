#include "plugins/volume/filters/samples.hpp"
#include "volume/filters/smoothing/blur.hpp"
#include "volume/filters/whole_grids.hpp"

#include <voxflow/volume/description.hpp>
#include <voxflow/volume/formula.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::volume;

TEST_CASE("active voxels are cropped, smoothed and resampled along with vectors of zero") {
    const Lattice lattice{Box::of_size({20, 20, 20})};
    const Volume still = from_formula("0, 0, 0", lattice, {}, {.kind = Kind::vector})
                             .described({.active = boxes_in(lattice.bounds, {Box::of_size({4, 4, 4}, {7, 7, 7})}),
                                         .is_as_stored = true});
    const auto count_active = [](const Volume& volume) { return count_on(whole(active_voxels(volume))); };

    const Volume cut = cropped(still, {{9, 0, 0}, {19, 19, 19}});
    CHECK(count_active(cut) == 2 * 4 * 4);
    CHECK_FALSE(cut.description().is_as_stored);

    const VolumeFilter blur = [](const Volume& one) { return mean(one, {1, 0, 2}); };
    CHECK(count_active(with_active_states(map_components(still, blur), still, blur)) == 6 * 4 * 8);

    const Lattice coarse{Box::of_size({10, 10, 10}), Affine::scaled(Vec3::all(2), Vec3::all(0.5))};
    CHECK(count_active(resample(still, coarse, {Resampling::mean})) == 3 * 3 * 3);
    CHECK(count_active(resample(still, coarse, {Resampling::nearest})) == 2 * 2 * 2);
}

TEST_CASE("a staggered grid is resampled from faces to faces") {
    const Lattice fine{Box::of_size({20, 20, 20})},
        coarse{Box::of_size({4, 4, 4}), Affine::scaled(Vec3::all(3), Vec3::all(5))};
    const FormulaOptions vectors{.kind = Kind::vector};
    const Volume faces = from_formula("0, 0, 0", fine, {}, vectors).described({.grid_class = GridClass::staggered});
    for (const Resampling method : {Resampling::linear, Resampling::mean}) {
        const Volume found = resample(from_formula("x, y, z", fine, {faces}, vectors), coarse, {method});
        CHECK(is_staggered(found));
        for (int axis = 0; axis < 3; ++axis)
            CHECK(largest_error(whole(found.component(axis)), [&](Index3 voxel) { return 3.5 + 3 * voxel[axis]; }) <
                  1e-5);
    }
}

} // namespace
} // namespace voxflow::test
