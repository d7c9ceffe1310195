#include "io/mesh_formats/gltf/gltf_document.hpp"

#include "io/mesh_formats/gltf/gltf_storage.hpp"
#include "io/mesh_formats/gltf/linear_colors.hpp"

#include <nlohmann/json.hpp>

// tinygltf takes a value of an unexpected type for a missing one, and refuses some valid files. So the JSON is checked
// and brought into the form that tinygltf expects before that sees it.
namespace voxflow::plugins::io {
namespace {

using Json = nlohmann::json;
using JsonVisitor = std::function<void(Json& value, const std::string& place)>;

/// Calls `visit` for each value at a path such as "nodes/*/mesh", where a star stands for all items or members.
void for_each_at(Json& json, std::string_view path, const JsonVisitor& visit, const std::string& place = "") {
    if (path.empty()) {
        visit(json, place);
        return;
    }
    if (!json.is_structured()) throw Error("{} must be a list or an object", place);
    const std::string step(path.substr(0, path.find('/')));
    const std::string_view rest = path.substr(std::min(path.size(), step.size() + 1));
    if (step == "*") {
        for (const auto& member : json.items()) for_each_at(member.value(), rest, visit, place + '/' + member.key());
    } else if (const auto found = json.find(step); found != json.end() && !found->is_null()) {
        for_each_at(*found, rest, visit, place + '/' + step);
    }
}

/// Throws if the JSON is nested so deeply that walking it could overflow the stack.
void check_depth(const Json& json, int depth = 0) {
    constexpr int deepest = 256;
    if (depth > deepest) throw Error("its JSON is nested deeper than the limit of {}", deepest);
    if (!json.is_structured()) return;
    for (const Json& inner : json) check_depth(inner, depth + 1);
}

void check_version(const Json& json) {
    const std::string version = json.value(Json::json_pointer("/asset/version"), "");
    if (version.empty()) throw Error("not a valid glTF 2 file: it has no asset with a version");
    if (version != "2" && !version.starts_with("2."))
        throw Error("it is glTF of version {:.20}, but only version 2 is read", version);
}

/// Tells whether an extension is one that the reader follows, or one that has no bearing on geometry.
bool is_understood(std::string_view extension) {
    constexpr std::array families{"KHR_materials_", "EXT_materials_", "ADOBE_materials_", "KHR_lights_",
                                  "EXT_lights_",    "KHR_technique",  "MSFT_packing_",    "KHR_xmp"};
    constexpr std::array names{"KHR_mesh_quantization", "KHR_texture_transform", "EXT_mesh_gpu_instancing",
                               "KHR_texture_basisu",    "EXT_texture_webp",      "EXT_texture_avif",
                               "EXT_texture_astc",      "MSFT_texture_dds",      "KHR_animation_pointer"};
    return std::ranges::count(names, extension) > 0 ||
           std::ranges::any_of(families, [&](const char* family) { return extension.starts_with(family); });
}

void check_required_extensions(Json& json) {
    for_each_at(json, "extensionsRequired/*", [](const Json& name, const std::string&) {
        if (!is_understood(name.get<std::string>()))
            throw Error("it needs {:.100}, which is not supported; export it without that extension",
                        name.get<std::string>());
    });
}

/// Returns a visitor that turns a number such as 12.0 or 1e1 into an integer, and throws for any other value.
JsonVisitor whole_number_within(double least, double most) {
    return [=](Json& value, const std::string& place) {
        const double number = value.is_number() ? value.get<double>() : NAN;
        if (!(number >= least && number <= most && number == std::trunc(number)))
            throw Error("{} must be a whole number from 0 to {:.0f}, but is {:.40}", place, most, value.dump());
        value = std::int64_t(number);
    };
}

void make_numbers_whole(Json& json) {
    // Some exporters write -1 for an index that they do not have.
    for (const char* path :
         {"scene", "nodes/*/mesh", "nodes/*/skin", "skins/*/inverseBindMatrices", "meshes/*/primitives/*/indices",
          "meshes/*/primitives/*/material", "accessors/*/bufferView"})
        for_each_at(json, path, whole_number_within(-1, INT32_MAX));
    for (const char* path :
         {"scenes/*/nodes/*", "nodes/*/children/*", "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
          "skins/*/joints/*", "meshes/*/primitives/*/attributes/*", "accessors/*/componentType",
          "accessors/*/sparse/count", "accessors/*/sparse/indices/bufferView", "accessors/*/sparse/indices/byteOffset",
          "accessors/*/sparse/indices/componentType", "accessors/*/sparse/values/bufferView",
          "accessors/*/sparse/values/byteOffset", "bufferViews/*/buffer", "bufferViews/*/byteStride"})
        for_each_at(json, path, whole_number_within(0, INT32_MAX));
    for (const char* path : {"accessors/*/count", "accessors/*/byteOffset", "bufferViews/*/byteOffset",
                             "bufferViews/*/byteLength", "buffers/*/byteLength"})
        for_each_at(json, path, whole_number_within(0, 0x1p53));
    for_each_at(json, "meshes/*/primitives/*/mode", whole_number_within(0, TINYGLTF_MODE_TRIANGLE_FAN));
}

void check_placements(Json& json) {
    for (const auto& [path, count] : {std::pair("nodes/*/matrix", 16U), std::pair("nodes/*/translation", 3U),
                                      std::pair("nodes/*/rotation", 4U), std::pair("nodes/*/scale", 3U)})
        for_each_at(json, path, [count = count](const Json& list, const std::string& place) {
            const auto is_number = [](const Json& value) { return value.is_number(); };
            if (!list.is_array() || (!list.empty() && list.size() != count) ||
                !std::all_of(list.begin(), list.end(), is_number))
                throw Error("{} must be a list of {} numbers", place, count);
        });
}

/// Returns the first object below `json` whose name ends in these letters, or null.
const Json* object_named(const Json& json, std::string_view ending) {
    if (!json.is_object()) return nullptr;
    for (const auto& member : json.items()) {
        if (member.key() == "extras" || !member.value().is_object()) continue;
        if (member.key().ends_with(ending)) return &member.value();
        if (const Json* found = object_named(member.value(), ending)) return found;
    }
    return nullptr;
}

/// A mesh has one set of UVs, so it takes those of the texture that gives the colour, or else those of any other.
UvSource uv_source_of(const Json& material) {
    const Json* texture = nullptr;
    for (const char* name : {"baseColorTexture", "diffuseTexture", "emissiveTexture", "normalTexture", "Texture"})
        if (texture == nullptr) texture = object_named(material, name);
    if (texture == nullptr) return {};
    const Json* found = object_named(*texture, "KHR_texture_transform");
    const Json transform = found != nullptr ? *found : Json::object();
    const auto offset = transform.value("offset", std::array{0.0, 0.0});
    const auto scale = transform.value("scale", std::array{1.0, 1.0});
    const double angle = transform.value("rotation", 0.0), cosine = std::cos(angle), sine = std::sin(angle);
    // The rotation is counter-clockwise in a picture, whose v runs downwards.
    return {fmt::format("TEXCOORD_{}", transform.value("texCoord", texture->value("texCoord", 0.0))),
            {{Vec3{cosine, -sine, 0} * scale[0], Vec3{sine, cosine, 0} * scale[1], Vec3{0, 0, 1}},
             {offset[0], offset[1], 0}}};
}

/// Returns the member of an object, or a null value if `json` is no object or lacks it.
const Json& member_of(const Json& json, const char* name) {
    static const Json nothing;
    return json.is_object() && json.contains(name) ? json[name] : nothing;
}

double fraction_in(const Json& json, double otherwise) {
    return json.is_number() ? std::clamp(json.get<double>(), 0.0, 1.0) : otherwise;
}

MeshDescription::Material material_in(const Json& json, std::size_t number) {
    const Json &name = member_of(json, "name"), &look = member_of(json, "pbrMetallicRoughness");
    const bool is_named = name.is_string() && !name.get_ref<const std::string&>().empty();
    MeshDescription::Material material{is_named ? name.get<std::string>() : fmt::format("material_{}", number), ""};
    const Json& glossy = member_of(member_of(json, "extensions"), "KHR_materials_pbrSpecularGlossiness");
    const Json& color = glossy.is_null() ? member_of(look, "baseColorFactor") : member_of(glossy, "diffuseFactor");
    if (color.is_array() && color.size() >= 3) {
        const auto part = [&](std::size_t index) { return srgb_from_linear(fraction_in(color[index], 1)); };
        const bool blends = color.size() > 3 && member_of(json, "alphaMode") == "BLEND";
        material.color = {part(0), part(1), part(2), blends ? fraction_in(color[3], 1) : 1};
    }
    // Beside a texture, which is not kept, these two are only factors.
    if (glossy.is_null() && member_of(look, "metallicRoughnessTexture").is_null()) {
        material.metallic = fraction_in(member_of(look, "metallicFactor"), 1);
        material.roughness = fraction_in(member_of(look, "roughnessFactor"), 1);
    }
    return material;
}

std::vector<MeshDescription::Material> materials_in(Json& json) {
    std::vector<MeshDescription::Material> materials;
    for_each_at(json, "materials/*", [&](const Json& material, const std::string&) {
        materials.push_back(material_in(material, materials.size()));
    });
    return materials;
}

std::vector<std::vector<std::string>> lost_looks_in(Json& json) {
    std::vector<std::vector<std::string>> all;
    for_each_at(json, "materials/*", [&](const Json& material, const std::string&) {
        std::vector<std::string>& lost = all.emplace_back();
        if (object_named(material, "Texture") != nullptr) lost.emplace_back("textures");
        const Json &glow = member_of(material, "emissiveFactor"), &extensions = member_of(material, "extensions");
        if (std::any_of(glow.begin(), glow.end(), [](const Json& part) { return fraction_in(part, 0) > 0; }))
            lost.emplace_back("emissive colours");
        if (member_of(material, "doubleSided") == true) lost.emplace_back("doubleSided");
        if (!extensions.is_object()) return;
        for (const auto& extension : extensions.items())
            if (extension.key().starts_with("KHR_materials_")) lost.push_back(extension.key());
    });
    return all;
}

/// Returns the UV source of each material, and leaves the materials only their names and extras.
std::vector<UvSource> take_uv_sources(Json& json) {
    std::vector<UvSource> sources;
    for_each_at(json, "materials/*", [&](Json& material, const std::string&) {
        sources.push_back(uv_source_of(material));
        Json bare = Json::object();
        for (const char* key : {"name", "extras"})
            if (material.contains(key)) bare[key] = std::move(material[key]);
        material = std::move(bare);
    });
    return sources;
}

std::vector<tinygltf::Buffer> load_buffers(Json& json, const GltfStorage& storage) {
    std::vector<tinygltf::Buffer> buffers;
    for_each_at(json, "buffers/*", [&](Json& buffer, const std::string&) {
        const Json& uri = buffer["uri"];
        const std::size_t index = buffers.size();
        buffers.emplace_back().data =
            storage.buffer(index, uri.is_null() ? std::string_view() : uri.get_ref<const std::string&>(),
                           buffer.at("byteLength").get<std::uint64_t>());
    });
    return buffers;
}

/// Removes the index of each primitive's indices, and returns them all. tinygltf would refuse those without a buffer
/// view. Primitives without attributes, which it would pass over, get an empty set of them.
std::vector<int> take_indices(Json& json) {
    std::vector<int> indices;
    for_each_at(json, "meshes/*/primitives/*", [&](Json& primitive, const std::string&) {
        indices.push_back(primitive["indices"].is_null() ? -1 : primitive["indices"].get<int>());
        primitive.erase("indices");
        if (primitive["attributes"].is_null()) primitive["attributes"] = Json::object();
    });
    return indices;
}

void restore_indices(const std::vector<int>& indices, tinygltf::Model& model) {
    std::vector<tinygltf::Primitive*> primitives;
    for (tinygltf::Mesh& mesh : model.meshes)
        for (tinygltf::Primitive& primitive : mesh.primitives) primitives.push_back(&primitive);
    if (primitives.size() != indices.size()) throw Error("not a valid glTF 2 file: some primitive is malformed");
    for (std::size_t number = 0; number < indices.size(); ++number) primitives[number]->indices = indices[number];
}

GltfDocument document_in(const GltfStorage& storage) {
    Json json = Json::parse(storage.json());
    check_depth(json);
    check_version(json);
    check_required_extensions(json);
    make_numbers_whole(json);
    check_placements(json);
    std::vector<std::vector<std::string>> lost_looks = lost_looks_in(json);
    GltfDocument document{{}, materials_in(json), take_uv_sources(json), std::move(lost_looks)};
    std::vector<tinygltf::Buffer> buffers = load_buffers(json, storage);
    const std::vector<int> indices = take_indices(json);
    for (const char* part : {"buffers", "images", "textures", "samplers", "animations", "cameras", "extensions"})
        json.erase(part);

    const std::string text = json.dump();
    json.clear();
    std::string error, warning;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&document.model, &error, &warning, text.data(), unsigned(text.size()),
                                                  ""))
        throw Error("not a valid glTF 2 file: {:.300}", error.substr(0, error.find('\n')));
    document.model.buffers = std::move(buffers);
    restore_indices(indices, document.model);
    return document;
}

} // namespace

GltfDocument load_gltf(const MeshSource& source) {
    try {
        return document_in(GltfStorage(source));
    } catch (const Json::exception& error) {
        // The library's message starts with a code in brackets.
        const std::string_view message = error.what();
        throw Error("not a valid glTF 2 file:{}", message.substr(message.find(']') + 1, 300));
    }
}

} // namespace voxflow::plugins::io
