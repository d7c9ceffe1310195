#include "support/support.hpp"

#include <voxflow/geometry/mesh_builder.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("a mesh survives being cut into chunks and put together") {
    Random random(1);
    MeshData data;
    for (int vertex = 0; vertex < 70000; ++vertex) data.points.push_back({random.uniform(), 2, double(vertex)});
    for (int face = 0; face < 140000; ++face) {
        std::vector<VertexIndex> corners(face % 100 == 9 ? 5 : 3);
        for (VertexIndex& corner : corners) corner = between(random, 0, 69999);
        data.add_face(corners);
    }
    for (const Domain domain : {Domain::vertex, Domain::face, Domain::corner}) {
        data.attributes.push_back({"a", domain, 2, SampleType::float32, std::vector<double>(2 * data.count(domain))});
        for (double& value : data.attributes.back().values) value = random.uniform();
    }
    data.groups.push_back({"g", Domain::face, {5, 139999}});
    data.groups.push_back({"g", Domain::vertex, {0, 40000}});

    const Mesh mesh(data);
    REQUIRE(mesh.chunk_count() > 2);
    CHECK(mesh.extent().max.z == 69999);
    std::vector<MeshCounts> counts;
    for (std::size_t index = 0; index < mesh.chunk_count(); ++index) counts.push_back(mesh.chunk(index).counts());
    // Each part borrows a copy of the vertex for every corner.
    const Mesh again = Mesh::chunked(counts, mesh.extent(), mesh.layout(), [&](std::size_t index) {
        const MeshChunk chunk = mesh.chunk(index);
        MeshBuilder builder(data);
        MeshPart part;
        for (std::size_t vertex = chunk.begin.vertices; vertex < chunk.end.vertices; ++vertex)
            builder.copy_vertex(vertex);
        for (std::size_t face = chunk.begin.faces; face < chunk.end.faces; ++face)
            builder.copy_face(face, [&](VertexIndex vertex) {
                part.borrowed.push_back(vertex);
                return builder.copy_vertex(vertex);
            });
        part.data = std::move(builder).finish();
        return part;
    });
    const MeshData& whole = again.whole();
    CHECK(whole.points == data.points);
    CHECK(whole.corners == data.corners);
    CHECK(whole.face_starts == data.face_starts);
    for (std::size_t index = 0; index < 3; ++index)
        CHECK(whole.attributes[index].values == data.attributes[index].values);
    for (std::size_t index = 0; index < 2; ++index) CHECK(whole.groups[index].members == data.groups[index].members);
}

TEST_CASE("arrays that do not fit are refused") {
    MeshData data;
    data.points.resize(3);
    data.add_face({0, 1, 3});
    check_words(error_of([&] { const Mesh mesh(data); }), {"vertex 3"});
    data.corners[2] = 2;
    data.attributes.push_back({"heat"});
    check_words(error_of([&] { const Mesh mesh(data); }), {"heat"});
    const Mesh liar = Mesh::chunked({{5, 0, 0}}, {}, {}, [](std::size_t) { return MeshPart{}; });
    check_words(error_of([&] { liar.chunk(0); }), {"promised"});
}

} // namespace
} // namespace voxflow::test
