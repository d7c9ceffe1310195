#include "io/mesh_formats/mesh_writers.hpp"
#include "io/tables/table_files.hpp"
#include "support/support.hpp"

#include <cstring>

namespace voxflow::test {
namespace {

template <class Write>
std::string written(Write&& write) {
    File file = File::scratch();
    write(file);
    return read_file(file.path());
}

/// A dart, whose first diagonal runs outside it, and a triangle.
Mesh dart() {
    MeshData data;
    data.points = {{0, 0, 0}, {1, 0.1, 0}, {2, 0, 0}, {1, 3, 0}};
    data.add_face({0, 1, 2, 3});
    data.add_face({2, 1, 0});
    data.attributes.push_back(
        {"color", Domain::vertex, 3, SampleType::uint8, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0.2, 0.2, 0.2}});
    data.attributes.push_back(
        {"uv", Domain::corner, 2, SampleType::float32, {0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 1, 0, 0.5, 1}});
    data.groups.push_back({"a b\nend_header", Domain::face, {0}});
    return Mesh(data);
}

TEST_CASE("PLY") {
    const std::string header =
        " 1.0\nelement vertex 4\nproperty double x\nproperty double y\nproperty double z\nproperty uchar red\n"
        "property uchar green\nproperty uchar blue\nelement face 2\nproperty list uchar int vertex_indices\n"
        "property list uchar float texcoord\nproperty uchar group_a_b_end_header\nend_header\n";
    CHECK(written([](File& file) {
              plugins::io::write_ply(dart(), file, {true, true});
          }) == "ply\nformat ascii" + header +
                    "0 0 0 255 0 0\n1 0.1 0 0 255 0\n2 0 0 0 0 255\n1 3 0 51 51 51\n4 0 1 2 3 8 0 0 1 0 1 1 0 1 1\n3 2 "
                    "1 0 6 0 0 1 0 0.5 1 0\n");
    const std::string start = "ply\nformat binary_little_endian" + header,
                      binary = written([](File&file) {
                          plugins::io::write_ply(dart(), file, {false, true});
                      });
    CHECK(binary.starts_with(start));
    CHECK(binary.size() == start.size() + 108 + 90);
    CHECK(binary.substr(start.size() + 108 + 51, 13) == std::string("\3\2\0\0\0\1\0\0\0\0\0\0\0", 13));
}

TEST_CASE("OBJ") {
    CHECK(written([](File& file) {
              plugins::io::write_obj(dart(), file, {true, true});
          }) == "v 0 0 0 1 0 0\nv 1 0.1 0 0 1 0\nv 2 0 0 0 0 1\nv 1 3 0 0.2 0.2 0.2\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 "
                "1\nvt 0 0\nvt 1 0\nvt 0.5 1\n"
                "g a_b_end_header\nf 1/1 2/2 3/3 4/4\ng default\nf 3/5 2/6 1/7\n");
}

TEST_CASE("STL cuts a concave face on the inside") {
    const std::string bytes = written([](File& file) { plugins::io::write_stl(dart(), file, {}); });
    REQUIRE(bytes.size() == 84 + 150);
    CHECK(bytes[80] == 3);
    for (std::size_t facet = 0; facet < 3; ++facet) {
        float up = 0;
        std::memcpy(&up, &bytes[84 + 50 * facet + 8], 4);
        CHECK(up == 1);
    }
    CHECK(written([](File& file) { plugins::io::write_stl(Mesh(), file, {true}); }) ==
          "solid voxflow\nendsolid voxflow\n");
}

TEST_CASE("doubles are needed only where floats move a vertex") {
    const auto needed = [](double origin, double size) {
        MeshData data;
        data.points = {Vec3::all(origin), Vec3::all(origin + size)};
        return plugins::io::needs_doubles(Mesh(data));
    };
    CHECK(!needed(0.1, 1));
    CHECK(!needed(5e6, 1));
    CHECK(needed(5e6, 0.1));
    CHECK(needed(0, 1e60));
}

TEST_CASE("text in a table stays text") {
    const Table table({{"n", Column::Integers{-1, 2}},
                       {"x,y", Column::Numbers{0.1, -NAN}},
                       {"=a", Column::Texts{"say \"hi\"\n", "@sum"}}});
    CHECK(written([&](File& file) { plugins::io::write_csv(table, file); }) ==
          "n,\"x,y\",\"'=a\"\n-1,0.1,\"say \"\"hi\"\"\n\"\n2,nan,\"'@sum\"\n");
    CHECK(written([&](File& file) { plugins::io::write_json(table, file); }) ==
          "[\n{\"n\": -1, \"x,y\": 0.1, \"=a\": \"say \\\"hi\\\"\\n\"},\n{\"n\": 2, \"x,y\": null, \"=a\": "
          "\"@sum\"}\n]\n");
}

} // namespace
} // namespace voxflow::test
