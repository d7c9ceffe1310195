#include "plugins/volume/solids/solids.hpp"
#include "shapes/solids.hpp"
#include "volume/solids/voxels/losses.hpp"

#include <voxflow/geometry/mesh_builder.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::volume;
namespace shapes = plugins::shapes;

std::vector<Loss> losses_in(const MeshData& mesh, double voxel_size = 1) {
    return losses_of(*rows_of(mesh, voxel_size));
}

MeshData placed_by(MeshData mesh, const Affine& map) {
    transform_mesh(mesh, map);
    return mesh;
}

/// Fails unless a mesh has one loss, of this kind and thickness, which the voxel size that it suggests avoids.
void check_loss(const MeshData& mesh, Loss::Kind kind, double thickness) {
    CAPTURE(int(kind));
    CAPTURE(thickness);
    const std::vector<Loss> losses = losses_in(mesh);
    REQUIRE(losses.size() == 1);
    CHECK(losses[0].kind == kind);
    CHECK(std::abs(losses[0].thickness / thickness - 1) < 0.1);
    CHECK(losses_in(mesh, voxel_size_to_keep(losses[0].thickness)).empty());
}

/// Returns a cone of radius 8 with its tip at the origin.
MeshData cone_of_height(double height) {
    MeshData cone = shapes::cylinder(8, {0, 0, 0}, {0, 0, height}, 48);
    for (Vec3& point : cone.points)
        if (point.z == 0) point = {};
    return cone;
}

/// Returns a wedge that is 8 thick at its back, and whose edge runs through the origin.
MeshData wedge_of_length(double length) {
    MeshData wedge = shapes::box({length, 20, 8}, {length / 2, 0, 0});
    for (Vec3& point : wedge.points)
        if (point.x == 0) point.z = 0;
    return wedge;
}

TEST_CASE("fins, wires, small bodies and slits are missed, however they lie") {
    Random random(1);
    const MeshData body = shapes::box(Vec3::all(12), {});
    for (int round = 0; round < 12; ++round) {
        CAPTURE(round);
        // The first rounds put each axis in the place of z, and the thin parts between the centres.
        Affine map = round < 3 ? Affine{} : random_turn(random);
        std::rotate(map.axes.begin(), map.axes.begin() + round % 3, map.axes.end());
        const auto placed = [&](const MeshData& mesh) {
            return placed_by(round % 2 == 0 ? mesh : inside_out(mesh), map);
        };
        check_loss(placed(joined(body, shapes::box({24, 10, 0.4}, {12, 0, 0}))), Loss::Kind::part, 0.4);
        check_loss(placed(joined(body, shapes::cylinder(0.15, {}, {30, 0, 0}, 16))), Loss::Kind::part, 0.3);
        check_loss(placed(joined(body, shapes::box(Vec3::all(0.1), {11, 0, 0}))), Loss::Kind::part, 0.1);
        check_loss(placed(joined(body, shapes::box(Vec3::all(12), {12.3, 0, 0}))), Loss::Kind::gap, 0.3);
        check_loss(placed(joined(shapes::box(Vec3::all(22), {}), inside_out(shapes::box(Vec3::all(0.1), {})))),
                   Loss::Kind::gap, 0.1);
    }
}

TEST_CASE("a mesh that vanishes whole is missed, and so is a sheet") {
    check_loss(shapes::box(Vec3::all(1e-5), {}), Loss::Kind::part, 1e-5);
    check_loss(shapes::sphere(0.7, 32), Loss::Kind::part, 1.4);
    MeshData sheet;
    sheet.points = {{20, 0, 0}, {40, 0, 3}, {20, 20, 5}};
    sheet.corners = {0, 1, 2};
    for (const MeshData& mesh : {sheet, joined(shapes::box(Vec3::all(9), {}), joined(sheet, inside_out(sheet)))}) {
        const std::vector<Loss> losses = losses_in(mesh);
        REQUIRE(losses.size() == 1);
        CHECK(losses[0].kind == Loss::Kind::sheet);
    }
}

TEST_CASE("tips, sharp edges, buried fins and parts that touch or overlap are no loss") {
    Random random(2);
    const MeshData body = shapes::box(Vec3::all(12), {});
    const std::vector meshes{body,
                             shapes::box({30, 20, 1.3}, {}),
                             shapes::sphere(1.5, 24),
                             shapes::cylinder(0.8, {}, {40, 0, 0}, 12),
                             cone_of_height(8),
                             cone_of_height(32),
                             wedge_of_length(30),
                             joined(body, shapes::box({8, 8, 0.2}, {})),
                             joined(body, shapes::box(Vec3::all(12), {12, 0, 0})),
                             joined(body, shapes::box(Vec3::all(12), {11.7, 1, 0}))};
    for (std::size_t round = 0; round < 10 * meshes.size(); ++round) {
        const Affine map = round < 3 * meshes.size() ? Affine{.origin = random_vector(random)} : random_turn(random);
        CAPTURE(round);
        CHECK(losses_in(placed_by(meshes[round % meshes.size()], map)).empty());
    }
    // This plate is thinner than a voxel, but it holds a layer of centres.
    CHECK(losses_in(shapes::box({20.3, 20.3, 0.3}, {0, 0, 0.5})).empty());
}

} // namespace
} // namespace voxflow::test
