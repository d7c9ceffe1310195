#include "io/mesh_formats/gltf/gltf.hpp"
#include "plugins/io/mesh_formats/mesh_files.hpp"

#include <voxflow/storage/base64.hpp>

#include <atomic>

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
        check_units_round_trip(format);
        check_shading_made_finite(format);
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

using Replacements = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string replaced(std::string text, Replacements replacements) {
    for (const auto& [from, to] : replacements) {
        const std::size_t place = text.find(from);
        REQUIRE(place != std::string::npos);
        text.replace(place, from.size(), to);
    }
    return text;
}

/// Returns the corners of a triangle, three linear greys, three UVs as shorts, and the shorts 1 and 2.
std::string triangle_buffer() {
    constexpr float grey = 0.2158605F;
    const std::array<float, 18> reals{0, 0, 0, 1, 0, 0, 0, 1, 0, grey, grey, grey, 0, 0, 0, 1, 1, 1};
    const std::array<std::uint16_t, 8> shorts{0, 0, 65535, 0, 0, 65535, 1, 2};
    return std::string(as_text(std::as_bytes(std::span(reals)))).append(as_text(std::as_bytes(std::span(shorts))));
}

/// Returns a file of that triangle, with parts of its text replaced. A replacement for the buffer's URI is optional.
std::string triangle_file(Replacements replacements, const std::string& uri = "") {
    const std::string text = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}], "materials": [{}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 72, "componentType": 5123, "count": 3, "type": "VEC2", "normalized": true},
            {"componentType": 5123, "count": 3, "type": "SCALAR", "sparse": {"count": 2,
                "indices": {"bufferView": 1, "componentType": 5123}, "values": {"bufferView": 1}}}],
        "bufferViews": [{"buffer": 0, "byteLength": 84}, {"buffer": 0, "byteOffset": 84, "byteLength": 4}],
        "buffers": [{"byteLength": 88, "uri": ")";
    return replaced(text, replacements) +
           (uri.empty() ? "data:application/gltf-buffer;base64," + to_base64(triangle_buffer()) : uri) + "\"}]}";
}

void check_near(const std::vector<double>& found, const std::vector<double>& expected) {
    REQUIRE(found.size() == expected.size());
    for (std::size_t index = 0; index < found.size(); ++index) CHECK(std::abs(found[index] - expected[index]) < 1e-6);
}

TEST_CASE("base64 comes back at every length") {
    CHECK(to_base64("\xff\xfe"
                    "a\n") == "//5hCg==");
    for (std::size_t length = 0; length < 8; ++length) {
        const std::string bytes = triangle_buffer().substr(36, length);
        const std::vector<unsigned char> back = from_base64(to_base64(bytes));
        CHECK(std::string(back.begin(), back.end()) == bytes);
    }
    check_error(read_gltf, triangle_file({}, "data:;base64,AA*A"), "not base64");
}

TEST_CASE("another program's glTF file is in metres, and gets no warning") {
    const Parsed parsed = parse_all(read_gltf, triangle_file({}));
    CHECK((area_of(parsed.mesh) == 0.5 && parsed.unit == LengthUnit::m && parsed.warnings.empty()));
}

TEST_CASE("glTF scales a mesh with a unit to metres") {
    const Mesh box = Mesh(plugins::shapes::box(Vec3::all(2), {4e8, 0, 0})).with_unit(LengthUnit::mm);
    const std::string own = bytes_of_mesh(write_gltf, box, true);
    const Parsed foreign = parse_all(read_gltf, replaced(own, {{"voxflow", "another"}}));
    CHECK(foreign.unit == LengthUnit::m);
    CHECK(length(Mesh(foreign.mesh).extent().min - Vec3{4e5 - 1e-3, -1e-3, -1e-3}) < 1e-9);
    const Parsed edited = parse_all(read_gltf, replaced(own, {{"0.001, 0.001, 0.001", "2, 2, 2"}}));
    CHECK((edited.unit == LengthUnit::m && Mesh(edited.mesh).extent().max.z == 2));
}

TEST_CASE("whole numbers in glTF may be written as any number, and nothing else") {
    const MeshData mesh = parse(read_gltf, triangle_file({{R"("nodes": [0])", R"("nodes": [0.0])"},
                                                          {R"("mesh": 0)", R"("mesh": 0e0)"},
                                                          {R"("POSITION": 0})", R"("POSITION": 1.0}, "mode": 0.0)"},
                                                          {R"("byteOffset": 36)", R"("byteOffset": 3.6e1)"},
                                                          {R"("byteLength": 88)", R"("byteLength": 88.0)"}}));
    CHECK((mesh.corners.empty() && mesh.points.at(2) == Vec3::all(1)));
    for (const char* mesh_index : {R"("mesh": 0.5)", R"("mesh": "0")", R"("mesh": 4294967296)"})
        check_error(read_gltf, triangle_file({{R"("mesh": 0)", mesh_index}}), "/nodes/0/mesh must be a whole number");
    check_error(read_gltf, triangle_file({{R"("POSITION": 0})", R"("POSITION": 0}, "mode": 7)"}}), "mode");
    check_error(read_gltf, triangle_file({{R"("mesh": 0)", R"("mesh": 0, "scale": [2, 2])"}}), "scale");
    check_error(read_gltf, triangle_file({{"2.0", "1.0"}}), "version 1.0");
    check_error(read_gltf, std::string(100'000, '[') + std::string(100'000, ']'), "nested");
}

TEST_CASE("glTF refuses a required extension unless it is followed or leaves the geometry alone") {
    const auto requiring = [](std::string_view name) {
        return triangle_file({{R"("scene": 0)", fmt::format(R"("extensionsRequired": ["{}"])", name)}});
    };
    for (const char* name : {"EXT_other", "KHR_draco_mesh_compression", "EXT_meshopt_compression", "CESIUM_RTC"})
        check_error(read_gltf, requiring(name), name);
    for (const char* name :
         {"KHR_materials_unlit", "KHR_texture_basisu", "KHR_lights_punctual", "KHR_mesh_quantization"})
        CHECK(parse(read_gltf, requiring(name)).face_count() == 1);
}

TEST_CASE("a glTF buffer is looked for only beside its file") {
    const InScratchFolder here;
    std::filesystem::create_directory("model");
    const auto read = [] { return read_gltf({File::open("model/a.gltf")}); };
    for (const auto& [uri, name] :
         {std::pair("a.bin", "a.bin"), std::pair("%C3%A4%20b.bin", "ä b.bin"), std::pair("100%.bin", "100%.bin")}) {
        write_file("model/a.gltf", triangle_file({}, uri));
        write_file(name, triangle_buffer());
        check_words(error_of(read), {name, "is not in"});
        write_file(std::string("model/") + name, triangle_buffer().substr(0, 87));
        check_words(error_of(read), {"promises 88 bytes"});
        write_file(std::string("model/") + name, triangle_buffer() + "more");
        CHECK(area_of(read()) == 0.5);
    }
}

TEST_CASE("the colours of glTF are linear, except in the files of release 1") {
    const auto colors_in = [](const std::string& file) {
        return parse(read_gltf, file).attribute("color", Domain::vertex)->values;
    };
    const std::string file = triangle_file({{R"("POSITION": 0)", R"("POSITION": 0, "COLOR_0": 1)"}});
    constexpr double half = 128.0 / 255, grey = 0.2158605;
    check_near(colors_in(file), {half, half, half, 1, 0, 0, 0, 1, 1, 1, 1, 1});
    check_near(colors_in(replaced(file, {{R"("2.0")", R"("2.0", "generator": "voxflow")"}})),
               {grey, grey, grey, 1, 0, 0, 0, 1, 1, 1, 1, 1});

    MeshData point;
    point.points = {{}};
    point.attributes.push_back({"color", Domain::vertex, 4, SampleType::uint8, {half, 0.02, 1, half}});
    const std::string written = bytes_of(write_gltf, point, true);
    check_near(colors_in(written), point.attributes[0].values);
    check_near(colors_in(replaced(written, {{R"("colors")", R"("other")"}})), {grey, 0.02 / 12.92, 1, half});
}

TEST_CASE("glTF UVs are those that the material's texture sees") {
    const auto uvs_with = [](std::string_view material, std::string_view normalized, std::string_view set) {
        const std::string file =
            triangle_file({{"[{}]", fmt::format("[{}]", material)},
                           {"true", normalized},
                           {R"("POSITION": 0})", fmt::format(R"("POSITION": 0, "{}": 2}}, "material": 0)", set)}});
        return parse(read_gltf, file).attribute("uv", Domain::corner)->values;
    };
    check_near(uvs_with("{}", "true", "TEXCOORD_0"), {0, 1, 1, 1, 0, 0});
    check_near(uvs_with(R"({"normalTexture": {"index": 0, "texCoord": 1.0}})", "true", "TEXCOORD_1"),
               {0, 1, 1, 1, 0, 0});
    check_near(uvs_with(R"({"emissiveTexture": {"index": 0}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0,
        "extensions": {"KHR_texture_transform": {"offset": [0.25, 0], "scale": [1e-5, 2e-5], "texCoord": 2}}}}})",
                        "false", "TEXCOORD_2"),
               {0.25, 1, 0.25 + 0.65535, 1, 0.25, 1 - 1.3107});
    // A quarter turn about the lower left corner of the picture keeps the UVs within it.
    check_near(uvs_with(R"({"emissiveTexture": {"index": 0, "extensions": {"KHR_texture_transform":
        {"offset": [0, 1], "rotation": 1.5707963268, "scale": [0.5, 0.25]}}}})",
                        "true", "TEXCOORD_0"),
               {0, 0, 0, 0.5, 0.25, 0});
}

