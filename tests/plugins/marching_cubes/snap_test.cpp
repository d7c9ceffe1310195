#include "marching_cubes/marching_cubes.hpp"
#include "plugins/marching_cubes/surfaces.hpp"

#include <voxflow/geometry/triangulation.hpp>

#include <set>

namespace voxflow::test {
namespace {

using namespace plugins::marching_cubes;

TEST_CASE("snapping keeps the mesh closed and does not depend on the bricks") {
    Random random(2);
    for (int round = 0; round < 30; ++round) {
        const Block field =
            round == 0 ? ball() : block_of(random_box(random, {40, 16, 12}), SampleType::float32, [&](Index3) {
                return round % 2 == 0 ? random.uniform() - 0.5 : between(random, -3, 3);
            });
        const SurfaceOptions options{
            .inside = Inside::below, .closed = round % 5 != 4, .normals = true, .snap = round % 3 == 0 ? 0.3 : 0.5};
        const Mesh mesh = marching_cubes(volume_of(field, random_box(random, {12, 6, 6}).size() + Index3::all(2)),
                                         in_small_chunks(options, random));
        const MeshData& data = mesh.whole();
        CHECK((pairs_up(data) || !options.closed));
        CHECK(std::set(data.corners.begin(), data.corners.end()).size() == data.points.size());
        CHECK(shape_of(data) == shape_of(marching_cubes(volume_of(field, Index3::all(500)), options).whole()));
        if (round > 0) continue;
        const Mesh plain = marching_cubes(volume_of(field, Index3::all(500)), {.inside = Inside::below});
        CHECK(data.face_count() < plain.counts().faces);
        const auto near_a_sample = [&](Vec3 point) {
            const double off = length(point - Vec3{std::round(point.x), std::round(point.y), std::round(point.z)});
            return off > 0 && off < options.snap;
        };
        // A few stay: those between two neighbouring samples that both attract vertices would make flat triangles.
        CHECK(std::ranges::count_if(data.points, near_a_sample) * 10 <
              std::ranges::count_if(plain.whole().points, near_a_sample));
        for (std::size_t face = 0; face < data.face_count(); ++face)
            REQUIRE(length(area_vector(data.points, data.face(face))) > 0);
        CHECK(volume_in(data) == Approx(volume_in(plain.whole())).epsilon(0.02));
    }
}

} // namespace
} // namespace voxflow::test
