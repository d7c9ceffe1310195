#include "io/mesh_formats/ply/ply.hpp"
#include "plugins/io/mesh_formats/mesh_files.hpp"

namespace voxflow::test {
namespace {

using plugins::io::read_ply;
using plugins::io::write_ply;

TEST_CASE("PLY keeps meshes and point clouds, and a cut file is refused") {
    for (const bool ascii : {false, true}) {
        CAPTURE(ascii);
        const TestedFormat format{
            .read = read_ply, .write = write_ply, .ascii = ascii, .exact = true, .keeps_corner_data = true};
        check_mesh_round_trips(format);
        check_every_mesh_cut(format);
        check_units_round_trip(format);
        check_many_groups(format);
        check_cloud_round_trip(format);
    }
}

TEST_CASE("the bytes of a written PLY file") {
    const std::string header =
        " 1.0\nelement vertex 4\nproperty double x\nproperty double y\nproperty double z\nproperty uchar red\n"
        "property uchar green\nproperty uchar blue\nelement face 2\nproperty list uchar int vertex_indices\n"
        "property list uchar float texcoord\nproperty uchar group_a_b_end_header\nend_header\n";
    CHECK(bytes_of(write_ply, dart(), true) == "ply\nformat ascii" + header +
                                                   "0 0 0 255 0 0\n1 0.1 0 0 255 0\n2 0 0 0 0 255\n1 3 0 51 51 51\n"
                                                   "4 0 1 2 3 8 0 0 1 0 1 1 0 1 1\n3 2 1 0 6 0 0 1 0 0.5 1 0\n");
    const std::string start = "ply\nformat binary_little_endian" + header;
    const std::string binary = bytes_of(write_ply, dart(), false);
    CHECK(binary.starts_with(start));
    CHECK(binary.size() == start.size() + 108 + 90);
    CHECK(binary.substr(start.size() + 108 + 51, 13) == std::string("\3\2\0\0\0\1\0\0\0\0\0\0\0", 13));
}

TEST_CASE("PLY as programs and people write it") {
    CHECK(area_of(parse(read_ply,
                        "PLY\r\nformat ascii 1.0\r\nCreated by Blender\r\nelement face 2\r\nproperty list uint8 int32 "
                        "vertex_index\r\nelement vertex 3\r\n"
                        "property float32 Z\r\nproperty float y\r\nproperty float x\r\nend_header\r\n3 0 1 2\r\n2 0 "
                        "1\r\n0 0 0\r\n0 0 2\r\n0 2 0")) == 2);
}

TEST_CASE("the NaN points of a PLY cloud are left out") {
    CHECK(parse(read_ply,
                "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
                "end_header\nnan nan nan\n1 2 3\n")
              .points == std::vector<Vec3>{{1, 2, 3}});
}

TEST_CASE("errors in PLY are named") {
    check_error(read_ply,
                "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
                "end_header\n0 0 0 1\n",
                "model:8: the file holds more");
    check_error(read_ply,
                "ply\nformat binary_big_endian 1.0\nelement vertex 99999999999\nproperty float x\nend_header\n",
                "promises");
}

/// Returns a text file with the corners of a tetrahedron, and these further elements and their records.
std::string with_four_vertices(std::string_view elements, std::string_view records) {
    return fmt::format("ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
                       "{}end_header\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n{}",
                       elements, records);
}

TEST_CASE("PLY strips become triangles that face the same way") {
    for (const auto& [type, records] :
         {std::pair("int", "9 0 2 1 3 -1 1 3 0 2\n0"), std::pair("int", "4 0 2 1 3\n7 -1 1 3 0 2 -1 3"),
          std::pair("int", "10 0 2 1 3 3 1 1 3 0 2\n1 0"), std::pair("ushort", "9 0 2 1 3 65535 1 3 0 2\n0"),
          std::pair("int", "3 0 2 1\n6 2 2 1 3 0 2")}) {
        const std::string strips = records;
        INFO(strips);
        const Parsed parsed = parse_all(
            read_ply, with_four_vertices(
                          fmt::format("element tristrips 2\nproperty list int {} vertex_indices\n", type), records));
        CHECK((pairs_up(parsed.mesh) && parsed.mesh.face_count() == 4 && parsed.warnings.empty()));
        CHECK(6 * volume_in(parsed.mesh) == Approx(1));
    }
    check_error(read_ply, with_four_vertices("element tristrips 1\nproperty list int int vertex_indices\n", "3 0 1 -2"),
                "face 0 uses vertex");
}

TEST_CASE("binary PLY strips") {
    const std::array<float, 12> points{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    const std::array<std::int32_t, 10> strips{9, 0, 2, 1, 3, -1, 1, 3, 0, 2};
    std::string bytes = "ply\nformat binary_little_endian 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
                        "property float z\nelement tristrips 1\nproperty list int int vertex_indices\nend_header\n";
    bytes.append(as_text(std::as_bytes(std::span(points)))).append(as_text(std::as_bytes(std::span(strips))));
    CHECK(6 * volume_in(parse(read_ply, bytes)) == Approx(1));
}

TEST_CASE("PLY strips keep their properties beside faces") {
    const MeshData mesh =
        parse(read_ply, with_four_vertices("element face 1\nproperty list uchar int vertex_indices\nproperty int part\n"
                                           "property float heat\nelement tristrips 1\nproperty int part\n"
                                           "property list int int vertex_indices\nproperty uchar group_side\n"
                                           "property list int float corner_age\n",
                                           "4 0 1 2 3 7 0.5\n8 4 0 2 1 3 1 4 10 12 11 13\n"));
    CHECK(mesh.corners == std::vector<VertexIndex>{0, 1, 2, 3, 0, 2, 1, 1, 2, 3});
    CHECK(mesh.attribute("part", Domain::face)->values == std::vector<double>{7, 8, 8});
    CHECK(mesh.attribute("heat", Domain::face)->values == std::vector<double>{0.5, 0, 0});
    CHECK(mesh.attribute("age", Domain::corner)->values == std::vector<double>{0, 0, 0, 0, 10, 12, 11, 11, 12, 13});
    CHECK(mesh.group("side", Domain::face)->members == std::vector<std::size_t>{1, 2});
}

TEST_CASE("PLY warns of an element that it leaves out") {
    check_words(
        parse_all(read_ply, with_four_vertices("element edge 1\nproperty int vertex1\nproperty int vertex2\n", "0 1"))
            .warnings,
        {"\"edge\" was left out"});
}

TEST_CASE("any number of groups comes back from PLY, however they overlap") {
    Random random(5);
    for (const int groups : {64, 65, 300})
        for (const double share : {0.0, 0.004, 0.5}) {
            INFO(groups, " groups, each with a share of ", share);
            MeshData mesh = many_parts(400);
            mesh.groups.clear();
            mesh.attributes.push_back(
                {"set_of_groups", Domain::face, 1, SampleType::int32, std::vector<double>(400, 1)});
            for (const Domain domain : {Domain::vertex, Domain::face})
                for (int number = 0; number < groups; ++number) {
                    Group& group = mesh.groups.emplace_back(Group{fmt::format("g{}", number), domain});
                    for (std::size_t element = 0; element < mesh.count(domain); ++element)
                        if (random.uniform() < (number == 0 ? 0.9 : share)) group.members.push_back(element);
                }
            const std::string bytes = bytes_of(write_ply, mesh, groups == 65);
            CHECK((bytes.find("property uchar group_g0") != std::string::npos) == (groups == 64 || share == 0.5));
            const MeshData back = parse(read_ply, bytes);
            CHECK(back.attributes.size() == 1);
            CHECK(std::ranges::equal(back.groups, mesh.groups, [](const Group& a, const Group& b) {
                return a.name == b.name && a.domain == b.domain && a.members == b.members;
            }));
        }
}

TEST_CASE("the texture of a PLY file gets a warning") {
    const std::string file = "ply\nformat ascii 1.0\ncomment TextureFile a.jpg\nelement vertex 1\n"
                             "property float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n";
    check_words(parse_all(read_ply, file).warnings, {"textures"});
}

} // namespace
} // namespace voxflow::test
