#include "measure/measure.hpp"
#include "support/pipelines.hpp"

#include <voxflow/geometry/mesh_builder.hpp>

#include <map>

namespace voxflow::test {
namespace {

using namespace plugins::measure;

/// Cuts the vertices and the faces into chunks at unrelated places. Some vertices are borrowed twice by one chunk.
Mesh in_chunks(const MeshData& mesh, std::size_t count, Random& random) {
    const auto cuts_of = [&](std::size_t size) {
        std::vector<std::size_t> cuts{0, size};
        while (cuts.size() <= count) cuts.push_back(random.bits() % (size + 1));
        std::ranges::sort(cuts);
        return cuts;
    };
    const auto vertex_cuts = cuts_of(mesh.points.size()), face_cuts = cuts_of(mesh.face_count());
    std::vector<MeshPart> parts(count);
    std::vector<MeshCounts> counts;
    for (std::size_t index = 0; index < count; ++index) {
        MeshPart& part = parts[index];
        std::map<VertexIndex, VertexIndex> number_of;
        for (auto vertex = VertexIndex(vertex_cuts[index]); vertex < vertex_cuts[index + 1]; ++vertex) {
            number_of[vertex] = VertexIndex(part.data.points.size());
            part.data.points.push_back(mesh.points[vertex]);
        }
        for (std::size_t face = face_cuts[index]; face < face_cuts[index + 1]; ++face) {
            std::vector<VertexIndex> corners;
            for (const VertexIndex vertex : mesh.face(face)) {
                if (!number_of.contains(vertex) || random.uniform() < 0.02) {
                    number_of[vertex] = VertexIndex(part.data.points.size());
                    part.data.points.push_back(mesh.points[vertex]);
                    part.borrowed.push_back(vertex);
                }
                corners.push_back(number_of[vertex]);
            }
            part.data.add_face(corners);
        }
        counts.push_back(
            {part.data.points.size() - part.borrowed.size(), part.data.face_count(), part.data.corners.size()});
    }
    return Mesh::chunked(counts, Mesh(mesh).extent(), {}, [parts](std::size_t index) { return parts[index]; });
}

TEST_CASE("a mesh has the same measures however it is cut into chunks") {
    Random random(1);
    int closed = 0;
    for (int round = 0; round < 300; ++round) {
        INFO("round ", round);
        MeshData mesh = joined(random_solid(random, round), random_solid(random, round + 1));
        mesh.points.push_back({});
        const std::size_t chosen = random.bits() % mesh.face_count();
        std::vector<VertexIndex> face(mesh.face(chosen).begin(), mesh.face(chosen).end());
        if (round % 5 == 1) reverse_faces(mesh, [&](std::size_t index) { return index == chosen; });
        if (round % 5 == 2) mesh.add_face({face[0], face[0], mesh.corners.back()});
        if (round % 5 == 3) {
            // Each edge of this face gets two more sides, which pair up within the last chunk.
            mesh.add_face(face);
            std::ranges::reverse(face);
            mesh.add_face(face);
        }
        const MeshMeasures whole = measure(Mesh(mesh));
        const MeshMeasures chunked = measure(in_chunks(mesh, std::size_t(between(random, 1, 9)), random));
        CHECK(chunked.closed == pairs_up(mesh));
        CHECK(chunked.components == whole.components);
        CHECK((chunked.area == whole.area && chunked.volume == whole.volume));
        closed += chunked.closed ? 1 : 0;
    }
    CHECK(closed == 120);
}

TEST_CASE("a surface that is larger than the memory limit is measured") {
    const InScratchFolder here;
    write_file("a.json",
               graph("'n': {'op': 'noise', 'size': 320, 'period': 8},"
                     "'s': {'op': 'marching_cubes', 'in': 'n', 'level': 0}, 'm': {'op': 'measure', 'in': 's'}"));
    check_words(shell("voxflow run a.json --memory 256M --threads 2").out, {"closed: true"});
}

} // namespace
} // namespace voxflow::test