TEST_CASE("sparse glTF accessors need no buffer view") {
    CHECK(parse(read_gltf, triangle_file({{R"("POSITION": 0})", R"("POSITION": 0}, "indices": 3)"}})).corners ==
          std::vector<VertexIndex>{0, 1, 2});
    const MeshData cloud = parse(
        read_gltf, triangle_file({{R"("POSITION": 0})", R"("POSITION": 3}, "mode": 0)"},
                                  {R"(5123, "count": 3, "type": "SCALAR")", R"(5126, "count": 500, "type": "VEC3")"},
                                  {R"({"bufferView": 1}})", R"({"bufferView": 0, "byteOffset": 12}})"}}));
    REQUIRE(cloud.points.size() == 500);
    CHECK((cloud.points[1] == Vec3{1, 0, 0} && cloud.points[2] == Vec3{0, 1, 0} && cloud.points[499] == Vec3{}));
}

TEST_CASE("each instance of a glTF mesh is read, within its node") {
    const MeshData mesh = parse(read_gltf, triangle_file({{R"("mesh": 0)", R"("mesh": 0, "scale": [2, 2, 2],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0.0}}})"}}));
    CHECK((area_of(mesh) == 6 && Mesh(mesh).extent().max == Vec3{4, 4, 0}));
}

