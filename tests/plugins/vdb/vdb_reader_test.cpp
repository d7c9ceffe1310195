#include "plugins/vdb/vdb_files.hpp"

#include <voxflow/vdb/vdb.hpp>

#include <openvdb/io/Stream.h>
#include <openvdb/tools/LevelSetSphere.h>
#include <openvdb/tools/PointIndexGrid.h>

#include <fstream>
#include <sstream>

namespace voxflow::test {
namespace {

/// Returns a function that fills this box of a grid with a value, and returns the grid.
auto filler(openvdb::CoordBBox box) {
    return [box](auto grid, auto value) {
        grid->fill(box, value);
        return grid;
    };
}

TEST_CASE("files are read as OpenVDB writes them, in every compression and with instances") {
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
    check_words(attempt(measuring("'path': 'a.vdb', 'grid': 0, 'kind': 'sdf'")).error, {"vectors", "calculate"});
    check_words(attempt(measuring("'path': 'a.vdb', 'grid': 'heat'")).error, {"heat", "1 \"ball\""});
    {
        std::ofstream stream("b.vdb", std::ios::binary);
        openvdb::io::Stream(stream).write(grids);
    }
    CHECK(number(run(measuring("'path': 'b.vdb', 'grid': 'twin'")), "m.voxels") == inside);
    std::string damaged = read_file("b.vdb");
    damaged[damaged.find("level set") - 1] = '\x70'; // This damages the length that precedes that text.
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
    check_words(attempt(copying("a.vdb", "a.vdb", ", 'grid': 6")).error, {"a.vdb", "cannot all be kept"});

    const auto check_refused = [](std::string bytes, std::size_t at, const std::string& damage) {
        write_file("a.vdb", bytes.replace(at, damage.size(), damage));
        check_words(attempt(measuring("'path': 'a.vdb'")).error, {"a.vdb", "impossible length"});
    };
    const std::string zip = piped({grids[6]}, openvdb::io::COMPRESS_ZIP),
                      blosc = piped({grids[6]}, openvdb::io::COMPRESS_BLOSC);
    const std::size_t zip_start = zip.rfind("\x78\x9c"); // The zlib stream of the last leaf starts here.
    check_refused(zip, zip_start - 5, "\x7f");
    check_refused(zip, zip_start - 8, "\xf0\xff\xff\xff\xff\xff\xff\x7f");
    // This damages the length in Blosc's own header, and the first offset after it.
    check_refused(blosc, blosc.rfind("\x02\x01") + 12, std::string(8, '\x7f'));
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

TEST_CASE("a file that is newer than the library adds nothing to standard output") {
    const InScratchFolder here;
    run(graph("'a': {'op': 'noise', 'size': 9}, 'out': {'op': 'write_volume', 'in': 'a', 'path': 'a.vdb'}"));
    write_file("a.json", measuring("'path': 'a.vdb'"));
    const std::string printed = shell("voxflow run a.json").out;
    check_words(printed, {"729"});
    std::string bytes = read_file("a.vdb");
    for (const int version : {225, 226}) {
        bytes[8] = char(version);
        bytes[21] = '\0'; // OpenVDB 11 and later leave the UUID blank if they find no random numbers.
        write_file("a.vdb", bytes);
        CHECK(shell("voxflow run a.json").out == printed);
        CHECK(run(measuring("'path': 'a.vdb'")).node("in").warnings.size() == (version == 225 ? 0 : 1));
    }
}

} // namespace
} // namespace voxflow::test
