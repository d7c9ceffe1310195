#include "bevel/bevel.hpp"
#include "bevel/triangulate.hpp"
#include "mesh/edits.hpp"
#include "shapes/solids.hpp"
#include "slicer/slice.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangles.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::bevel;

/// Counts the pairs of triangles that share no vertex and pierce each other.
int self_crossings(const MeshData& mesh) {
    const Triangles triangles(mesh);
    const auto pierces = [](const std::array<Vec3, 3>& one, const std::array<Vec3, 3>& target) {
        const Vec3 normal = normalized(cross(target[1] - target[0], target[2] - target[0]));
        for (std::size_t side = 0; side < 3; ++side) {
            const Vec3 p = one[side], q = one[(side + 1) % 3];
            const double from = dot(p - target[0], normal), to = dot(q - target[0], normal);
            if (std::min(from, to) > -1e-7 || std::max(from, to) < 1e-7) continue;
            if (std::abs(orientation(p, q, target[0], target[1]) + orientation(p, q, target[1], target[2]) +
                         orientation(p, q, target[2], target[0])) == 3)
                return true;
        }
        return false;
    };
    int count = 0;
    for (std::size_t a = 0; a < triangles.size(); ++a)
        for (std::size_t b = 0; b < triangles.size(); ++b) {
            const auto one = triangles[a], other = triangles[b];
            count += std::ranges::find_first_of(one, other) == one.end() && pierces(one, other) ? 1 : 0;
        }
    return count;
}

/// Returns the volume of a cube whose edges have been chamfered.
double chamfered_cube(double side, double offset) {
    return std::pow(side, 3) - 6 * offset * offset * side + 16.0 / 3 * std::pow(offset, 3);
}

/// Returns a box, a prism or a ball in triangles, from which planes have cut parts away. Some cuts are nearly parallel
/// to a face, and leave edges that are almost flat.
MeshData random_convex_solid(Random& random, int round) {
    MeshData mesh = round % 3 == 0   ? plugins::shapes::box(Vec3::all(2) + random_vector(random), {})
                    : round % 3 == 1 ? plugins::shapes::cylinder(1, {0, 0, -1}, {0, 0, 1}, between(random, 3, 40))
                                     : plugins::shapes::geodesic(1, between(random, 0, 2), false);
    for (int cuts = between(random, 0, 4); cuts > 0; --cuts) {
        plugins::slicer::SliceOptions cut;
        cut.normal = normalized(random_vector(random));
        cut.origin = cut.normal * (0.2 + 0.7 * random.uniform());
        if (random.uniform() < 0.5) {
            const auto face = mesh.face(random.bits() % mesh.face_count());
            cut.origin = (mesh.points[face[0]] + mesh.points[face[1]] + mesh.points[face[2]]) / 3;
            cut.normal =
                normalized(area_vector(mesh.points, face)) + cut.normal * std::pow(10, -3 * random.uniform()) / 2;
        }
        mesh = plugins::slicer::slice(mesh, cut).below;
    }
    return triangulate(mesh);
}

/// Cuts up some triangles round a new vertex or two in their planes, which leaves the shape as it is. The new triangles
/// are needles, caps, slivers without area, and slivers that are folded over.
MeshData with_slivers(MeshData mesh, Random& random) {
    for (int left = between(random, 1, 8); left > 0; --left) {
        const std::size_t first = 3 * (random.bits() % mesh.face_count());
        const VertexIndex a = mesh.corners[first], b = mesh.corners[first + 1], c = mesh.corners[first + 2];
        const Vec3 base = mesh.points[a], to_b = mesh.points[b] - base, to_c = mesh.points[c] - base;
        const auto at = [&](double u, double v) { return base + to_b * u + to_c * v; };
        const double tiny = random.uniform() < 0.1 ? 0 : std::pow(10, -1 - 9 * random.uniform());
        const auto p = VertexIndex(mesh.points.size()), q = p + 1;
        mesh.corners[first + 2] = p;
        switch (between(random, 0, 2)) {
        case 0: mesh.points.push_back(at(tiny, tiny)); break;
        case 1: mesh.points.push_back(at(0.4, tiny)); break;
        default: // The vertex q belongs on the side of p that c is on, but lies on the other.
            mesh.points.insert(mesh.points.end(), {at(0.3, 0.3), at(0.3, 0.3 - tiny)});
            mesh.corners.insert(mesh.corners.end(), {b, c, q, c, a, q, a, p, q, b, q, p});
            continue;
        }
        mesh.corners.insert(mesh.corners.end(), {b, c, p, c, a, p});
    }
    return mesh;
}

