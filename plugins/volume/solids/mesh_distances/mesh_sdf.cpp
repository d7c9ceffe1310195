#include "volume/solids/mesh_distances/mesh_sdf.hpp"

#include "volume/solids/mesh_distances/near_triangles.hpp"
#include "volume/solids/mesh_distances/skin.hpp"
#include "volume/solids/redistancing/redistance.hpp"
#include "volume/solids/sdf.hpp"
#include "volume/solids/voxels/voxelize.hpp"

namespace voxflow::plugins::volume {
namespace {

/// Distances are measured to the triangles only up to this many voxels, since a triangle's cost grows with the cube of
/// the band.
constexpr double widest_exact_band = 6;

/// Makes blocks of the distance to a solid's skin, with the signs of the solid's voxels.
class MeshDistances {
public:
    MeshDistances(const std::shared_ptr<const VoxelRows>& rows, double band_voxels)
        : rows_(rows), skin_(skin_of(rows->solid(), voxelize(rows)), band_voxels),
          voxel_size_(voxel_size_of(rows->solid().lattice())), band_(float(band_voxels * voxel_size_)) {}

    float band() const { return band_; }

    std::optional<double> uniform(const Box& box) const {
        if (skin_.reach_into(box)) return std::nullopt;
        // With no triangle near, the whole box is on the side of its first voxel. Only the inside of an open mesh can
        // end without a skin, where it meets the bounds.
        const std::optional<double> on =
            rows_->solid().gaps() != nullptr ? rows_->uniform(box) : std::optional<double>(rows_->is_on(box.min));
        if (!on) return std::nullopt;
        return *on != 0 ? -band_ : band_;
    }

    SparseBlock make(const Box& box) const {
        if (const auto value = uniform(box)) return {box, SampleType::float32, *value};
        SparseBlock distances = signed_by(rows_->leaves(box), band_);
        skin_.for_each_region(box, [&](const SquaredDistances& squares) { squares.apply_to(distances, voxel_size_); });
        return distances;
    }

private:
    std::shared_ptr<const VoxelRows> rows_;
    NearTriangles skin_;
    double voxel_size_;
    float band_;
};

} // namespace

Volume sdf_of(const std::shared_ptr<const VoxelRows>& rows, double band_voxels) {
    const Solid& solid = rows->solid();
    const double exact = std::min(band_voxels, widest_exact_band);
    const auto distances = std::make_shared<const MeshDistances>(rows, exact);
    const Lattice lattice{solid.lattice().bounds.grown(int(std::ceil(exact))), solid.lattice().map};
    const Volume sdf =
        Volume::leaf_recipe(lattice, Kind::sdf, SampleType::float32, std::bind_front(&MeshDistances::make, distances),
                            {cells.shape, distances->band(), std::bind_front(&MeshDistances::uniform, distances)});
    return exact == band_voxels ? sdf : redistanced(sdf, {0, band_voxels * voxel_size_of(lattice)});
}

} // namespace voxflow::plugins::volume
