#include "plugins/vdb/vdb_files.hpp"

#include <voxflow/runtime/runner.hpp>
#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/vectors.hpp>

#include <openvdb/io/Stream.h>

#include <fstream>
#include <sstream>

namespace voxflow::test {
namespace {

TEST_CASE("a file that is written node by node holds the volume, for OpenVDB's reader and for ours") {
    const InScratchFolder here;
    const Runner runner;
    Random random(2);
    for (int type = 0; type <= int(SampleType::float64); ++type) {
        const Box box = Box::of_size({between(random, 1, 290), 140, 133}, {-130, 4090, -2});
        Block block = Block::filled(box, SampleType(type), type % 2).dense();
        block.fill({{-128, 4096, 0}, {-1, 4223, 127}}, 3);
        for (int patch = 0; patch < 6; ++patch)
            block.paste(
                block_of(random_box(random, {40, 20, 20}), block.type(), [&](Index3) {
                    return between(random, 0, 3);
                }).moved_to({between(random, -140, 100), between(random, 4080, 4090), between(random, -9, 130)}));
        runner.run_operator("write_volume",
                            {.parameters = {{"path", "a.vdb"}},
                             .inputs = {{"volume", Value(volume_of(block, {64, 64, 64}, type % 3 == 0))}}});
        openvdb::io::File file("a.vdb");
        file.open(type % 2 == 0);
        const auto grid = file.getGrids()->front();
        CHECK(grid->metaValue<std::int64_t>("file_voxel_count") == grid->activeVoxelCount());
        CHECK(same_samples(from_grid(grid).read(box), block));
        const Volume ours =
            runner.run_operator("read_volume", {.parameters = {{"path", "a.vdb"}}}).outputs.at("volume").as<Volume>();
        CHECK(ours.bounds() == box);
        CHECK(same_samples(ours.read(box), block));
        const Box window = Box::of_size({33, 21, 19}, {-131, 4093, 115});
        CHECK(same_samples(ours.read(window), block.reframed(window)));
    }
}

TEST_CASE("a solid of 2^39 voxels is a small file") {
    const InScratchFolder here;
    const Value solid(boxes_in(Box::of_size(Index3::all(20000)), {Box::of_size({8192, 8192, 8320})}));
    Runner().run_operator("write_volume", {.parameters = {{"path", "a.vdb"}}, .inputs = {{"volume", solid}}});
    CHECK(std::filesystem::file_size("a.vdb") < 1 << 20);
    CHECK(number(run(measuring("'path': 'a.vdb'")), "m.voxels") == 8192.0 * 8192 * 8320);
}

TEST_CASE("OpenVDB reads our files") {
    const InScratchFolder here;
    const auto report =
        run(graph("'a': {'op': 'noise', 'size': 40, 'voxel_size': 0.5}, 't': {'op': 'threshold', 'in': 'a', 'min': 0},"
                  "'m': {'op': 'measure', 'in': 't'}, 'out': {'op': 'write_volume', 'in': 't', 'path': 'a.vdb'}"));
    openvdb::io::File file("a.vdb");
    file.open(false);
    const auto grid = openvdb::gridPtrCast<openvdb::MaskGrid>(file.readGrid("mask"));
    REQUIRE(grid != nullptr);
    CHECK(grid->activeVoxelCount() == number(report, "m.voxels"));
    CHECK(grid->voxelSize().x() == 0.5);
}

TEST_CASE("a grid is written under the name that is given") {
    const InScratchFolder here;
    run(graph("'a': {'op': 'noise', 'size': 9},"
              "'out': {'op': 'write_volume', 'in': 'a', 'path': 'a.vdb', 'grid': 'température 2'}"));
    openvdb::io::File file("a.vdb");
    file.open(false);
    CHECK(file.readGrid("température 2")->evalActiveVoxelDim() == openvdb::Coord(9));
    CHECK(fact(run(measuring("'path': 'a.vdb', 'grid': 'température 2'")), "m.size").json() == "[9, 9, 9]");
}

TEST_CASE("the UUID of a file follows from its content") {
    const InScratchFolder here;
    const auto written = [](const std::string& expression, int threads, const std::string& name = "density") {
        run(graph(fmt::format("'a': {{'op': 'formula', 'expression': '{}', 'min': 0, 'max': [300, 9, 9], "
                              "'voxel_size': 1}}, 'out': {{'op': 'write_volume', 'in': 'a', 'path': 'a.vdb', "
                              "'grid': '{}'}}",
                              expression, name)),
            {}, threads);
        openvdb::io::File file("a.vdb");
        file.open(false);
        return std::pair(file.getUniqueTag(), read_file("a.vdb"));
    };
    const auto first = written("x + 1", 1);
    CHECK(first == written("x + 1", 4));
    CHECK(first.second.find(first.first) == 21);
    CHECK(first.first != written("x + 1 + (x == 200) * (y == 3) * (z == 3)", 1).first);
    CHECK(first.first != written("x + 1", 1, "dencity").first);
}

TEST_CASE("an error of the scratch file names the output") {
    const InScratchFolder here;
    write_file("a.json",
               graph("'a': {'op': 'noise', 'size': 9}, 'out': {'op': 'write_volume', 'in': 'a', 'path': 'a.vdb'}"));
    check_words(shell("TMPDIR=missing voxflow run a.json").err, {"a.vdb: ", "scratch file"});
}

/// Returns an empty grid from OpenVDB's registry, which spares compiling its virtual functions.
template <class Grid>
std::shared_ptr<Grid> named_grid(const std::string& name) {
    openvdb::initialize();
    auto grid = openvdb::gridPtrCast<Grid>(openvdb::GridBase::createGrid(Grid::gridType()));
    grid->setName(name);
    return grid;
}

/// Returns a fog, an instance of it, a velocity, a grid of bools and a grid with a frustum.
openvdb::GridPtrVec scene_grids() {
    using namespace openvdb;
    const auto fog = named_grid<FloatGrid>("density");
    fog->setGridClass(GRID_FOG_VOLUME);
    fog->setSaveFloatAsHalf(true);
    insert_entries(*fog,
                   std::array{MetadataEntry{"rig", "studio_rig", "xyz"}, MetadataEntry{"shot", "string", "quay"}});
    fog->setTransform(math::Transform::createLinearTransform(0.5));
    fog->tree().addTile(2, {128, 0, 0}, 1.5, true);
    fog->tree().setValueOn({-9, 3, 4}, 0);
    fog->tree().setValueOff({5, 5, 5}, 3);
    fog->tree().setValueOff({-400, 0, 0}, 2);
    const GridBase::Ptr twin = fog->copyGrid();
    twin->setName("twin");
    twin->setTransform(math::Transform::createLinearTransform(2));
    const auto wind = named_grid<Vec3SGrid>("vel");
    wind->setGridClass(GRID_STAGGERED);
    wind->tree().setValueOn({1, 2, 3}, {4, 5, 6});
    const auto solid = named_grid<BoolGrid>("solid");
    solid->tree().setValueOn({9, 9, 9}, false);
    solid->tree().setValueOff({9, 9, 8}, true);
    const GridBase::Ptr view = fog->deepCopyGrid();
    view->setName("view");
    view->setTransform(math::Transform::createFrustumTransform({{0, 0, 0}, {9, 9, 9}}, 0.5, 2));
    return {fog, twin, wind, solid, view};
}

void save_scene(const std::string& path, bool as_pipe = false) {
    openvdb::MetaMap own;
    own.insertMeta("creator", openvdb::StringMetadata("a test"));
    std::filesystem::remove(path);
    if (!as_pipe) return openvdb::io::File(path).write(scene_grids(), own);
    std::ofstream stream(path, std::ios::binary);
    openvdb::io::Stream(stream).write(scene_grids(), own);
}

/// Returns the grids of a file in their order, as OpenVDB reads them.
openvdb::GridPtrVec grids_in(const std::string& path) {
    std::ifstream stream(path, std::ios::binary);
    return *openvdb::io::Stream(stream, false).getGrids();
}

std::string names_in(const std::string& path) {
    std::string names;
    for (const auto& grid : grids_in(path)) names += grid->getName() + ";";
    return names;
}

/// Returns all that a grid holds as bytes, but for the statistics of its file.
std::string content_of(const openvdb::GridBase::Ptr& grid) {
    std::ostringstream bytes;
    for (const MetadataEntry& entry : entries_of(*grid))
        if (!entry.name.starts_with("file_")) bytes << entry.name << entry.type << entry.bytes;
    grid->writeTransform(bytes);
    grid->writeTopology(bytes);
    grid->writeBuffers(bytes);
    return bytes.str();
}

TEST_CASE("a grid that is read and written is the same grid, and a file that is edited in place keeps the others") {
    const InScratchFolder here;
    for (const bool as_pipe : {false, true})
        for (std::size_t index = 0; index < 4; ++index) {
            save_scene("a.vdb", as_pipe);
            const openvdb::GridPtrVec before = grids_in("a.vdb");
            const std::string choice = fmt::format(", 'grid': {}", index);
            run(copying("a.vdb", "b.vdb", choice));
            CHECK(content_of(grids_in("b.vdb").at(0)) == content_of(before[index]));
            run(copying("a.vdb", "a.vdb", choice));
            const openvdb::GridPtrVec after = grids_in("a.vdb");
            CHECK(std::ranges::equal(before, after, {}, content_of, content_of));
            CHECK(after[0]->constBaseTreePtr() == after[1]->constBaseTreePtr());
            openvdb::io::File file("a.vdb");
            file.open();
            CHECK(file.getMetadata()->metaValue<std::string>("creator") == "a test");
            CHECK(content_of(file.readGrid("twin")) == content_of(before[1]));
        }
}

TEST_CASE("a grid that is given another place, unit or kind keeps the rest") {
    const InScratchFolder here;
    save_scene("a.vdb");
    const auto written = [](const std::string& reading) {
        run(copying("a.vdb", "b.vdb", ", 'grid': 0, " + reading));
        return openvdb::gridPtrCast<openvdb::FloatGrid>(grids_in("b.vdb").at(0));
    };
    const auto moved = written("'spacing': 3, 'unit': 'mm'");
    CHECK(moved->voxelSize().x() == 3);
    CHECK(moved->metaValue<std::string>("voxflow_unit") == "mm");
    CHECK(moved->tree().getValue({-400, 0, 0}) == 2);
    CHECK(moved->getGridClass() == openvdb::GRID_FOG_VOLUME);
    const auto level_set = written("'kind': 'sdf'");
    CHECK(level_set->getGridClass() == openvdb::GRID_LEVEL_SET);
    CHECK(level_set->metaValue<std::string>("shot") == "quay");
    CHECK(written("'kind': 'mask'") == nullptr);
    CHECK(grids_in("b.vdb").at(0)->activeVoxelCount() == 128 * 128 * 128 + 1);
}

TEST_CASE("a volume whose file has been replaced since it was read is written as it was read") {
    const InScratchFolder here;
    save_scene("a.vdb");
    const Runner runner;
    const Value fog = runner.run_operator("read_volume", {.parameters = {{"path", "a.vdb"}}}).outputs.at("volume");
    run(graph("'a': {'op': 'noise', 'size': 9}, 'out': {'op': 'write_volume', 'in': 'a', 'path': 'a.vdb'}"));
    runner.run_operator("write_volume", {.parameters = {{"path", "b.vdb"}}, .inputs = {{"volume", fog}}});
    const auto grid = openvdb::gridPtrCast<openvdb::FloatGrid>(grids_in("b.vdb").at(0));
    CHECK(grid->saveFloatAsHalf());
    CHECK(grid->activeVoxelCount() == 128 * 128 * 128 + 1);
    CHECK(grid->tree().isValueOn({-9, 3, 4}));
    CHECK(grid->tree().getValue({5, 5, 5}) == 3);
}

TEST_CASE("vectors and active states are encoded, and read back, for parts a million voxels apart") {
    const InScratchFolder here;
    const Runner runner;
    Random random(4);
    const Box near = Box::of_size({140, 20, 30}, {-70, -9, 120}),
              bounds = near | Box::of_size({9, 9, 9}, Index3::all(1'000'000));
    const auto scattered = [&](SampleType type) {
        const Volume patches = leaves_of(random_patches(random, near, type));
        const Volume corner = boxes_in(bounds, {{bounds.max, bounds.max}});
        const auto make = [=](const Box& box) {
            SparseBlock block = patches.read_leaves(box);
            block.fill({bounds.max, bounds.max}, 1);
            return block;
        };
        const auto uniform = [=](const Box& box) { return (box & near).empty() ? corner.uniform(box) : std::nullopt; };
        return Volume::leaf_recipe({bounds}, patches.kind(), type, make, {.uniform = uniform});
    };
    for (const SampleType type : {SampleType::float32, SampleType::float64, SampleType::int32}) {
        const Volume volume = Volume::of_components({scattered(type), scattered(type), scattered(type)})
                                  .described({.active = scattered(SampleType::bit)});
        runner.run_operator("write_volume", {.parameters = {{"path", "a.vdb"}}, .inputs = {{"volume", Value(volume)}}});
        const Volume ours =
            runner.run_operator("read_volume", {.parameters = {{"path", "a.vdb"}}}).outputs.at("volume").as<Volume>();
        for (const Volume& back : {ours, from_grid(grids_in("a.vdb").at(0))})
            for (const Box& box : {near.grown(3), Box{bounds.max, bounds.max}.grown(9)}) {
                CHECK(same_samples(active_voxels(back).read(box), active_voxels(volume).read(box)));
                for (int axis = 0; axis < 3; ++axis)
                    CHECK(same_samples(back.component(axis).read(box), volume.component(axis).read(box)));
            }
    }
    check_words(attempt(copying("a.vdb", "a.tif")).error, {"a.tif", "vectors", ".vdb"});
}

TEST_CASE("write_grids puts its inputs among the grids that it keeps") {
    const InScratchFolder here;
    const auto writing = [](const std::string& parameters) {
        save_scene("a.vdb");
        return attempt(
            graph("'fog': {'op': 'read_volume', 'path': 'a.vdb', 'grid': 'density'},"
                  "'thin': {'op': 'smooth', 'in': 'fog', 'radius_voxels': 0.5}, 'new': {'op': 'noise', 'size': 9},"
                  "'out': {'op': 'write_grids', " +
                  parameters + "}"));
    };
    CHECK(writing("'in': ['new', 'thin'], 'names': ['heat', ''], 'path': 'b.vdb', 'keep': 'a.vdb'").error == "");
    CHECK(names_in("b.vdb") == "density;twin;vel;solid;view;heat;");
    const openvdb::GridPtrVec before = grids_in("a.vdb"), after = grids_in("b.vdb");
    CHECK(after[0]->metaValue<std::string>("shot") == "quay");
    CHECK(after[0]->activeVoxelCount() > before[0]->activeVoxelCount());
    for (std::size_t index = 1; index < before.size(); ++index)
        CHECK(content_of(after[index]) == content_of(before[index]));

    check_words(writing("'in': ['fog', 'new'], 'path': 'b.vdb'").error, {"density", "twice", "names"});
    const auto refusal = [&](const std::string& parameters) { return error_of([&] { writing(parameters); }); };
    check_words(refusal("'in': ['fog', 'new'], 'names': ['a', 'a'], 'path': 'b.vdb'"), {"twice"});
    check_words(refusal("'in': ['fog', 'new'], 'names': ['a'], 'path': 'b.vdb'"), {"1 names", "2 volumes"});
    check_words(refusal("'in': ['fog'], 'path': 'b.nrrd'"), {".vdb"});
    check_words(writing("'in': ['fog'], 'path': 'a.vdb'").node("out").warnings.at(0), {"vel", "keep"});
}

TEST_CASE("a skin that is written into the file of its particles leaves them there") {
    const InScratchFolder here;
    run(graph("'box': {'op': 'box'}, 'out': {'op': 'write_mesh', 'in': 'box', 'path': 'a.vdb'}"));
    run(graph("'in': {'op': 'read_mesh', 'path': 'a.vdb'}, 'skin': {'op': 'points_to_sdf', 'in': 'in', 'radius': 1},"
              "'out': {'op': 'write_volume', 'in': 'skin', 'path': 'a.vdb'}"));
    CHECK(names_in("a.vdb") == "points;surface;");
}

TEST_CASE("an sdf without a band is written as a level set, and `active` marks the same voxels") {
    const InScratchFolder here;
    const auto report = run(
        graph("'a': {'op': 'formula', 'expression': 'x - 0.25', 'min': -9, 'max': 9, 'voxel_size': 1, 'kind': 'sdf'},"
              "'on': {'op': 'active', 'in': 'a'}, 'm': {'op': 'measure', 'in': 'on'},"
              "'out': {'op': 'write_volume', 'in': 'a', 'path': 'a.vdb'}"));
    const auto grid = openvdb::gridPtrCast<openvdb::FloatGrid>(grids_in("a.vdb").at(0));
    CHECK(grid->background() == 3);
    CHECK(grid->evalActiveVoxelDim().x() == 6);
    CHECK(number(report, "m.voxels") == grid->activeVoxelCount());
    check_words(report.node("out").warnings.at(0), {"a.vdb", "within 3", "scalar"});
}

} // namespace
} // namespace voxflow::test
