#include "measure/chunk_topology.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/mesh/chunks.hpp>

#include <utility>

namespace voxflow::plugins::measure {
namespace {

constexpr VertexIndex unshared = UINT32_MAX;

using Side = std::pair<VertexIndex, VertexIndex>;

/// Returns whether each side is there once, and once the other way round.
bool pair_up(std::vector<Side> sides) {
    std::ranges::sort(sides, {}, [](const Side& side) {
        const auto [low, high] = std::minmax(side.first, side.second);
        return std::pair(std::uint64_t{low} << 32 | high, side.first);
    });
    for (std::size_t index = 0; index + 1 < sides.size(); index += 2) {
        const auto [from, to] = sides[index];
        if (from >= to || sides[index + 1] != Side(to, from)) return false;
    }
    return sides.size() % 2 == 0;
}

/// Does the same in linear time for the sides among a chunk's vertices, which `for_each(visit)` lists.
template <class ForEach>
bool pair_up(std::size_t vertices, ForEach for_each) {
    // This is a counting sort by the lower vertex. An entry is the higher one, with the direction in the lowest bit.
    std::vector<std::size_t> starts(vertices + 2);
    for_each([&](VertexIndex a, VertexIndex b) { ++starts[std::size_t{std::min(a, b)} + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint64_t> entries(starts.back());
    for_each([&](VertexIndex a, VertexIndex b) {
        entries[starts[std::size_t{std::min(a, b)} + 1]++] = std::uint64_t{std::max(a, b)} << 1 | (a < b ? 1 : 0);
    });
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        const std::span own(entries.data() + starts[vertex], entries.data() + starts[vertex + 1]);
        if (own.size() % 2 != 0) return false;
        std::ranges::sort(own);
        for (std::size_t index = 0; index < own.size(); index += 2)
            if (own[index] % 2 != 0 || own[index + 1] != own[index] + 1) return false;
    }
    return true;
}

/// Returns for each of a chunk's vertices the first one that is the same vertex of the whole mesh. They differ only if
/// the chunk borrows a vertex twice, or one of its own.
std::vector<VertexIndex> first_copies(std::span<const VertexIndex> places) {
    std::vector<VertexIndex> first(places.size());
    std::iota(first.begin(), first.end(), VertexIndex{0});
    std::vector<std::pair<VertexIndex, VertexIndex>> by_place;
    for (VertexIndex vertex = 0; vertex < places.size(); ++vertex)
        if (places[vertex] != unshared) by_place.emplace_back(places[vertex], vertex);
    std::ranges::sort(by_place);
    for (std::size_t index = 1; index < by_place.size(); ++index)
        if (by_place[index].first == by_place[index - 1].first)
            first[by_place[index].second] = first[by_place[index - 1].second];
    return first;
}

} // namespace

ChunkTopology::ChunkTopology(const Mesh& mesh) : waiting_sides_(mesh.chunk_count()) {
    // A loan is a vertex in the high half, and a chunk that borrows it in the low half.
    std::vector<std::uint64_t> loans;
    std::size_t borrower = 0;
    in_order(
        mesh.chunk_count(), [&](std::size_t index) { return mesh.chunk(index).part->borrowed; },
        [&](const std::vector<VertexIndex>& borrowed) {
            for (const VertexIndex vertex : borrowed) loans.push_back(std::uint64_t{vertex} << 32 | borrower);
            ++borrower;
        });
    std::ranges::sort(loans);
    const std::vector<MeshCounts> counts = chunk_counts(mesh);
    std::size_t owners = 0, owned = 0;
    for (std::size_t index = 0; index < loans.size(); ++index) {
        const auto vertex = VertexIndex(loans[index] >> 32);
        if (index + 1 < loans.size() && loans[index + 1] >> 32 == vertex) continue;
        while (owned <= vertex) owned += counts[owners++].vertices;
        shared_.push_back(vertex);
        last_chunk_.push_back(std::max(std::uint32_t(loans[index]), std::uint32_t(owners - 1)));
    }
    loans = std::vector<std::uint64_t>();
    sets_ = DisjointSets<VertexIndex>(shared_.size());
    used_.resize(shared_.size());
}

/// Returns the place of each of a chunk's vertices among the shared ones, or `unshared`.
std::vector<VertexIndex> ChunkTopology::places_of(const MeshChunk& chunk) const {
    const auto place_of = [&](std::size_t vertex) {
        return VertexIndex(std::ranges::lower_bound(shared_, vertex) - shared_.begin());
    };
    const std::size_t first = chunk.before.vertices, own = chunk.counts().vertices;
    std::vector<VertexIndex> places(own, unshared);
    for (VertexIndex place = place_of(first), end = place_of(first + own); place < end; ++place)
        places[shared_[place] - first] = place;
    for (const VertexIndex vertex : chunk.part->borrowed) places.push_back(place_of(vertex));
    return places;
}

ChunkTopology::Summary ChunkTopology::summary_of(const MeshChunk& chunk) const {
    const std::vector<VertexIndex> places = places_of(chunk), first = first_copies(places);
    const auto crosses = [&](VertexIndex a, VertexIndex b) { return places[a] != unshared && places[b] != unshared; };
    Summary summary;
    summary.closed = pair_up(places.size(), [&](const auto& visit) {
        for_each_side(chunk.data(), [&](std::size_t /*side*/, VertexIndex a, VertexIndex b) {
            if (!crosses(a, b)) visit(first[a], first[b]);
        });
    });

    DisjointSets<VertexIndex> sets(places.size());
    std::vector<std::uint8_t> used(places.size());
    for_each_side(chunk.data(), [&](std::size_t /*side*/, VertexIndex a, VertexIndex b) {
        sets.join(a, b);
        used[a] = 1;
        if (crosses(a, b)) summary.sides.emplace_back(places[a], places[b]);
    });
    const auto [set_of, set_count] = std::move(sets).numbered();
    std::vector<VertexIndex> first_shared(set_count, unshared);
    summary.components = set_count - std::size_t(std::ranges::count(used, 0));
    for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
        if (used[vertex] == 0 || places[vertex] == unshared) continue;
        VertexIndex& anchor = first_shared[set_of[vertex]];
        if (anchor == unshared) {
            anchor = places[vertex];
            --summary.components;
        }
        summary.joins.emplace_back(anchor, places[vertex]);
    }
    return summary;
}

void ChunkTopology::add(const Summary& summary) {
    // Each shared vertex is a component when it is first used, and each join of two takes one away.
    components_ += summary.components;
    for (const auto& [anchor, vertex] : summary.joins) {
        components_ += used_[vertex] ? 0 : 1;
        used_[vertex] = true;
        components_ -= sets_.root(anchor) == sets_.root(vertex) ? 0 : 1;
        sets_.join(anchor, vertex);
    }
    closed_ = closed_ && summary.closed;
    if (!closed_) return;
    for (const Side& side : summary.sides)
        waiting_sides_[std::min(last_chunk_[side.first], last_chunk_[side.second])].push_back(side);
    closed_ = pair_up(std::exchange(waiting_sides_[chunks_added_++], {}));
}

} // namespace voxflow::plugins::measure
