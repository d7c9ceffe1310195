#include "io/mesh_formats/gltf/gltf.hpp"
#include "plugins/io/mesh_formats/mesh_files.hpp"

namespace voxflow::test {
namespace {

using plugins::io::read_gltf;
using plugins::io::write_gltf;

TEST_CASE("glTF keeps meshes and point clouds, and a cut file is refused") {
    for (const bool ascii : {false, true}) {
        CAPTURE(ascii);
        const TestedFormat format{.read = read_gltf, .write = write_gltf, .ascii = ascii, .keeps_corner_data = true};
        check_mesh_round_trips(format);
        check_every_mesh_cut(format);
        check_cloud_round_trip(format);
    }
}

TEST_CASE("a glTF skin is placed by its joints, and a buffer is found under its decoded name") {
    const InScratchFolder here;
    const std::array<float, 3> point{100, 200, 300};
    for (const std::string uri : {"a%20b.bin", "c+d.bin"}) {
        const std::string name = uri[0] == 'a' ? "a b.bin" : uri;
        write_file(name, as_text(std::as_bytes(std::span(point))));
        write_file(
            "a.gltf",
            R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}], "skins": [{"joints": [1], "inverseBindMatrices": -1}],
            "nodes": [{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"scale": [0.5, 0.5, 0.5]}],
            "meshes": [{"weights": [1], "primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 12}], "buffers": [{"byteLength": 12, "uri": ")" +
                uri + "\"}]}");
        std::string said;
        const File file = File::open("a.gltf");
        const MeshData mesh = read_gltf({file, [&](const std::string& warning) { said += warning; },
                                         [&](const std::filesystem::path& path) { said += path; }});
        CHECK(mesh.points == std::vector<Vec3>{{50, 100, 150}});
        check_words(said, {name, "morph weights"});
    }
}

TEST_CASE("glTF nodes, strips and distant meshes") {
    // The buffer holds the points (0,0,0), (1,0,0), (0,1,0) and (1,1,0) as floats.
    const MeshData mesh = parse(read_gltf, R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1], "translation": [0, 0, 5], "rotation": [0.7071067811865476, 0, 0, 0.7071067811865476]},
                  {"mesh": 0, "matrix": [-2,0,0,0, 0,3,0,0, 0,0,1,0, 0,0,0,1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}], "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"byteLength": 48, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAA"}]})");
    CHECK(length(mesh.points[3] - Vec3{-2, 0, 8}) < 1e-12);
    for (std::size_t face = 0; face < 2; ++face)
        CHECK(cross(mesh.points[mesh.face(face)[1]] - mesh.points[mesh.face(face)[0]],
                    mesh.points[mesh.face(face)[2]] - mesh.points[mesh.face(face)[0]])
                  .y == Approx(-6));
    CHECK(
        volume_in(parse(read_gltf, bytes_of(write_gltf, plugins::shapes::box(Vec3::all(0.1), {4e5, 5e6, 0}), false))) *
            1000 ==
        Approx(1));
}

TEST_CASE("glTF keeps the colours of faces on their corners") {
    MeshData dice = plugins::shapes::box(Vec3::all(1), {});
    dice.attributes.push_back({"color", Domain::face, 3, SampleType::uint8, std::vector<double>(18)});
    dice.attributes[0].values.back() = 1;
    const MeshData back = parse(read_gltf, bytes_of(write_gltf, dice, false));
    CHECK(std::ranges::count(back.attribute("color", Domain::corner)->values, 1) == 36 + 6);
}

TEST_CASE("a glTF node that is its own child is refused") {
    check_error(read_gltf, R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"children": [0]}]})",
                "own child");
}

} // namespace
} // namespace voxflow::test
