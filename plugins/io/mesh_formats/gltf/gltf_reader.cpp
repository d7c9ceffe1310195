#include "io/mesh_formats/gltf/gltf.hpp"

#include "io/mesh_formats/gltf/gltf_model.hpp"
#include "io/mesh_formats/weld_seams.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/mesh/attributes.hpp>

#include <cstring>
#include <map>
#include <numeric>

namespace voxflow::plugins::io {
namespace {

SampleType type_of(int component) {
    switch (component) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return SampleType::int8;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return SampleType::uint8;
    case TINYGLTF_COMPONENT_TYPE_SHORT: return SampleType::int16;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return SampleType::uint16;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return SampleType::uint32;
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return SampleType::float32;
    default: throw Error("it has numbers of the unknown type {}", component);
    }
}

class SceneReader {
public:
    SceneReader(const tinygltf::Model& model, const MeshSource& source) : model_(model), source_(source) {
        for (const auto& buffer : model.buffers) stored_bytes_ += buffer.data.size();
        for (const auto& mesh : model.meshes)
            for (const auto& primitive : mesh.primitives) declare(primitive);
    }

    MeshData read() {
        MeshData scene = layout_;
        if (model_.scenes.empty())
            for (const auto& mesh : model_.meshes) append(read_mesh(mesh), mesh.name, scene);
        const PlacedNodes nodes = placed_nodes(model_);
        for (const int index : nodes.order) {
            const tinygltf::Node& node = model_.nodes[std::size_t(index)];
            if (node.mesh < 0) continue;
            const tinygltf::Mesh& mesh = item(model_.meshes, node.mesh, "mesh");
            MeshData part = read_mesh(mesh);
            transform_mesh(part, node.skin < 0 ? nodes.places[std::size_t(index)] : place_of_skin(node.skin, nodes));
            const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
            if (std::ranges::any_of(weights, [](double weight) { return weight != 0; })) unposed_ = true;
            append(std::move(part), node.name.empty() ? mesh.name : node.name, scene);
        }
        if (unposed_)
            source_.warn(source_.file.name() + ": its meshes are read at rest, without their pose or morph weights");
        if (lines_ > 0)
            source_.warn(fmt::format("{}: {} primitives of lines were left out", source_.file.name(), lines_));
        for (auto& [key, members] : groups_) scene.groups.push_back({key.first, key.second, std::move(members)});
        if (scene.corners.empty()) return scene;
        std::erase_if(scene.attributes,
                      [](const Attribute& one) { return one.domain == Domain::vertex && one.name != "color"; });
        move_to_vertices(scene, "color");
        return scene;
    }

private:
    struct Known {
        const char *gltf_name, *name;
        int width;
    };
    static constexpr std::array<Known, 3> known{
        {{"NORMAL", "normal", 3}, {"TEXCOORD_0", "uv", 2}, {"COLOR_0", "color", 4}}};

    static bool is_points(const tinygltf::Primitive& primitive) { return primitive.mode == TINYGLTF_MODE_POINTS; }

    /// Returns the place of a skinned mesh, which its joints give and not its node. At rest all joints agree, so the
    /// first is taken.
    Affine place_of_skin(int index, const PlacedNodes& nodes) {
        const tinygltf::Skin& skin = item(model_.skins, index, "skin");
        const Attribute binds =
            skin.inverseBindMatrices < 0 ? Attribute{} : read_accessor(skin.inverseBindMatrices, 16);
        Affine first;
        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
            const Affine bind = binds.values.size() < 16 * (joint + 1) ? Affine{} : map_of_matrix(binds[joint]);
            const Affine map = composed(item(nodes.places, skin.joints[joint], "node"), bind);
            if (joint == 0) first = map;
            for (std::size_t axis = 0; axis < 3; ++axis)
                if (length(map.axes[axis] - first.axes[axis]) > 1e-3 * length(first.axes[axis])) unposed_ = true;
        }
        return first;
    }

    /// Appends an object to the scene. In a file of several objects, each one's name becomes a group too.
    void append(MeshData part, const std::string& name, MeshData& scene) {
        if (!name.empty() && (model_.meshes.size() > 1 || model_.nodes.size() > 2)) {
            const Domain domain = part.corners.empty() ? Domain::vertex : Domain::face;
            auto& all = part.ensure_group(name, domain).members;
            all.resize(part.count(domain));
            std::iota(all.begin(), all.end(), std::size_t{0});
        }
        for (const Group& group : std::exchange(part.groups, {})) {
            auto& members = groups_[{group.name, group.domain}];
            for (const std::size_t member : group.members) members.push_back(scene.count(group.domain) + member);
        }
        append_mesh(scene, part);
    }

