#include "support/support.hpp"

#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::test {
namespace {

/// Returns the volume's grid of the type that `empty_grid` chooses for it.
openvdb::GridBase::ConstPtr natural_grid(const Volume& volume) {
    using namespace openvdb;
    GridBase::ConstPtr grid;
    empty_grid(volume)
        ->apply<
            TypeList<FloatGrid, DoubleGrid, Int32Grid, Int64Grid, MaskGrid, BoolGrid, Vec3SGrid, Vec3DGrid, Vec3IGrid>>(
            [&]<class Typed>(const Typed&) { grid = volume.grid<Typed>(); });
    return grid;
}

TEST_CASE("volumes of every type come back from their grid") {
    Random random(1);
    for (int type = 0; type <= int(SampleType::float64); ++type)
        for (const bool sparse : {false, true}) {
            Block block = block_of(random_box(random, {90, 30, 30}), SampleType(type),
                                   [&](Index3) { return between(random, 0, 3); });
            for (int value = 0; value < 3; ++value) block.fill(random_box(random, {90, 40, 40}), value);
            const Affine map{{{{0, 2, 0}, {1, 0.5, 0}, {0, 0, 3}}}, {5, 6, 7}};
            const Volume volume = volume_of(block, {20, 9, 9}, sparse, map);
            const auto grid = natural_grid(volume);
            CHECK(grid == natural_grid(volume));
            CHECK(grid->indexToWorld(openvdb::Vec3d(1, 2, 3)) == openvdb::Vec3d(7, 9, 16));
            const Volume back = from_grid(grid);
            CHECK(back.lattice().map == map);
            CHECK(back.bounds() == block.box());
            CHECK(same_samples(back.read(block.box()), block));
            const Box window = random_box(random, {40, 9, 9});
            CHECK(same_samples(from_grid(volume.grid<openvdb::DoubleGrid>(window)).read(window).converted(block.type()),
                               block.reframed(window)));
        }
}

TEST_CASE("NaN and the values beside it are not merged into one tile") {
    for (const bool mostly_nan : {false, true}) {
        const Block block = block_of(Box::of_size({128, 8, 8}), SampleType::float32,
                                     [&](Index3 at) { return (at.x % 11 == 3 && at.y == 3) != mostly_nan ? NAN : 1; });
        CHECK(same_samples(from_grid(natural_grid(Volume::resident(block, Kind::scalar))).read(block.box()), block));
    }
}

TEST_CASE("uniform regions become tiles, and stay whole") {
    const auto grid =
        boxes_in(Box::of_size(Index3::all(8192)), {Box::of_size(Index3::all(4096))}).grid<openvdb::MaskGrid>();
    CHECK(grid->activeVoxelCount() == std::uint64_t{1} << 36);
    CHECK(grid->tree().leafCount() == 0);
    const Volume volume = from_grid(grid);
    CHECK(volume.grid<openvdb::MaskGrid>() == grid);
    CHECK(volume.uniform(Box::of_size(Index3::all(4096))) == 1);
    CHECK(!volume.uniform(Box::of_size(Index3::all(4097))));
}

TEST_CASE("a grid names the unit of its volume, though copies with other units share its voxels") {
    const Block block = block_of(Box::of_size({9, 2, 2}), SampleType::float32, [](Index3 at) { return at.x; });
    const Volume volume = Volume::resident(block, Kind::scalar).with_unit(LengthUnit::um);
    const auto grid = volume.grid<openvdb::FloatGrid>();
    CHECK(grid->metaValue<std::string>("voxflow_unit") == "um");
    CHECK(from_grid(volume.grid<openvdb::MaskGrid>()).unit() == LengthUnit::um);
    for (const LengthUnit unit : {LengthUnit::none, LengthUnit::mm, LengthUnit::um}) {
        const auto other = volume.with_unit(unit).grid<openvdb::FloatGrid>();
        CHECK(from_grid(other).unit() == unit);
        CHECK(&other->tree() == &grid->tree());
    }
}

TEST_CASE("values and active states come back apart from each other, for numbers, bits and vectors") {
    Random random(3);
    for (const SampleType type : {SampleType::bit, SampleType::int32, SampleType::float32, SampleType::float64})
        for (const bool is_vector : {false, true}) {
            if (is_vector && type == SampleType::bit) continue;
            const Box box = random_box(random, {90, 50, 40});
            const auto patches = [&] { return leaves_of(random_patches(random, box, type)); };
            const Block states = random_patches(random, box, SampleType::bit);
            const Volume volume = (is_vector ? Volume::of_components({patches(), patches(), patches()}) : patches())
                                      .described({.active = leaves_of(states)});
            const Volume back = from_grid(natural_grid(volume));
            REQUIRE(back.kind() == volume.kind());
            CHECK(same_samples(active_voxels(back).read(box), states));
            for (std::size_t axis = 0; axis < components_of(volume).size(); ++axis)
                CHECK(same_samples(components_of(back)[axis].read(box), components_of(volume)[axis].read(box)));
            // The same samples without the mask get another tree.
            const Volume plain = volume.described({});
            CHECK(
                same_samples(active_voxels(from_grid(natural_grid(plain))).read(box), active_voxels(plain).read(box)));
        }
}

TEST_CASE("a description goes into a grid and comes back, with entries of unknown types") {
    const Volume number =
        Volume::resident(Block::filled(Box::of_size({3, 3, 3}), SampleType::float32, 2), Kind::scalar);
    const VolumeDescription given{.name = "vel",
                                  .metadata = {{"frame", "int32", std::string("\x0c\0\0\0", 4)},
                                               {"rig", "studio_rig", "xyz"},
                                               {"short", "int32", "x"},
                                               {"vector_type", "string", "covariant"}},
                                  .grid_class = GridClass::staggered,
                                  .half_floats = true};
    const Volume vector = Volume::of_components({number, number, number});
    CHECK(vector.grid<openvdb::Vec3SGrid>()->getVectorType() == openvdb::VEC_CONTRAVARIANT_RELATIVE);
    const auto grid = vector.described(given).grid<openvdb::Vec3SGrid>();
    CHECK(grid->metaValue<int>("frame") == 12);
    CHECK(grid->getGridClass() == openvdb::GRID_STAGGERED);
    CHECK(grid->getVectorType() == openvdb::VEC_COVARIANT);
    const VolumeDescription back = from_grid(grid).description();
    CHECK(back.name == given.name);
    CHECK(back.metadata == given.metadata);
    CHECK(back.grid_class == given.grid_class);
    CHECK(back.half_floats);
    check_words(error_of([&] { vector.grid<openvdb::FloatGrid>(); }), {"vector", "float"});
    check_words(error_of([&] { number.grid<openvdb::Vec3SGrid>(); }), {"scalar", "vec3s"});
}

TEST_CASE("a MaskGrid is on at its active tiles, whatever their values") {
    const auto grid = openvdb::gridPtrCast<openvdb::MaskGrid>(empty_grid(boxes_in({}, {})));
    grid->tree().addTile(1, {8, 0, 0}, false, true);
    CHECK(from_grid(grid).uniform(Box::of_size({8, 8, 8}, {8, 0, 0})) == 1);
}

} // namespace
} // namespace voxflow::test
