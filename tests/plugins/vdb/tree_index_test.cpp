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
    run(copying("a.vdb", "b.vdb"));
    openvdb::io::File copy("b.vdb");
    copy.open(false);
    CHECK(same_samples(from_grid(copy.readGrid("old")).read(window), theirs.read(window)));

    write_file("a.vdb", bytes.str().replace(8, 1, 1, char(220)));
    check_words(attempt(measuring("'path': 'a.vdb'")).error, {"a.vdb", "version 220", "save it again"});
}

/// This tree has the layout of a half grid, which the library lacks. Its values are the bits of half floats.
using HalfBits = openvdb::tree::Tree4<std::uint16_t, 5, 4, 3>::Type::RootNodeType;

/// Returns a file with a half grid, as OpenVDB 13 writes it to a disk or to a pipe, and an empty float grid after it.
std::string half_grid_file(const HalfBits& root, std::uint32_t compression, bool has_offsets) {
    using namespace openvdb;
    std::stringstream bytes;
    const auto put = [&](auto... values) { (bytes.write(reinterpret_cast<const char*>(&values), sizeof values), ...); };
    put(std::int64_t{OPENVDB_MAGIC}, 225, 13, 0, has_offsets);
    bytes << "12345678-1234-1234-1234-123456789012";
    put(0, 2); // The file has no metadata, and two grids.
    openvdb::io::setDataCompression(bytes, compression);
    const auto put_grid = [&](const std::string& type, const auto& topology, const auto& leaves) {
        openvdb::io::GridDescriptor descriptor(type, type);
        descriptor.writeHeader(bytes);
        const auto offsets = bytes.tellp();
        descriptor.writeStreamPos(bytes);
        descriptor.setGridPos(bytes.tellp());
        put(compression, 0); // The grid has no metadata.
        math::Transform::createLinearTransform()->write(bytes);
        put(1); // Each leaf has one buffer.
        topology();
        descriptor.setBlockPos(bytes.tellp());
        leaves();
        descriptor.setEndPos(bytes.tellp());
        if (has_offsets) descriptor.writeStreamPos(bytes.seekp(offsets));
        bytes.seekp(0, std::ios::end);
    };
    put_grid(
        "Tree_half_5_4_3", [&] { root.writeTopology(bytes); }, [&] { root.writeBuffers(bytes); });
    put_grid(
        FloatGrid::gridType(), [&] { put(0.F, 0, 0); }, [] {});
    return bytes.str();
}

TEST_CASE("a half grid is read as floats") {
    const InScratchFolder here;
    openvdb::initialize();
    const auto bits = [](float value) { return openvdb::math::half(value).bits(); };
    const Box box = Box::of_size({24, 8, 8}, {-8, 0, 0});
    HalfBits root(bits(0.5));
    root.addTile(1, {-8, 0, 0}, bits(-2.25), true);
    const Block expected = block_of(box, SampleType::float32, [&](Index3 at) {
        if (at.x < 0) return -2.25F;
        const float value = at.y == 3 ? 0.5F : at.y == 4 ? 7 : float(at.x - at.z) / 4;
        root.setValueOn({at.x, at.y, at.z}, bits(value));
        if (at.y == 3 || at.y == 4) root.setValueOff({at.x, at.y, at.z});
        return value;
    });
    for (const bool has_offsets : {false, true})
        for (const std::uint32_t compression : vdb_compressions) {
            write_file("a.vdb", half_grid_file(root, compression, has_offsets));
            const auto report = Runner().run_operator("read_volume", {.parameters = {{"path", "a.vdb"}}});
            const Volume volume = report.outputs.at("volume").as<Volume>();
            CHECK(volume.bounds() == box);
            CHECK(volume.background() == 0.5);
            CHECK(same_samples(volume.read(box), expected));
            CHECK(fact(run(measuring("'path': 'a.vdb', 'grid': 1")), "m.size").json() == "[0, 0, 0]");
            run(copying("a.vdb", "b.vdb"));
            CHECK(std::uint8_t(read_file("b.vdb")[8]) == 225);
            const auto copy = Runner().run_operator("read_volume", {.parameters = {{"path", "b.vdb"}}});
            CHECK(same_samples(copy.outputs.at("volume").as<Volume>().read(box), expected));
        }
    check_words(attempt(measuring("'path': 'a.vdb', 'grid': 2")).error, {"(half)"});
}

} // namespace
} // namespace voxflow::test
