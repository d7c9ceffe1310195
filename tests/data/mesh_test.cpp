#include "support/support.hpp"

#include <voxflow/serialise.hpp>
#include <voxflow/table.hpp>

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
    data.groups.push_back({"g", Domain::face, std::vector<std::uint8_t>(140000)});
    data.groups[0].members[139999] = 1;

    const Mesh mesh(data);
    REQUIRE(mesh.chunk_count() == 3);
    CHECK(mesh.extent().max.z == 69999);
    std::vector<MeshCounts> counts;
    for (std::size_t index = 0; index < 3; ++index) {
        const MeshChunk chunk = mesh.chunk(index);
        counts.push_back({chunk.own_vertices(), chunk.data.face_count(), chunk.data.corners.size()});
        CHECK(std::ranges::all_of(chunk.data.corners,
                                  [&](VertexIndex v) { return chunk.data.points[v] == data.points[chunk.global(v)]; }));
    }
    const Mesh again =
        Mesh::chunked(counts, mesh.extent(), mesh.layout(), [mesh](std::size_t index) { return mesh.chunk(index); });
    const MeshData& whole = again.whole();
    CHECK(whole.points == data.points);
    CHECK(whole.corners == data.corners);
    CHECK(whole.face_starts == data.face_starts);
    for (std::size_t index = 0; index < 3; ++index)
        CHECK(whole.attributes[index].values == data.attributes[index].values);
    CHECK(whole.groups[0].members == data.groups[0].members);
}

TEST_CASE("arrays that do not fit are refused") {
    MeshData data;
    data.points.resize(3);
    data.add_face({0, 1, 3});
    check_words(error_of([&] { const Mesh mesh(data); }), {"vertex 3"});
    data.corners[2] = 2;
    data.attributes.push_back({"heat"});
    check_words(error_of([&] { const Mesh mesh(data); }), {"heat"});
    const Mesh liar = Mesh::chunked({{5, 0, 0}}, {}, {}, [](std::size_t) { return MeshChunk{}; });
    check_words(error_of([&] { liar.chunk(0); }), {"promised"});
    check_words(error_of([] { Table({{"a", Column::Integers{1}}, {"b", Column::Numbers{}}}); }), {"\"b\"", "rows"});
}

TEST_CASE("a table's chunks hold its rows") {
    Column::Integers cells(40000);
    cells.back() = 7;
    const Table table({{"a", cells}});
    Column::Integers joined;
    for (std::size_t index = 0; index < table.chunk_count(); ++index)
        std::ranges::copy(std::get<Column::Integers>(table.chunk(index)[0].values), std::back_inserter(joined));
    CHECK(table.chunk_count() > 1);
    CHECK(joined == cells);
}

struct Part {
    std::vector<std::string> names;
    std::vector<Box> boxes;
    double weight = 0;
    auto fields() { return std::tie(names, boxes, weight); }
};

TEST_CASE("serialised data come back, and cut ones are refused") {
    Part part{{"a", "", "ccc"}, {Box::of_size({1, 2, 3})}, 0.5}, copy;
    std::string bytes;
    serialise(part, bytes);
    for (std::size_t length = 0; length < bytes.size(); ++length) {
        std::string_view cut(bytes.data(), length);
        CHECK_THROWS_AS(deserialise(cut, copy), Error);
    }
    std::string_view all = bytes;
    deserialise(all, copy);
    CHECK((all.empty() && copy.fields() == part.fields()));
}

} // namespace
} // namespace voxflow::test
