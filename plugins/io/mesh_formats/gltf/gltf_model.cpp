#include "io/mesh_formats/gltf/gltf_model.hpp"

#include "io/codecs/text_reader.hpp"

namespace fs = std::filesystem;

namespace voxflow::plugins::io {
namespace {

/// Returns the map from a node's coordinates to its parent's.
Affine placement_of(const tinygltf::Node& node) {
    if (node.matrix.size() == 16) return map_of_matrix(node.matrix);
    const auto vector = [](const std::vector<double>& numbers, Vec3 fallback) {
        return numbers.size() >= 3 ? Vec3{numbers[0], numbers[1], numbers[2]} : fallback;
    };
    Affine map = Affine::scaled(vector(node.scale, Vec3::all(1)), vector(node.translation, {}));
    if (node.rotation.size() != 4) return map;
    // The rotation is a quaternion, which need not have length one.
    const Vec3 axis = vector(node.rotation, {});
    const double real = node.rotation[3], size = dot(axis, axis) + real * real;
    for (Vec3& column : map.axes) column += cross(axis, cross(axis, column) + column * real) * (2 / size);
    return map;
}

/// Returns callbacks that list the files that are read in `opened`. Only tinygltf knows their names, once it has
/// decoded the URIs.
tinygltf::FsCallbacks file_callbacks(std::vector<std::string>& opened) {
    static constexpr auto is_file = [](const std::string& path, void*) {
        std::error_code ignored;
        return fs::is_regular_file(path, ignored);
    };
    // A plus sign in a URI becomes a blank in tinygltf, so a missing file is looked for with plus signs.
    const auto with_plus_signs = [](const std::string& path, void*) {
        std::string name = fs::path(path).filename();
        std::ranges::replace(name, ' ', '+');
        return is_file(path, nullptr) ? path : fs::path(path).replace_filename(name).string();
    };
    const auto read = [](std::vector<unsigned char>* bytes, std::string* error, const std::string& path, void* list) {
        static_cast<std::vector<std::string>*>(list)->push_back(path);
        return tinygltf::ReadWholeFile(bytes, error, path, nullptr);
    };
    return {is_file, with_plus_signs, read, nullptr, &opened};
}

} // namespace

tinygltf::Model load_gltf(const MeshSource& source) {
    if (source.file.size() > UINT32_MAX) throw Error("it is larger than the limit of 4 GiB");
    const std::string bytes = read_bytes(source.file);
    const fs::path folder = fs::absolute(source.file.name()).parent_path();
    tinygltf::TinyGLTF loader;
    loader.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int, const unsigned char*, int,
                             void*) { return true; },
                          nullptr);
    std::vector<std::string> opened;
    loader.SetFsCallbacks(file_callbacks(opened));
    tinygltf::Model model;
    std::string error, warning;
    const bool loaded =
        bytes.starts_with("glTF")
            ? loader.LoadBinaryFromMemory(&model, &error, &warning,
                                          reinterpret_cast<const unsigned char*>(bytes.data()), unsigned(bytes.size()),
                                          folder)
            : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), unsigned(bytes.size()), folder);
    for (const std::string& extension : model.extensionsRequired)
        if (extension.ends_with("_compression") || extension.ends_with("_instancing"))
            throw Error("it needs {}, which is not supported", extension);
    if (std::ranges::count(model.extensionsUsed, "EXT_mesh_gpu_instancing") > 0)
        source.warn(source.file.name() + ": each instanced mesh is read only once");
    if (!loaded)
        throw Error("not a valid glTF 2 file: {}", error.substr(0, std::min<std::size_t>(error.find('\n'), 300)));
    for (const std::string& path : opened) source.depends_on(path);
    return model;
}

Affine map_of_matrix(std::span<const double> numbers) {
    const auto column = [&](std::size_t first) { return Vec3{numbers[first], numbers[first + 1], numbers[first + 2]}; };
    return {{column(0), column(4), column(8)}, column(12)};
}

Affine composed(const Affine& outer, const Affine& inner) {
    Affine map{inner.axes, outer.to_world(inner.origin)};
    for (Vec3& axis : map.axes) axis = Affine{outer.axes, {}}.to_world(axis);
    return map;
}

PlacedNodes placed_nodes(const tinygltf::Model& model) {
    PlacedNodes nodes{{}, std::vector<Affine>(model.nodes.size())};
    if (model.scenes.empty()) return nodes;
    std::vector<std::pair<int, Affine>> pending;
    const auto add = [&](const std::vector<int>& children, const Affine& outer) {
        for (auto child = children.rbegin(); child != children.rend(); ++child) pending.emplace_back(*child, outer);
    };
    add(item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes, {});
    std::vector<bool> seen(model.nodes.size());
    while (!pending.empty()) {
        const auto [index, outer] = pending.back();
        pending.pop_back();
        const tinygltf::Node& node = item(model.nodes, index, "node");
        if (seen[std::size_t(index)]) throw Error("node {} is in the scene twice, or its own child", index);
        seen[std::size_t(index)] = true;
        nodes.order.push_back(index);
        nodes.places[std::size_t(index)] = composed(outer, placement_of(node));
        add(node.children, nodes.places[std::size_t(index)]);
    }
    return nodes;
}

} // namespace voxflow::plugins::io