/// Returns how far a point of one mesh lies at most beyond a face of a convex mesh.
double farthest_beyond(const MeshData& convex, const MeshData& mesh) {
    double farthest = 0;
    for (std::size_t face = 0; face < convex.face_count(); ++face) {
        const Vec3 area = area_vector(convex.points, convex.face(face)), base = convex.points[convex.face(face)[0]];
        if (length(area) < 1e-6) continue;
        for (const Vec3& point : mesh.points) farthest = std::max(farthest, dot(point - base, area) / length(area));
    }
    return farthest;
}

void round_to_floats(MeshData& mesh) {
    for (Vec3& point : mesh.points)
        for (int axis = 0; axis < 3; ++axis) point[axis] = std::round(point[axis] * 0x1p23) * 0x1p-23;
}

TEST_CASE("the bevel of a convex solid stays within it, whatever slivers it has") {
    Random random(5);
    for (int round = 0; round < 600; ++round) {
        INFO("round ", round);
        MeshData solid = random_convex_solid(random, round);
        if (round % 2 == 0)
            transform_mesh(solid, plugins::mesh::placement(Vec3::all(1), random_vector(random) * 180, {}));
        MeshData mesh = round % 5 == 0 ? solid : with_slivers(solid, random);
        if (round % 4 == 0) round_to_floats(mesh);
        const BevelOptions options{std::array{0.003, 0.05, 0.3, 50.0}[random.bits() % 4], between(random, 1, 5),
                                   std::array{0.0, 10.0, 30.0, 60.0}[random.bits() % 4]};
        const MeshData result = bevel(mesh, options).mesh;
        CHECK(pairs_up(result));
        CHECK(farthest_beyond(solid, result) < (round % 4 == 0 ? 1e-5 : 1e-6));
    }
}

TEST_CASE("slivers within the sides of a box change nothing of its bevel") {
    Random random(6);
    for (int round = 0; round < 200; ++round) {
        INFO("round ", round);
        MeshData mesh = with_slivers(triangulate(plugins::shapes::box(Vec3::all(2), {})), random);
        if (round % 2 == 0)
            transform_mesh(mesh, plugins::mesh::placement(Vec3::all(1), random_vector(random) * 180, {}));
        if (round % 4 == 0) round_to_floats(mesh);
        const Bevelled result = bevel(mesh, {0.2});
        CHECK(pairs_up(result.mesh));
        // Rounding can leave a true jog in an edge, where the offset shrinks.
        if (round % 4 != 0) CHECK(result.clamped == 0);
        if (result.clamped == 0) CHECK(volume_in(result.mesh) == Approx(chamfered_cube(2, 0.2)));
    }
}

TEST_CASE("a rounded box lies on its spheres and cylinders, for any number of segments") {
    for (int segments = 1; segments <= 7; ++segments) {
        const Bevelled result = bevel(plugins::shapes::box({2, 3, 4}, {}), {0.4, segments});
        CHECK((pairs_up(result.mesh) && result.edges == 12 && result.clamped == 0));
        const Vec3 core{0.6, 1.1, 1.6};
        for (const Vec3 point : result.mesh.points)
            REQUIRE(length(point - lowest(highest(point, -core), core)) == Approx(0.4));
    }
}

TEST_CASE("edges within a flat side are no obstacle") {
    const MeshData grid = voxel_faces(Block::filled(Box::of_size({8, 8, 8}), SampleType::bit, 1));
    for (const double offset : {0.3, 1.0, 2.5})
        for (const MeshData& mesh : {grid, triangulate(grid)}) {
            const Bevelled result = bevel(mesh, {offset});
            CHECK((pairs_up(result.mesh) && result.clamped == 0));
            CHECK(volume_in(result.mesh) == Approx(chamfered_cube(8, offset)));
            CHECK(area_of(result.mesh) ==
                  Approx(area_of(bevel(plugins::shapes::box(Vec3::all(8), {}), {offset}).mesh)));
        }
}

