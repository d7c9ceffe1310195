#include "io/mesh_formats/xyz.hpp"
#include "plugins/io/mesh_formats/mesh_files.hpp"

namespace voxflow::test {
namespace {

using plugins::io::read_xyz;
using plugins::io::write_xyz;

TEST_CASE("XYZ keeps point clouds") { check_cloud_round_trip({.read = read_xyz, .write = write_xyz, .ascii = true}); }

TEST_CASE("XYZ as programs and people write it") {
    for (const char* text : {"1 2 3.5\n4 5 6", "1,2,3.5\r\n4,5,6\r\n", "1, 2, 3.5\n\n4, 5, 6", "2\n1;2;3.5\n4;5;6",
                             "a scan\n\"Z\",\"Y\",\"X\"\n3.5,2,1\n6,5,4", "//X\tY\tZ\tI\n1\t2\t3.5\t9\n4\t5\t6\t9"})
        CHECK(parse(read_xyz, text).points == std::vector<Vec3>{{1, 2, 3.5}, {4, 5, 6}});
}

TEST_CASE("XYZ headings as pandas, numpy and ParaView write them, and NaN") {
    for (const char* text :
         {",x,y,z\n0,1,2,3", "id,x,y,z,Scalar field\n0,1,2,3,nan", "id,X [mm],Y [mm],Z [mm]\n0,1,2,3",
          "id X (m) Y (m) Z (m)\n0 1 2 3", "# z y x label\n3 2 1 7", "# made by me\n1 2 3",
          "\"Normals:0\",\"Normals:1\",\"Normals:2\",\"Points:0\",\"Points:1\",\"Points:2\"\n0,0,1,1,2,3"})
        CHECK(parse(read_xyz, text).points == std::vector<Vec3>{{1, 2, 3}});
}

TEST_CASE("colours and normals are recognised in XYZ without a heading") {
    CHECK(parse(read_xyz, "1 2 3 255 0 51 255").attribute("color", Domain::vertex)->values ==
          std::vector<double>{1, 0, 0.2, 1});
    CHECK(parse(read_xyz, "1 2 3 -7 255 0 51").attribute("color", Domain::vertex)->values ==
          std::vector<double>{1, 0, 0.2});
    CHECK(parse(read_xyz, "1 2 3 0 0 1\n4 5 6 0 0 0").attribute("normal", Domain::vertex) != nullptr);
}

TEST_CASE("errors in XYZ give the line") {
    check_error(read_xyz, "1,5;2,5;3\n", "point for decimals");
    check_error(read_xyz, "1 2 3\n4 5\n", "model:2");
    check_error(read_xyz, "1.0.0 2 3\n4 5 6\n", "model:1");
    check_error(read_xyz, "<html>\nNot found\n", "x, y and z");
}

} // namespace
} // namespace voxflow::test
