#include "grid_filter/grid_filter.hpp"
#include "mesh/edits.hpp"
#include "sampler/sampler.hpp"
#include "shapes/solids.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/mesh_builder.hpp>

#include <set>

namespace voxflow::test {
namespace {

using namespace plugins::sampler;

/// Pearson's statistic, in standard deviations above its mean, for equally likely bins.
double unevenness(const std::vector<Vec3>& points, int bins, const std::function<int(Vec3)>& bin_of) {
    std::vector<double> counts(bins);
    for (const Vec3 point : points) ++counts.at(bin_of(point));
    const double expected = double(points.size()) / bins;
    double sum = 0;
    for (const double count : counts) sum += (count - expected) * (count - expected) / expected;
    return (sum - (bins - 1)) / std::sqrt(2.0 * (bins - 1));
}

TEST_CASE("a box with walls of a millionth, at any angle") {
    for (const Vec3 angles : {Vec3{}, Vec3{20, 35, 50}}) {
        const Affine map = plugins::mesh::placement(Vec3::all(1), angles, {3, 4, 5});
        MeshData shell =
            joined(plugins::shapes::box(Vec3::all(2), {}), inside_out(plugins::shapes::box(Vec3::all(2 - 2e-6), {})));
        transform_mesh(shell, map);
        const InsideTest solid(shell);
        const auto points = sample_uniform(solid, {20000, 1}).points;
        REQUIRE(points.size() == 20000);
        CHECK(std::ranges::all_of(points, [&](Vec3 point) { return solid.contains(point); }));
        CHECK(unevenness(points, 6 * 3 * 3 * 2, [&](Vec3 world) {
                  const Vec3 point = map.to_index(world);
                  const int axis = main_axis(point);
                  const auto third = [&](int turn) { return int((point[(axis + turn) % 3] + 1) * 1.5); };
                  return (((axis * 2 + (point[axis] > 0)) * 3 + third(1)) * 3 + third(2)) * 2 +
                         (std::abs(point[axis]) > 1 - 5e-7);
              }) < 4);
    }
}

TEST_CASE("a thick part and a thin one get their shares") {
    const MeshData parts = joined(plugins::shapes::box({1, 1, 1}, {0, 0, 9}), plugins::shapes::box({10, 10, 0.01}, {}));
    const auto points = sample_uniform(InsideTest(parts), {200000, 2}).points;
    CHECK(double(std::ranges::count_if(points, [](Vec3 point) { return point.z > 1; })) ==
          Approx(100000).epsilon(0.04));
    std::set<double> xs;
    for (const Vec3 point : points) xs.insert(point.x);
    CHECK(xs.size() == points.size());
}

TEST_CASE("both methods give as many points as asked, all inside, the same each time") {
    Random random(3);
    for (int round = 0; round < 12; ++round) {
        const MeshData mesh = round % 4 == 1 ? inside_out(random_solid(random, round)) : random_solid(random, round);
        const InsideTest solid(mesh);
        for (const auto sample : {sample_uniform, sample_rays}) {
            const auto points = sample(solid, {700, 5}).points;
            REQUIRE(points.size() == 700);
            CHECK(std::ranges::all_of(points, [&](Vec3 point) { return solid.contains(point); }));
            CHECK(sample(solid, {9, 5}).points == std::vector(points.begin(), points.begin() + 9));
            CHECK(sample(solid, {1, 6}).points[0] != points[0]);
        }
    }
}

TEST_CASE("a thin rod with a hole in it") {
    MeshData rod = plugins::shapes::cylinder(0.001, {}, {1, 1, 1}, 12);
    std::vector<bool> kept(rod.face_count(), true);
    kept.back() = false;
    rod = with_faces(rod, kept);
    CHECK(unevenness(sample_uniform(InsideTest(rod), {2000}).points, 5,
                     [](Vec3 point) { return std::clamp(int(point.x * 5), 0, 4); }) < 4);
}

TEST_CASE("no inside is an error") {
    MeshData sheet;
    sheet.points = {{0, 0, 0}, {1, 0.3, 1}, {0.1, 1, 1}};
    for (const auto& corners : {std::vector<VertexIndex>{}, {0, 1, 2}, {0, 1, 2, 2, 1, 0}}) {
        sheet.corners = corners;
        for (const auto sample : {sample_uniform, sample_rays})
            check_words(error_of([&] { sample(InsideTest(sheet), {5}); }), {"no inside"});
    }
    check_words(error_of([] { sample_surface({}, {5}); }), {"no area"});
}

TEST_CASE("surface samples are even, and carry normals, UVs and groups") {
    MeshData box = plugins::mesh::with_box_uv(plugins::shapes::box({2, 2, 4}, {}), 1, {});
    box.groups.push_back({"top", Domain::face, {5}});
    const MeshData cloud = sample_surface(box, {20000});
    CHECK(unevenness(cloud.points, 10, [](Vec3 point) {
              return std::abs(point.z) == 2 ? 8 + (point.z > 0) : (point.x > 0) + 2 * (point.y > 0) + 4 * (point.z > 0);
          }) < 4);
    const MeshData top = plugins::mesh::select(cloud, "top", false);
    CHECK(std::ssize(top.points) == std::ranges::count(cloud.points, 2.0, &Vec3::z));
    CHECK((*top.attribute("normal", Domain::vertex))[7][2] == 1);
    CHECK((*top.attribute("uv", Domain::vertex))[7][1] == Approx(top.points[7].y));
}

TEST_CASE("a grid, filtered") {
    using namespace plugins::grid_filter;
    CHECK(point_grid({{}, {0.3, 0.25, 0}}, Vec3::all(0.1)).counts().vertices == 12);
    CHECK(point_grid({Vec3::all(1e4 - 0.15), Vec3::all(1e4 + 0.15)}, Vec3::all(0.1)).counts().vertices == 64);
    check_words(error_of([] { point_grid({{}, {1, 1, 1}}, Vec3::all(1e-9)); }), {"spacing", "limit"});
    const Mesh grid = point_grid({Vec3::all(-20), Vec3::all(20)}, Vec3::all(1));
    const MeshData box = plugins::shapes::box(Vec3::all(20), {});
    const InsideTest solid(box);
    for (const Method method : {Method::exact, Method::normal}) {
        CHECK(filter_inside(grid, solid, {true, 0, method}).points.size() == 19 * 19 * 19);
        CHECK(filter_inside(grid, solid, {true, 1.5, method}).points.size() == 17 * 17 * 17);
    }
    CHECK(filter_inside(grid, solid, {false, 0.5}).points.size() == 41 * 41 * 41 - 21 * 21 * 21);

    CHECK(filter_inside(grid, InsideTest(inside_out(box)), {true, 0, Method::normal}).points.size() == 19 * 19 * 19);

    MeshData marked = grid.whole();
    marked.attributes.push_back({"x"});
    marked.groups.push_back({"high", Domain::vertex});
    for (std::size_t index = 0; index < marked.points.size(); ++index) {
        marked.attributes[0].values.push_back(marked.points[index].x);
        if (marked.points[index].z > 8) marked.groups[0].members.push_back(index);
    }
    const MeshData high = plugins::mesh::select(filter_inside(Mesh(marked), solid, {}), "high", false);
    CHECK(high.points.size() == 19 * 19);
    CHECK(std::ranges::equal(high.points, high.attributes[0].values, {}, &Vec3::x));
}

} // namespace
} // namespace voxflow::test
