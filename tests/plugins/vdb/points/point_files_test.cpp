#include "plugins/vdb/vdb_files.hpp"

#include <voxflow/runtime/runner.hpp>
#include <voxflow/vdb/vdb.hpp>

#include <openvdb/io/Stream.h>
#include <openvdb/points/PointDataGrid.h>

#include <fstream>

#include <fmt/format.h>

namespace voxflow::test {
namespace {

namespace points = openvdb::points;

/// Returns points of which one is far from the others. The attribute "id" has their numbers.
MeshData cloud_with_everything() {
    Random random(5);
    MeshData mesh;
    mesh.attributes = {{"id", Domain::vertex, 1, SampleType::int64},
                       {"normal", Domain::vertex, 3},
                       {"uv", Domain::vertex, 2},
                       {"orient", Domain::vertex, 4},
                       {"frame", Domain::vertex, 9, SampleType::float64},
                       {"class", Domain::vertex, 1, SampleType::uint8}};
    for (std::size_t point = 0; point < 600; ++point) {
        const Vec3 at = random_vector(random) * (point == 7 ? 1e6 : 3);
        mesh.points.push_back({float(at.x), float(at.y), float(at.z)});
        for (Attribute& attribute : mesh.attributes)
            for (int number = 0; number < attribute.width; ++number)
                attribute.values.push_back(attribute.name == "id" ? double(point) : between(random, 0, 255));
        for (std::size_t divisor = 2; divisor < 13; ++divisor)
            if (point % divisor == 0)
                mesh.ensure_group(fmt::format("by_{}", divisor), Domain::vertex).members.push_back(point);
    }
    return mesh;
}

auto save_cloud(const MeshData& mesh, const std::string& path) {
    return Runner().run_operator("write_mesh", {.parameters = {{"path", path}},
                                                .inputs = {{"mesh", Value(Mesh(mesh).with_unit(LengthUnit::mm))}}});
}

Mesh load_cloud(const std::string& path) {
    return Runner().run_operator("read_mesh", {.parameters = {{"path", path}}}).outputs.at("mesh").as<Mesh>();
}

std::shared_ptr<points::PointDataGrid> point_grid_in(const std::string& path) {
    openvdb::initialize();
    openvdb::io::File file(path);
    file.open(false);
    return openvdb::gridPtrCast<points::PointDataGrid>(file.readGrid("points"));
}

void check_same_cloud(const MeshData& back, const MeshData& mesh) {
    REQUIRE(back.points.size() == mesh.points.size());
    REQUIRE(back.attributes.size() == mesh.attributes.size());
    const auto number_of = [&](std::size_t point) {
        return std::size_t(back.attribute("id", Domain::vertex)->values[point]);
    };
    bool all_same = true;
    for (std::size_t point = 0; point < back.points.size(); ++point) {
        all_same = all_same && back.points[point] == mesh.points[number_of(point)];
        for (const Attribute& attribute : mesh.attributes)
            all_same = all_same && std::ranges::equal((*back.attribute(attribute.name, Domain::vertex))[point],
                                                      attribute[number_of(point)]);
    }
    CHECK(all_same);
    for (const Group& group : mesh.groups) {
        std::vector<std::size_t> members = back.group(group.name, Domain::vertex)->members;
        std::ranges::transform(members, members.begin(), number_of);
        std::ranges::sort(members);
        CHECK(members == group.members);
    }
}

TEST_CASE("points come back exactly with their attributes and groups, also once OpenVDB has saved them in any way") {
    const InScratchFolder here;
    const MeshData mesh = cloud_with_everything();
    save_cloud(mesh, "a.vdb");
    check_same_cloud(load_cloud("a.vdb").whole(), mesh);
    CHECK(load_cloud("a.vdb").unit() == LengthUnit::mm);
    const auto grid = point_grid_in("a.vdb");
    const points::AttributeSet& set = grid->tree().cbeginLeaf()->attributeSet();
    CHECK(set.getConst("N")->valueType() == "vec3s");
    CHECK(set.getConst("orient")->valueType() == "quats");
    CHECK(set.getConst("uv")->stride() == 2);
    const openvdb::GridPtrVec grids{grid, empty_grid(boxes_in({}, {}))};
    for (const std::uint32_t compression : vdb_compressions) {
        std::filesystem::remove("b.vdb");
        {
            std::ofstream pipe("b.vdb", std::ios::binary);
            openvdb::io::Stream stream(pipe);
            stream.setCompression(compression);
            stream.write(grids);
        }
        check_same_cloud(load_cloud("b.vdb").whole(), mesh);
        run(copying("b.vdb", "b.vdb"));
        check_same_cloud(load_cloud("b.vdb").whole(), mesh);
    }
}

TEST_CASE("values in a codec are decoded, and text is left out with a warning") {
    const InScratchFolder here;
    save_cloud({.points = {{1, 2, 3}}}, "a.vdb");
    const auto grid = point_grid_in("a.vdb");
    auto& leaf = *grid->tree().beginLeaf();
    auto set = std::make_unique<points::AttributeSet>(leaf.attributeSet());
    points::AttributeWriteHandle<float>(*set->appendAttribute("wet", {"float", "ufxpt8"})).set(0, 0.2F);
    points::AttributeWriteHandle<float>(*set->appendAttribute("pscale", {"float", "trnc"})).set(0, 1.5F);
    set->appendAttribute("label", {"uint32", "str"});
    leaf.replaceAttributeSet(set.release(), true);
    openvdb::io::File("b.vdb").write({grid});
    const MeshData back = load_cloud("b.vdb").whole();
    CHECK(back.attribute("wet", Domain::vertex)->values.at(0) == Approx(0.2));
    CHECK(back.attribute("pscale", Domain::vertex)->values.at(0) == 1.5);
    const auto report = run(graph("'in': {'op': 'read_mesh', 'path': 'b.vdb'}, 'm': {'op': 'measure', 'in': 'in'}"));
    check_words(report.node("in").warnings.at(0), {"b.vdb", "label", "text"});
}

TEST_CASE("what a point grid cannot hold gets a warning, and no points make an empty grid") {
    const InScratchFolder here;
    write_file("a.ply",
               "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
               "property float a.b\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
               "0 0 0 1\n1 0 0 2\n0 1 0 3\n3 0 1 2\n");
    const auto report = run(
        graph("'in': {'op': 'read_mesh', 'path': 'a.ply'}, 'out': {'op': 'write_mesh', 'in': 'in', 'path': 'a.vdb'}"));
    check_words(fmt::to_string(fmt::join(report.node("out").warnings, "\n")), {"1 faces", "to_sdf", "a_b"});
    CHECK(load_cloud("a.vdb").counts().vertices == 3);
    save_cloud({}, "a.vdb");
    CHECK(load_cloud("a.vdb").counts().vertices == 0);
    CHECK(point_grid_in("a.vdb")->empty());
}

TEST_CASE("points and volumes share a file, and each reader names the other") {
    const InScratchFolder here;
    save_cloud(cloud_with_everything(), "a.vdb");
    check_words(attempt(measuring("'path': 'a.vdb'")).error, {"a.vdb", "read_mesh"});
    run(graph(
        "'a': {'op': 'noise', 'size': 9}, 'out': {'op': 'write_grids', 'in': 'a', 'path': 'a.vdb', 'keep': 'a.vdb'}"));
    const auto rewriting = [](const std::string& reading, const std::string& writing) {
        return attempt(graph("'in': {'op': 'read_mesh', 'path': 'a.vdb'" + reading +
                             "}, 'out': {'op': 'write_mesh', 'in': 'in', 'path': 'a.vdb'" + writing + "}"))
            .error;
    };
    check_words(rewriting(", 'grid': 'density'", ""), {"a.vdb", "read_volume"});
    CHECK(rewriting("", "") == "");
    check_words(rewriting("", ", 'grid': 'density'"), {"twice"});
    CHECK(rewriting("", ", 'grid': 'spray'") == "");
    check_words(rewriting(", 'grid': 'spray'", ""), {"which grid", "2 \"spray\" (points)"});
    CHECK(number(run(measuring("'path': 'a.vdb'")), "m.voxels") == 729);
}

TEST_CASE("a point grid that is cut short or has a wrong byte among its leaves is refused or read, and never crashes") {
    const InScratchFolder here;
    MeshData mesh = cloud_with_everything();
    std::erase_if(mesh.attributes, [](const Attribute& attribute) { return attribute.width > 2; });
    save_cloud(mesh, "a.vdb");
    const std::string bytes = read_file("a.vdb");
    const std::size_t leaves = bytes.find("vec3s");
    Random random(6);
    int refused = 0;
    for (int round = 0; round < 60; ++round) {
        std::string damaged = bytes;
        damaged[leaves + std::size_t(between(random, -30, 900))] ^= char(1 << between(random, 0, 7));
        write_file("b.vdb", damaged);
        refused += error_of([] { load_cloud("b.vdb"); }).empty() ? 0 : 1;
    }
    CHECK(refused > 20);
    write_file("b.vdb", bytes.substr(0, bytes.size() - 1));
    check_words(error_of([] { load_cloud("b.vdb"); }), {"b.vdb", "cut short"});
}

} // namespace
} // namespace voxflow::test
