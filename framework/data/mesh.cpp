#include "data/account.hpp"

#include <voxflow/mesh.hpp>
#include <voxflow/work.hpp>

#include <mutex>

namespace voxflow {
namespace {

/// Vertices and faces in each chunk of a mesh that is in memory.
constexpr std::size_t chunk_size = 1 << 16;

MeshData layout_of(const MeshData& data) {
    MeshData layout;
    for (const Attribute& one : data.attributes)
        layout.attributes.push_back({one.name, one.domain, one.width, one.stored_as});
    for (const Group& group : data.groups) layout.groups.push_back({group.name, group.domain});
    return layout;
}

bool same_layout(const MeshData& a, const MeshData& b) {
    return std::ranges::equal(
               a.attributes, b.attributes,
               [](const auto& x, const auto& y) { return x.domain == y.domain && x.width == y.width; }) &&
           std::ranges::equal(a.groups, b.groups, [](const auto& x, const auto& y) { return x.domain == y.domain; });
}

std::size_t count_in(const MeshCounts& counts, Domain domain) {
    return domain == Domain::vertex ? counts.vertices : domain == Domain::face ? counts.faces : counts.corners;
}

/// Appends the points, attributes and groups of the elements from `begin` to `end`.
void append_elements(const MeshData& source, const MeshCounts& begin, const MeshCounts& end, MeshData& target) {
    const auto append = [&](const auto& from, auto& to, Domain domain, std::size_t width) {
        to.insert(to.end(), from.data() + count_in(begin, domain) * width, from.data() + count_in(end, domain) * width);
    };
    append(source.points, target.points, Domain::vertex, 1);
    for (std::size_t i = 0; i < source.attributes.size(); ++i) {
        const Attribute& attribute = source.attributes[i];
        append(attribute.values, target.attributes[i].values, attribute.domain, std::size_t(attribute.width));
    }
    for (std::size_t i = 0; i < source.groups.size(); ++i)
        append(source.groups[i].members, target.groups[i].members, source.groups[i].domain, 1);
}

/// Cuts the elements from `begin` to `end` out of a whole mesh.
MeshChunk cut_chunk(const MeshData& whole, const MeshCounts& begin, const MeshCounts& end) {
    MeshChunk chunk{layout_of(whole), {}, begin};
    append_elements(whole, begin, end, chunk.data);
    if (!whole.face_starts.empty())
        for (std::size_t face = begin.faces; face <= end.faces; ++face)
            chunk.data.face_starts.push_back(whole.face_starts[face] - begin.corners);
    chunk.data.corners.reserve(end.corners - begin.corners);
    for (std::size_t corner = begin.corners; corner < end.corners; ++corner) {
        const VertexIndex vertex = whole.corners[corner];
        if (vertex >= begin.vertices && vertex < end.vertices) {
            chunk.data.corners.push_back(VertexIndex(vertex - begin.vertices));
            continue;
        }
        chunk.data.corners.push_back(VertexIndex(chunk.data.points.size()));
        chunk.borrowed.push_back(vertex);
        append_elements(whole, {vertex}, {vertex + std::size_t{1}}, chunk.data);
    }
    return chunk;
}

} // namespace

struct Mesh::State {
    std::vector<MeshCounts> starts; ///< of each chunk, and then the totals
    Extent extent;
    MeshData layout;
    std::function<MeshChunk(std::size_t)> make; ///< empty for a mesh that was whole from the start
    std::shared_ptr<detail::Account> account;

    std::mutex whole_mutex;
    std::optional<MeshData> whole;
};

Mesh::Mesh(MeshData data) : state_(std::make_shared<State>()) {
    data.validate();
    if (data.corners.size() == 3 * data.face_count()) data.face_starts = {};
    for (const Vec3& point : data.points) state_->extent.add(point);
    const std::size_t vertices = data.points.size(), faces = data.face_count();
    const std::size_t chunks = (std::max(vertices, faces) + chunk_size - 1) / chunk_size;
    state_->starts.emplace_back();
    for (std::size_t chunk = 1; chunk <= chunks; ++chunk) {
        const std::size_t face = faces * chunk / chunks;
        state_->starts.push_back({vertices * chunk / chunks, face, data.first_corner(face)});
    }
    state_->layout = layout_of(data);
    state_->whole = std::move(data);
}

Mesh Mesh::chunked(const std::vector<MeshCounts>& counts, const Extent& extent, MeshData layout,
                   std::function<MeshChunk(std::size_t)> make) {
    auto state = std::make_shared<State>();
    state->starts.emplace_back();
    for (const MeshCounts& chunk : counts) state->starts.push_back(state->starts.back() + chunk);
    if (state->starts.back().vertices > max_vertices)
        throw Error("a mesh of {} vertices is past the limit of {}", state->starts.back().vertices, max_vertices);
    layout.validate();
    state->extent = extent;
    state->layout = std::move(layout);
    state->make = std::move(make);
    state->account = detail::current_account();
    return Mesh(std::move(state));
}

const MeshCounts& Mesh::counts() const { return state_->starts.back(); }
const Extent& Mesh::extent() const { return state_->extent; }
const MeshData& Mesh::layout() const { return state_->layout; }
std::size_t Mesh::chunk_count() const { return state_->starts.size() - 1; }

MeshChunk Mesh::chunk(std::size_t index) const {
    const MeshCounts &begin = state_->starts.at(index), &end = state_->starts.at(index + 1);
    if (!state_->make) return cut_chunk(*state_->whole, begin, end);
    return detail::charged(state_->account, [&] {
        MeshChunk chunk = state_->make(index);
        chunk.before = begin;
        chunk.data.validate();
        const MeshCounts own{chunk.own_vertices(), chunk.data.face_count(), chunk.data.corners.size()};
        const bool borrows_known =
            std::ranges::all_of(chunk.borrowed, [&](VertexIndex vertex) { return vertex < counts().vertices; });
        if (begin + own != end || !borrows_known || !same_layout(chunk.data, layout()))
            throw Error("chunk {} of a mesh differs from what was promised for it", index);
        return chunk;
    });
}

const MeshData& Mesh::whole() const {
    const std::lock_guard lock(state_->whole_mutex);
    if (state_->whole) return *state_->whole;
    MeshData whole = layout();
    whole.points.reserve(counts().vertices);
    whole.corners.reserve(counts().corners);
    const bool polygons = counts().corners != 3 * counts().faces;
    if (polygons) whole.face_starts.push_back(0);
    in_order(
        chunk_count(), [&](std::size_t index) { return chunk(index); },
        [&](const MeshChunk& part) {
            const MeshData& data = part.data;
            append_elements(data, {}, {part.own_vertices(), data.face_count(), data.corners.size()}, whole);
            for (const VertexIndex corner : data.corners) whole.corners.push_back(part.global(corner));
            for (std::size_t face = 1; polygons && face <= data.face_count(); ++face)
                whole.face_starts.push_back(part.before.corners + data.first_corner(face));
        });
    return state_->whole.emplace(std::move(whole));
}

} // namespace voxflow
