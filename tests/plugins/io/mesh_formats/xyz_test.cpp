#include "io/mesh_formats/xyz.hpp"
#include "plugins/io/mesh_formats/mesh_files.hpp"

#include <fmt/ranges.h>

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
          "id X (m) Y (m) Z (m)\n0 1 2 3", "# z y x label\n3 2 1 7", "z y x # by me\n3 2 1", "# made by me\n1 2 3",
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

TEST_CASE("a spreadsheet's error in XYZ is no comment") {
    for (const std::string error : {"#DIV/0!", "#N/A", "#VALUE!", "#NAME?", "#WERT!", "#NV", "#¡NUM!", "#####"})
        for (const std::string gap : {" ", ",", ";", "\t"}) {
            INFO(error, gap);
            const auto row = [&](std::initializer_list<std::string> cells) {
                return fmt::format("{}\n", fmt::join(cells, gap));
            };
            const std::string good = row({"1", "2", "3", "4"});
            for (const std::string& bad : {row({error, "2", "3", "4"}), row({"1", "2", error, "4"})}) {
                check_words(error_of([&] { parse(read_xyz, good + bad + good); }), {"model:2", error});
                check_words(error_of([&] { parse(read_xyz, bad + good); }), {"model:1", error});
            }
            const Parsed kept = parse_all(read_xyz, row({"i", "x", "y", "z"}) + row({error, "5", "6", "7"}) + good);
            CHECK(kept.mesh.points == std::vector<Vec3>{{5, 6, 7}, {2, 3, 4}});
            CHECK(std::isnan(kept.mesh.attribute("i", Domain::vertex)->values[0]));
            check_words(kept.warnings, {"model:2", error, "NaN"});
        }
    check_error(read_xyz, "1 2 3\n#N/A\n", "model:2");
    check_error(read_xyz, "x,y,z\n#N/A,,3\n1,2,3\n", "model:2");
    check_error(read_xyz, "x,y,z\nNA,NA,NA\n1,2,3\n", "model:2");
}

TEST_CASE("comments in XYZ stay comments") {
    const Parsed parsed = parse_all(
        read_xyz, "########\n#### my points ####\n#TODO! check\n1 2 3# one\n#7 8 9\n### 7 8 9\n4 5 6 # two\n");
    CHECK((parsed.mesh.points == std::vector<Vec3>{{1, 2, 3}, {4, 5, 6}} && parsed.warnings.empty()));
}

TEST_CASE("XYZ with quoted cells, empty cells and columns of text") {
    const std::vector<Vec3> points{{1, 2, 3.5}, {4, 5, 6}};
    for (const char* text : {"\"1\",\"2\",\"3.5\"\n\"4\",\"5\",\"6\"", "\"1\" \"2\" \"3.5\"\n4 5 6",
                             "1,2,3.5,,\n,,,,\n4,5,6,,", "\t1\t\t2\t3.5\n4\t5\t\t6", "x,y,z,i\n1,2,3.5,\n4,5,6,7",
                             "i\tx\ty\tz\n\t1\t2\t3.5\n7\t4\t5\t6", "\"x\" \"y\" \"z\"\n\"7\" 1 2 3.5\n\"8\" 4 5 6",
                             "1, 2, 3.5 255 0 0\n4, 5, 6 0 0 255", "made on 2024 01 05\n1 2 3.5\n4 5 6"}) {
        INFO(text);
        const Parsed parsed = parse_all(read_xyz, text);
        CHECK(parsed.mesh.points == points);
        CHECK(parsed.warnings == "");
    }
    for (const char* text :
         {"P1 1 2 3.5\nP#2 4 5 6", "1 2 3.5 old oak\n4 5 6", "1 2 3.5\n4 5 6 oak", "7,oak,1,2,3.5\n8,old elm,4,5,6",
          "1,2,3.5,\"a, \"\"b\"\"; #c\"\n4,5,6,d", "\"name, full\",z,y,x\nold oak,3.5,2,1\nelm,6,5,4",
          "\"old\noak\",1,2,3.5\n\"elm\r\n\r\n\",4,5,6", "oak &amp; elm,1,2,3.5\nash,4,5,6",
          "12\" pipe,1,2,3.5\n3\" pipe,4,5,6", "2\nwater\nO 1 2 3.5\nH 4 5 6",
          "2024-01-05 12:00;1;2;3.5\n2024-01-06 12:00;4;5;6"}) {
        INFO(text);
        const Parsed parsed = parse_all(read_xyz, text);
        CHECK(parsed.mesh.points == points);
        check_words(parsed.warnings, {"column", "left out"});
    }
}

TEST_CASE("no cell of XYZ moves into another column") {
    check_error(read_xyz, "x,y,z,i\n1,,3,4\n", "model:2: expected a finite number for y");
    check_error(read_xyz, "1,2,3,4\n5,,7,8,\n", "model:2");
    check_error(read_xyz, "oak,1,two,3\nelm,4,5,6\n", "model:1: expected a line of x, y and z, but found \"two\"");
    check_error(read_xyz, "oak,1,2,3\nTotal,1,2,3\n", "model:2: this row holds sums");
    check_error(read_xyz, "1O 2 3 4\n5 6 7 8\n", "model:1");
    for (const char* text : {"1,5 2,5 3,5\n", "\"1,5\",\"2,5\",\"3,5\"\n", "1 234.5;2;3\n", "1,234.5 2,345.6 3\n"})
        check_error(read_xyz, text, "point for decimals");
}

TEST_CASE("XYZ takes its unit from a heading or a comment") {
    CHECK(parse_all(read_xyz, "X (mm) Y (mm) Z (mm)\n1 2 3").unit == LengthUnit::mm);
    CHECK(parse_all(read_xyz, "x [um],y [um],z [nm]\n1,2,3").unit == LengthUnit::none);
    CHECK(parse_all(read_xyz, "# unit: ft\n1 2 3").unit == LengthUnit::foot);
}

} // namespace
} // namespace voxflow::test
