#include "io/mesh_formats/ply.hpp"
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

} // namespace
} // namespace voxflow::test
