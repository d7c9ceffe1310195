#pragma once

#include "io/mesh_formats/mesh_source.hpp"

#include <voxflow/core/affine.hpp>
#include <voxflow/core/error.hpp>

#include <tiny_gltf.h>

namespace voxflow::plugins::io {

/// Says where the main texture of a material takes its UVs from.
struct UvSource {
    std::string attribute = "TEXCOORD_0";
    /// This is the map of KHR_texture_transform, which also undoes a quantisation. Its x and y are glTF's u and v.
    Affine map;
};

/// Holds what a glTF file says about its geometry.
struct GltfDocument {
    /// The model has its buffers, but no images or animations. Its materials have only their names and extras.
    tinygltf::Model model;
    /// Each material of the model has an entry in each of these.
    std::vector<MeshDescription::Material> materials;
    std::vector<UvSource> uv_sources;
    /// These name what a material has and a mesh cannot keep, such as "textures".
    std::vector<std::vector<std::string>> lost_looks = {};
};

/// Checks the file's JSON, has tinygltf parse it, and loads its buffers. Errors do not name the file.
GltfDocument load_gltf(const MeshSource& source);

/// Returns the item that the file refers to by this index. Throws if there is none; `what` names it in the message.
template <class Item>
const Item& item(const std::vector<Item>& items, int index, std::string_view what) {
    if (index < 0 || std::size_t(index) >= items.size())
        throw Error("it refers to {} {}, but has {}", what, index, items.size());
    return items[std::size_t(index)];
}

} // namespace voxflow::plugins::io
