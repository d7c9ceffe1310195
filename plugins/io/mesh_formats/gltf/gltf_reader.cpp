#include "io/mesh_formats/gltf/gltf.hpp"

#include "io/mesh_formats/gltf/gltf_materials.hpp"
#include "io/mesh_formats/gltf/gltf_meshes.hpp"
#include "io/mesh_formats/gltf/gltf_nodes.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/mesh/attributes.hpp>

#include <fmt/format.h>

#include <set>
#include <tuple>

namespace voxflow::plugins::io {
namespace {

double bytes_held_by(const MeshData& mesh) {
    std::size_t bytes = mesh.points.size() * sizeof(Vec3) + mesh.corners.size() * sizeof(VertexIndex);
    for (const Attribute& attribute : mesh.attributes) bytes += attribute.values.size() * sizeof(double);
    return double(bytes);
}

/// Puts the meshes of a file together, each where its nodes place it.
class SceneReader {
public:
    SceneReader(const GltfDocument& document, const MeshSource& source)
        : document_(document), model_(document.model), source_(source), accessors_(model_),
          meshes_(document, accessors_), nodes_(placed_nodes(model_)), scene_(meshes_.layout()) {
        for (const MeshDescription::Material& material : document.materials)
            contents_.materials.emplace_back(material, SceneContents::Elements{});
    }

    MeshData read() && {
        std::vector<bool> shown(model_.meshes.size());
        for (const int index : nodes_.order) {
            const tinygltf::Node& node = model_.nodes[std::size_t(index)];
            if (node.mesh < 0) continue;
            add_node(node, node.skin < 0 ? nodes_.places[std::size_t(index)] : place_of_skin(node.skin));
            shown[std::size_t(node.mesh)] = true;
        }
        // A file without a scene is a library of meshes.
        for (std::size_t mesh = 0; model_.scenes.empty() && mesh < shown.size(); ++mesh)
            if (!shown[mesh]) {
                begin_object(model_.meshes[mesh].name);
                append(meshes_.read(model_.meshes[mesh]), model_.meshes[mesh]);
            }
        warn_of_losses(model_.scenes.empty() ? 0 : std::ranges::count(shown, false));
        source_.set_unit(nodes_.unit);

        source_.describe(add_groups());
        if (scene_.corners.empty()) return std::move(scene_);
        std::erase_if(scene_.attributes,
                      [](const Attribute& one) { return one.domain == Domain::vertex && one.name != "color"; });
        move_to_vertices(scene_, "color");
        return std::move(scene_);
    }

private:
    void add_node(const tinygltf::Node& node, const Affine& place) {
        const tinygltf::Mesh& mesh = item(model_.meshes, node.mesh, "mesh");
        const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
        if (std::ranges::any_of(weights, [](double weight) { return weight != 0; })) unposed_ = true;
        MeshData part = meshes_.read(mesh);
        const std::vector<Affine> instances = instances_of(node, accessors_);
        require_memory(bytes_held_by(scene_) + bytes_held_by(part) * double(instances.size()), "its scene");
        begin_object(node.name.empty() ? mesh.name : node.name);
        const auto add_instance = [&](MeshData copy, const Affine& instance) {
            check_cancelled();
            transform_mesh(copy, composed(place, instance));
            append(std::move(copy), mesh);
        };
        for (std::size_t index = 0; index + 1 < instances.size(); ++index) add_instance(part, instances[index]);
        if (!instances.empty()) add_instance(std::move(part), instances.back());
    }

    /// Returns the place of a skinned mesh, which its joints give and not its node. At rest all joints agree, so the
    /// first is taken.
    Affine place_of_skin(int index) {
        const tinygltf::Skin& skin = item(model_.skins, index, "skin");
        const Attribute binds =
            skin.inverseBindMatrices < 0 ? Attribute{} : accessors_.read(skin.inverseBindMatrices, 16);
        Affine first;
        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
            const Affine bind = binds.values.size() < 16 * (joint + 1) ? Affine{} : map_of_matrix(binds[joint]);
            const Affine map = composed(item(nodes_.places, skin.joints[joint], "node"), bind);
            if (joint == 0) first = map;
            for (std::size_t axis = 0; axis < 3; ++axis)
                if (length(map.axes[axis] - first.axes[axis]) > 1e-3 * length(first.axes[axis])) unposed_ = true;
        }
        return first;
    }

