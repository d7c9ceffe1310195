#include "support/pipelines.hpp"

#include <voxflow/vdb/vdb.hpp>

#include <openvdb/io/GridDescriptor.h>
#include <openvdb/io/Stream.h>
#include <openvdb/tools/LevelSetSphere.h>
#include <openvdb/tools/PointIndexGrid.h>

#include <fstream>
#include <sstream>
#include <voxflow/runtime/runner.hpp>

namespace voxflow::test {
namespace {

std::string measuring(const std::string& reading) {
    return graph("'in': {'op': 'read_volume', " + reading + "}, 'm': {'op': 'measure', 'in': 'in'}");
}

openvdb::GridBase::ConstPtr natural_grid(const Volume& volume) {
    using namespace openvdb;
    GridBase::ConstPtr grid;
    empty_grid(volume)->apply<TypeList<FloatGrid, DoubleGrid, Int32Grid, Int64Grid, MaskGrid>>(
        [&]<class Typed>(const Typed&) { grid = volume.grid<Typed>(); });
    return grid;
}

constexpr std::array vdb_compressions{0U, 1U, 2U, 3U, 4U, 6U}; // sums of zip, active mask and blosc

auto filler(openvdb::CoordBBox box) {
    return [box](auto grid, auto value) {
        grid->fill(box, value);
        return grid;
    };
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

TEST_CASE("NaN swallows no neighbour, and none swallows it") {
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

TEST_CASE("files as OpenVDB writes them") {
    const InScratchFolder here;
    openvdb::initialize();
    const auto ball = openvdb::tools::createLevelSetSphere<openvdb::FloatGrid>(50.25F, {3, 4, 5}, 1);
    ball->setName("ball");
    const auto twin = ball->copy();
    twin->setName("twin");
    const auto wind = openvdb::Vec3SGrid::create();
    const openvdb::GridPtrVec grids{wind, ball, twin, openvdb::FloatGrid::create()};
    const Volume volume = from_grid(ball);
    std::int64_t inside = 0;
    for_each_voxel(volume.bounds(), [&](Index3 at) {
        inside += ball->tree().getValue({at.x, at.y, at.z}) < 0 ? 1 : 0;
    });

    for (const bool half : {false, true})
        for (const std::uint32_t compression : vdb_compressions) {
            ball->setSaveFloatAsHalf(half);
            std::filesystem::remove("a.vdb");
            openvdb::io::File file("a.vdb");
            file.setCompression(compression);
            file.write(grids);
            const auto report = run(measuring(half ? "'path': 'a.vdb', 'grid': 1" : "'path': 'a.vdb', 'grid': 'twin'"));
            CHECK(number(report, "m.voxels") == inside);
            CHECK(fact(report, "m.kind").text() == "sdf");
        }
    CHECK(fact(run(measuring("'path': 'a.vdb', 'grid': 3")), "m.size").json() == "[0, 0, 0]");
    check_words(attempt(measuring("'path': 'a.vdb', 'grid': 0")).error, {"a.vdb", "vec3s"});
    check_words(attempt(measuring("'path': 'a.vdb', 'grid': 'heat'")).error, {"heat", "1 \"ball\""});
    {
        std::ofstream stream("b.vdb", std::ios::binary);
        openvdb::io::Stream(stream).write(grids);
    }
    CHECK(number(run(measuring("'path': 'b.vdb', 'grid': 'twin'")), "m.voxels") == inside);
    std::string damaged = read_file("b.vdb");
    damaged[damaged.find("level set") - 1] = '\x70'; // the length of that text
    write_file("b.vdb", damaged);
    check_words(attempt(measuring("'path': 'b.vdb'")).error, {"b.vdb", "refers to byte"});
}

TEST_CASE("in a file that was written to a pipe, a grid is found behind others, and no stated length is trusted") {
    using namespace openvdb;
    const InScratchFolder here;
    initialize();
    const auto filled = filler({{-2, 0, 0}, {20, 9, 12}});
    const auto wind = filled(Vec3DGrid::create(), Vec3d(1, 2, 3)), half = wind->deepCopy();
    half->setSaveFloatAsHalf(true);
    const auto view = filled(FloatGrid::create(), 1.F);
    view->setTransform(math::Transform::createFrustumTransform({{0, 0, 0}, {9, 9, 9}}, 0.5, 2));
    const GridPtrVec grids{wind,
                           half,
                           wind->copy(),
                           view,
                           filled(MaskGrid::create(), true),
                           filled(BoolGrid::create(), true),
                           filled(FloatGrid::create(), 7.F),
                           createGrid<tools::PointIndexGrid>(),
                           FloatGrid::create()};
    const auto piped = [](const GridPtrVec& written, std::uint32_t compression) {
        std::ostringstream bytes;
        openvdb::io::Stream stream(bytes);
        stream.setCompression(compression);
        stream.write(written);
        return bytes.str();
    };
    for (const std::uint32_t compression : vdb_compressions) {
        write_file("a.vdb", piped(grids, compression));
        const auto report = run(measuring("'path': 'a.vdb', 'grid': 6"));
        CHECK(fact(report, "m.size").json() == "[23, 10, 13]");
        CHECK(number(report, "m.min") == 7);
    }
    check_words(attempt(measuring("'path': 'a.vdb', 'grid': 3")).error, {"a.vdb", "frustum"});
    check_words(attempt(measuring("'path': 'a.vdb', 'grid': 8")).error, {"a.vdb", "1 more", "pipe"});

    const auto check_refused = [](std::string bytes, std::size_t at, const std::string& damage) {
        write_file("a.vdb", bytes.replace(at, damage.size(), damage));
        check_words(attempt(measuring("'path': 'a.vdb'")).error, {"a.vdb", "impossible length"});
    };
    const std::string zip = piped({grids[6]}, openvdb::io::COMPRESS_ZIP),
                      blosc = piped({grids[6]}, openvdb::io::COMPRESS_BLOSC);
    const std::size_t zip_start = zip.rfind("\x78\x9c"); // of the last leaf
    check_refused(zip, zip_start - 5, "\x7f");
    check_refused(zip, zip_start - 8, "\xf0\xff\xff\xff\xff\xff\xff\x7f");
    check_refused(blosc, blosc.rfind("\x02\x01") + 12, std::string(8, '\x7f')); // Blosc's own length and first offset
}

TEST_CASE("inactive values of every layout are stepped over and read") {
    const InScratchFolder here;
    openvdb::initialize();
    const Runner runner;
    const auto grid = openvdb::FloatGrid::create(1);
    const std::vector<std::vector<float>> inactive{{1}, {-1}, {5}, {1, -1}, {1, 5}, {5, 6}, {5, 6, 7}};
    const Box box = Box::of_size({8 * int(inactive.size()), 16, 8});
    for_each_voxel(box, [&](Index3 at) { // the leaves at y = 8 have no active voxel
        const auto& values = inactive[std::size_t(at.x / 8)];
        grid->tree().touchLeaf({at.x, at.y, at.z});
        grid->tree().setValueOff({at.x, at.y, at.z}, values[std::size_t(at.z) % values.size()]);
        if (at.y == 0) grid->tree().setValueOn({at.x, at.y, at.z}, float(at.x));
    });
    grid->tree().setValueOn({0, 16, 0}, 2);
    for (const bool half : {false, true})
        for (const std::uint32_t compression : vdb_compressions) {
            grid->setSaveFloatAsHalf(half);
            std::filesystem::remove("a.vdb");
            openvdb::io::File file("a.vdb");
            file.setCompression(compression);
            file.write({grid});
            file.open(false);
            const auto report = runner.run_operator("read_volume", {.parameters = {{"path", "a.vdb"}}});
            CHECK(same_samples(report.outputs.at("volume").as<Volume>().read(box),
                               from_grid(file.getGrids()->front()).read(box)));
        }
}

TEST_CASE("a file of version 221 is read as OpenVDB reads it, and an older one is refused") {
    using namespace openvdb;
    const InScratchFolder here;
    initialize();
    std::stringstream bytes;
    const auto put = [&](auto... values) { (bytes.write(reinterpret_cast<const char*>(&values), sizeof values), ...); };
    const auto put_values = [&](int count) {
        for (int value = 0; value < count; ++value) put(float(value));
    };
    const auto put_node = [&](auto mask) { // slot 1 has a child
        mask.setOn(1);
        mask.save(bytes);
        decltype(mask)().save(bytes);
        put_values(int(mask.countOff()));
    };
    put(std::int64_t{OPENVDB_MAGIC}, 221, 1, 2, /*offsets*/ false, /*zip*/ false);
    bytes << "00000000-0000-0000-0000-000000000000";
    put(/*metadata*/ 0, /*grids*/ 1);
    const openvdb::io::GridDescriptor descriptor("old", FloatGrid::gridType());
    descriptor.writeHeader(bytes);
    descriptor.writeStreamPos(bytes);
    put(/*metadata*/ 0);
    math::Transform().write(bytes);
    put(/*buffers*/ 1, /*background*/ 0.F, /*tiles*/ 0, /*children*/ 1, Index3{});
    put_node(util::NodeMask<5>());
    put_node(util::NodeMask<4>());
    for (int copy = 0; copy < 2; ++copy) util::NodeMask<3>(true).save(bytes);
    put(Index3{0, 0, 136}, /*buffers*/ std::int8_t{1});
    put_values(512);
    write_file("a.vdb", bytes.str());
    const Volume theirs = from_grid(openvdb::io::Stream(bytes, false).getGrids()->front());
    const Runner runner;
    const Volume ours =
        runner.run_operator("read_volume", {.parameters = {{"path", "a.vdb"}}}).outputs.at("volume").as<Volume>();
    CHECK(ours.bounds() == Box::of_size({8, 8, 8}, {0, 0, 136}));
    const Box window{{0, 0, 100}, {20, 20, 400}};
    CHECK(same_samples(ours.read(window), theirs.read(window)));

    write_file("a.vdb", bytes.str().replace(8, 1, 1, char(220)));
    check_words(attempt(measuring("'path': 'a.vdb'")).error, {"a.vdb", "version 220", "save it again"});
}

TEST_CASE("each scalar type is read, also after a grid of a type that OpenVDB does not know") {
    const InScratchFolder here;
    openvdb::initialize();
    const auto filled = filler({{-2, 0, 0}, {0, 1, 4}});
    openvdb::io::File("a.vdb").write({openvdb::Vec3SGrid::create(), filled(openvdb::DoubleGrid::create(), 7.0),
                                      filled(openvdb::Int32Grid::create(), 7), filled(openvdb::Int64Grid::create(), 7),
                                      filled(openvdb::BoolGrid::create(), true)});
    std::string content = read_file("a.vdb");
    write_file("a.vdb", content.replace(content.find("Tree_vec3s"), 10, "Tree_other"));
    for (int index = 1; index <= 4; ++index) {
        const auto report = run(measuring(fmt::format("'path': 'a.vdb', 'grid': {}", index)));
        CHECK(fact(report, "m.size").json() == "[3, 2, 5]");
        CHECK(number(report, "m.max") == (index < 4 ? 7 : 1));
    }
    check_words(attempt(measuring("'path': 'a.vdb', 'grid': 0")).error, {"a.vdb", "Tree_other", "not supported"});
}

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

} // namespace
} // namespace voxflow::test
