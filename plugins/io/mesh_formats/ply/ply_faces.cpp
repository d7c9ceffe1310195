#include "io/mesh_formats/ply/ply_faces.hpp"

#include <voxflow/mesh/attributes.hpp>

#include <map>

namespace voxflow::plugins::io {
namespace {

/// Gives each element of an attribute at least so many numbers, as a colour without alpha needs beside one with it.
void widen(Attribute& attribute, int width) {
    if (width <= attribute.width) return;
    const std::size_t count = attribute.values.size() / std::size_t(attribute.width);
    Attribute wide{attribute.name, attribute.domain, width, attribute.stored_as};
    wide.values.resize(count * std::size_t(width), default_value(wide));
    for (std::size_t element = 0; element < count; ++element)
        std::ranges::copy(attribute[element], wide[element].begin());
    attribute = std::move(wide);
}

void fill_up(Attribute& attribute, const MeshData& mesh) {
    attribute.values.resize(mesh.count(attribute.domain) * std::size_t(attribute.width), default_value(attribute));
}

/// Appends the values of faces or corners that are about to be added.
void append_values(MeshData& mesh, Attribute more) {
    Attribute* target = mesh.attribute(more.name, more.domain);
    if (target == nullptr) {
        target = &mesh.attributes.emplace_back(Attribute{more.name, more.domain, more.width, more.stored_as});
        fill_up(*target, mesh);
    }
    widen(*target, more.width);
    widen(more, target->width);
    if (target->stored_as != more.stored_as && more.name != "color") target->stored_as = SampleType::float64;
    if (target->values.empty()) target->values = std::move(more.values);
    else target->values.insert(target->values.end(), more.values.begin(), more.values.end());
}

void append_members(MeshData& mesh, const std::vector<Group>& more) {
    std::map<std::string, std::size_t> places;
    for (std::size_t group = 0; group < mesh.groups.size(); ++group)
        if (mesh.groups[group].domain == Domain::face) places[mesh.groups[group].name] = group;
    for (const Group& group : more) {
        const auto [place, is_new] = places.try_emplace(group.name, mesh.groups.size());
        if (is_new) mesh.groups.push_back({group.name, Domain::face});
        for (const std::size_t member : group.members)
            mesh.groups[place->second].members.push_back(mesh.face_count() + member);
    }
}

} // namespace

void add_strip_triangles(std::span<const double> indices, std::size_t begin, std::size_t end, double restart,
                         std::vector<CornerTriangle>& triangles) {
    std::size_t start = begin;
    for (std::size_t last = begin; last < end; ++last) {
        if (indices[last] == -1 || indices[last] == restart) start = last + 1;
        if (last < start + 2) continue;
        const double a = indices[last - 2], b = indices[last - 1], c = indices[last];
        if (a == b || b == c || c == a) continue;
        // Every second triangle of a strip is stored the other way round.
        const std::size_t odd = (last - start) % 2;
        triangles.push_back({last - 2 + odd, last - 1 - odd, last});
    }
}

void append_faces(MeshData& mesh, MeshData more) {
    for (Attribute& attribute : more.attributes) append_values(mesh, std::move(attribute));
    append_members(mesh, more.groups);
    if (mesh.face_count() == 0) {
        mesh.corners = std::move(more.corners);
        mesh.face_starts = std::move(more.face_starts);
    } else {
        for (std::size_t face = 0; face < more.face_count(); ++face) mesh.add_face(more.face(face));
    }
    for (Attribute& attribute : mesh.attributes) fill_up(attribute, mesh);
}

} // namespace voxflow::plugins::io
