#include "bevel/triangulate.hpp"
#include "mesh/edits.hpp"
#include "shapes/solids.hpp"
#include "slicer/slice.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/triangulation.hpp>

#include <set>

namespace voxflow::test {
namespace {

using namespace plugins::slicer;

/// Returns options with a random plane. It passes through nothing special, or through one, two or three vertices, or it
/// is square to an axis or a diagonal.
SliceOptions random_plane(Random& random, const MeshData& mesh) {
    const auto any_vertex = [&] { return mesh.points[random.bits() % mesh.points.size()]; };
    SliceOptions options{any_vertex(), random_vector(random), Cap(between(random, 0, 2)), random.uniform() < 0.7};
    const int way = between(random, 0, 5);
    if (way == 0) options.origin += random_vector(random) * 0.3;
    if (way == 2) options.normal = cross(any_vertex() - options.origin, options.normal);
    if (way == 3) options.normal = cross(any_vertex() - options.origin, any_vertex() - options.origin);
    if (way == 4) options.normal = to_vec3({between(random, -1, 1), between(random, -1, 1), between(random, -1, 1)});
    if (way == 5 || length(options.normal) < 1e-3) options.normal = Affine{}.axes[between(random, 0, 2)];
    return options;
}

TEST_CASE("random solids, cut again and again, near the origin and far from it") {
    Random random(1);
    for (int round = 0; round < 1500; ++round) {
        MeshData mesh = random_solid(random, round);
        const double away = round % 5 == 4 ? 1e6 : 0, slack = away > 0 ? 1e-5 : 1e-10;
        if (round % 7 == 3) mesh = plugins::bevel::triangulate(mesh);
        if (round % 11 == 3) mesh = inside_out(mesh);
        transform_mesh(mesh, Affine::scaled(Vec3::all(1), Vec3::all(away)));
        for (int cut = 0; cut < 5 && !mesh.corners.empty(); ++cut) {
            INFO("round ", round, " cut ", cut);
            const SliceOptions options = random_plane(random, mesh);
            const Vec3 normal = normalized(options.normal);
            Slices slices = slice(mesh, options);
            REQUIRE(slices.open_edges == 0);
            for (const MeshData* half : {&slices.below, &slices.above}) {
                half->validate();
                REQUIRE(pairs_up(*half));
                CHECK(std::set(half->corners.begin(), half->corners.end()).size() == half->points.size());
                CHECK(std::ranges::all_of(half->points, [&](Vec3 point) {
                    return dot(point - options.origin, normal) * (half == &slices.below ? 1 : -1) < slack;
                }));
            }
            CHECK(std::abs(volume_in(slices.below) + volume_in(slices.above) - volume_in(mesh)) < slack);
            Vec3 facing;
            for (std::size_t face = 0; face < slices.section.face_count(); ++face)
                facing += area_vector(slices.section.points, slices.section.face(face)) / 2;
            CHECK(area_of(slices.section) - std::abs(dot(facing, normal)) < slack);
            CHECK(std::abs(area_of(slices.below) + area_of(slices.above) - area_of(mesh) -
                           2 * area_of(slices.section)) < 10 * slack);
            mesh = std::move(std::abs(volume_in(slices.below)) > std::abs(volume_in(slices.above)) ? slices.below
                                                                                                   : slices.above);
        }
    }
}

TEST_CASE("overlapping parts get a cap each") {
    const Slices slices =
        slice(joined(plugins::shapes::torus(2, 0.5, 16), plugins::shapes::box({3, 3, 3}, {2, 0.1, 0})),
              {.origin = {0, 0, 0.1}});
    CHECK(pairs_up(slices.below));
    CHECK(area_of(slices.section) ==
          Approx(9 + area_of(slice(plugins::shapes::torus(2, 0.5, 16), {.origin = {0, 0, 0.1}}).section)));
}

TEST_CASE("fans and zigzags") {
    const auto busiest = [](Cap cap) {
        const MeshData section = slice(plugins::shapes::cylinder(1, {0, 0, -1}, {0, 0, 1}, 20), {.cap = cap}).section;
        CHECK(section.face_count() == 18);
        std::ptrdiff_t most = 0;
        for (const VertexIndex vertex : section.corners)
            most = std::max(most, std::ranges::count(section.corners, vertex));
        return most;
    };
    CHECK(busiest(Cap::fan) == 18);
    CHECK(busiest(Cap::zigzag) == 3);
    CHECK(slice(plugins::shapes::box(Vec3::all(1), {}), {.cap = Cap::none}).below.face_count() == 5);
}

TEST_CASE("walls keep their attributes, and only look-alikes are simplified") {
    MeshData box =
        plugins::mesh::with_box_uv(plugins::bevel::triangulate(plugins::shapes::box(Vec3::all(2), {})), 1, {});
    Attribute heat{"heat"};
    for (const Vec3 point : box.points) heat.values.push_back(3 * point.z + point.x);
    box.attributes.push_back(heat);
    const SliceOptions options{.origin = {0, 0, 0.25}};
    const MeshData below = slice(box, options).below;
    CHECK(below.face_count() == 12);
    CHECK(below.group("cap", Domain::face)->members == std::vector<std::size_t>{10, 11});
    for (std::size_t vertex = 0; vertex < below.points.size(); ++vertex)
        CHECK((*below.attribute("heat", Domain::vertex))[vertex][0] ==
              Approx(3 * below.points[vertex].z + below.points[vertex].x));
    CHECK(below.attribute("uv", Domain::corner)->values ==
          plugins::mesh::with_box_uv(below, 1, {}).attribute("uv", Domain::corner)->values);
    CHECK(area_of(plugins::mesh::select(slice(below, {.normal = {1, 0, 0}}).above, "cap", false)) == Approx(2 + 2.5));

    CHECK(slice(box, {.origin = options.origin, .simplify = false}).section.points.size() == 8);
    box.groups.push_back({"sticker", Domain::face, {0}});
    CHECK(slice(box, options).section.points.size() == 5);
    box.attributes.back().values[7] = 50;
    CHECK(slice(box, options).section.points.size() == 7);
}

TEST_CASE("an open mesh, a point cloud and nothing") {
    const MeshData cup = with_faces(plugins::shapes::box(Vec3::all(2), {}), {true, true, true, true, true, false});
    CHECK(slice(cup, {.origin = {0, 0, 1}}).below.face_count() == 5);
    CHECK(slice(cup, {.normal = {1, 0, 0}}).open_edges == 3);
    const Slices points = slice(plugins::shapes::phyllotaxis(101, 1, true), {});
    CHECK((points.below.points.size() == 51 && points.above.points.size() == 50));
    CHECK(slice({}, {}).above.points.empty());
}

} // namespace
} // namespace voxflow::test
