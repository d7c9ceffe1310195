#include "plugins/volume/solids/solids.hpp"
#include "volume/solids/mesh_distances/thicken.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::volume;

/// Returns triangles that cross each other, and one that is only a line.
MeshData soup_of(Random& random, double size) {
    MeshData soup;
    for (VertexIndex corner = 0; corner < 12; ++corner) {
        soup.points.push_back(random_vector(random) * size);
        soup.corners.push_back(corner);
    }
    soup.points[2] = soup.points[1];
    return soup;
}

TEST_CASE("a thickened soup holds the distance to its faces, for any thickness and band") {
    struct Case {
        double thickness_voxels, band_voxels, error_voxels;
    };
    Random random(1);
    for (const Case one :
         {Case{0.5, 3, 1e-4}, {4, 1, 1e-4}, {30, 3, 1e-4}, {60, 3, 0.2}, {1, 32, 0.2}, {30, 18, 0.2}}) {
        const double voxel = 0.25, thickness = one.thickness_voxels * voxel;
        const MeshData soup = soup_of(random, 3);
        const Triangles triangles(soup);
        const TriangleTree tree(triangles);
        const Volume sdf = thickened(soup, {thickness, voxel, one.band_voxels});
        CAPTURE(one.thickness_voxels);
        CHECK(sdf.background() == one.band_voxels * voxel);
        CHECK(error_of_sdf(sdf, [&](Vec3 point) { return tree.nearest(point).value().distance - thickness / 2; }) <
              one.error_voxels * voxel);
        check_sparse(sdf, random);
    }
}

TEST_CASE("a long slanted wire costs only its length") {
    const MeshData wire{.points = {{0, 0, 0}, {3e4, 3e4, 3e4}}, .corners = {0, 1, 1}};
    const Volume sdf = thickened(wire, {4, 1, 3});
    CHECK(busy_bricks(sdf) < 16 * 3e4 / 32);
    CHECK(sdf.read(Box::of_size({1, 1, 1}, {20000, 20000, 20000})).at({20000, 20000, 20000}) ==
          Approx(-2).epsilon(0.01));
}

TEST_CASE("an empty mesh thickens to nothing, and points are refused") {
    for (const double thickness : {2, 80}) CHECK(busy_bricks(thickened({}, {thickness, 1, 3})) == 0);
    check_words(error_of([] { thickened({.points = {{1, 2, 3}}}, {}); }), {"no faces", "points_to_sdf"});
}

} // namespace
} // namespace voxflow::test
