#include "io/mesh_formats/mesh_readers.hpp"
#include "io/mesh_formats/mesh_writers.hpp"
#include "mesh/edits.hpp"
#include "shapes/solids.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/mesh/attributes.hpp>

#include <fcntl.h>

namespace voxflow::test {
namespace {

using namespace plugins::io;
using Reader = MeshData (*)(const MeshSource&);
using WriteFunction = void (*)(const Mesh&, File&, const MeshWriteOptions&);

MeshData parse(Reader read, std::string_view content) {
    const File scratch = File::scratch();
    scratch.write_at(0, content);
    MeshData mesh = read({File(open(scratch.path().c_str(), O_RDONLY), "model")});
    mesh.validate();
    return mesh;
}

std::string bytes_of(WriteFunction write, const MeshData& mesh, bool ascii) {
    File file = File::scratch();
    write(Mesh(mesh), file, {ascii, true});
    return read_file(file.path());
}

struct Format {
    const char* name;
    Reader read;
    WriteFunction write;
    bool ascii, exact, keeps_corner_data;
};

const std::array<Format, 8> formats{{{"ply", read_ply, write_ply, false, true, true},
                                     {"text ply", read_ply, write_ply, true, true, true},
                                     {"obj", read_obj, write_obj, true, true, true},
                                     {"off", read_off, write_off, true, true, false},
                                     {"stl", read_stl, write_stl, false, false, false},
                                     {"text stl", read_stl, write_stl, true, false, false},
                                     {"glb", read_gltf, write_gltf, false, false, true},
                                     {"gltf", read_gltf, write_gltf, true, false, true}}};

MeshData dressed(int segments) {
    MeshData mesh = plugins::mesh::with_normals(plugins::shapes::sphere(1.1, segments), 40);
    mesh.attributes.push_back({"color", Domain::vertex, 3, SampleType::uint8});
    for (const Vec3 point : mesh.points)
        mesh.attributes.back().values.insert(mesh.attributes.back().values.end(), {point.z > 0 ? 1 : 0.2, 0, 0.6});
    mesh.groups = {{"a", Domain::face, {0, 1, 5}}, {"größe", Domain::face, {1, 2}}};
    return mesh;
}

/// The mean of an attribute's first two parts over the corners at the top, whichever way the faces are cut.
std::pair<double, double> at_top(const MeshData& mesh, const std::string& name) {
    const auto found = std::ranges::find(mesh.attributes, name, &Attribute::name);
    REQUIRE(found != mesh.attributes.end());
    const Attribute values = on_corners(mesh, *found);
    Vec3 sum;
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner)
        if (mesh.points[mesh.corners[corner]].z > 1.09999) sum += {std::abs(values[corner][0]), values[corner][1], 1};
    return {sum.x / sum.z, sum.y / sum.z};
}

TEST_CASE("round trips") {
    for (const int segments : {8, 300})
        for (const Format& format : formats) {
            INFO(std::string(format.name), " ", segments);
            const MeshData mesh = dressed(segments),
                           back = parse(format.read, bytes_of(format.write, mesh, format.ascii));
            CHECK(pairs_up(back));
            CHECK(volume_in(back) == Approx(volume_in(mesh)));
            if (format.exact)
                CHECK((back.points == mesh.points && back.corners == mesh.corners &&
                       back.face_starts == mesh.face_starts));
            for (const char* name : {"color", "uv", "normal"}) {
                if (format.read == read_stl || (!format.keeps_corner_data && name != std::string("color"))) continue;
                CHECK(at_top(back, name).first == Approx(at_top(mesh, name).first));
                CHECK(at_top(back, name).second == Approx(at_top(mesh, name).second));
            }
            for (const char* group : {"a", "größe"})
                if (format.keeps_corner_data)
                    CHECK(area_of(plugins::mesh::select(back, group, false)) ==
                          Approx(area_of(plugins::mesh::select(mesh, group, false))));
            CHECK(parse(format.read, bytes_of(format.write, {}, format.ascii)).points.empty());
        }
}

TEST_CASE("point clouds keep their order, normals, colours and groups") {
    MeshData cloud = as_point_cloud(plugins::mesh::with_normals(dressed(6), 180));
    cloud.groups = {{"hull", Domain::vertex, {1, 4}}};
    for (const Format& format :
         {formats[0], formats[2], formats[3], formats[6], Format{"xyz", read_xyz, write_xyz, true, true, false}}) {
        INFO(std::string(format.name));
        const MeshData back = parse(format.read, bytes_of(format.write, cloud, format.ascii));
        REQUIRE(back.points.size() == cloud.points.size());
        CHECK(length(back.points[5] - cloud.points[5]) < 1e-6);
        CHECK((*back.attribute("normal", Domain::vertex))[0][2] == Approx(-1));
        CHECK((*back.attribute("color", Domain::vertex))[0][0] == Approx(0.2));
        if (format.keeps_corner_data) CHECK(back.group("hull", Domain::vertex)->members == cloud.groups[0].members);
    }
}

TEST_CASE("a file cut at any length is refused by name, or gives no more than it held") {
    const MeshData mesh = dressed(4);
    for (const Format& format : formats) {
        const std::string whole = bytes_of(format.write, mesh, format.ascii);
        for (std::size_t length = 0; length < whole.size(); ++length) {
            INFO(std::string(format.name), " ", length);
            std::size_t faces = 0;
            const std::string error =
                error_of([&] { faces = parse(format.read, whole.substr(0, length)).face_count(); });
            // OBJ has no counts, and the last number of a text may lose digits unseen.
            if (format.read == read_obj || (format.ascii && length + 10 > whole.size()))
                CHECK((error.starts_with("model") || (error.empty() && faces <= 8)));
            else CHECK(error.starts_with("model"));
        }
    }
}

TEST_CASE("text as programs and people write it") {
    const auto area = [](Reader read, std::string_view text) { return area_of(parse(read, text)); };
    CHECK(area(read_obj, "\xef\xbb\xbf# c\r\nmtllib a b.mtl\r\n\r\nV 0 0 0\rv\t+2 0 0 1 # w\nv 2 1e0 0\nvt .5\nvn nan "
                         "nan nan\nf 1/1/1 \\\r\n -2//1 -1 4\nv 0 1 0") == 2);
    CHECK(area(read_off, "  off3 1 0\n0 0 0\n\n2 0 0 # c\n0 2 0\n3 0 1\n2 255 0 0") == 2);
    CHECK(area(read_stl, "SOLID\r\nFACET NORMAL 1.#QNAN 0 0 OUTER LOOP\nvertex 0 0 0 vertex 2 0 0\n\tvertex 0 2E+00 "
                         "0\nENDLOOP ENDFACET ENDSOLID x\n\n") == 2);
    CHECK(area(read_ply, "PLY\r\nformat ascii 1.0\r\nCreated by Blender\r\nelement face 2\r\nproperty list uint8 int32 "
                         "vertex_index\r\nelement vertex 3\r\n"
                         "property float32 Z\r\nproperty float y\r\nproperty float x\r\nend_header\r\n3 0 1 2\r\n2 0 "
                         "1\r\n0 0 0\r\n0 0 2\r\n0 2 0") == 2);
    for (const char* text : {"1 2 3.5\n4 5 6", "1,2,3.5\r\n4,5,6\r\n", "1, 2, 3.5\n\n4, 5, 6", "2\n1;2;3.5\n4;5;6",
                             "a scan\n\"Z\",\"Y\",\"X\"\n3.5,2,1\n6,5,4", "//X\tY\tZ\tI\n1\t2\t3.5\t9\n4\t5\t6\t9"})
        CHECK(parse(read_xyz, text).points == std::vector<Vec3>{{1, 2, 3.5}, {4, 5, 6}});
    CHECK(parse(read_obj, "v 0 0 0\nv 1 0 0\nv 0 1 0\no my part\nusemtl red\ng a b\nf 1 2 3\n").groups.size() == 4);
}

TEST_CASE("headings as pandas, numpy and ParaView write them, and NaN") {
    for (const char* text :
         {",x,y,z\n0,1,2,3", "id,x,y,z,Scalar field\n0,1,2,3,nan", "id,X [mm],Y [mm],Z [mm]\n0,1,2,3",
          "id X (m) Y (m) Z (m)\n0 1 2 3", "# z y x label\n3 2 1 7", "# made by me\n1 2 3",
          "\"Normals:0\",\"Normals:1\",\"Normals:2\",\"Points:0\",\"Points:1\",\"Points:2\"\n0,0,1,1,2,3"})
        CHECK(parse(read_xyz, text).points == std::vector<Vec3>{{1, 2, 3}});
    CHECK(parse(read_off, "NOFF 1 0 0\n1 2 3 nan nan nan\n").points.size() == 1);
    CHECK(parse(read_ply,
                "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
                "end_header\nnan nan nan\n1 2 3\n")
              .points == std::vector<Vec3>{{1, 2, 3}});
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

TEST_CASE("colours, names and missing normals") {
    CHECK(parse(read_xyz, "1 2 3 255 0 51 255").attribute("color", Domain::vertex)->values ==
          std::vector<double>{1, 0, 0.2, 1});
    CHECK(parse(read_xyz, "1 2 3 -7 255 0 51").attribute("color", Domain::vertex)->values ==
          std::vector<double>{1, 0, 0.2});
    CHECK(parse(read_xyz, "1 2 3 0 0 1\n4 5 6 0 0 0").attribute("normal", Domain::vertex) != nullptr);
    const MeshData two =
        parse(read_obj,
              "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 1 0 0\nusemtl Material #25 # red\nf 1//1 2//1 3//1\ng a#1  b\nf 3 2 1\n");
    CHECK((two.groups.size() == 3 && two.groups[0].name == "Material #25" && two.groups[1].name == "a#1"));
    CHECK(two.attributes[0].values.back() == -1);

    MeshData dice = plugins::shapes::box(Vec3::all(1), {});
    dice.attributes.push_back({"color", Domain::face, 3, SampleType::uint8, std::vector<double>(18)});
    dice.attributes[0].values.back() = 1;
    const MeshData back = parse(read_gltf, bytes_of(write_gltf, dice, false));
    CHECK(std::ranges::count(back.attribute("color", Domain::corner)->values, 1) == 36 + 6);
}

TEST_CASE("errors give the line") {
    const std::vector<std::tuple<Reader, std::string, std::string>> cases{
        {read_obj, "v 0 0 0\nf 1 1 2\nv 0 0 0\nf 1 2 3\n", "model:4: there is no vertex 3"},
        {read_obj, "v 0 0 0\nf 1/2 1 1\n", "model:2: there is no texture"},
        {read_obj, "\n\nv 0,5 1 1\n", "model:3: expected a number with a point"},
        {read_obj, "v 1 1 1\nf 0 1 1", "model:2"},
        {read_obj, std::string("\xff\xfev\0 \0", 6), "UTF-16"},
        {read_off, "OFF\n4000000000 1 0\n0 0 0\n", "model:2: the header promises"},
        {read_off, "OFF 1 1 0\n0 0 0\n3 0 0 1\n", "model:3"},
        {read_xyz, "1,5;2,5;3\n", "point for decimals"},
        {read_xyz, "1 2 3\n4 5\n", "model:2"},
        {read_xyz, "1.0.0 2 3\n4 5 6\n", "model:1"},
        {read_ply,
         "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\nend_header\n0 "
         "0 0 1\n",
         "model:8: the file holds more"},
        {read_xyz, "<html>\nNot found\n", "x, y and z"},
        {read_stl, "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 inf\n", "model:4"},
        {read_ply, "ply\nformat binary_big_endian 1.0\nelement vertex 99999999999\nproperty float x\nend_header\n",
         "promises"},
        {read_gltf, R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"children": [0]}]})",
         "own child"}};
    for (const auto& one : cases)
        check_words(error_of([&] { parse(std::get<0>(one), std::get<1>(one)); }), {std::get<2>(one)});
}

TEST_CASE("STL cracks from rounding close, and true gaps stay") {
    for (const double gap : {1e-7, 1e-4}) {
        MeshData soup = parse(read_stl, bytes_of(write_stl, plugins::shapes::box(Vec3::all(2), {}), false));
        soup.points.push_back(soup.points[soup.corners[0]] + Vec3{gap, 0, 0});
        soup.corners[0] = 8;
        CHECK(pairs_up(parse(read_stl, bytes_of(write_stl, soup, false))) == (gap < 1e-6));
    }
}

TEST_CASE("glTF nodes, strips and distant meshes") {
    // Four floats of three: (0,0,0) (1,0,0) (0,1,0) (1,1,0).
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

} // namespace
} // namespace voxflow::test