TEST_CASE("glTF nodes place their meshes without a scene too") {
    const MeshData mesh = parse(read_gltf, triangle_file({{R"("scene": 0, "scenes": [{"nodes": [0]}],)", ""},
                                                          {R"("mesh": 0)", R"("mesh": 0, "scale": [2, 2, 2])"}}));
    CHECK(area_of(mesh) == 2);
}

TEST_CASE("glTF meshes that share an array take only their own vertices from it") {
    const MeshData mesh =
        parse(read_gltf,
              triangle_file(
                  {{R"("nodes": [0])", R"("nodes": [0, 1])"},
                   {R"({"mesh": 0})", R"({"mesh": 0}, {"mesh": 1})"},
                   {"0}}]}]", R"(0}}]}, {"primitives": [{"attributes": {"POSITION": 0}, "mode": 0, "indices": 4}]}])"},
                   {"1}}}]", R"(1}}}, {"bufferView": 1, "componentType": 5123, "count": 1, "type": "SCALAR"}])"}}));
    CHECK(mesh.points == std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}});
}

TEST_CASE("glTF warns of what it leaves out") {
    const auto warnings_with = [](std::string_view from, std::string_view to) {
        return parse_all(read_gltf, triangle_file({{from, to}})).warnings;
    };
    check_words(warnings_with(R"("POSITION": 0})", R"("POSITION": 0}, "mode": 3)"), {"lines"});
    check_words(warnings_with(R"("attributes": {"POSITION": 0})", ""), {"without positions"});
    check_words(warnings_with(R"("POSITION": 0)", R"("POSITION": 0, "_HEAT": 1, "COLOR_1": 1)"), {"_HEAT", "COLOR_1"});
    check_words(warnings_with(R"({"nodes": [0]})", R"({}, {"nodes": [0]})"), {"1 meshes", "default scene"});
}

