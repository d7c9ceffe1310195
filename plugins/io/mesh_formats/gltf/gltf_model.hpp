#pragma once

#include "io/mesh_formats/mesh_source.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/volume/lattice.hpp>

#include <tiny_gltf.h>

namespace voxflow::plugins::io {

/// Has tinygltf parse the file and load its buffers, but not its images. Errors do not name the file.
tinygltf::Model load_gltf(const MeshSource& source);

/// Returns the item that the file refers to by this index. Throws if there is none; `what` names it in the message.
template <class Item>
const Item& item(const std::vector<Item>& items, int index, std::string_view what) {
    if (index < 0 || std::size_t(index) >= items.size())
        throw Error("it refers to {} {}, but has {}", what, index, items.size());
    return items[std::size_t(index)];
}

/// Returns the map of a 4 x 4 matrix, whose 16 numbers are given column after column.
Affine map_of_matrix(std::span<const double> numbers);
/// Returns the map that applies `inner` and then `outer`.
Affine composed(const Affine& outer, const Affine& inner);

struct PlacedNodes {
    /// These are the nodes of the default scene, depth first.
    std::vector<int> order;
    /// Each node of the file has a map from its own coordinates to the world's.
    std::vector<Affine> places;
};
PlacedNodes placed_nodes(const tinygltf::Model& model);

} // namespace voxflow::plugins::io
