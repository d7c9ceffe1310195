#include "plugins/volume/solids/solids.hpp"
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
    const auto solid = solid_of(mesh, 40);
    const Triangles triangles(mesh);
    on_each_simd_path([&] {
        const Volume field = sdf_of(solid, 3);
        const Block distances = field.read(field.bounds());
        CHECK(same_samples(as_mask(distances, Kind::sdf), voxelize(solid).read(field.bounds())));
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

} // namespace
} // namespace voxflow::test
