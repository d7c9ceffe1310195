#include "io/mesh_formats/gltf/gltf_parts.hpp"

#include <voxflow/geometry/triangulation.hpp>
#include <voxflow/mesh/attributes.hpp>

namespace voxflow::plugins::io {
namespace {

/// Returns the attributes that glTF knows. It looks for each on the corners, then on the vertices, then on the faces.
std::vector<const Attribute*> shading_of(const MeshData& mesh) {
    std::vector<const Attribute*> all;
    for (const auto& [name, least, most] :
         {std::tuple("normal", 3, 3), std::tuple("uv", 2, 2), std::tuple("color", 3, 4)})
        for (const Domain domain : {Domain::corner, Domain::vertex, Domain::face}) {
            const Attribute* found = mesh.attribute(name, domain);
            if (found == nullptr || found->width < least || found->width > most) continue;
            all.push_back(found);
            break;
        }
    return all;
}

/// glTF has attributes only on vertices, so a vertex is split wherever its corners differ.
class SplitVertices {
public:
    explicit SplitVertices(const MeshData& mesh)
        : mesh_(mesh), next_copy_(mesh.points.size(), 0), corner_of_(mesh.points.size(), none) {
        for (const Attribute* found : shading_of(mesh))
            attributes_.push_back(found->domain == Domain::face ? on_corners(mesh, *found) : *found);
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

    /// Returns a copy of the corner's vertex that has the corner's values, and makes one if there is none. The copies
    /// of a vertex form a linked list. Only the latest few are searched, so that a fan of any size stays quick.
    VertexIndex copy_for(std::size_t corner) {
        const VertexIndex vertex = mesh_.corners[corner];
        if (corner_of_[vertex] == none) corner_of_[vertex] = corner;
        VertexIndex copy = vertex;
        for (int left = 16; left > 0; --left) {
            const auto agrees = [&](const Attribute& one) {
                return one.domain == Domain::vertex || std::ranges::equal(one[corner], one[corner_of_[copy]]);
            };
            if (std::ranges::all_of(attributes_, agrees)) return copy;
            copy = next_copy_[copy];
            if (copy == 0) break;
        }
        corner_of_.push_back(corner);
        const VertexIndex earlier = std::exchange(next_copy_[vertex], VertexIndex(size() - 1));
        next_copy_.push_back(earlier);
        return VertexIndex(size() - 1);
    }

    const MeshData& mesh_;
    std::vector<Attribute> attributes_;
    /// Each copy links to the next copy of the same vertex, or holds 0 at the end of the list.
    std::vector<VertexIndex> next_copy_;
    /// Each corner uses this copy.
    std::vector<VertexIndex> of_corner_;
    /// Each copy takes its values from this corner.
    std::vector<std::size_t> corner_of_;
};

Mesh cloud_of(const SplitVertices& vertices) {
    MeshData cloud;
    for (std::size_t copy = 0; copy < vertices.size(); ++copy) cloud.points.push_back(vertices.position(copy));
    for (const Attribute& attribute : vertices.attributes()) {
        auto& values = cloud.attributes.emplace_back(Attribute{attribute.name, Domain::vertex, attribute.width}).values;
        for (std::size_t copy = 0; copy < vertices.size(); ++copy)
            for (std::size_t part = 0; part < std::size_t(attribute.width); ++part)
                values.push_back(vertices.value(attribute, copy, part));
    }
    return Mesh(std::move(cloud));
}

} // namespace

GltfParts gltf_parts(const Mesh& mesh) {
    const bool points = mesh.counts().faces == 0;
    GltfParts parts{mesh, points, {}, {}, {}};
    bool streams = mesh.layout().groups.empty();
    for (const Attribute* attribute : shading_of(mesh.layout())) {
        parts.attributes.push_back({attribute->name, Domain::vertex, attribute->width});
        streams = streams && attribute->domain == Domain::vertex;
    }
    if (streams) {
        parts.primitives = {{points ? mesh.counts().vertices : 3 * mesh.counts().triangles(), {}}};
        return parts;
    }
    const MeshData& data = mesh.whole();
    const SplitVertices vertices(data);
    const Memberships groups(data, points ? Domain::vertex : Domain::face);
    std::vector<std::vector<VertexIndex>> indices(groups.set_count());
    for (std::size_t vertex = 0; points && vertex < data.points.size(); ++vertex)
        indices[groups.set_of(vertex)].push_back(VertexIndex(vertex));
    for_each_triangle(data, [&](std::size_t face, const CornerTriangle& corners) {
        for (const std::size_t corner : corners) indices[groups.set_of(face)].push_back(vertices.of_corner(corner));
    });
    for (std::uint32_t set = 0; set < indices.size(); ++set) {
        if (indices[set].empty()) continue;
        parts.primitives.push_back({indices[set].size(), {}});
        for (const std::size_t group : groups.groups_in(set))
            parts.primitives.back().groups.push_back(data.groups[group].name);
        parts.indices.insert(parts.indices.end(), indices[set].begin(), indices[set].end());
    }
    parts.mesh = cloud_of(vertices);
    return parts;
}

} // namespace voxflow::plugins::io
