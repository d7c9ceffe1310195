#include "io/mesh_formats/gltf/gltf_nodes.hpp"

#include "io/mesh_formats/gltf/gltf.hpp"

#include <set>

namespace voxflow::plugins::io {
namespace {

/// Returns the map that scales, rotates and then moves. Each of the three may be empty.
Affine map_of_steps(std::span<const double> scale, std::span<const double> rotation,
                    std::span<const double> translation) {
    const auto vector = [](std::span<const double> numbers, Vec3 fallback) {
        return numbers.size() >= 3 ? Vec3{numbers[0], numbers[1], numbers[2]} : fallback;
    };
    Affine map = Affine::scaled(vector(scale, Vec3::all(1)), vector(translation, {}));
    if (rotation.size() != 4) return map;
    // The rotation is a quaternion, which need not have length one.
    const Vec3 axis = vector(rotation, {});
    const double real = rotation[3], size = dot(axis, axis) + real * real;
    for (Vec3& column : map.axes) column += cross(axis, cross(axis, column) + column * real) * (2 / size);
    return map;
}

/// Returns the map from a node's coordinates to its parent's.
Affine placement_of(const tinygltf::Node& node) {
    return node.matrix.size() == 16 ? map_of_matrix(node.matrix)
                                    : map_of_steps(node.scale, node.rotation, node.translation);
}

std::vector<int> roots_of(const tinygltf::Model& model) {
    if (!model.scenes.empty()) return item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
    std::set<int> children;
    for (const tinygltf::Node& node : model.nodes) children.insert(node.children.begin(), node.children.end());
    std::vector<int> roots;
    for (int node = 0; node < std::ssize(model.nodes); ++node)
        if (!children.contains(node)) roots.push_back(node);
    return roots;
}

/// Returns the unit that a node's extras name, if all that the node does is to turn this unit into metres.
std::optional<LengthUnit> unit_scaled_by(const tinygltf::Node& node) {
    if (!node.extras.Has("unit")) return std::nullopt;
    const auto unit = length_unit_named(node.extras.Get("unit").Get<std::string>());
    if (!unit || placement_of(node) != Affine::scaled(Vec3::all(conversion_factor(*unit, LengthUnit::m))))
        return std::nullopt;
    return unit;
}

} // namespace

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
    const std::vector<int> roots = roots_of(model);
    std::optional<LengthUnit> own_unit;
    if (model.asset.generator == gltf_generator) {
        if (roots.size() == 1) own_unit = unit_scaled_by(item(model.nodes, roots[0], "node"));
        const auto names_unit = [](const tinygltf::Node& node) { return node.extras.Has("unit"); };
        nodes.unit = own_unit.value_or(std::ranges::any_of(model.nodes, names_unit) ? LengthUnit::m : LengthUnit::none);
    }
    std::vector<std::pair<int, Affine>> pending;
    const auto add = [&](const std::vector<int>& children, const Affine& outer) {
        for (auto child = children.rbegin(); child != children.rend(); ++child) pending.emplace_back(*child, outer);
    };
    add(roots, {});
    std::vector<bool> seen(model.nodes.size());
    while (!pending.empty()) {
        const auto [index, outer] = pending.back();
        pending.pop_back();
        const tinygltf::Node& node = item(model.nodes, index, "node");
        if (seen[std::size_t(index)]) throw Error("node {} is in the scene twice, or its own child", index);
        seen[std::size_t(index)] = true;
        nodes.order.push_back(index);
        // The scale to metres is left out, so that the numbers are those that were written.
        if (!own_unit || index != roots[0]) nodes.places[std::size_t(index)] = composed(outer, placement_of(node));
        add(node.children, nodes.places[std::size_t(index)]);
    }
    return nodes;
}

std::vector<Affine> instances_of(const tinygltf::Node& node, const GltfAccessors& accessors) {
    const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
    if (extension == node.extensions.end() || !extension->second.Has("attributes")) return {Affine{}};
    const tinygltf::Value& attributes = extension->second.Get("attributes");
    std::optional<std::size_t> count;
    const auto read = [&](const std::string& name, int width) {
        if (!attributes.Has(name)) return Attribute{name, Domain::vertex, 0};
        Attribute steps = accessors.read(attributes.Get(name).GetNumberAsInt(), width);
        const std::size_t items = steps.values.size() / std::size_t(steps.width);
        if (count.value_or(items) != items) throw Error("the lists of a node's instances differ in length");
        count = items;
        return steps;
    };
    const Attribute scales = read("SCALE", 3), rotations = read("ROTATION", 4), translations = read("TRANSLATION", 3);
    std::vector<Affine> instances;
    for (std::size_t instance = 0; instance < count.value_or(1); ++instance)
        instances.push_back(map_of_steps(scales[instance], rotations[instance], translations[instance]));
    return instances;
}

} // namespace voxflow::plugins::io
