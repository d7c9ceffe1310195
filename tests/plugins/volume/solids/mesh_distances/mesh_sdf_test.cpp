#include "plugins/volume/solids/solids.hpp"
#include "shapes/solids.hpp"
#include "volume/solids/mesh_distances/mesh_sdf.hpp"
#include "volume/solids/voxels/voxelize.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::volume;

TEST_CASE("a field's sign is that of voxelize, and its size the distance to the faces") {
    const Block hollow = block_of(Box::of_size({5, 5, 5}), SampleType::bit, [](Index3 voxel) {
        return voxel == Index3{2, 2, 2} || voxel.x + voxel.y > 6 ? 0 : 1;
    });
    MeshData mesh = voxel_faces(hollow);
    for (Vec3& point : mesh.points) point = {point.x + 0.3 * point.y, point.y - 0.2 * point.z, point.z + 0.1 * point.x};
    const auto rows = rows_of(mesh, share_of_diagonal(mesh, 40));
    const Triangles triangles(mesh);
    on_each_simd_path([&] {
        const Volume field = sdf_of(rows, 3);
        const Block distances = field.read(field.bounds());
        CHECK(same_samples(as_mask(distances, Kind::sdf), voxelize(rows).read(field.bounds())));
        double error = 0;
        for_each_row(field.bounds(), [&](int y, int z) {
            for (int x = field.bounds().min.x + (y + z) % 7 + 7; x <= field.bounds().max.x; x += 7) {
                const double exact = distance_to(triangles, field.lattice().map.to_world(to_vec3({x, y, z})));
                error =
                    std::max(error, std::abs(std::abs(distances.at({x, y, z})) - std::min(exact, field.background())));
            }
        });
        CHECK(error < 1e-4);
    });
}

TEST_CASE("a rod of thousands of slivers, partly buried in a box, has the distances of a coarse one") {
    const auto field_of_rod = [](int segments) {
        const MeshData rod = plugins::shapes::cylinder(4, {-9, -6, -8}, {9, 5, 7}, segments);
        return sdf_of(rows_of(joined(rod, plugins::shapes::box({14, 14, 6}, {})), 1), 3);
    };
    const Volume fine = field_of_rod(3000), coarse = field_of_rod(150);
    const Block expected = coarse.read(fine.bounds()), found = fine.read(fine.bounds());
    double error = 0;
    for_each_voxel(fine.bounds(),
                   [&](Index3 voxel) { error = std::max(error, std::abs(found.at(voxel) - expected.at(voxel))); });
    CHECK(error < 0.1);
    CHECK(found.at({0, 0, 0}) == -3);
}

TEST_CASE("a field's leaves and tiles agree, and a part far away has the same ones") {
    Random random(2);
    const MeshData part = plugins::shapes::box({20, 90, 70}, {0.25, 0.125, 0.375});
    for (const double band : {1, 3, 9}) {
        const Index3 shift{1 << 20, -(1 << 20), 1 << 19};
        const Volume one = sdf_of(rows_of(part, 1), band);
        const Volume both = sdf_of(rows_of(with_copy(part, to_vec3(shift)), 1), band);
        check_sparse(one, random);
        const Box box = one.bounds();
        const Block expected = one.read(box), found = both.read({box.min + shift, box.max + shift}).moved_to(box.min);
        double error = 0;
        for_each_voxel(box,
                       [&](Index3 voxel) { error = std::max(error, std::abs(found.at(voxel) - expected.at(voxel))); });
        CHECK(error < 1e-4);
        CHECK(busy_bricks(both) <= 3 * busy_bricks(one));
    }
}

} // namespace
} // namespace voxflow::test
