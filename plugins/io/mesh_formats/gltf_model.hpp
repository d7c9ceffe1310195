#pragma once

#include "io/mesh_formats/mesh_readers.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/volume/lattice.hpp>

#include <tiny_gltf.h>

/// A glTF file as tinygltf has it, and the places of its nodes.
namespace voxflow::plugins::io {

tinygltf::Model load_gltf(const MeshSource& source);

template <class Item>
const Item& item(const std::vector<Item>& items, int index, std::string_view what) {
    if (index < 0 || std::size_t(index) >= items.size())
        throw Error("it refers to {} {}, but has {}", what, index, items.size());
    return items[std::size_t(index)];
}

/// Of 16 numbers, column after column.
Affine map_of_matrix(std::span<const double> numbers);
Affine composed(const Affine& outer, const Affine& inner);

struct PlacedNodes {
    std::vector<int> order;     ///< those of the default scene, depth first
    std::vector<Affine> places; ///< in the world, for each node of the file
};
PlacedNodes placed_nodes(const tinygltf::Model& model);

} // namespace voxflow::plugins::io
