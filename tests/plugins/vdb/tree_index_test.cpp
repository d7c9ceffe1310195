#include "plugins/vdb/vdb_files.hpp"

#include <voxflow/runtime/runner.hpp>
#include <voxflow/vdb/vdb.hpp>

#include <openvdb/io/GridDescriptor.h>
#include <openvdb/io/Stream.h>

#include <sstream>

namespace voxflow::test {
namespace {

TEST_CASE("inactive values of every layout are stepped over and read") {
    const InScratchFolder here;
    openvdb::initialize();
    const Runner runner;
    const auto grid = openvdb::FloatGrid::create(1);
    const std::vector<std::vector<float>> inactive{{1}, {-1}, {5}, {1, -1}, {1, 5}, {5, 6}, {5, 6, 7}};
    const Box box = Box::of_size({8 * int(inactive.size()), 16, 8});
    for_each_voxel(box, [&](Index3 at) { // The leaves at y = 8 have no active voxel.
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
    const auto put_node = [&](auto mask) { // Only slot 1 has a child.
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

} // namespace
} // namespace voxflow::test