TEST_CASE("glTF warns of what the materials in use lose") {
    const auto warnings_with = [](std::string_view material,
                                  std::string_view use = R"("POSITION": 0}, "material": 0)") {
        const std::string list = fmt::format("[{}]", material);
        return parse_all(read_gltf, triangle_file({{"[{}]", list}, {R"("POSITION": 0})", use}})).warnings;
    };
    constexpr std::string_view rich = R"({"doubleSided": true, "emissiveFactor": [0, 1, 0],
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": {"KHR_materials_unlit": {}}})";
    check_words(warnings_with(rich), {"KHR_materials_unlit, doubleSided, emissive colours, textures", "UVs are kept"});
    CHECK(warnings_with(rich, R"("POSITION": 0})").empty());
    CHECK(warnings_with(R"({"doubleSided": false, "emissiveFactor": [0, 0, 0]})").empty());
}

TEST_CASE("glTF warns that it has no place for a group of vertices beside faces") {
    MeshData mesh = dart();
    mesh.groups.push_back({"tip", Domain::vertex, {3}});
    File file = File::scratch();
    std::string warnings;
    write_gltf(Mesh(mesh), file, {.warn = [&](const std::string& text) { warnings += text; }});
    check_words(warnings, {"groups of vertices"});
}

TEST_CASE("glTF objects that share a material keep their names, and it its look") {
    for (const std::string second : {"right", "left", "", "steel"}) {
        CAPTURE(second);
        const std::string nodes = fmt::format(
            R"({{"mesh": 0, "name": "left"}}, {{"mesh": 0, "name": "{}", "translation": [5, 0, 0]}})", second);
        const Parsed first = parse_all(
            read_gltf,
            triangle_file(
                {{R"("nodes": [0])", R"("nodes": [0, 1])"},
                 {R"({"mesh": 0})", nodes},
                 {"[{}]",
                  R"([{"name": "steel", "pbrMetallicRoughness": {"baseColorFactor": [0.2158605, 0, 1, 0.5], "roughnessFactor": 0.25}, "alphaMode": "BLEND"}])"},
                 {R"("POSITION": 0})", R"("POSITION": 0}, "material": 0)"}}));
        const std::string written = bytes_of_mesh(write_gltf, Mesh(first.mesh).described(first.description), true);
        check_words(written,
                    {R"("baseColorFactor": [0.2158605, 0, 1, 0.5])", R"("scenes": [{"nodes": [0, 1]}])", "BLEND"});
        const Parsed back = parse_all(read_gltf, written);
        CHECK((back.description == first.description && back.mesh.points == first.mesh.points));
        REQUIRE((back.description.objects.size() == 2 && back.description.materials.size() == 1));
        CHECK((back.description.objects[0].name == "left" && back.description.objects[1].name == second));
        const MeshDescription::Material& steel = back.description.materials[0];
        CHECK((steel.name == "steel" && steel.metallic == 1 && steel.roughness == 0.25));
        CHECK(steel.color.value_or(MeshDescription::Color{})[0] == Approx(128.0 / 255));
    }
}