TEST_CASE("the offset shrinks at a thin wall, and only there") {
    Block plate = Block::filled(Box::of_size({30, 30, 9}), SampleType::bit, 1).dense();
    plate.fill({{1, 12, 0}, {8, 19, 8}}, 0);
    const MeshData result = bevel(voxel_faces(plate), {0.9}).mesh;
    CHECK(pairs_up(result));
    double wall = 1;
    for (const Vec3 point : result.points) {
        if (point.z == 9 && point.x > 20) CHECK(point.x <= 29.1 + 1e-9);
        if (point.z == 9 && point.y == 16 && point.x < 1) wall = std::min(wall, point.x);
    }
    CHECK((wall > 0.35 && wall < 0.5));
    CHECK(bevel(voxel_faces(plate), {0.45}).clamped == 0);
}

TEST_CASE("a cylinder's rims, and the apex of a pyramid") {
    const double pi = std::numbers::pi;
    const Bevelled drum = bevel(plugins::shapes::cylinder(1, {}, {0, 0, 1}, 200), {0.2, 16});
    CHECK(drum.edges == 400);
    CHECK(volume_in(drum.mesh) == Approx(pi - 2 * (1 - pi / 4) * 0.04 * 2 * pi * (1 - 0.2234 * 0.2)).epsilon(3e-4));
    for (const int sides : {3, 4, 5, 9}) {
        MeshData pyramid = plugins::shapes::cylinder(1, {}, {0, 0, 1}, sides);
        std::vector<bool> only_the_base(pyramid.face_count());
        only_the_base[sides] = true;
        pyramid = with_faces(pyramid, only_the_base);
        pyramid.points.push_back({0, 0, 1.5});
        for (VertexIndex side = 0; side < VertexIndex(sides); ++side)
            pyramid.add_face({side, (side + 1) % sides, VertexIndex(sides)});
        const MeshData result = bevel(pyramid, {0.05, 4}).mesh;
        CHECK(pairs_up(result));
        CHECK(self_crossings(result) == 0);
        CHECK((volume_in(result) < volume_in(pyramid) && volume_in(result) > 0.95 * volume_in(pyramid)));
    }
}

TEST_CASE("random solids stay closed and finite, whatever the offset") {
    Random random(1);
    for (int round = 0; round < 180; ++round) {
        INFO("round ", round);
        const MeshData mesh = round % 5 == 0 ? triangulate(random_solid(random, round)) : random_solid(random, round);
        const double offset = std::array{0.001, 0.05, 0.3, 50.0}[random.bits() % 4];
        const MeshData result =
            bevel(mesh, {offset, between(random, 1, 4), std::array{0.0, 30.0, 60.0}[random.bits() % 3]}).mesh;
        CHECK(Mesh(result).extent().diagonal() <= 1.02 * Mesh(mesh).extent().diagonal());
        REQUIRE(pairs_up(result));
        CHECK(pairs_up(triangulate(result)));
        if (offset == 0.001) CHECK(volume_in(result) == Approx(volume_in(mesh)).epsilon(1e-3));
        if (round % 6 == 2 && round < 60 && offset < 1) CHECK(self_crossings(result) == 0);
    }
}

TEST_CASE("UVs stay in place, normals follow the curve, and an open rim stays") {
    MeshData box = plugins::mesh::with_normals(
        plugins::mesh::with_box_uv(triangulate(plugins::shapes::box(Vec3::all(2), {})), 1, {}), 30);
    box.groups.push_back({"top", Domain::face, {10, 11}});
    const MeshData result = bevel(box, {0.25, 2}).mesh;
    const Attribute &uv = *result.attribute("uv", Domain::corner),
                    &normal = *result.attribute("normal", Domain::corner);
    const Attribute projected = *plugins::mesh::with_box_uv(result, 1, {}).attribute("uv", Domain::corner);
    for (std::size_t corner = 0; corner < result.corners.size(); ++corner) {
        const Vec3 point = result.points[result.corners[corner]],
                   out = (point - lowest(highest(point, Vec3::all(-0.75)), Vec3::all(0.75))) * 4;
        CHECK(dot(out, {normal[corner][0], normal[corner][1], normal[corner][2]}) == Approx(1));
        for (std::size_t part = 0; part < 2; ++part) CHECK(uv[corner][part] == Approx(projected[corner][part]));
    }
    CHECK(plugins::mesh::select(result, "top", false).face_count() == 2 + 4 + 4);

    const MeshData cup =
        bevel(with_faces(plugins::shapes::box(Vec3::all(2), {}), {true, true, true, true, true, false}), {0.25}).mesh;
    CHECK(unmatched_sides(cup).size() == 8);
    CHECK(std::ranges::count(cup.points, 1.0, &Vec3::z) == 8);
}

} // namespace
} // namespace voxflow::test
