#include "slice.hpp"

#include "caps.hpp"

#include <voxflow/attributes.hpp>
#include <voxflow/triangulation.hpp>
#include <voxflow/work.hpp>

#include <map>
#include <numeric>
#include <set>

namespace voxflow::slicer {
namespace {

constexpr VertexIndex unused = UINT32_MAX;

Plane plane_for(const MeshData& mesh, const SliceOptions& options) {
    Vec3 reach = highest(options.origin, -options.origin);
    for (const Vec3& point : mesh.points) reach = highest(reach, highest(point, -point));
    const Vec3 normal =
        options.normal / std::abs(options.normal[main_axis(options.normal)]); // its square must not overflow
    return {options.origin, normalized(normal), 64 * 0x1p-52 * std::max({reach.x, reach.y, reach.z})};
}

/// Gives the faces from `first` on their planar UVs, their normal and their group.
void dress_cap(MeshData& mesh, std::size_t first, const Plane& plane, int side, bool with_uv) {
    if (with_uv && mesh.attribute("uv", Domain::corner) == nullptr)
        mesh.attributes.push_back(
            {"uv", Domain::corner, 2, SampleType::float32, std::vector<double>(2 * mesh.corners.size())});
    Attribute *uv = mesh.attribute("uv", Domain::corner), *normals = mesh.attribute("normal", Domain::corner);
    const auto tangents = tangents_of(plane.normal);
    auto& members = mesh.ensure_group("cap", Domain::face).members;
    for (std::size_t face = first; face < mesh.face_count(); ++face) members.push_back(face);
    for (std::size_t corner = mesh.first_corner(first); corner < mesh.corners.size(); ++corner) {
        const Vec3 offset = mesh.points[mesh.corners[corner]] - plane.origin, out = plane.normal * -side + Vec3{};
        if (with_uv && uv->width == 2)
            std::ranges::copy(std::array{dot(offset, tangents[0]), dot(offset, tangents[1])}, (*uv)[corner].begin());
        if (normals != nullptr && normals->width == 3)
            std::ranges::copy(std::array{out.x, out.y, out.z}, (*normals)[corner].begin());
    }
}

/// Makes one half's mesh.
class HalfBuilder {
public:
    explicit HalfBuilder(const Cut& cut) : cut_(cut), builder_(cut.mesh()), number_of_(cut.vertex_count(), unused) {}

    /// Vertices keep their order.
    void add_walls(const Cut::Half& half, std::size_t cap_triangles) {
        const MeshData& mesh = cut_.mesh();
        std::size_t corners = half.clear_corners + 3 * cap_triangles, vertices = 0;
        for (const Cut::Piece& piece : half.pieces) {
            corners += 3 * piece.vertices.size();
            for (const VertexIndex vertex : piece.vertices) number_of_[vertex] = 0;
        }
        const auto is_kept = [&](VertexIndex vertex) {
            const int side = cut_.side_of(vertex);
            return side == half.side ||
                   (side == 0 && (number_of_[vertex] == 0 || (mesh.corners.empty() && half.side < 0)));
        };
        for (VertexIndex vertex = 0; vertex < number_of_.size(); ++vertex) vertices += is_kept(vertex) ? 1 : 0;
        builder_.reserve(vertices, corners);
        for (VertexIndex vertex = 0; vertex < number_of_.size(); ++vertex)
            if (is_kept(vertex))
                number_of_[vertex] = builder_.add_vertex(cut_.position(vertex), cut_.origin_of(vertex));
        for (std::size_t face = 0, faces = mesh.face_count(); face < faces; ++face)
            if (cut_.side_of_face(face) == half.side)
                builder_.copy_face(face, [numbers = number_of_.data()](VertexIndex vertex) { return numbers[vertex]; });

        const std::size_t first = builder_.mesh().face_count();
        std::vector<VertexIndex> numbers;
        for (const Cut::Piece& piece : half.pieces) {
            numbers.clear();
            for (const VertexIndex vertex : piece.vertices) numbers.push_back(number_of_[vertex]);
            builder_.add_polygon(numbers, piece.origins, Origin::at(piece.face), mesh.face(piece.face).size() == 3);
        }
        for (std::size_t face = first; face < builder_.mesh().face_count(); ++face)
            note_edges(builder_.mesh().face(face));
    }

