#include "io/mesh_formats/gltf/gltf.hpp"

#include "io/mesh_formats/abilities.hpp"
#include "io/mesh_formats/gltf/gltf_parts.hpp"

#include <voxflow/core/datum.hpp>
#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/triangulation.hpp>

#include <boost/beast/core/detail/base64.hpp>
#include <fmt/format.h>

namespace voxflow::plugins::io {
namespace {

using Object = Datum::Object;

/// Builds the JSON of a file, and lays out its one buffer: the positions, each attribute, and then all indices.
class GltfScene {
public:
    explicit GltfScene(const GltfParts& parts)
        : origin(needs_doubles(parts.mesh) ? parts.mesh.extent().center() : Vec3{}) {
        const std::size_t vertices = parts.mesh.counts().vertices;
        if (vertices == 0) return;
        Object attributes{{"POSITION", add_accessor(vertices, 3)}};
        const auto stored = [&](Vec3 point) {
            const Vec3 moved = point - origin;
            return Datum::List{double(float(moved.x)), double(float(moved.y)), double(float(moved.z))};
        };
        accessors_.back().get_if<Object>()->push_back({"min", stored(parts.mesh.extent().min)});
        accessors_.back().get_if<Object>()->push_back({"max", stored(parts.mesh.extent().max)});
        for (const Attribute& one : parts.attributes)
            attributes.push_back({one.name == "normal" ? "NORMAL"
                                  : one.name == "uv"   ? "TEXCOORD_0"
                                                       : "COLOR_0",
                                  add_accessor(vertices, one.width)});
        for (const GltfParts::Primitive& one : parts.primitives) {
            Object primitive{
                {"attributes", attributes}, {"indices", add_accessor(one.indices, 1)}, {"mode", parts.points ? 0 : 4}};
            if (!one.groups.empty()) primitive.push_back({"material", add_material(one.groups)});
            primitives_.emplace_back(std::move(primitive));
        }
    }

    /// Returns the JSON up to the last member of the buffer, so that a URI can follow. `closing` completes it.
    std::string opening() const {
        Object all{{"asset", Object{{"version", "2.0"}, {"generator", "voxflow"}}}};
        if (size() == 0) return Datum(all).json();
        const auto only = [](Object item) { return Datum::List{Datum(std::move(item))}; };
        Object node{{"mesh", 0}};
        if (origin != Vec3{}) node.push_back({"translation", origin});
        all.insert(all.end(), {{"scene", 0},
                               {"scenes", only({{"nodes", Datum::List{Datum(0)}}})},
                               {"nodes", only(node)},
                               {"meshes", only({{"primitives", primitives_}})},
                               {"accessors", accessors_},
                               {"bufferViews", views_}});
        if (!materials_.empty()) all.push_back({"materials", materials_});
        std::string text = Datum(all).json();
        text.pop_back();
        return text + fmt::format(R"(, "buffers": [{{"byteLength": {})", size());
    }
    std::string_view closing() const { return size() == 0 ? "" : "}]}"; }
    std::uint64_t size() const { return starts.back(); }

    /// Positions are stored relative to this point.
    Vec3 origin;
    /// This holds the offset of each accessor in the buffer, and then the buffer's end.
    std::vector<std::uint64_t> starts{0};

private:
    std::size_t add_accessor(std::size_t count, int width) {
        constexpr int vertex_buffer = 34962, index_buffer = 34963, unsigned_int = 5125, float32 = 5126;
        const std::size_t bytes = 4 * count * std::size_t(width), number = views_.size();
        views_.emplace_back(Object{{"buffer", 0},
                                   {"byteOffset", size()},
                                   {"byteLength", bytes},
                                   {"target", width == 1 ? index_buffer : vertex_buffer}});
        accessors_.emplace_back(Object{{"bufferView", number},
                                       {"componentType", width == 1 ? unsigned_int : float32},
                                       {"count", count},
                                       {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}});
        starts.push_back(size() + bytes);
        return number;
    }

    std::size_t add_material(const std::vector<std::string>& groups) {
        Object material{{"name", fmt::format("{}", fmt::join(groups, "+"))},
                        {"pbrMetallicRoughness", Object{{"metallicFactor", 0}}}};
        if (groups.size() > 1)
            material.push_back({"extras", Object{{"groups", Datum::List(groups.begin(), groups.end())}}});
        materials_.emplace_back(std::move(material));
        return materials_.size() - 1;
    }