    /// Returns the groups that a primitive's material stands for. That is the material's name, unless it lists several
    /// groups, as in the files that `write_gltf` makes.
    std::vector<std::string> groups_of(const tinygltf::Primitive& primitive) const {
        if (primitive.material < 0) return {};
        const tinygltf::Material& material = item(model_.materials, primitive.material, "material");
        std::vector<std::string> names;
        for (int index = 0;
             material.extras.Has("groups") && std::size_t(index) < material.extras.Get("groups").ArrayLen(); ++index)
            names.push_back(material.extras.Get("groups").Get(index).Get<std::string>());
        if (names.empty())
            names.push_back(material.name.empty() ? fmt::format("material_{}", primitive.material) : material.name);
        return names;
    }

    /// Adds a primitive's attributes to the layout. Those of triangles go on the corners, since they differ across the
    /// seams.
    void declare(const tinygltf::Primitive& primitive) {
        for (const Known& one : known) {
            const Domain domain = is_points(primitive) ? Domain::vertex : Domain::corner;
            if (primitive.attributes.contains(one.gltf_name) && layout_.attribute(one.name, domain) == nullptr)
                layout_.attributes.push_back(
                    {one.name, domain, one.width, one.width == 4 ? SampleType::uint8 : SampleType::float32});
        }
    }

    /// Decodes `count` items of `width` numbers each, from `offset` on in a buffer view.
    std::vector<double> numbers_in(int view_index, std::size_t offset, std::size_t count, std::size_t width,
                                   int component, bool normalised) const {
        const tinygltf::BufferView& view = item(model_.bufferViews, view_index, "buffer view");
        const auto& bytes = item(model_.buffers, view.buffer, "buffer").data;
        const std::size_t size = width * size_of(type_of(component)), stride = std::max(view.byteStride, size);
        if (double(view.byteOffset) + double(view.byteLength) > double(bytes.size()) ||
            (count > 0 && double(offset) + double(count - 1) * double(stride) + double(size) > double(view.byteLength)))
            throw Error("{} items at byte {} of buffer view {} run past its end", count, offset, view_index);
        std::vector<double> numbers(count * width);
        with_sample_type(type_of(component), [&]<class T>(T value) {
            const bool scaled = normalised && std::is_integral_v<T>;
            for (std::size_t index = 0; index < numbers.size(); ++index) {
                std::memcpy(&value,
                            &bytes[view.byteOffset + offset + index / width * stride + index % width * sizeof value],
                            sizeof value);
                numbers[index] =
                    scaled ? std::max(double(value) / double(std::numeric_limits<T>::max()), -1.0) : double(value);
            }
        });
        return numbers;
    }

    Attribute read_accessor(int index, int least_width) const {
        const tinygltf::Accessor& accessor = item(model_.accessors, index, "accessor");
        Attribute result{"", Domain::vertex, tinygltf::GetNumComponentsInType(std::uint32_t(accessor.type))};
        if (result.width < least_width)
            throw Error("accessor {} has fewer than {} numbers an item", index, least_width);
        if (accessor.count > stored_bytes_)
            throw Error("accessor {} promises {} items, which the file is too short for", index, accessor.count);
        const auto width = std::size_t(result.width);
        if (accessor.bufferView < 0) result.values.resize(accessor.count * width);
        else
            result.values = numbers_in(accessor.bufferView, accessor.byteOffset, accessor.count, width,
                                       accessor.componentType, accessor.normalized);
        if (!accessor.sparse.isSparse) return result;
        const auto& sparse = accessor.sparse;
        const auto count = std::size_t(sparse.count);
        const auto places = numbers_in(sparse.indices.bufferView, std::size_t(sparse.indices.byteOffset), count, 1,
                                       sparse.indices.componentType, false);
        const auto values = numbers_in(sparse.values.bufferView, std::size_t(sparse.values.byteOffset), count, width,
                                       accessor.componentType, accessor.normalized);
        for (std::size_t change = 0; change < count; ++change) {
            if (!(places[change] >= 0 && places[change] < double(accessor.count)))
                throw Error("accessor {} changes an item that it does not have", index);
            std::copy_n(&values[change * width], width, result[std::size_t(places[change])].begin());
        }
        return result;
    }

