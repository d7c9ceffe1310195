#include "marching_cubes/marching_cubes.hpp"
#include "plugins/marching_cubes/surfaces.hpp"

#include <set>

namespace voxflow::test {
namespace {

using namespace plugins::marching_cubes;

/// Returns the nearest multiples of 1/24. Between whole numbers that are small or huge, a level is crossed near those.
Point in_24ths(Vec3 point) { return {std::round(24 * point.x), std::round(24 * point.y), std::round(24 * point.z)}; }

/// Returns one vertex for each crossed edge, looking at one edge at a time.
std::multiset<Point> slow_vertices(const Block& field, const SurfaceOptions& options) {
    const Box domain = field.box().grown(options.closed ? 1 : 0);
    const auto value = [&](Index3 at) { return field.box().contains(at) ? field.at(at) : NAN; };
    const auto inside = [&](Index3 at) {
        return options.inside == Inside::above ? value(at) >= options.level : value(at) < options.level;
    };
    std::multiset<Point> vertices;
    for_each_voxel(domain, [&](Index3 from) {
        for (int axis = 0; axis < 3; ++axis) {
            Index3 to = from;
            ++to[axis];
            if (!domain.contains(to) || inside(from) == inside(to)) continue;
            const double rise = value(to) - value(from);
            Vec3 position = to_vec3(from);
            position[axis] += std::isfinite(rise) ? (options.level - value(from)) / rise : 0.5;
            vertices.insert(in_24ths(position));
        }
    });
    return vertices;
}

TEST_CASE("random fields with ties, NaN and infinity, in random bricks") {
    on_each_simd_path([] {
        Random random(1);
        for (int round = 0; round < 60; ++round) {
            INFO("round ", round);
            const SampleType type = std::array{SampleType::float32, SampleType::int16, SampleType::bit}[round % 3];
            const Box box =
                round % 10 == 0 ? Box::of_size({63 + round / 10 % 3, 3, 3}) : random_box(random, {140, 7, 7});
            Block field = block_of(box, type, [&](Index3) {
                if (random.uniform() < 0.02) return random.uniform() < 0.5 ? NAN : INFINITY;
                return float(between(random, -2, 2) * (type == SampleType::bit ? between(random, 0, 1) : 1));
            });
            field.fill(random_box(random, {140, 12, 12}), round % 2);
            const SurfaceOptions options{round % 4 == 0 ? 1 : 0.5, round % 5 == 0 ? Inside::below : Inside::above,
                                         round % 7 > 1 || box.size().y < 2 || box.size().z < 2 || box.size().x < 2,
                                         true};
            const Mesh mesh = marching_cubes(volume_of(field, random_box(random, {100, 4, 4}).size(), round % 2 == 0),
                                             in_small_chunks(options, random));
            const MeshData& data = mesh.whole();
            std::multiset<Point> vertices;
            Extent extent;
            double farthest = 0;
            for (const Vec3 point : data.points) {
                const Point nearest = *vertices.insert(in_24ths(point));
                farthest = std::max(farthest, length(point - Vec3{nearest[0], nearest[1], nearest[2]} / 24));
                extent.add(point);
            }
            CHECK(farthest < 2e-4);
            CHECK(vertices == slow_vertices(field, options));
            CHECK((mesh.extent().min == extent.min && mesh.extent().max == extent.max));
            CHECK((pairs_up(data) || !options.closed));
            CHECK(shape_of(data) == shape_of(marching_cubes(volume_of(field, Index3::all(500)), options).whole()));
            CHECK(std::ranges::all_of(data.attributes[0].values, [](double value) { return std::abs(value) <= 1; }));
        }
    });
}

TEST_CASE("a ball on an oblique, mirrored lattice") {
    const Affine map{{{{0, 2, 0}, {1, 0.5, 0}, {0, 0, 3}}}, {5, 6, 7}};
    const Mesh mesh =
        marching_cubes(volume_of(ball(), {16, 8, 8}, false, map), {.inside = Inside::below, .normals = true});
    const MeshData& data = mesh.whole();
    CHECK(volume_in(data) == Approx(6 * 4.18879 * std::pow(11.3, 3)).epsilon(0.01));
    for (std::size_t vertex = 0; vertex < data.points.size(); ++vertex) {
        const auto normal = data.attributes[0][vertex];
        REQUIRE(dot({normal[0], normal[1], normal[2]},
                    normalized(map.gradient_to_world(map.to_index(data.points[vertex])))) > 0.999);
    }
}

TEST_CASE("the normals of a ball are within a degree where slices are five times as far apart as rows") {
    const Affine map = Affine::scaled({0.5, 0.5, 2.5}, {-15, -15.9, -14.3});
    const Block field = block_of(Box::of_size({60, 60, 12}), SampleType::float32,
                                 [&](Index3 at) { return length(map.to_world(to_vec3(at))); });
    const Mesh mesh = marching_cubes(volume_of(field, {32, 16, 4}, false, map), {10, Inside::below, true, true});
    const MeshData& data = mesh.whole();
    double least_cosine = 1;
    for (std::size_t vertex = 0; vertex < data.points.size(); ++vertex) {
        const auto normal = data.attributes[0][vertex];
        least_cosine = std::min(least_cosine, dot({normal[0], normal[1], normal[2]}, normalized(data.points[vertex])));
    }
    CHECK(least_cosine > cosine_and_sine(1).first);
}

TEST_CASE("the normals of a thin plate point out of it, though a brighter one lies near") {
    const std::array layers{0.0, 0.0, 1.0, 0.0, 9.0, 9.0, 0.0};
    const Block field =
        block_of(Box::of_size({3, 3, 7}), SampleType::float32, [&](Index3 at) { return layers[std::size_t(at.z)]; });
    const Mesh mesh = marching_cubes(volume_of(field, Index3::all(8)), {0.5, Inside::above, false, true});
    const MeshData& data = mesh.whole();
    REQUIRE(data.points.size() == 36);
    for (std::size_t vertex = 0; vertex < data.points.size(); ++vertex) {
        const double height = data.points[vertex].z;
        CHECK(data.attributes[0][vertex][2] == (height == 2.5 || height > 5 ? 1 : -1));
    }
}

TEST_CASE("specks far apart cost only their surface") {
    const Box bounds = Box::of_size(Index3::all(1000000));
    const Mesh mesh = marching_cubes(
        boxes_in(bounds,
                 {{bounds.min, bounds.min}, {bounds.max, bounds.max}, Box::of_size({1, 1, 1}, Index3::all(4096))}),
        {0.5});
    CHECK(mesh.counts().faces == 24);
    CHECK(pairs_up(mesh.whole()));
}

} // namespace
} // namespace voxflow::test
