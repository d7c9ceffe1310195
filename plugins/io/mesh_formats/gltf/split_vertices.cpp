#include "io/mesh_formats/gltf/split_vertices.hpp"

#include <voxflow/core/work.hpp>

#include <utility>

namespace voxflow::plugins::io {

SplitVertices::SplitVertices(const MeshData& mesh, std::vector<const Attribute*> attributes)
    : mesh_(mesh), attributes_(std::move(attributes)), next_copy_(mesh.points.size(), 0),
      corner_of_(mesh.points.size(), none) {
    std::erase_if(attributes_, [](const Attribute* attribute) { return attribute->domain == Domain::vertex; });
    of_corner_.reserve(mesh.corners.size());
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
        if (corner % (1 << 18) == 0) check_cancelled();
        of_corner_.push_back(copy_for(corner));
    }
}

std::optional<std::size_t> SplitVertices::element_of(std::size_t copy, Domain domain) const {
    if (domain == Domain::vertex) return original(copy);
    if (corner_of_[copy] == none) return std::nullopt;
    return element_at(corner_of_[copy], domain);
}

/// Returns the corner itself, or its face.
std::size_t SplitVertices::element_at(std::size_t corner, Domain domain) const {
    if (domain == Domain::corner) return corner;
    if (mesh_.face_starts.empty()) return corner / 3;
    return std::size_t(std::ranges::upper_bound(mesh_.face_starts, corner) - mesh_.face_starts.begin()) - 1;
}

bool SplitVertices::agree(std::size_t corner, std::size_t other_corner) const {
    const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    return std::ranges::all_of(attributes_, [&](const Attribute* one) {
        return std::ranges::equal((*one)[element_at(corner, one->domain)],
                                  (*one)[element_at(other_corner, one->domain)], same);
    });
}

/// Returns a copy of the corner's vertex that has the corner's values, and makes one if there is none. The copies of a
/// vertex form a linked list. Only the latest few are searched, so that a fan of any size stays quick.
VertexIndex SplitVertices::copy_for(std::size_t corner) {
    const VertexIndex vertex = mesh_.corners[corner];
    if (corner_of_[vertex] == none) corner_of_[vertex] = corner;
    VertexIndex copy = vertex;
    for (int left = 16; left > 0; --left) {
        if (agree(corner, corner_of_[copy])) return copy;
        copy = next_copy_[copy];
        if (copy == 0) break;
    }
    corner_of_.push_back(corner);
    const VertexIndex earlier = std::exchange(next_copy_[vertex], VertexIndex(size() - 1));
    next_copy_.push_back(earlier);
    return VertexIndex(size() - 1);
}

} // namespace voxflow::plugins::io