    /// Returns the vertices that a primitive uses, in the order of its corners or points. Strips and fans become
    /// separate triangles.
    std::vector<VertexIndex> read_indices(const tinygltf::Primitive& primitive, std::size_t vertices) const {
        std::vector<VertexIndex> order(primitive.indices < 0 ? vertices : 0), corners;
        std::iota(order.begin(), order.end(), 0U);
        if (primitive.indices >= 0)
            for (const double index : read_accessor(primitive.indices, 1).values) {
                if (!(index >= 0 && index < double(vertices)))
                    throw Error("accessor {} refers to vertex {}, but there are {}", primitive.indices, index,
                                vertices);
                order.push_back(VertexIndex(index));
            }
        if (primitive.mode == TINYGLTF_MODE_TRIANGLES && order.size() % 3 != 0)
            throw Error("a primitive's {} corners make no whole triangles", order.size());
        if (primitive.mode == TINYGLTF_MODE_TRIANGLES || is_points(primitive)) return order;
        for (std::size_t last = 2; last < order.size(); ++last) {
            if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN)
                corners.insert(corners.end(), {order[0], order[last - 1], order[last]});
            else corners.insert(corners.end(), {order[last - 2], order[last - 1 + last % 2], order[last - last % 2]});
        }
        return corners;
    }

    /// Primitives often share their arrays, so each is decoded once for a mesh.
    const Attribute& shared_accessor(int index, int least_width) {
        const auto key = std::pair(index, least_width);
        if (!decoded_.contains(key)) decoded_[key] = read_accessor(index, least_width);
        return decoded_[key];
    }

    MeshData read_mesh(const tinygltf::Mesh& mesh) {
        check_cancelled();
        decoded_.clear();
        first_vertex_.clear();
        MeshData result = layout_;
        for (const auto& primitive : mesh.primitives) {
            if (primitive.mode >= TINYGLTF_MODE_LINE && primitive.mode <= TINYGLTF_MODE_LINE_STRIP) ++lines_;
            else if (primitive.attributes.contains("POSITION")) add_primitive(primitive, result);
        }
        for (Group& group : result.groups) {
            std::ranges::sort(group.members);
            group.members.erase(std::unique(group.members.begin(), group.members.end()), group.members.end());
        }
        return result.corners.empty() ? result : welded(std::move(result));
    }

    void add_primitive(const tinygltf::Primitive& primitive, MeshData& mesh) {
        const Attribute& positions = shared_accessor(primitive.attributes.at("POSITION"), 3);
        const std::size_t count = positions.values.size() / std::size_t(positions.width);
        const auto [first, is_new] = first_vertex_.try_emplace(primitive.attributes, mesh.points.size());
        std::vector<VertexIndex> all(is_new ? count : 0);
        std::iota(all.begin(), all.end(), 0U);
        for (const VertexIndex vertex : all) {
            mesh.points.push_back({positions[vertex][0], positions[vertex][1], positions[vertex][2]});
            if (!is_finite(mesh.points.back()))
                throw Error("vertex {} of accessor {} is not finite", vertex, primitive.attributes.at("POSITION"));
        }
        const std::vector<VertexIndex> used = read_indices(primitive, count);
        const std::size_t first_face = mesh.face_count();
        for (std::size_t index = 0; !is_points(primitive) && index < used.size(); ++index)
            mesh.corners.push_back(VertexIndex(first->second + used[index]));
        for (Attribute& attribute : mesh.attributes)
            if (attribute.domain == Domain::vertex || !is_points(primitive))
                add_values(primitive, count, attribute.domain == Domain::vertex ? all : used, attribute);
        for (const std::string& name : groups_of(primitive)) {
            auto& members = mesh.ensure_group(name, is_points(primitive) ? Domain::vertex : Domain::face).members;
            for (std::size_t face = first_face; face < mesh.face_count(); ++face) members.push_back(face);
            for (std::size_t index = 0; is_points(primitive) && index < used.size(); ++index)
                members.push_back(first->second + used[index]);
        }
    }

    /// Appends a primitive's values at these of its `count` vertices to an attribute, or defaults if it has no such
    /// values.
    void add_values(const tinygltf::Primitive& primitive, std::size_t count, const std::vector<VertexIndex>& vertices,
                    Attribute& target) {
        const std::size_t first = target.values.size() / std::size_t(target.width);
        target.values.resize((first + vertices.size()) * std::size_t(target.width), default_value(target));
        const auto found = primitive.attributes.find(std::ranges::find(known, target.name, &Known::name)->gltf_name);
        if (found == primitive.attributes.end()) return;
        const Attribute& source = shared_accessor(found->second, std::min(target.width, 3));
        if (source.values.size() != count * std::size_t(source.width))
            throw Error("accessor {} has not one item for each vertex", found->second);
        for (std::size_t index = 0; index < vertices.size(); ++index) {
            std::copy_n(source[vertices[index]].begin(), std::min(source.width, target.width),
                        target[first + index].begin());
            // glTF counts v from the top.
            if (target.name == "uv") target[first + index][1] = 1 - target[first + index][1];
        }
    }

    const tinygltf::Model& model_;
    const MeshSource& source_;
    /// This mesh has no elements. It names the attributes that every object gets.
    MeshData layout_;
    std::map<std::pair<std::string, Domain>, std::vector<std::size_t>> groups_;
    std::size_t stored_bytes_ = 0, lines_ = 0;
    /// The file has a pose or morph weights that were not applied.
    bool unposed_ = false;
    std::map<std::pair<int, int>, Attribute> decoded_;
    /// Each set of vertex arrays in the current mesh starts at this vertex.
    std::map<std::map<std::string, int>, std::size_t> first_vertex_;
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