    Datum::List views_, accessors_, materials_, primitives_;
};

void append_shading(const std::string& name, std::span<const double> value, std::vector<float>& numbers) {
    if (name == "uv") {
        // glTF counts v from the top.
        numbers.insert(numbers.end(), {float(value[0]), float(1 - value[1])});
    } else if (name == "normal") {
        const Vec3 unit = normalized({value[0], value[1], value[2]}),
                   normal = dot(unit, unit) > 0.5 ? unit : Vec3{0, 0, 1};
        numbers.insert(numbers.end(), {float(normal.x), float(normal.y), float(normal.z)});
    } else {
        for (const double part : value) numbers.push_back(float(std::clamp(part, 0.0, 1.0)));
    }
}

void write_buffer(const GltfParts& parts, const GltfScene& scene, const File& file, std::uint64_t offset) {
    const auto write = [&](std::size_t accessor, std::size_t numbers_before, const auto& numbers) {
        file.write_at(offset + scene.starts[accessor] + 4 * numbers_before, as_text(std::as_bytes(std::span(numbers))));
    };
    const std::size_t first_indices = 1 + parts.attributes.size();
    parallel_for(parts.mesh.chunk_count(), [&](std::size_t index) {
        const MeshChunk chunk = parts.mesh.chunk(index);
        const MeshData& data = chunk.data();
        std::vector<float> numbers;
        std::vector<VertexIndex> indices;
        for (std::size_t vertex = chunk.begin.vertices; vertex < chunk.end.vertices; ++vertex) {
            const Vec3 point = data.points[vertex] - scene.origin;
            numbers.insert(numbers.end(), {float(point.x), float(point.y), float(point.z)});
            if (parts.points) indices.push_back(chunk.global(VertexIndex(vertex)));
        }
        write(0, 3 * chunk.before.vertices, numbers);
        for (std::size_t number = 0; number < parts.attributes.size(); ++number) {
            const Attribute& attribute = *data.attribute(parts.attributes[number].name, Domain::vertex);
            numbers.clear();
            for (std::size_t vertex = chunk.begin.vertices; vertex < chunk.end.vertices; ++vertex)
                append_shading(attribute.name, attribute[vertex], numbers);
            write(1 + number, std::size_t(attribute.width) * chunk.before.vertices, numbers);
        }
        if (!parts.indices.empty()) return;
        const auto add = [&](std::size_t /*face*/, const CornerTriangle& corners) {
            for (const std::size_t corner : corners) indices.push_back(chunk.global(data.corners[corner]));
        };
        for_each_triangle(data, add, chunk.begin.faces, chunk.end.faces);
        write(first_indices, parts.points ? chunk.before.vertices : 3 * chunk.before.triangles(), indices);
    });
    if (!parts.indices.empty()) write(first_indices, 0, parts.indices);
}

void write_as_text(const GltfParts& parts, const GltfScene& scene, File& file) {
    namespace base64 = boost::beast::detail::base64;
    file.append(scene.opening());
    if (scene.size() == 0) return;
    const File buffer = File::scratch();
    write_buffer(parts, scene, buffer, 0);
    file.append(R"(, "uri": "data:application/octet-stream;base64,)");
    std::vector<std::byte> bytes;
    for (std::uint64_t done = 0; done < scene.size(); done += bytes.size()) {
        check_cancelled();
        bytes.resize(std::min<std::uint64_t>(3 << 18, scene.size() - done));
        buffer.read_at(done, bytes);
        std::string text(base64::encoded_size(bytes.size()), 0);
        base64::encode(text.data(), bytes.data(), bytes.size());
        file.append(text);
    }
    file.append(fmt::format("\"{}\n", scene.closing()));
}

void write_as_glb(const GltfParts& parts, const GltfScene& scene, File& file) {
    const auto word = [](std::uint64_t number) {
        const auto narrow = std::uint32_t(number);
        return std::string(reinterpret_cast<const char*>(&narrow), sizeof narrow);
    };
    std::string json = scene.opening().append(scene.closing());
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::string rest =
        word(json.size()) + "JSON" + json + (scene.size() > 0 ? word(scene.size()) + "BIN" + '\0' : "");
    const std::uint64_t offset = 12 + rest.size();
    file.append("glTF" + word(2) + word(offset + scene.size()) + rest);
    file.reserve(offset + scene.size());
    write_buffer(parts, scene, file, offset);
}

MeshFormat format_in(MeshAbilities::Form form) {
    using enum Domain;
    const std::vector<MeshAbilities::HeldAttribute> held{
        {"normal", {vertex, face, corner}}, {"uv", {vertex, corner}}, {"color", {vertex, face, corner}}};
    return format_with({read_gltf, write_gltf, form, MeshAbilities::Positions::floats_about_centre, held});
}

} // namespace

void write_gltf(const Mesh& mesh, File& file, const MeshEncoding& encoding) {
    const auto require_room = [&](double bytes) {
        if (bytes > (encoding.ascii ? 0x1p31 : 0x1p32 - 0x1p24))
            throw Error("{}: the mesh is past this format's limit of {} GiB; write PLY", file.name(),
                        encoding.ascii ? 2 : 4);
    };
    require_room(12 * double(mesh.counts().vertices + mesh.counts().triangles()));
    const GltfParts parts = gltf_parts(mesh);
    const GltfScene scene(parts);
    require_room(double(scene.size()));
    if (encoding.ascii) write_as_text(parts, scene, file);
    else write_as_glb(parts, scene, file);
}

MeshFormat gltf_format() { return format_in(MeshAbilities::Form::text); }

MeshFormat glb_format() {
    MeshFormat format = format_in(MeshAbilities::Form::binary);
    format.check_writing = [check_rest = format.check_writing](const std::filesystem::path& path,
                                                               const MeshWriteOptions& options) {
        if (options.ascii) throw Error("{}: GLB is binary; for text, end the name in .gltf", path.string());
        check_rest(path, options);
    };
    return format;
}

} // namespace voxflow::plugins::io
