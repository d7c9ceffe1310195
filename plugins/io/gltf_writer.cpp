#include "mesh_writers.hpp"

#include <voxflow/attributes.hpp>
#include <voxflow/datum.hpp>
#include <voxflow/error.hpp>
#include <voxflow/triangulation.hpp>

#include <nlohmann/json.hpp>
#include <tiny_gltf.h>

#include <cstring>
#include <fstream>

namespace voxflow::io {
namespace {

/// glTF has attributes only on vertices, so a vertex is split wherever its corners differ.
class SplitVertices {
public:
    explicit SplitVertices(const MeshData& mesh)
        : mesh_(mesh), next_copy_(mesh.points.size(), 0), corner_of_(mesh.points.size(), none) {
        for (const auto& [name, least, most] :
             {std::tuple("normal", 3, 3), std::tuple("uv", 2, 2), std::tuple("color", 3, 4)})
            for (const Domain domain : {Domain::corner, Domain::vertex, Domain::face}) {
                const Attribute* found = mesh.attribute(name, domain);
                if (found == nullptr || found->width < least || found->width > most) continue;
                attributes_.push_back(domain == Domain::face ? on_corners(mesh, *found) : *found);
                break;
            }
        for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) of_corner_.push_back(copy_for(corner));
    }

    const std::vector<Attribute>& attributes() const { return attributes_; }
    std::size_t size() const { return corner_of_.size(); }
    VertexIndex of_corner(std::size_t corner) const { return of_corner_[corner]; }
    Vec3 position(std::size_t copy) const { return mesh_.points[original(copy)]; }

    double value(const Attribute& attribute, std::size_t copy, std::size_t part) const {
        if (attribute.domain == Domain::vertex) return attribute[original(copy)][part];
        return corner_of_[copy] == none ? default_value(attribute) : attribute[corner_of_[copy]][part];
    }

private:
    static constexpr std::size_t none = SIZE_MAX;

    std::size_t original(std::size_t copy) const {
        return copy < mesh_.points.size() ? copy : mesh_.corners[corner_of_[copy]];
    }

    /// A vertex's copies are a list. Only the latest few are looked at, so that a fan of any size stays quick.
    VertexIndex copy_for(std::size_t corner) {
        const VertexIndex vertex = mesh_.corners[corner];
        if (corner_of_[vertex] == none) corner_of_[vertex] = corner;
        VertexIndex copy = vertex;
        for (int left = 16; left > 0; --left) {
            const auto agrees = [&](const Attribute& one) {
                return one.domain == Domain::vertex || std::ranges::equal(one[corner], one[corner_of_[copy]]);
            };
            if (std::ranges::all_of(attributes_, agrees)) return copy;
            if ((copy = next_copy_[copy]) == 0) break;
        }
        corner_of_.push_back(corner);
        const VertexIndex earlier = std::exchange(next_copy_[vertex], VertexIndex(size() - 1));
        next_copy_.push_back(earlier);
        return VertexIndex(size() - 1);
    }

    const MeshData& mesh_;
    std::vector<Attribute> attributes_;
    std::vector<VertexIndex> next_copy_, of_corner_;
    std::vector<std::size_t> corner_of_;
};

class ModelBuilder {
public:
    explicit ModelBuilder(tinygltf::Model& model) : model_(model) {}

    void add(const MeshData& mesh, Vec3 origin) {
        model_.buffers.emplace_back();
        const SplitVertices vertices(mesh);
        tinygltf::Primitive shared;
        shared.mode = mesh.corners.empty() ? TINYGLTF_MODE_POINTS : TINYGLTF_MODE_TRIANGLES;
        shared.attributes["POSITION"] = add_positions(vertices, origin);
        for (const Attribute& attribute : vertices.attributes())
            shared.attributes[attribute.name == "normal" ? "NORMAL"
                              : attribute.name == "uv"   ? "TEXCOORD_0"
                                                         : "COLOR_0"] = add_attribute(vertices, attribute);

        const Memberships groups(mesh, mesh.corners.empty() ? Domain::vertex : Domain::face);
        std::vector<std::vector<VertexIndex>> indices(groups.set_count());
        for (std::size_t vertex = 0; mesh.corners.empty() && vertex < mesh.points.size(); ++vertex)
            indices[groups.set_of(vertex)].push_back(VertexIndex(vertex));
        for_each_triangle(mesh, [&](std::size_t face, const CornerTriangle& corners) {
            for (const std::size_t corner : corners) indices[groups.set_of(face)].push_back(vertices.of_corner(corner));
        });
        auto& primitives = model_.meshes.emplace_back().primitives;
        for (std::uint32_t set = 0; set < indices.size(); ++set) {
            if (indices[set].empty()) continue;
            primitives.push_back(shared);
            primitives.back().indices = add_accessor(indices[set], 1);
            if (set != 0) primitives.back().material = add_material(mesh, groups.groups_in(set));
        }
        tinygltf::Node& node = model_.nodes.emplace_back();
        node.mesh = 0;
        if (origin != Vec3{}) node.translation = {origin.x, origin.y, origin.z};
        model_.scenes.emplace_back().nodes = {0};
        model_.defaultScene = 0;
    }

private:
    template <class T>
    int add_accessor(const std::vector<T>& numbers, int width) {
        auto& bytes = model_.buffers.front().data;
        tinygltf::BufferView& view = model_.bufferViews.emplace_back();
        view.buffer = 0;
        view.byteOffset = bytes.size();
        view.byteLength = numbers.size() * sizeof(T);
        view.target = width == 1 ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER;
        bytes.resize(view.byteOffset + view.byteLength);
        std::memcpy(&bytes[view.byteOffset], numbers.data(), view.byteLength);
        tinygltf::Accessor& accessor = model_.accessors.emplace_back();
        accessor.bufferView = int(model_.bufferViews.size()) - 1;
        accessor.componentType = width == 1 ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
        accessor.type = std::array{TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3,
                                   TINYGLTF_TYPE_VEC4}[std::size_t(width - 1)];
        accessor.count = numbers.size() / std::size_t(width);
        return int(model_.accessors.size()) - 1;
    }

