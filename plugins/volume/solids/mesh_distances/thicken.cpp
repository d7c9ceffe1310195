#include "volume/solids/mesh_distances/thicken.hpp"

#include "volume/solids/index_space.hpp"
#include "volume/solids/mesh_distances/near_triangles.hpp"
#include "volume/solids/redistancing/redistance.hpp"
#include "volume/solids/sdf.hpp"
#include "volume/solids/size_limits.hpp"

#include <voxflow/geometry/triangles.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::volume {
namespace {

/// Tells whether distances up to `reach` voxels are worth measuring to each triangle, at a cost that grows with the
/// cube of that reach. Beyond the side of a cell they never are, since the inside of a layer could then be tiles.
bool is_worth_measuring(double reach, std::size_t triangles) {
    return reach <= 9 || (reach <= cells.shape.x && double(triangles) * reach * reach * reach <= 5e7);
}

/// A layer is all within `radius` of the faces, and has a band on each side of its surface. Both are in voxels.
struct LayerSize {
    double radius, band;

    double reach() const { return radius + band; }
};

/// A layer that reaches further is grown from this one, which is thick enough for its voxels to show its round edges.
/// Its band reaches its middle, so that no distance within it is cut off.
constexpr LayerSize core_size{3, 3};

std::vector<Triangle> triangles_in_voxels(const MeshData& mesh, double voxel_size) {
    const MeshData placed = in_index_space(mesh, voxel_size);
    const Triangles triangles(placed);
    std::vector<Triangle> list(triangles.size());
    for (std::size_t index = 0; index < list.size(); ++index) list[index] = triangles[index];
    return list;
}

/// Returns bounds that hold all within reach of the triangles, and throws if they or their bricks are past the limits.
Box bounds_round(const std::vector<Triangle>& triangles, double reach) {
    Extent extent;
    for (const Triangle& triangle : triangles) extent.add(extent_of(triangle));
    if (extent.empty()) extent.add(Vec3{});
    Vec3 first, size;
    for (int axis = 0; axis < 3; ++axis) {
        first[axis] = std::floor(extent.min[axis] - reach);
        size[axis] = std::ceil(extent.max[axis] + reach) - first[axis] + 1;
    }
    const Box bounds = checked_bounds(size, first);
    require_room_for_bricks(bricks_on_surface(shadows_of_all(triangles), cells.shape));
    return bounds;
}

Volume exact_layer(std::vector<Triangle> triangles, LayerSize size, double voxel_size) {
    const Box bounds = with_remedy(coarser_voxels, [&] { return bounds_round(triangles, size.reach()); });
    const auto near = std::make_shared<const NearTriangles>(std::move(triangles), size.reach());
    const auto band = float(size.band * voxel_size);
    const auto make = [=](const Box& box) {
        SparseBlock distances(box, SampleType::float32, band);
        near->for_each_region(box, [&](const SquaredDistances& squares) {
            squares.write_layer_to(distances, size.radius, voxel_size, band);
        });
        return distances;
    };
    const auto uniform = [=](const Box& box) {
        return near->reach_into(box) ? std::nullopt : std::optional<double>(band);
    };
    return Volume::leaf_recipe({bounds, map_of_mesh_voxels(voxel_size)}, Kind::sdf, SampleType::float32, make,
                               {cells.shape, band, uniform});
}

/// Returns the grown layer with the core's own distances wherever it has them. Where the core's surfaces have merged,
/// those are the only trace of the faces.
Volume with_exact_middle(const Volume& grown, const Volume& core, float offset) {
    const auto band = float(grown.background()), core_band = float(core.background());
    const auto choose = [=](float far, float near) {
        return near < core_band ? std::clamp(near - offset, -band, band) : far;
    };
    return map_bricks({grown, rebounded(core, grown.bounds(), core_band)},
                      {.kind = Kind::sdf, .background = band, .position_independent = true},
                      [=](const Box& box, std::span<const Block> in) {
                          Block result(box, SampleType::float32);
                          for_each_row(box, [&](int y, int z) {
                              std::ranges::transform(in[0].row<float>(y, z), in[1].row<float>(y, z),
                                                     result.writable_row<float>(y, z).begin(), choose);
                          });
                          return result;
                      });
}

} // namespace

Volume thickened(const MeshData& mesh, const ThickenOptions& options) {
    if (mesh.face_count() == 0 && !mesh.points.empty())
        throw Error("the mesh has points but no faces; points_to_sdf makes balls of them");
    const double voxel = options.voxel_size;
    std::vector<Triangle> triangles = triangles_in_voxels(mesh, voxel);
    const LayerSize size{options.thickness / 2 / voxel, options.band_voxels};
    if (is_worth_measuring(size.reach(), triangles.size())) return exact_layer(std::move(triangles), size, voxel);

    const Volume core = exact_layer(std::move(triangles), core_size, voxel);
    const double growth = size.radius - core_size.radius;
    const Volume grown = with_remedy("here that distance is half the thickness", [&] {
        return redistanced(core, {growth * voxel, size.band * voxel});
    });
    return growth >= size.band ? grown : with_exact_middle(grown, core, float(growth * voxel));
}

} // namespace voxflow::plugins::volume
