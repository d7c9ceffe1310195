#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

constexpr std::string_view two_objects = "mtllib C:\\my models\\old look.mtl\n"
                                         "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
                                         "o left leg\nusemtl Red #2\nf 1 2 3\ng toe\nf 1 2 4\n"
                                         "o right leg\ng default\nf 1 3 4\nusemtl glass\nf 2 3 4\n";
constexpr std::string_view two_materials =
    "newmtl Red #2\r\n  KD 0.8 0.1 0.2 # red\r\nKe 0 0 0\r\n\r\nnewmtl glass\r\nd 0.25\r\nKd .5\r\n";

std::vector<std::string> warnings_of_copy(std::string_view from, std::string_view to, std::string_view options = "") {
    const auto report =
        run(graph(fmt::format("'a': {{'op': 'read_mesh', 'path': '{}'}}, 'b': {{'op': 'transform', 'in': 'a'}}, "
                              "'c': {{'op': 'write_mesh', 'in': 'b', 'path': '{}'{}}}",
                              from, to, options)));
    std::vector<std::string> warnings = report.node("a").warnings;
    for (const std::string& warning : report.node("c").warnings) warnings.push_back(warning);
    return warnings;
}

TEST_CASE("an OBJ file keeps its objects, groups, materials and colours apart, also by way of glTF") {
    const InScratchFolder here;
    write_file("a.obj", two_objects);
    check_words(warnings_of_copy("a.obj", "b.obj").at(0), {"old look.mtl", "missing"});
    write_file("old look.mtl", two_materials);
    CHECK(warnings_of_copy("a.obj", "b.obj").empty());
    CHECK(read_file("b.obj") == "mtllib b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
                                "o left leg\ng default\nusemtl Red #2\nf 1 2 3\ng toe\nf 1 2 4\n"
                                "o right leg\ng default\nusemtl Red #2\nf 1 3 4\nusemtl glass\nf 2 3 4\n");
    check_words(read_file("b.mtl"), {"newmtl Red #2\nKd 0.8 0.1 0.2\nd 1\n", "newmtl glass\nKd 0.5 0.5 0.5\nd 0.25\n"});

    CHECK((warnings_of_copy("a.obj", "c.glb").empty() && warnings_of_copy("c.glb", "c.obj").empty()));
    CHECK(read_file("c.mtl") == read_file("b.mtl"));
    check_words(read_file("c.obj"), {"o left leg\n", "g toe\n", "o right leg\n", "usemtl glass\n"});
    check_words(warnings_of_copy("a.obj", "d.ply").at(0), {"colours of materials", "glTF"});
}

TEST_CASE("the textures and emissive colours of an MTL file get a warning") {
    const InScratchFolder here;
    write_file("a.obj", two_objects);
    write_file("old look.mtl", "newmtl glass\nmap_Kd -s 2 2 1 red.png\nKe 1 0 0\n");
    check_words(warnings_of_copy("a.obj", "b.obj").at(0), {"a.obj", "emissive colours, textures", "UVs are kept"});
}

TEST_CASE("a material called default is one if it has a colour") {
    const InScratchFolder here;
    const std::string start = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n", end = "usemtl default\nf 1 2 4\n";
    write_file("a.obj", "mtllib a.mtl\n" + start + "f 1 2 3\n" + end);
    write_file("a.mtl", "newmtl default\nKd 0 1 0\n");
    CHECK((warnings_of_copy("a.obj", "b.obj").empty() && warnings_of_copy("b.obj", "c.obj").empty()));
    CHECK(read_file("c.obj") == "mtllib c.mtl\n" + start + "usemtl (null)\nf 1 2 3\n" + end);
    check_words(read_file("c.mtl"), {"newmtl default\nKd 0 1 0\n"});

    write_file("a.mtl", "newmtl other\nKd 0 1 0\n");
    warnings_of_copy("a.obj", "b.obj");
    CHECK(read_file("b.obj") == start + "f 1 2 3\nf 1 2 4\n");
}

TEST_CASE("a colour with decimal commas gets a warning") {
    const InScratchFolder here;
    write_file("a.obj", two_objects);
    write_file("old look.mtl", "newmtl glass\nNs 96,5\nKd 0,5 0,25 1\n");
    check_words(warnings_of_copy("a.obj", "b.obj").at(0), {"old look.mtl:3", "a point for decimals", "0,5"});
}

TEST_CASE("another program's MTL file is not replaced") {
    const InScratchFolder here;
    write_file("old look.mtl", two_materials);
    write_file("a.obj", two_objects);
    write_file("b.mtl", "newmtl mine\n");
    warnings_of_copy("a.obj", "b.obj");
    warnings_of_copy("b.obj", "b.obj");
    CHECK(read_file("b.mtl") == "newmtl mine\n");
    CHECK(read_file("b.obj").starts_with("mtllib b.voxflow.mtl\n"));
    check_words(read_file("b.voxflow.mtl"), {"Kd 0.8 0.1 0.2"});
}

TEST_CASE("an OBJ file names each object once") {
    const InScratchFolder here;
    const std::string vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
    write_file("a.obj", vertices + "o a\nf 1 2 3\no b\nf 1 2 4\no a\nf 1 3 4\n");
    warnings_of_copy("a.obj", "b.obj");
    CHECK(read_file("b.obj") == vertices + "o a\nf 1 2 3\nf 1 3 4\no b\nf 1 2 4\n");
}

TEST_CASE("each object of a split OBJ file has its own vertices and UVs") {
    const InScratchFolder here;
    write_file("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 1\nvt 1 1\ng x\nf 1/1 2/1 3/1\ng y\nf 4/2 2/2 1/2\n");
    warnings_of_copy("a.obj", "b.obj", ", 'split': 'group'");
    CHECK(read_file("b.obj") == "o x\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 1\nvt 0 1\nvt 0 1\nf 1/1 2/2 3/3\n"
                                "o y\nv 0 0 0\nv 1 0 0\nv 0 0 1\nvt 1 1\nvt 1 1\nvt 1 1\nf 6/4 5/5 4/6\n");
}

} // namespace
} // namespace voxflow::test
