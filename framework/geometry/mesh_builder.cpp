#include <voxflow/core/error.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/triangulation.hpp>
#include <voxflow/mesh/attributes.hpp>

#include <numeric>

namespace voxflow {
namespace {

bool is_normal(const Attribute& attribute) { return attribute.name == "normal" && attribute.width == 3; }

void set_normal(std::span<double> target, Vec3 direction) {
    const Vec3 unit = normalized(direction);
    std::ranges::copy(std::array{unit.x, unit.y, unit.z}, target.begin());
}

std::size_t heaviest_element(const Origin& origin) {
    const Vec3 weights = origin.weights;
    if (weights.x >= std::max(weights.y, weights.z)) return origin.elements[0];
    return origin.elements[weights.y >= weights.z ? 1 : 2];
}

/// Appends to `target` the value that an element with this origin takes from `source`.
void append_blend(const Attribute& source, const Origin& origin, Attribute& target) {
    const Vec3 weights = origin.weights;
    const auto width = std::size_t(source.width);
    const bool blends =
        source.stored_as == SampleType::float32 || source.stored_as == SampleType::float64 || source.name == "color";
    if (weights == Vec3{}) {
        target.values.insert(target.values.end(), width, default_value(source));
        return;
    }
    if (weights == Vec3{1, 0, 0} || !blends) {
        const auto heaviest = source[heaviest_element(origin)];
        target.values.insert(target.values.end(), heaviest.begin(), heaviest.end());
        return;
    }
    const auto a = source[origin.elements[0]], b = source[origin.elements[1]], c = source[origin.elements[2]];
    // In this form of the blend, three equal values give exactly that value again.
    for (std::size_t part = 0; part < width; ++part)
        target.values.push_back(a[part] + weights.y * (b[part] - a[part]) + weights.z * (c[part] - a[part]));
    if (const auto added = std::span(target.values).last(width); is_normal(source))
        set_normal(added, {added[0], added[1], added[2]});
}

} // namespace

MeshBuilder::MeshBuilder(const MeshData& source) : source_(source), mesh_(source.layout()) {
    for (const Attribute& attribute : source.attributes) blends_[std::size_t(attribute.domain)] = true;
    // A counting sort turns the members of each group into the groups of each element. The counts go two places up, so
    // that filling the lists leaves each start in its right place.
    for (const Group& group : source.groups) {
        if (group.members.empty()) continue;
        blends_[std::size_t(group.domain)] = true;
        auto& starts = group_lists_[std::size_t(group.domain)].starts;
        starts.resize(source.count(group.domain) + 2);
        for (const std::size_t member : group.members) ++starts[member + 2];
    }
    for (GroupLists& lists : group_lists_) {
        std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
        lists.groups.resize(lists.starts.empty() ? 0 : lists.starts.back());
    }
    for (std::size_t group = 0; group < source.groups.size(); ++group) {
        GroupLists& lists = group_lists_[std::size_t(source.groups[group].domain)];
        for (const std::size_t member : source.groups[group].members)
            lists.groups[lists.starts[member + 1]++] = std::uint32_t(group);
    }
}

void MeshBuilder::reserve(std::size_t vertices, std::size_t corners) {
    mesh_.points.reserve(vertices);
    mesh_.corners.reserve(corners);
    for (Attribute& attribute : mesh_.attributes)
        attribute.values.reserve(MeshCounts{vertices, corners / 3, corners}[attribute.domain] *
                                 std::size_t(attribute.width));
}

void MeshBuilder::blend(Domain domain, const Origin& origin) {
    for (std::size_t index = 0; index < source_.attributes.size(); ++index)
        if (source_.attributes[index].domain == domain)
            append_blend(source_.attributes[index], origin, mesh_.attributes[index]);
    if (domain == Domain::corner || origin.weights == Vec3{} || group_lists_[std::size_t(domain)].groups.empty())
        return;
    const GroupLists& lists = group_lists_[std::size_t(domain)];
    const auto groups_of = [&](std::size_t which) {
        const std::size_t element = origin.elements[which];
        return std::span(lists.groups.data() + lists.starts[element], lists.groups.data() + lists.starts[element + 1]);
    };
    // The new element joins each group that holds all three of its origins.
    for (const std::uint32_t group : groups_of(0))
        if (std::ranges::binary_search(groups_of(1), group) && std::ranges::binary_search(groups_of(2), group))
            mesh_.groups[group].members.push_back(domain == Domain::vertex ? mesh_.points.size() : faces_);
}

/// Records where the next face starts. A mesh of triangles keeps no starts, so the first other face adds the earlier
/// ones.
void MeshBuilder::note_face_start() {
    if (mesh_.face_starts.empty())
        for (std::size_t face = 0; face <= faces_; ++face) mesh_.face_starts.push_back(3 * face);
    mesh_.face_starts.push_back(mesh_.corners.size());
}

void MeshBuilder::add_polygon(std::span<const VertexIndex> vertices, std::span<const Origin> corners,
                              const Origin& origin, bool as_triangles) {
    if (!as_triangles || vertices.size() == 3) {
        for (std::size_t corner = 0; corner < vertices.size(); ++corner) add_corner(vertices[corner], corners[corner]);
        end_face(origin);
        return;
    }
    std::vector<CornerTriangle> triangles;
    triangulate_face(mesh_.points, vertices, triangles);
    for (const CornerTriangle& triangle : triangles) {
        for (const std::size_t corner : triangle) add_corner(vertices[corner], corners[corner]);
        end_face(origin);
    }
}

MeshData with_faces(const MeshData& mesh, const std::vector<bool>& kept) {
    // This first marks the vertices that are used with a 1, and then holds their new numbers.
    std::vector<VertexIndex> number_of(mesh.points.size());
    for (std::size_t face = 0; face < kept.size(); ++face)
        for (const VertexIndex vertex : mesh.face(face)) number_of[vertex] |= kept[face] ? 1U : 0U;
    MeshBuilder builder(mesh);
    for (std::size_t vertex = 0; vertex < number_of.size(); ++vertex)
        if (number_of[vertex] != 0) number_of[vertex] = builder.copy_vertex(vertex);
    for (std::size_t face = 0; face < kept.size(); ++face)
        if (kept[face]) builder.copy_face(face, [&](VertexIndex vertex) { return number_of[vertex]; });
    return std::move(builder).finish();
}

MeshData as_point_cloud(MeshData mesh) {
    std::erase_if(mesh.attributes, [](const Attribute& attribute) { return attribute.domain != Domain::vertex; });
    std::erase_if(mesh.groups, [](const Group& group) { return group.domain != Domain::vertex; });
    mesh.corners = {};
    mesh.face_starts = {};
    return mesh;
}

void append_mesh(MeshData& target, const MeshData& source) {
    const MeshCounts before{target.points.size(), target.face_count(), target.corners.size()};
    if (before.vertices + source.points.size() > Mesh::max_vertices)
        throw Error("the mesh grows past the limit of {} vertices", Mesh::max_vertices);
    target.points.insert(target.points.end(), source.points.begin(), source.points.end());
    std::vector<VertexIndex> corners;
    for (std::size_t face = 0; face < source.face_count(); ++face) {
        corners.clear();
        for (const VertexIndex vertex : source.face(face)) corners.push_back(VertexIndex(vertex + before.vertices));
        target.add_face(corners);
    }
    for (std::size_t index = 0; index < source.attributes.size(); ++index) {
        auto& values = target.attributes.at(index).values;
        values.insert(values.end(), source.attributes[index].values.begin(), source.attributes[index].values.end());
    }
    for (std::size_t index = 0; index < source.groups.size(); ++index)
        for (const std::size_t member : source.groups[index].members)
            target.groups.at(index).members.push_back(member + before[source.groups[index].domain]);
}

void reverse_faces(MeshData& mesh, const std::function<bool(std::size_t)>& chosen) {
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
        if (!chosen(face)) continue;
        for (std::size_t a = mesh.first_corner(face) + 1, b = mesh.first_corner(face + 1) - 1; a < b; ++a, --b) {
            std::swap(mesh.corners[a], mesh.corners[b]);
            for (Attribute& attribute : mesh.attributes)
                if (attribute.domain == Domain::corner) std::ranges::swap_ranges(attribute[a], attribute[b]);
        }
    }
}

void transform_mesh(MeshData& mesh, const Affine& map) {
    if (map == Affine{}) return;
    for (Vec3& point : mesh.points) point = map.to_world(point);
    const bool mirrored = map.determinant() < 0;
    // The cofactors turn normals as the inverse transpose does, and exist for a flattening map too.
    const Affine turn{
        {cross(map.axes[1], map.axes[2]), cross(map.axes[2], map.axes[0]), cross(map.axes[0], map.axes[1])}, {}};
    for (Attribute& attribute : mesh.attributes) {
        if (!is_normal(attribute)) continue;
        for (std::size_t index = 0; index < mesh.count(attribute.domain); ++index) {
            const auto normal = attribute[index];
            set_normal(normal, turn.to_world({normal[0], normal[1], normal[2]}) * (mirrored ? -1 : 1));
        }
    }
    if (mirrored) reverse_faces(mesh, [](std::size_t) { return true; });
}

} // namespace voxflow
