#include "plugins/vdb/vdb_files.hpp"

#include <voxflow/runtime/runner.hpp>
#include <voxflow/vdb/vdb.hpp>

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

} // namespace
} // namespace voxflow::test
