#include "slicer/half_builder.hpp"

#include <voxflow/geometry/triangulation.hpp>

namespace voxflow::plugins::slicer {

void HalfBuilder::add_vertices(const Cut::Half& half, const std::vector<bool>& in_piece, std::size_t corners) {
    const MeshData& mesh = cut_.mesh();
    // A vertex that has left the pieces stays if it is also a corner of some face that is clear of the plane.
    std::vector<bool> idle(number_of_.size());
    bool any_idle = false;
    for (const VertexIndex vertex : half.dropped)
        any_idle |= idle[vertex] = cut_.side_of(vertex) != 0 && !in_piece[vertex];
    for (std::size_t face = 0; any_idle && face < mesh.face_count(); ++face)
        for (const VertexIndex vertex : mesh.face(face)) idle[vertex] = idle[vertex] && cut_.side_of_face(face) == 0;

    std::vector<VertexIndex> kept;
    kept.reserve(number_of_.size());
    for (VertexIndex vertex = 0; vertex < number_of_.size(); ++vertex)
        if (const int side = cut_.side_of(vertex); side == 0
                                                       ? in_piece[vertex] || (mesh.corners.empty() && half.side < 0)
                                                       : side == half.side && !idle[vertex])
            kept.push_back(vertex);
    builder_.reserve(kept.size(), corners);
    for (const VertexIndex vertex : kept)
        number_of_[vertex] = builder_.add_vertex(cut_.position(vertex), cut_.origin_of(vertex));
}

void HalfBuilder::add_walls(const Cut::Half& half, std::size_t cap_triangles) {
    const MeshData& mesh = cut_.mesh();
    std::size_t corners = half.clear_corners + 3 * cap_triangles;
    std::vector<bool> in_piece(number_of_.size());
    for (const Cut::Piece& piece : half.pieces) {
        corners += 3 * piece.vertices.size();
        for (const VertexIndex vertex : piece.vertices) in_piece[vertex] = true;
    }
    add_vertices(half, in_piece, corners);
    for (std::size_t face = 0, faces = mesh.face_count(); face < faces; ++face) {
        if (cut_.side_of_face(face) != half.side) continue;
        builder_.copy_face(face, [numbers = number_of_.data()](VertexIndex vertex) { return numbers[vertex]; });
        const auto vertices = mesh.face(face);
        for (std::size_t corner = 0; half.has_new_diagonals && corner < vertices.size(); ++corner)
            if (const VertexIndex a = vertices[corner], b = vertices[(corner + 1) % vertices.size()];
                in_piece[a] && in_piece[b])
                count_use(a, b);
    }

    for (const Cut::Piece& piece : half.pieces) {
        Face face;
        std::vector<VertexIndex> numbers;
        for (std::size_t corner = 0; corner < piece.vertices.size(); ++corner) {
            numbers.push_back(number_of_[piece.vertices[corner]]);
            face.push_back({piece.vertices[corner], numbers.back(), piece.origins[corner]});
        }
        std::vector<CornerTriangle> triangles;
        if (mesh.face(piece.face).size() == 3) triangulate_face(builder_.mesh().points, numbers, triangles);
        else add_new_face(face, Origin::at(piece.face));
        for (const CornerTriangle& t : triangles)
            add_new_face({face[t[0]], face[t[1]], face[t[2]]}, Origin::at(piece.face));
    }
}

std::size_t HalfBuilder::add_cap(const std::vector<Triangle>& triangles) {
    const std::size_t first = builder_.mesh().face_count();
    for (const Triangle& triangle : triangles) {
        Face face;
        for (const VertexIndex vertex : triangle) {
            if (number_of_[vertex] == unused)
                number_of_[vertex] = builder_.add_vertex(cut_.position(vertex), cut_.origin_of(vertex));
            face.push_back({vertex, number_of_[vertex], Origin::nowhere()});
        }
        add_new_face(face, Origin::nowhere());
    }
    return first;
}

/// Where the surface touches itself, a new diagonal can fall on an edge that has its two faces already. Each further
/// pair of faces then gets a vertex of its own in the middle of the edge.
void HalfBuilder::add_new_face(const Face& face, const Origin& origin) {
    std::vector<Face> parts{face};
    for (std::size_t index = 0; index < face.size(); ++index) {
        const Corner &a = face[index], &b = face[(index + 1) % face.size()];
        const std::uint32_t earlier = count_use(a.vertex, b.vertex);
        if (earlier == 0) continue;
        const auto [number, is_new] = middles_.try_emplace({std::minmax(a.vertex, b.vertex), earlier});
        if (is_new)
            number->second =
                builder_.add_vertex((cut_.position(a.vertex) + cut_.position(b.vertex)) / 2, cut_.origin_of(a.vertex));
        const bool blends = a.origin.weights.x == 1 && b.origin.weights.x == 1;
        const Corner middle{unused, number->second,
                            blends ? Origin::between(a.origin.elements[0], b.origin.elements[0], 0.5) : a.origin};
        for (Face& part : parts) {
            std::size_t at = 0;
            while (at < part.size() && (part[at].number != a.number || part[(at + 1) % part.size()].number != b.number))
                ++at;
            if (at == part.size()) continue;
            if (part.size() > 3) {
                part.insert(part.begin() + std::ptrdiff_t(at) + 1, middle);
            } else {
                Face other = part;
                other[at] = part[(at + 1) % 3] = middle;
                parts.push_back(std::move(other));
            }
            break;
        }
    }
    for (const Face& part : parts) {
        for (const Corner& corner : part) builder_.add_corner(corner.number, corner.origin);
        builder_.end_face(origin);
    }
}

} // namespace voxflow::plugins::slicer