    void begin_object(const std::string& name) { contents_.objects.emplace_back(name, SceneContents::Elements{}); }

    /// Appends what has been read of a mesh to the scene, as a part of the latest object.
    void append(MeshData part, const tinygltf::Mesh& mesh) {
        const Domain domain = part.corners.empty() ? Domain::vertex : Domain::face;
        std::vector<std::size_t>& of_object = contents_.objects.back().second[domain];
        for (std::size_t element = 0; element < part.count(domain); ++element)
            of_object.push_back(scene_.count(domain) + element);
        for (std::size_t primitive = 0; primitive < part.groups.size(); ++primitive) {
            const Group& group = part.groups[primitive];
            if (group.members.empty()) continue;
            const auto add_members = [&](SceneContents::Elements& elements) {
                for (const std::size_t member : group.members)
                    elements[group.domain].push_back(scene_.count(group.domain) + member);
            };
            const PrimitiveGroups groups = groups_of(mesh.primitives[primitive], document_);
            if (groups.material) {
                add_members(contents_.materials.at(*groups.material).second);
                const std::vector<std::string>& lost = document_.lost_looks.at(*groups.material);
                lost_looks_.insert(lost.begin(), lost.end());
            }
            for (const std::string& name : groups.others)
                add_members(contents_.groups.emplace_back(name, SceneContents::Elements{}).second);
        }
        part.groups.clear();
        append_mesh(scene_, part);
    }

    /// The only object of another program's small file keeps its name, but gets no group.
    MeshDescription add_groups() {
        std::optional<std::string> only_name;
        if (contents_.objects.size() == 1) {
            const bool is_small = model_.meshes.size() == 1 && model_.nodes.size() <= 2;
            const std::string& name = contents_.objects.front().first;
            if (name.empty() || (is_small && model_.asset.generator != gltf_generator)) only_name = name;
        }
        if (only_name) contents_.objects.clear();
        MeshDescription description = add_scene_groups(scene_, std::move(contents_));
        if (only_name && !only_name->empty()) description.objects = {{*only_name}};
        std::ranges::sort(scene_.groups, [](const Group& a, const Group& b) {
            return std::tie(a.name, a.domain) < std::tie(b.name, b.domain);
        });
        return description;
    }

    void warn_of_losses(std::ptrdiff_t hidden_meshes) const {
        if (unposed_)
            source_.warn(source_.file.name() + ": its meshes are read at rest, without their pose or morph weights");
        if (hidden_meshes > 0)
            source_.warn(fmt::format("{}: {} meshes that are not in the default scene were left out; export them in "
                                     "that scene to read them",
                                     source_.file.name(), hidden_meshes));
        if (!lost_looks_.empty()) source_.warn_of_lost_looks(fmt::format("{}", fmt::join(lost_looks_, ", ")));
        meshes_.warn_of_losses(source_);
    }

    const GltfDocument& document_;
    const tinygltf::Model& model_;
    const MeshSource& source_;
    GltfAccessors accessors_;
    GltfMeshes meshes_;
    PlacedNodes nodes_;
    MeshData scene_;
    SceneContents contents_;
    std::set<std::string> lost_looks_;
    /// The file has a pose or morph weights that were not applied.
    bool unposed_ = false;
};

} // namespace

MeshData read_gltf(const MeshSource& source) {
    try {
        return SceneReader(load_gltf(source), source).read();
    } catch (const std::runtime_error& error) {
        throw Error("{}: {}", source.file.name(), error.what());
    }
}

} // namespace voxflow::plugins::io