    int add_positions(const SplitVertices& vertices, Vec3 origin) {
        std::vector<float> numbers;
        Extent extent;
        for (std::size_t copy = 0; copy < vertices.size(); ++copy) {
            const Vec3 point = vertices.position(copy) - origin;
            numbers.insert(numbers.end(), {float(point.x), float(point.y), float(point.z)});
            extent.add(point);
        }
        const int index = add_accessor(numbers, 3);
        model_.accessors.back().minValues = {float(extent.min.x), float(extent.min.y), float(extent.min.z)};
        model_.accessors.back().maxValues = {float(extent.max.x), float(extent.max.y), float(extent.max.z)};
        return index;
    }

    int add_attribute(const SplitVertices& vertices, const Attribute& attribute) {
        std::vector<float> numbers;
        for (std::size_t copy = 0; copy < vertices.size(); ++copy) {
            const auto value = [&](std::size_t part) { return vertices.value(attribute, copy, part); };
            if (attribute.name == "uv") {
                numbers.insert(numbers.end(), {float(value(0)), float(1 - value(1))}); // glTF counts v from the top
            } else if (attribute.name == "normal") {
                const Vec3 unit = normalized({value(0), value(1), value(2)}),
                           normal = dot(unit, unit) > 0.5 ? unit : Vec3{0, 0, 1};
                numbers.insert(numbers.end(), {float(normal.x), float(normal.y), float(normal.z)});
            } else {
                for (std::size_t part = 0; part < std::size_t(attribute.width); ++part)
                    numbers.push_back(float(std::clamp(value(part), 0.0, 1.0)));
            }
        }
        return add_accessor(numbers, attribute.width);
    }

    int add_material(const MeshData& mesh, const std::vector<std::size_t>& groups) {
        tinygltf::Material& material = model_.materials.emplace_back();
        material.pbrMetallicRoughness.metallicFactor = 0;
        tinygltf::Value::Array names;
        for (const std::size_t group : groups) {
            const std::string name = nlohmann::json::parse(Datum(mesh.groups[group].name).json()); // as valid UTF-8
            material.name += (names.empty() ? "" : "+") + name;
            names.emplace_back(name);
        }
        if (names.size() > 1)
            material.extras = tinygltf::Value(tinygltf::Value::Object{{"groups", tinygltf::Value(names)}});
        return int(model_.materials.size()) - 1;
    }

    tinygltf::Model& model_;
};

} // namespace

void write_gltf(const Mesh& mesh, File& file, const MeshWriteOptions& options) {
    const auto require_room = [&](double bytes) {
        if (bytes > (options.ascii ? 0x1p31 : 0x1p32 - 0x1p24))
            throw Error("{}: the mesh is past this format's limit of {} GiB; write PLY", file.name(),
                        options.ascii ? 2 : 4);
    };
    require_room(12 * double(mesh.counts().vertices + mesh.counts().triangles()));
    tinygltf::Model model;
    model.asset.version = "2.0";
    model.asset.generator = "voxflow";
    if (mesh.counts().vertices > 0) {
        ModelBuilder(model).add(mesh.whole(), needs_doubles(mesh) ? mesh.extent().center() : Vec3{});
        require_room(double(model.buffers.front().data.size()));
    }
    std::ofstream stream(file.path(), std::ios::binary);
    tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, !options.ascii);
    if (!stream.flush()) throw Error("{}: cannot be written: {}", file.name(), std::strerror(errno));
}

} // namespace voxflow::io