    /// Returns the number of the cap's first face.
    std::size_t add_cap(const std::vector<Triangle>& triangles) {
        const std::size_t first = builder_.mesh().face_count();
        for (Triangle triangle : triangles) {
            for (VertexIndex& vertex : triangle)
                vertex = number_of_[vertex] != unused
                             ? number_of_[vertex]
                             : number_of_[vertex] = builder_.add_vertex(cut_.position(vertex), cut_.origin_of(vertex));
            add_cap_triangle(triangle);
        }
        return first;
    }

    MeshData finish() && { return std::move(builder_).finish(); }

private:
    void note_edges(std::span<const VertexIndex> face) {
        for (std::size_t corner = 0; corner < face.size(); ++corner)
            taken_.emplace(face[corner], face[(corner + 1) % face.size()]);
    }

    /// Where a ridge touches the plane, a diagonal of the cap can fall on its edge, which would then have four faces.
    /// Such a diagonal gets a vertex in its middle.
    void add_cap_triangle(const Triangle& triangle) {
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const VertexIndex a = triangle[corner], b = triangle[(corner + 1) % 3], c = triangle[(corner + 2) % 3];
            if (!taken_.contains({a, b}) || !taken_.contains({b, a})) continue;
            const auto [place, is_new] = middles_.try_emplace(std::minmax(a, b));
            const auto& points = builder_.mesh().points;
            if (is_new) place->second = builder_.add_vertex((points[a] + points[b]) / 2, Origin::nowhere());
            add_cap_triangle({a, place->second, c});
            return add_cap_triangle({place->second, b, c});
        }
        for (const VertexIndex vertex : triangle) builder_.add_corner(vertex, Origin::nowhere());
        builder_.end_face(Origin::nowhere());
    }

    const Cut& cut_;
    MeshBuilder builder_;
    std::vector<VertexIndex> number_of_;
    std::set<Edge> taken_; ///< the sides of the walls next to the plane
    std::map<Edge, VertexIndex> middles_;
};

Rings reversed(Rings rings) {
    for (std::size_t ring = 0; ring < rings.size(); ++ring)
        std::reverse(rings.vertices.data() + rings.starts[ring], rings.vertices.data() + rings.starts[ring + 1]);
    return rings;
}

} // namespace

Slices slice(const MeshData& mesh, const SliceOptions& options) {
    if (has_vertex_shading(mesh) && options.cap != Cap::none) {
        MeshData copy = mesh;
        move_shading_to_corners(copy);
        return slice(copy, options);
    }
    Cut cut(mesh, plane_for(mesh, options));

    // The section is where both halves end. An open mesh's own rim is no part of it.
    std::vector<Edge> from_below, section;
    for (const auto& [from, to] : level_edges(cut, cut.half(-1))) from_below.emplace_back(to, from);
    std::ranges::set_intersection(net_edges(from_below), net_edges(level_edges(cut, cut.half(1))),
                                  std::back_inserter(section));
    const Rings rings = rings_of(section);

    Slices slices;
    slices.open_edges = section.size() - rings.vertices.size();
    const bool with_uv =
        options.cap != Cap::none && options.uv.value_or(mesh.attribute("uv", Domain::corner) != nullptr);
    parallel_for(2, [&](std::size_t index) {
        const int side = index == 0 ? -1 : 1;
        if (side > 0 && !options.wants_above) return;
        Rings own = side < 0 ? rings : reversed(rings);
        if (options.simplify) simplify(cut, cut.half(side), own);
        const std::vector<Triangle> cap = cap_triangles(cut, own, options.cap);
        if (side < 0) {
            HalfBuilder builder(cut);
            builder.add_cap(cap);
            slices.section = std::move(builder).finish();
            dress_cap(slices.section, 0, cut.plane(), side, true);
            if (!options.wants_below) return;
        }
        HalfBuilder builder(cut);
        builder.add_walls(cut.half(side), cap.size());
        const std::size_t first = builder.add_cap(options.cap == Cap::none ? std::vector<Triangle>{} : cap);
        MeshData& half = side < 0 ? slices.below : slices.above;
        half = std::move(builder).finish();
        if (options.cap != Cap::none && !mesh.corners.empty()) dress_cap(half, first, cut.plane(), side, with_uv);
    });
    return slices;
}

} // namespace voxflow::slicer
