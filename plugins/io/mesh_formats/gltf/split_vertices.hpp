#pragma once

#include <voxflow/mesh/mesh_data.hpp>

#include <optional>

namespace voxflow::plugins::io {

/// glTF has attributes only on vertices, so a vertex is split wherever its corners differ. The first *copies* are the
/// mesh's vertices in their order, and the further ones follow.
class SplitVertices {
public:
    /// The mesh and its attributes must outlive this.
    SplitVertices(const MeshData& mesh, std::vector<const Attribute*> attributes);

    std::size_t size() const { return corner_of_.size(); }
    VertexIndex of_corner(std::size_t corner) const { return of_corner_[corner]; }
    /// Returns the vertex of which this is a copy.
    std::size_t original(std::size_t copy) const {
        return copy < mesh_.points.size() ? copy : mesh_.corners[corner_of_[copy]];
    }
    /// Returns the vertex, face or corner that gives a copy its values. A vertex that no face uses has no face or
    /// corner.
    std::optional<std::size_t> element_of(std::size_t copy, Domain domain) const;

private:
    static constexpr std::size_t none = SIZE_MAX;

    std::size_t element_at(std::size_t corner, Domain domain) const;
    bool agree(std::size_t corner, std::size_t other_corner) const;
    VertexIndex copy_for(std::size_t corner);

    const MeshData& mesh_;
    /// These are the attributes on faces or corners.
    std::vector<const Attribute*> attributes_;
    /// Each copy links to the next copy of the same vertex, or holds 0 at the end of the list.
    std::vector<VertexIndex> next_copy_;
    /// Each corner uses this copy.
    std::vector<VertexIndex> of_corner_;
    /// Each copy takes its values from this corner.
    std::vector<std::size_t> corner_of_;
};

} // namespace voxflow::plugins::io
