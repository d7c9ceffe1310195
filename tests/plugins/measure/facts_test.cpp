#include "measure/facts.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::measure;

TEST_CASE("the facts of a mesh") {
    MeshData pyramid;
    for (const Vec3 point : {Vec3{0, 0, 0}, {6, 0, 0}, {6, 6, 0}, {0, 6, 0}, {3, 3, 4}, {1, 1, 1}})
        pyramid.points.push_back(point + Vec3::all(1e9));
    pyramid.add_face({3, 2, 1, 0});
    for (VertexIndex side = 0; side < 4; ++side) pyramid.add_face({side, (side + 1) % 4, 4});
    CHECK(
        Datum(facts_of(Mesh(pyramid)))
            .json()
            .starts_with(
                R"({"vertices": 6, "faces": 5, "triangles": 6, "area": 96, "volume": 48, "closed": true, "components": 1,)"));

    const auto closed = [](const MeshData& mesh) { return Datum(facts_of(Mesh(mesh))).find("closed")->get<bool>(); };
    MeshData flipped = pyramid, doubled = pyramid;
    std::swap(flipped.corners[4], flipped.corners[5]);
    doubled.add_face({0, 1, 5});
    doubled.add_face({1, 0, 5});
    CHECK(!closed(flipped));
    CHECK(!closed(doubled));
}

TEST_CASE("the facts of a volume") {
    const Block field = block_of(Box::of_size({5, 2, 1}), SampleType::float32,
                                 [](Index3 at) { return at.y == 0 ? float(at.x) - 1 : NAN; });
    CHECK(Datum(facts_of(Volume::resident(field, Kind::scalar, Affine::scaled({-2, 1, 1})))).json() ==
          R"({"kind": "scalar", "size": [5, 2, 1], "voxels": 4, "fraction": 0.4, "volume": 8, "min": -1, "max": 3})");
    const Datum::Object sdf = facts_of(Volume::resident(field, Kind::sdf));
    CHECK(Datum(sdf).find("voxels")->number() == 1);
    CHECK(table_of(sdf).layout()[3].name == "size_z");
}

TEST_CASE("leaves have the facts that rows have, and vectors those of their lengths") {
    Random random(2);
    for (const SampleType type : {SampleType::bit, SampleType::int16, SampleType::float32}) {
        const Block samples = random_patches(random, {{-21, -3, 5}, {50, 44, 37}}, type);
        CHECK(Datum(facts_of(leaves_of(samples))).json() == Datum(facts_of(volume_of(samples, {64, 8, 8}))).json());
    }
    const auto component = [](double value) {
        return Volume::resident(
            block_of(Box::of_size({2, 1, 1}), SampleType::int8, [&](Index3 at) { return at.x * value; }), Kind::scalar);
    };
    CHECK(Datum(facts_of(Volume::of_components({component(1), component(-2), component(2)}))).json() ==
          R"({"kind": "vector", "size": [2, 1, 1], "voxels": 1, "fraction": 0.5, "volume": 1, "min": 0, "max": 3})");
}

} // namespace
} // namespace voxflow::test
