#pragma once

#include "io/mesh_formats/gltf/gltf_accessors.hpp"

namespace voxflow::plugins::io {

/// Returns the map of a 4 x 4 matrix, whose 16 numbers are given column after column.
Affine map_of_matrix(std::span<const double> numbers);
/// Returns the map that applies `inner` and then `outer`.
Affine composed(const Affine& outer, const Affine& inner);

struct PlacedNodes {
    /// These are the nodes of the default scene, depth first. Without a scene, they are all nodes.
    std::vector<int> order;
    /// Each node of the file has a map from its own coordinates to the world's.
    std::vector<Affine> places;
    /// The world's coordinates are in this unit. It is the metre, unless `write_gltf` made the file.
    LengthUnit unit = LengthUnit::m;
};
PlacedNodes placed_nodes(const tinygltf::Model& model);

/// Returns where each copy of a node's mesh lies within the node. Without EXT_mesh_gpu_instancing there is one copy.
std::vector<Affine> instances_of(const tinygltf::Node& node, const GltfAccessors& accessors);

} // namespace voxflow::plugins::io
