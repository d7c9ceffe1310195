#pragma once

#include "preview/scene/scene.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/volume.hpp>

#include <variant>

/// These functions turn the values that are linked to a node into what it shows, and tell the run what that is.
namespace voxflow::plugins::preview {

/// A picture shows either one volume or any number of meshes.
struct Subjects {
    std::optional<Volume> volume = {};
    std::vector<NamedMesh> meshes = {};
};

/// Gives each mesh the name of its link.
std::vector<NamedMesh> named_meshes(const Context& context, const Input<std::vector<Mesh>>& input);

/// Sorts out the values of an input. Throws if a volume is not the only one, and warns if it has no voxel.
Subjects subjects_of(Context& context, const Input<std::vector<std::variant<Mesh, Volume>>>& input);

/// Returns the scene of the meshes. Records the facts `triangles`, `points` and `thinned`, and warns if it is empty.
Scene reported_scene(Context& context, const std::vector<NamedMesh>& meshes, const SceneOptions& options);

} // namespace voxflow::plugins::preview
