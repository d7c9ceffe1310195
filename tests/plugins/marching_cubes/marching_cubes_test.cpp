#include "marching_cubes/case_table.hpp"
#include "marching_cubes/marching_cubes.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/triangulation.hpp>

#include <set>

namespace voxflow::test {
namespace {

using namespace plugins::marching_cubes;
using Point = std::array<double, 3>;

Point point_of(Vec3 point) { return {point.x, point.y, point.z}; }

/// The triangles by position, in an order that does not depend on the numbering.
std::multiset<std::array<Point, 3>> shape_of(const MeshData& mesh) {
    std::multiset<std::array<Point, 3>> triangles;
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
        const auto at = [&](std::size_t corner) { return point_of(mesh.points[mesh.face(face)[corner % 3]]); };
        triangles.insert(std::min(
            {std::array{at(0), at(1), at(2)}, std::array{at(1), at(2), at(3)}, std::array{at(2), at(3), at(4)}}));
    }
    return triangles;
}

/// One vertex for each crossed edge, found one edge at a time.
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
            vertices.insert(point_of(position));
        }
    });
    return vertices;
}

Block ball() {
    return block_of(Box{{}, {}}.grown(14), SampleType::float32, [](Index3 at) { return length(to_vec3(at)) - 11.3; });
}

SurfaceOptions in_small_chunks(SurfaceOptions options, Random& random) {
    options.chunk_vertices = std::size_t{1} << between(random, 0, 12);
    return options;
}

TEST_CASE("every pair of neighbouring cells is closed") {
    for (int axis = 0; axis < 3; ++axis) {
        Index3 size = Index3::all(2);
        size[axis] = 3;
        for (int pattern = 1; pattern < 1 << 12; ++pattern) {
            int bit = 0;
            const Block mask =
                block_of(Box::of_size(size), SampleType::bit, [&](Index3) { return pattern >> bit++ & 1; });
            const Mesh mesh = marching_cubes(Volume::resident(mask, Kind::mask), {0.5});
            REQUIRE(pairs_up(mesh.whole()));
            REQUIRE(volume_in(mesh.whole()) > 0);
        }
    }
    CHECK(case_table()[0b10000001].triangles == 2);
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
                return random.uniform() < 0.02
                           ? (random.uniform() < 0.5 ? NAN : INFINITY)
                           : between(random, -2, 2) * (type == SampleType::bit ? between(random, 0, 1) : 1);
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
            for (const Vec3 point : data.points) vertices.insert(point_of(point)), extent.add(point);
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

TEST_CASE("a brick full of noise comes in small chunks") {
    Random random(3);
    const Block field = random_mask(random, Box::of_size({40, 40, 40}), 0.5);
    const Mesh mesh = marching_cubes(volume_of(field, Index3::all(64)), {.level = 0.5, .chunk_vertices = 4000});
    CHECK(mesh.counts().vertices > 30000);
    for (std::size_t index = 0; index < mesh.chunk_count(); ++index) CHECK(mesh.chunk(index).counts().vertices < 5000);
    CHECK(pairs_up(mesh.whole()));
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
