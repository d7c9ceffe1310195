#include "shapes/solids.hpp"
#include "marching_cubes/marching_cubes.hpp"
#include "mesh/edits.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/triangulation.hpp>

#include <map>

namespace voxflow::test {

MeshData joined(MeshData a, const MeshData& b) {
    append_mesh(a, b);
    return a;
}

MeshData inside_out(MeshData mesh) {
    reverse_faces(mesh, [](std::size_t) { return true; });
    return mesh;
}

double area_of(const MeshData& mesh) {
    double sum = 0;
    for (std::size_t face = 0; face < mesh.face_count(); ++face)
        sum += length(area_vector(mesh.points, mesh.face(face))) / 2;
    return sum;
}

MeshData voxel_faces(const Block& mask) {
    const Block padded = mask.reframed(mask.box().grown(1));
    MeshData mesh;
    std::map<std::array<double, 3>, VertexIndex> numbers;
    for_each_voxel(mask.box(), [&](Index3 voxel) {
        const MeshData cube = plugins::shapes::box(Vec3::all(1), to_vec3(voxel) + Vec3::all(0.5));
        for (std::size_t face = 0; face < 6 && mask.at(voxel) != 0; ++face) {
            const Vec3 out = area_vector(cube.points, cube.face(face)) / 2;
            if (padded.at(voxel + Index3{int(out.x), int(out.y), int(out.z)}) != 0) continue;
            std::vector<VertexIndex> corners;
            for (const VertexIndex vertex : cube.face(face)) {
                const Vec3 point = cube.points[vertex];
                const auto [place, is_new] = numbers.try_emplace({point.x, point.y, point.z}, mesh.points.size());
                if (is_new) mesh.points.push_back(point);
                corners.push_back(place->second);
            }
            mesh.add_face(corners);
        }
    });
    return mesh;
}

MeshData random_solid(Random& random, int round) {
    const Box cells = Box::of_size({5, 5, 4}, {-2, -2, -2});
    MeshData mesh;
    switch (round % 6) {
    case 0:
    case 1: { // This is the surface of a random field. If that holds only 0 and 1, many vertices lie in one plane.
        const Block field = block_of(cells, SampleType::float32,
                                     [&](Index3) { return round % 6 == 0 ? random.uniform() : between(random, 0, 1); });
        return plugins::marching_cubes::marching_cubes(Volume::resident(field, Kind::scalar), {0.5}).whole();
    }
    case 2: { // These are towers of voxels.
        do {
            Block mask(cells, SampleType::bit);
            for (int left = 4; left > 0; --left)
                mask.fill(Box::of_size(random_box(random, {4, 4, 3}).size(),
                                       {between(random, -2, 1), between(random, -2, 1), between(random, -2, 0)}),
                          left > 1);
            mesh = voxel_faces(mask);
        } while (mesh.corners.empty() || !pairs_up(mesh));
        return mesh;
    }
    case 3: mesh = plugins::shapes::torus(2, 0.7, between(random, 6, 14)); break;
    case 4: // This is a box with a cavity, and an island in that.
        mesh =
            joined(joined(plugins::shapes::box(Vec3::all(4), {}), inside_out(plugins::shapes::geodesic(1.7, 1, false))),
                   plugins::shapes::box(Vec3::all(1), {}));
        break;
    default: // This is a prism on a star.
        mesh = plugins::shapes::cylinder(2, {0, 0, -1}, {0, 0, 1}, between(random, 5, 12));
        for (std::size_t index = 0, half = mesh.points.size() / 2; index < half; ++index) {
            const double scale = 0.3 + random.uniform();
            for (Vec3* point : {&mesh.points[index], &mesh.points[index + half]})
                *point = {point->x * scale, point->y * scale, point->z};
        }
    }
    if (random.uniform() < 0.5)
        transform_mesh(mesh, plugins::mesh::placement(Vec3::all(1), random_vector(random) * 180, {}));
    return mesh;
}

} // namespace voxflow::test
