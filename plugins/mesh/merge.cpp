#include "mesh/merge.hpp"

#include "mesh/edits.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/mesh/attributes.hpp>

#include <map>

namespace voxflow::plugins::mesh {
namespace {

/// Returns the domain that an attribute has in the merged mesh. Normals, UVs and colours go to the corners if the
/// meshes have them in different domains.
Domain common_domain(const std::vector<Mesh>& meshes, const Attribute& attribute) {
    if (attribute.name != "normal" && attribute.name != "uv" && attribute.name != "color") return attribute.domain;
    for (const Mesh& mesh : meshes) {
        const MeshData& layout = mesh.layout();
        const bool elsewhere = std::ranges::any_of(
            layout.attributes, [&](const Attribute& other) { return other.name == attribute.name; });
        if (elsewhere && layout.attribute(attribute.name, attribute.domain) == nullptr) return Domain::corner;
    }
    return attribute.domain;
}

/// Returns an empty mesh that has every attribute of the meshes, wide and precise enough for all of them.
MeshData common_layout(const std::vector<Mesh>& meshes) {
    MeshData layout;
    for (const Mesh& mesh : meshes)
        for (Attribute attribute : mesh.layout().attributes) {
            if (mesh.counts().faces > 0) attribute.domain = common_domain(meshes, attribute);
            Attribute* known = layout.attribute(attribute.name, attribute.domain);
            if (known == nullptr) known = &layout.attributes.emplace_back(attribute);
            if (known->width != attribute.width && attribute.name != "color")
                throw Error("the attribute \"{}\" has {} numbers in one mesh and {} in another", attribute.name,
                            known->width, attribute.width);
            known->width = std::max(known->width, attribute.width);
            if (known->stored_as != attribute.stored_as)
                known->stored_as = attribute.name == "color" ? SampleType::float32 : SampleType::float64;
        }
    return layout;
}

/// Returns the attribute `wanted` with values for this mesh: its own if it has any, else computed normals or the
/// default.
Attribute conformed(const MeshData& mesh, Attribute wanted) {
    wanted.values.assign(mesh.count(wanted.domain) * std::size_t(wanted.width), default_value(wanted));
    std::optional<Attribute> own;
    if (const Attribute* same = mesh.attribute(wanted.name, wanted.domain)) own = *same;
    for (const Domain domain : {Domain::vertex, Domain::face})
        if (const Attribute* other = mesh.attribute(wanted.name, domain);
            !own && other != nullptr && wanted.domain == Domain::corner)
            own = on_corners(mesh, *other);
    if (!own && wanted.name == "normal" && wanted.domain != Domain::face)
        own = with_normals({mesh.points, mesh.corners, mesh.face_starts, {}, {}},
                           wanted.domain == Domain::vertex ? 180 : 0)
                  .attributes.front();
    for (std::size_t element = 0; own && element < mesh.count(wanted.domain); ++element)
        std::copy_n((*own)[element].begin(), std::min(own->width, wanted.width), wanted[element].begin());
    return wanted;
}

} // namespace

MeshData merge(const std::vector<Mesh>& meshes) {
    const MeshData layout = common_layout(meshes);
    MeshData result = layout;
    std::map<std::pair<std::string, Domain>, std::size_t> place_of;
    std::vector<Group> groups;
    for (const Mesh& mesh : meshes) {
        const MeshData& data = mesh.whole();
        for (const Group& group : data.groups) {
            const auto [place, is_new] = place_of.try_emplace({group.name, group.domain}, groups.size());
            if (is_new) groups.push_back({group.name, group.domain});
            for (const std::size_t member : group.members)
                groups[place->second].members.push_back(result.count(group.domain) + member);
        }
        MeshData part{data.points, data.corners, data.face_starts, {}, {}};
        for (const Attribute& attribute : layout.attributes) part.attributes.push_back(conformed(data, attribute));
        append_mesh(result, part);
    }
    result.groups = std::move(groups);
    return result;
}

} // namespace voxflow::plugins::mesh
