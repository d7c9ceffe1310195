#include <voxflow/mesh/attributes.hpp>

#include <unordered_map>

namespace voxflow {
namespace {

bool is_vertex_shading(const Attribute& attribute) {
    return attribute.domain == Domain::vertex && (attribute.name == "normal" || attribute.name == "uv");
}

Vec3 position(const MeshData& mesh, std::size_t corner) { return mesh.points[mesh.corners[corner]]; }

double squared_area(const MeshData& mesh, const std::array<std::size_t, 3>& corners) {
    const Vec3 first = position(mesh, corners[0]),
               area = cross(position(mesh, corners[1]) - first, position(mesh, corners[2]) - first);
    return dot(area, area);
}

bool is_linear(const MeshData& mesh, const Attribute& attribute, std::span<const std::size_t> faces,
               const std::array<std::size_t, 3>& base) {
    const auto value = [&](std::size_t corner) {
        return attribute[attribute.domain == Domain::corner ? corner : mesh.corners[corner]];
    };
    for (const std::size_t face : faces)
        for (std::size_t corner = mesh.first_corner(face); corner < mesh.first_corner(face + 1); ++corner) {
            const Vec3 weights = barycentric(position(mesh, base[0]), position(mesh, base[1]), position(mesh, base[2]),
                                             position(mesh, corner));
            for (std::size_t part = 0; part < std::size_t(attribute.width); ++part) {
                const Vec3 known{value(base[0])[part], value(base[1])[part], value(base[2])[part]};
                if (!(std::abs(dot(weights, known) - value(corner)[part]) <= 1e-5 * (length(known) + 1e-3)))
                    return false;
            }
        }
    return true;
}

} // namespace

Memberships::Memberships(const MeshData& mesh, Domain domain, std::size_t begin, std::size_t end) : first_(begin) {
    for (std::size_t group = 0; group < mesh.groups.size(); ++group) {
        const auto& members = mesh.groups[group].members;
        if (mesh.groups[group].domain != domain) continue;
        // This maps each set that has been met so far to that set with this group added.
        std::unordered_map<std::uint32_t, std::uint32_t> widened;
        for (auto member = std::ranges::lower_bound(members, begin); member != members.end() && *member < end;
             ++member) {
            set_of_.resize(end - begin);
            std::uint32_t& set = set_of_[*member - begin];
            const auto [place, is_new] = widened.try_emplace(set, sets_.size());
            if (is_new) sets_.push_back({set, group});
            set = place->second;
        }
    }
}

std::vector<std::size_t> Memberships::groups_in(std::uint32_t set) const {
    std::vector<std::size_t> groups;
    for (; set != 0; set = sets_[set].smaller) groups.push_back(sets_[set].group);
    std::ranges::reverse(groups);
    return groups;
}

Attribute on_corners(const MeshData& mesh, const Attribute& attribute) {
    if (attribute.domain == Domain::corner) return attribute;
    Attribute result{attribute.name, Domain::corner, attribute.width, attribute.stored_as};
    result.values.reserve(mesh.corners.size() * std::size_t(attribute.width));
    for (std::size_t face = 0; face < mesh.face_count(); ++face)
        for (const VertexIndex vertex : mesh.face(face))
            for (const double value : attribute[attribute.domain == Domain::face ? face : vertex])
                result.values.push_back(value);
    return result;
}

bool has_vertex_shading(const MeshData& mesh) {
    return !mesh.corners.empty() && std::ranges::any_of(mesh.attributes, is_vertex_shading);
}

void move_shading_to_corners(MeshData& mesh) {
    if (mesh.corners.empty()) return;
    for (Attribute& attribute : mesh.attributes)
        if (is_vertex_shading(attribute) && mesh.attribute(attribute.name, Domain::corner) == nullptr)
            attribute = on_corners(mesh, attribute);
    std::erase_if(mesh.attributes, is_vertex_shading);
}

bool move_to_vertices(MeshData& mesh, std::string_view name) {
    Attribute* source = mesh.attribute(name, Domain::corner);
    if (source == nullptr || mesh.attribute(name, Domain::vertex) != nullptr) return false;
    Attribute moved{source->name, Domain::vertex, source->width, source->stored_as};
    moved.values.assign(mesh.points.size() * std::size_t(moved.width), default_value(moved));
    std::vector<bool> seen(mesh.points.size());
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
        const VertexIndex vertex = mesh.corners[corner];
        if (seen[vertex] && !std::ranges::equal(moved[vertex], (*source)[corner],
                                                [](double a, double b) { return std::abs(a - b) <= 1e-12; }))
            return false;
        std::ranges::copy((*source)[corner], moved[vertex].begin());
        seen[vertex] = true;
    }
    *source = std::move(moved);
    return true;
}

bool look_like_one_face(const MeshData& mesh, const Memberships& face_groups, std::span<const std::size_t> faces) {
    const auto all_faces = [&](const auto& test) { return std::ranges::all_of(faces, test); };
    if (!all_faces([&](std::size_t face) { return face_groups.set_of(face) == face_groups.set_of(faces.front()); }))
        return false;
    if (mesh.attributes.empty() || faces.empty()) return true;
    std::array<std::size_t, 3> base = spanning_corners(mesh, faces.front());
    for (const std::size_t face : faces.subspan(1))
        if (const auto corners = spanning_corners(mesh, face); squared_area(mesh, corners) > squared_area(mesh, base))
            base = corners;
    return std::ranges::all_of(mesh.attributes, [&](const Attribute& attribute) {
        if (attribute.domain != Domain::face) return is_linear(mesh, attribute, faces, base);
        return all_faces(
            [&](std::size_t face) { return std::ranges::equal(attribute[face], attribute[faces.front()]); });
    });
}

std::array<std::size_t, 3> spanning_corners(const MeshData& mesh, std::size_t face) {
    const std::size_t first = mesh.first_corner(face), end = mesh.first_corner(face + 1);
    std::array<std::size_t, 3> best{first, first + 1, first + 2};
    if (end == first + 3) return best;
    const auto reach = [&](std::size_t corner) { return length(position(mesh, corner) - position(mesh, first)); };
    for (std::size_t corner = first + 2; corner < end; ++corner)
        if (reach(corner) > reach(best[1])) best[1] = corner;
    for (std::size_t corner = first + 1; corner < end; ++corner)
        if (squared_area(mesh, {first, best[1], corner}) > squared_area(mesh, best)) best[2] = corner;
    return best;
}

Vec3 barycentric(Vec3 a, Vec3 b, Vec3 c, Vec3 point) {
    const Vec3 normal = cross(b - a, c - a);
    const double size = dot(normal, normal);
    if (!(size > 0)) return {1, 0, 0};
    const double second = dot(cross(point - a, c - a), normal) / size,
                 third = dot(cross(b - a, point - a), normal) / size;
    return {1 - second - third, second, third};
}

} // namespace voxflow
