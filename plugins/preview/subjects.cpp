#include "preview/subjects.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::preview {

std::vector<NamedMesh> named_meshes(const Context& context, const Input<std::vector<Mesh>>& input) {
    const std::vector<std::string>& names = context.link_names(input);
    std::vector<NamedMesh> meshes;
    for (const Mesh& mesh : context[input]) meshes.push_back({names[meshes.size()], mesh});
    return meshes;
}

Subjects subjects_of(Context& context, const Input<std::vector<std::variant<Mesh, Volume>>>& input) {
    const auto values = context[input];
    const std::vector<std::string>& names = context.link_names(input);
    Subjects subjects;
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (const Mesh* mesh = std::get_if<Mesh>(&values[index])) {
            subjects.meshes.push_back({names[index], *mesh});
            continue;
        }
        if (values.size() > 1)
            throw Error("\"{}\" is a volume, which needs a picture of its own; or show its marching_cubes",
                        names[index]);
        const auto& volume = std::get<Volume>(values[index]);
        if (volume.bounds().empty()) context.warn("there is nothing to show: the volume has no voxel");
        subjects.volume = volume.kind() == Kind::vector ? magnitude(volume) : volume;
    }
    return subjects;
}

Scene reported_scene(Context& context, const std::vector<NamedMesh>& meshes, const SceneOptions& options) {
    Scene scene = scene_of(meshes, options);
    std::size_t triangles = 0, points = 0;
    for (const Figure& figure : scene.figures) {
        triangles += figure.triangle_count();
        points += figure.dots.size();
    }
    if (triangles + points == 0) context.warn("there is nothing to show: the inputs are empty");
    context.fact("triangles", triangles);
    context.fact("points", points);
    context.fact("thinned", std::ranges::any_of(scene.figures, &Figure::thinned));
    return scene;
}

} // namespace voxflow::plugins::preview
