#pragma once

#include <voxflow/geometry/topology.hpp>

namespace voxflow::plugins::bevel {

constexpr std::size_t none = HalfEdges::none;

/// The faces round a vertex from one sharp edge to the next, counter-clockwise. They move back from both as one.
struct Sector {
    std::size_t hub;
    std::size_t first, last; ///< corners; the sharp edges are the sides `first` and `previous(last)`
    Vec3 normal = {};
    Vec3 shift = {};      ///< for an offset of one
    std::size_t home = 0; ///< the face that the shifted point lies in
};

/// One fan of faces round a vertex at which sharp edges meet.
struct Hub {
    VertexIndex vertex;
    std::size_t first_sector, sectors = 0;
    bool closed = true; ///< else the fan ends at the rim of the mesh

    /// A single sharp edge that fades out: its bevel narrows to the vertex.
    bool is_tip() const { return closed && sectors == 1; }
};

/// The sharp edges of a mesh, and how they part the faces round each vertex.
class Creases {
public:
    /// The mesh must outlive this.
    Creases(const MeshData& source, double degrees);

    const MeshData& mesh;
    const HalfEdges edges;
    const std::vector<Vec3> normals;
    std::vector<bool> sharp; ///< for each side
    std::vector<Hub> hubs;
    std::vector<Sector> sectors;
    std::vector<std::size_t> sector_of; ///< for each corner; `none` away from sharp edges

    Vec3 position(std::size_t corner) const { return mesh.points[mesh.corners[corner]]; }
    Vec3 along(std::size_t side) const { return position(edges.next(side)) - position(side); }
    /// The next corner counter-clockwise round the vertex; `none` at the rim.
    std::size_t turned(std::size_t corner) const { return edges.opposite(edges.previous(corner)); }

private:
    void mark_sharp_edges(double degrees);
    void add_hub(std::size_t corner);
    void shape(Sector& sector) const;
};

} // namespace voxflow::plugins::bevel
