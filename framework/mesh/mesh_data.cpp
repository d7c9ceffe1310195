#include <voxflow/core/error.hpp>
#include <voxflow/mesh/mesh.hpp>

#include <set>
#include <utility>

namespace voxflow {

void MeshData::add_face(std::span<const VertexIndex> vertices) {
    if (face_starts.empty() && vertices.size() != 3)
        for (std::size_t start = 0; start <= corners.size(); start += 3) face_starts.push_back(start);
    corners.insert(corners.end(), vertices.begin(), vertices.end());
    if (!face_starts.empty()) face_starts.push_back(corners.size());
}

const Attribute* MeshData::attribute(std::string_view name, Domain domain) const {
    for (const Attribute& candidate : attributes)
        if (candidate.name == name && candidate.domain == domain) return &candidate;
    return nullptr;
}

Attribute* MeshData::attribute(std::string_view name, Domain domain) {
    return const_cast<Attribute*>(std::as_const(*this).attribute(name, domain));
}

const Group* MeshData::group(std::string_view name, Domain domain) const {
    for (const Group& candidate : groups)
        if (candidate.name == name && candidate.domain == domain) return &candidate;
    return nullptr;
}

Group& MeshData::ensure_group(std::string_view name, Domain domain) {
    if (const Group* found = group(name, domain)) return const_cast<Group&>(*found);
    return groups.emplace_back(Group{std::string(name), domain});
}

MeshData MeshData::layout() const {
    MeshData bare;
    for (const Attribute& one : attributes) bare.attributes.push_back({one.name, one.domain, one.width, one.stored_as});
    for (const Group& one : groups) bare.groups.push_back({one.name, one.domain});
    return bare;
}

void MeshData::validate() const {
    if (points.size() > Mesh::max_vertices)
        throw Error("a mesh of {} vertices is past the limit of {}", points.size(), Mesh::max_vertices);
    if (first_corner(0) != 0 || first_corner(face_count()) != corners.size())
        throw Error("a mesh's faces do not cover its {} corners", corners.size());
    for (std::size_t face = 1; face < face_starts.size(); ++face)
        if (face_starts[face] < face_starts[face - 1] + 3) throw Error("face {} has fewer than 3 corners", face - 1);
    VertexIndex last = 0;
    for (const VertexIndex corner : corners) last = std::max(last, corner);
    if (!corners.empty() && last >= points.size())
        throw Error("a face uses vertex {}, but the mesh has {} vertices", last, points.size());

    std::set<std::pair<std::string_view, Domain>> names;
    for (const Attribute& one : attributes) {
        if (one.width < 1 || one.values.size() != count(one.domain) * std::size_t(one.width))
            throw Error("attribute \"{}\" has {} values for {} elements", one.name, one.values.size(),
                        count(one.domain));
        if (!names.emplace(one.name, one.domain).second) throw Error("two attributes are named \"{}\"", one.name);
    }
    names.clear();
    for (const Group& one : groups) {
        if (one.domain == Domain::corner ||
            std::ranges::adjacent_find(one.members, std::greater_equal{}) != one.members.end() ||
            (!one.members.empty() && one.members.back() >= count(one.domain)))
            throw Error("group \"{}\" must list vertices or faces of its mesh, in rising order", one.name);
        if (!names.emplace(one.name, one.domain).second) throw Error("two groups are named \"{}\"", one.name);
    }
}

} // namespace voxflow
