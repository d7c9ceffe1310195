#include "io/mesh_formats/gltf/gltf.hpp"

#include "io/codecs/text.hpp"
#include "io/mesh_formats/gltf/gltf_parts.hpp"

#include <voxflow/core/datum.hpp>
#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/storage/base64.hpp>

#include <fmt/format.h>

namespace voxflow::plugins::io {
namespace {

using Object = Datum::Object;

/// Builds the JSON of a file, and lays out its one buffer: the positions, each attribute, and then all indices.
class GltfScene {
public:
    explicit GltfScene(const GltfParts& parts)
        : origin(needs_doubles(parts.mesh()) ? parts.mesh().extent().center() : Vec3{}), unit_(parts.mesh().unit()) {
        const std::size_t vertices = parts.vertex_count();
        if (vertices == 0) return;
        Object attributes{{"POSITION", add_accessor(vertices, 3)}};
        const auto stored = [&](Vec3 point) {
            const Vec3 moved = point - origin;
            return Datum::List{double(float(moved.x)), double(float(moved.y)), double(float(moved.z))};
        };
        accessors_.back().get_if<Object>()->push_back({"min", stored(parts.mesh().extent().min)});
        accessors_.back().get_if<Object>()->push_back({"max", stored(parts.mesh().extent().max)});
        for (const Attribute* one : parts.attributes()) {
            attributes.push_back({one->name == "normal" ? "NORMAL"
                                  : one->name == "uv"   ? "TEXCOORD_0"
                                                        : "COLOR_0",
                                  add_accessor(vertices, one->width)});
            has_colors_ = has_colors_ || one->name == "color";
        }
        for (const GltfParts::Primitive& one : parts.primitives()) {
            Object primitive{{"attributes", attributes},
                             {"indices", add_accessor(one.indices, 1)},
                             {"mode", parts.is_points() ? 0 : 4}};
            if (!one.groups.empty()) primitive.push_back({"material", add_material(one.groups)});
            primitives_.emplace_back(std::move(primitive));
        }
    }

    /// Returns the JSON up to the last member of the buffer, so that a URI can follow. `closing` completes it.
    std::string opening() const {
        Object asset{{"version", "2.0"}, {"generator", gltf_generator}};
        if (has_colors_) asset.push_back({"extras", Object{{"colors", "linear"}}});
        Object all{{"asset", asset}};
        if (size() == 0) return Datum(all).json();
        const auto only = [](Object item) { return Datum::List{Datum(std::move(item))}; };
        all.insert(all.end(), {{"scene", 0},
                               {"scenes", only({{"nodes", Datum::List{Datum(0)}}})},
                               {"nodes", nodes()},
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
    Datum::List nodes() const {
        Object node{{"mesh", 0}};
        if (origin != Vec3{}) node.push_back({"translation", origin});
        if (unit_ == LengthUnit::none) return Datum::List{Datum(node)};
        const Object root{{"children", Datum::List{Datum(1)}},
                          {"scale", Vec3::all(conversion_factor(unit_, LengthUnit::m))},
                          {"extras", Object{{"unit", name_of(unit_)}}}};
        return {Datum(root), Datum(node)};
    }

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

    LengthUnit unit_;
    bool has_colors_ = false;
    Datum::List views_, accessors_, materials_, primitives_;
};

void write_buffer(const GltfParts& parts, const GltfScene& scene, FiniteShading& shading, const File& file,
                  std::uint64_t offset) {
    parts.write(scene.origin, shading, [&](std::size_t array, std::size_t numbers_before, std::string_view bytes) {
        file.write_at(offset + scene.starts[array] + 4 * numbers_before, bytes);
    });
}

void write_as_text(const GltfParts& parts, const GltfScene& scene, FiniteShading& shading, File& file) {
    file.append(scene.opening());
    if (scene.size() == 0) return;
    const File buffer = File::scratch();
    write_buffer(parts, scene, shading, buffer, 0);
    file.append(R"(, "uri": "data:application/octet-stream;base64,)");
    // A multiple of three bytes needs no padding, so the texts can follow one another.
    constexpr std::uint64_t at_once = 3 << 18;
    append_in_order(file, (scene.size() + at_once - 1) / at_once, [&](std::size_t index) {
        std::vector<std::byte> bytes(std::min(at_once, scene.size() - index * at_once));
        buffer.read_at(index * at_once, bytes);
        return to_base64(as_text(bytes));
    });
    file.append(fmt::format("\"{}\n", scene.closing()));
}

void require_room(double bytes, const File& file, bool ascii) {
    if (bytes >= (ascii ? 0x1p31 : 0x1p32))
        throw Error("{}: the mesh is past this format's limit of {} GiB; write PLY", file.name(), ascii ? 2 : 4);
}

void write_as_glb(const GltfParts& parts, const GltfScene& scene, FiniteShading& shading, File& file) {
    const auto word = [](std::uint64_t number) {
        const auto narrow = std::uint32_t(number);
        return std::string(reinterpret_cast<const char*>(&narrow), sizeof narrow);
    };
    std::string json = scene.opening().append(scene.closing());
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::string rest =
        word(json.size()) + "JSON" + json + (scene.size() > 0 ? word(scene.size()) + "BIN" + '\0' : "");
    const std::uint64_t offset = 12 + rest.size();
    require_room(double(offset + scene.size()), file, false);
    file.append("glTF" + word(2) + word(offset + scene.size()) + rest);
    file.reserve(offset + scene.size());
    write_buffer(parts, scene, shading, file, offset);
}

MeshFormat format_in(MeshAbilities::Form form) {
    using enum Domain;
    const std::vector<MeshAbilities::HeldAttribute> held{
        {"normal", {vertex, face, corner}}, {"uv", {vertex, corner}}, {"color", {vertex, face, corner}}};
    return format_with({read_gltf, write_gltf, form, MeshAbilities::Positions::floats_about_centre, held});
}

} // namespace

void write_gltf(const Mesh& mesh, File& file, const MeshEncoding& encoding) {
    require_room(12 * double(mesh.counts().vertices + mesh.counts().triangles()), file, encoding.ascii);
    const GltfParts parts(mesh);
    const GltfScene scene(parts);
    require_room(double(scene.size()), file, encoding.ascii);
    FiniteShading shading;
    if (encoding.ascii) write_as_text(parts, scene, shading, file);
    else write_as_glb(parts, scene, shading, file);
    shading.warn_if_replaced(file, encoding);
    if (!parts.is_points() && std::ranges::count(mesh.layout().groups, Domain::vertex, &Group::domain) > 0)
        encoding.warn(file.name() + " cannot hold groups of vertices beside faces; PLY can");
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
