#include "preview/scene/cells.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/triangulation.hpp>

namespace voxflow::plugins::preview {
namespace {

using Corners = std::array<Vec3, 3>;

/// Returns about 20,000 triangles at most, from chunks that are spread over the mesh. All triangles of those chunks are
/// equally likely to be drawn.
std::vector<Corners> sample_of(const Mesh& mesh) {
    constexpr std::size_t most_chunks = 256;
    constexpr double wanted = 20000;
    const std::size_t chunks = std::min(mesh.chunk_count(), most_chunks);
    const double chance = wanted / double(mesh.counts().triangles() + 1) * double(mesh.chunk_count()) / double(chunks);
    const auto draw = [&](std::size_t index) {
        Random random(index);
        const double place = (double(index) + random.uniform()) * double(mesh.chunk_count()) / double(chunks);
        const MeshChunk chunk = mesh.chunk(std::min(std::size_t(place), mesh.chunk_count() - 1));
        const MeshData& data = chunk.data();
        std::vector<Corners> drawn;
        const auto consider = [&](std::size_t, const CornerTriangle& at) {
            if (random.uniform() < chance)
                drawn.push_back({data.points[data.corners[at[0]]], data.points[data.corners[at[1]]],
                                 data.points[data.corners[at[2]]]});
        };
        for_each_triangle(data, consider, chunk.begin.faces, chunk.end.faces);
        return drawn;
    };
    std::vector<Corners> sample;
    in_order(chunks, draw,
             [&](const std::vector<Corners>& drawn) { sample.insert(sample.end(), drawn.begin(), drawn.end()); });
    return sample;
}

} // namespace

double cell_side_for(const Mesh& mesh, double triangles) {
    const std::vector<Corners> sample = sample_of(mesh);
    const double allowed = double(sample.size()) * triangles / double(mesh.counts().triangles() + 1);
    const double side = std::max(longest_side(mesh.extent()), 1e-290);
    // The search bisects on a logarithmic scale. `fine` and `coarse` are shares of the mesh's longest side.
    double fine = 1 / Cells::max_index, coarse = 1;
    for (int step = 0; step < 12; ++step) {
        const double middle = std::sqrt(fine * coarse);
        const Cells cells(mesh.extent(), middle * side);
        const auto survivors = std::ranges::count_if(sample, [&](const Corners& corners) {
            const std::uint64_t a = cells.key(corners[0]), b = cells.key(corners[1]), c = cells.key(corners[2]);
            return a != b && b != c && c != a;
        });
        if (double(survivors) > allowed) fine = middle;
        else coarse = middle;
    }
    return coarse * side;
}

void KeyNumbers::grow() {
    const std::vector<Slot> old_slots = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    for (const Slot& slot : old_slots)
        if (slot.number != vacant) slot_of(slot.key) = slot;
}

} // namespace voxflow::plugins::preview
