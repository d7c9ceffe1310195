#pragma once

#include <voxflow/mesh/mesh.hpp>

#include <map>

namespace voxflow::plugins::io {

/// A set lists the groups that some element is in, as positions in `mesh.groups`, in rising order.
using GroupSet = std::vector<std::size_t>;

/// Orders sets by their last group first. The empty set comes before all others.
struct ByLastGroup {
    bool operator()(const GroupSet& a, const GroupSet& b) const {
        return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
    }
};

/// Maps sets to values, in an order that does not depend on how a mesh is cut into chunks.
template <class Value>
using GroupSetMap = std::map<GroupSet, Value, ByLastGroup>;

/// Holds the different sets that the vertices or faces of one chunk have.
struct ChunkSets {
    std::vector<GroupSet> sets;
    /// This has a position in `sets` for each element, from the chunk's first one on.
    std::vector<std::uint32_t> of_element;
};
ChunkSets sets_in(const MeshChunk& chunk, Domain domain);

} // namespace voxflow::plugins::io
