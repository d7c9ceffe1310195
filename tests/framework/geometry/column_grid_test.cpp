#include "shapes/solids.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/column_grid.hpp>

namespace voxflow::test {
namespace {

/// Returns the triangles whose insides the line along an axis through a point meets, by trying them all.
std::vector<std::size_t> triangles_on_line(const Triangles& triangles, int axis, Vec3 point) {
    std::vector<std::size_t> met;
    for (std::size_t index = 0; index < triangles.size(); ++index) {
        const auto corners = triangles[index];
        int turns = 0;
        for (std::size_t side = 0; side < 3; ++side)
            turns += orientation(seen_along(axis, corners[side]), seen_along(axis, corners[(side + 1) % 3]),
                                 seen_along(axis, point));
        if (std::abs(turns) == 3) met.push_back(index);
    }
    return met;
}

TEST_CASE("long, thin triangles are each met once, and a line through their corners still leaves the solid") {
    Random random(1);
    for (int round = 0; round < 6; ++round) {
        const Vec3 tip = round < 3 ? Vec3{0, 0, 1} : random_vector(random);
        MeshData mesh = plugins::shapes::cylinder(1, -tip, tip, 1000);
        // One end shrinks to a point, which makes a fan.
        if (round % 2 == 1) std::fill_n(mesh.points.begin(), 1000, -tip);
        if (round == 4) mesh = joined(mesh, plugins::shapes::box(Vec3::all(1), Vec3::all(300)));
        const Triangles triangles(mesh);
        const ColumnGrid grid(triangles, round % 3);
        std::vector<ColumnGrid::Crossing> crossings;
        for (std::size_t turn = 0; turn < 200; ++turn) {
            const Vec3 point = random_vector(random);
            grid.crossings(point, crossings);
            std::vector<std::size_t> met;
            for (const auto& crossing : crossings) met.push_back(crossing.triangle);
            std::ranges::sort(met);
            REQUIRE(met == triangles_on_line(triangles, round % 3, point));

            grid.crossings(mesh.points[10 * turn], crossings);
            int winding = 0;
            for (const auto& crossing : crossings) winding += crossing.step;
            REQUIRE(winding == 0);
            REQUIRE(!grid.winding_number(mesh.points[10 * turn]));
        }
    }
}

} // namespace
} // namespace voxflow::test
