#include "io/mesh_formats/group_sets.hpp"

#include <voxflow/mesh/attributes.hpp>

namespace voxflow::plugins::io {

ChunkSets sets_in(const MeshChunk& chunk, Domain domain) {
    constexpr std::uint32_t unseen = UINT32_MAX;
    const Memberships memberships(chunk, domain);
    std::vector<std::uint32_t> places(memberships.set_count(), unseen);
    ChunkSets found;
    found.of_element.reserve(chunk.counts()[domain]);
    for (std::size_t element = chunk.begin[domain]; element < chunk.end[domain]; ++element) {
        const std::uint32_t set = memberships.set_of(element);
        if (places[set] == unseen) {
            places[set] = std::uint32_t(found.sets.size());
            found.sets.push_back(memberships.groups_in(set));
        }
        found.of_element.push_back(places[set]);
    }
    return found;
}

} // namespace voxflow::plugins::io