TEST_CASE("the only object of a glTF file keeps its name without a group") {
    const Parsed parsed = parse_all(read_gltf, triangle_file({{R"("mesh": 0)", R"("mesh": 0, "name": "lid")"}}));
    CHECK(parsed.mesh.groups.empty());
    check_words(bytes_of_mesh(write_gltf, Mesh(parsed.mesh).described(parsed.description), true),
                {R"({"mesh": 0, "name": "lid"})"});
}

TEST_CASE("a centred pivot moves a glTF node, and not its mesh") {
    const MeshData boxes =
        joined(plugins::shapes::box(Vec3::all(2), {1, 2, 3}), plugins::shapes::box(Vec3::all(4), {9, 0, 0}));
    File file = File::scratch();
    write_gltf(Mesh(boxes).with_unit(LengthUnit::mm), file, {.ascii = true, .split = "part", .centered_pivots = true});
    const std::string written = read_file(file.path());
    check_words(written, {R"("children": [1, 2])", R"("translation": [1, 2, 3], "name": "1")",
                          R"("translation": [9, 0, 0], "name": "2")", R"("min": [-2, -2, -2])"});
    const Parsed back = parse_all(read_gltf, written);
    CHECK((back.mesh.points == boxes.points && back.unit == LengthUnit::mm));
}

TEST_CASE("glTF keeps many groups") { check_many_groups({.read = read_gltf, .write = write_gltf}); }

/// Returns a row of squares, one in each chunk, which borrows two vertices of the next. The squares take turns in two
/// groups, and may have a u that jumps between them. `made` counts the chunks that are made.
Mesh row_of_squares(std::size_t count, bool with_uvs, std::atomic<int>& made) {
    MeshData layout;
    layout.groups = {{"even"}, {"odd"}};
    if (with_uvs) layout.attributes.push_back({"uv", Domain::corner, 2});
    std::vector<MeshCounts> counts(count, {2, 1, 4});
    counts.push_back({2, 0, 0});
    Extent extent;
    extent.add(Vec3{});
    extent.add(Vec3{1, 0, double(count)});
    return Mesh::chunked(counts, extent, layout, [=, &made](std::size_t index) {
        ++made;
        MeshPart part{layout};
        const auto z = double(index);
        part.data.points = {{0, 0, z}, {1, 0, z}};
        if (index == count) return part;
        part.data.points.insert(part.data.points.end(), {{0, 0, z + 1}, {1, 0, z + 1}});
        part.borrowed = {VertexIndex(2 * index + 2), VertexIndex(2 * index + 3)};
        part.data.add_face({0, 1, 3, 2});
        part.data.groups[index % 2].members = {0};
        if (with_uvs) part.data.attributes[0].values = {z, 0, z, 0, z, 1, z, 1};
        return part;
    });
}

TEST_CASE("a mesh that is made in chunks comes back from glTF as one that was whole does") {
    for (const bool with_uvs : {false, true}) {
        std::atomic<int> made = 0;
        const Mesh row = row_of_squares(9, with_uvs, made);
        const MeshData chunked = parse(read_gltf, bytes_of_mesh(write_gltf, row, false));
        made = 0;
        const MeshData whole = parse(read_gltf, bytes_of(write_gltf, row.whole(), false));
        // The mesh would have kept itself whole if the writer had asked for that.
        CHECK(made.load() == 10);
        CHECK((chunked.points == row.whole().points && chunked.corners == whole.corners && area_of(chunked) == 9));
        CHECK((heights_in_groups(chunked) == heights_in_groups(whole) && chunked.groups.at(1).members.size() == 8));
        if (with_uvs) CHECK(chunked.attributes.at(0).values == whole.attributes.at(0).values);
    }
}

} // namespace
} // namespace voxflow::test
