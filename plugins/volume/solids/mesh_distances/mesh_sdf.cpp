#include "volume/solids/mesh_distances/mesh_sdf.hpp"

#include "volume/solids/boxes.hpp"
#include "volume/solids/mesh_distances/skin.hpp"
#include "volume/solids/mesh_distances/triangle_band.hpp"
#include "volume/solids/redistancing/redistance.hpp"
#include "volume/solids/sdf.hpp"
#include "volume/solids/voxels/voxelize.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::volume {
namespace {

/// Distances are measured to the triangles only up to this many voxels, since a triangle's cost grows with the cube of
/// the band.
constexpr double widest_exact_band = 6;

/// Makes blocks of the distance to a solid's skin. It lists the triangles that are near each cell, and takes the signs
/// from the solid's mask.
class MeshDistances {
public:
    MeshDistances(const Solid& solid, Volume mask, double band_voxels)
        : mask_(std::move(mask)), skin_(skin_of(solid, mask_)), band_voxels_(band_voxels),
          voxel_size_(voxel_size_of(solid.lattice())) {
        for (std::uint32_t triangle = 0; triangle < skin_.size(); ++triangle) {
            enter(triangle, cells.cells_of(voxels_near(skin_[triangle], band_voxels)));
            if (triangle % 4096 == 0) check_cancelled();
        }
        std::ranges::sort(entries_, {}, &Entry::cell);
    }

    float band() const { return float(band_voxels_ * voxel_size_); }

    std::optional<double> uniform(const Box& box) const {
        const Box range = cells.cells_of(box);
        for (int z = range.min.z; z <= range.max.z; ++z)
            for (int y = range.min.y; y <= range.max.y; ++y)
                if (!entries_between({range.min.x, y, z}, range.max.x).empty()) return std::nullopt;
        // No triangle is near, so the whole box is on the same side as its first voxel.
        return mask_.read({box.min, box.min}).at(box.min) != 0 ? -band() : band();
    }

    Block make(const Box& box) const {
        if (const auto value = uniform(box)) return Block::filled(box, SampleType::float32, *value);
        Block distances = signed_by(mask_.read(box), band());
        for_each_voxel(cells.cells_of(box), [&](Index3 cell) {
            const std::span<const Entry> entries = entries_between(cell, cell.x);
            if (entries.empty()) return;
            check_cancelled();
            SquaredDistances squares(cells.voxels_of(cell) & box, band_voxels_);
            for (const Entry& entry : entries) squares.add(skin_[entry.triangle]);
            squares.apply_to(distances, voxel_size_);
        });
        return distances;
    }

private:
    struct Entry {
        std::uint64_t cell;
        std::uint32_t triangle;
    };

    /// Returns a key that sorts cells by z, then y, then x. A lattice is at most 2^19 cells long, so 21 bits hold each.
    std::uint64_t key_of(Index3 cell) const {
        const Index3 at = cell - first_cell_;
        return std::uint64_t(at.z) << 42 | std::uint64_t(at.y) << 21 | std::uint64_t(at.x);
    }

    /// Lists a triangle with each cell of a range that it may be near. Halving the range skips most cells of a large,
    /// slanted triangle's box.
    void enter(std::uint32_t triangle, const Box& range) {
        if (range.count() <= 2) {
            for_each_voxel(range, [&](Index3 cell) { entries_.push_back({key_of(cell), triangle}); });
            return;
        }
        if (!may_be_near(skin_[triangle], cells.voxels_of(range), band_voxels_)) return;
        for (const Box& half : halves_of(range)) enter(triangle, half);
    }

    /// Returns the entries of a row of cells, from `cell` up to the one at `last_x`.
    std::span<const Entry> entries_between(Index3 cell, int last_x) const {
        return {std::ranges::lower_bound(entries_, key_of(cell), {}, &Entry::cell),
                std::ranges::upper_bound(entries_, key_of({last_x, cell.y, cell.z}), {}, &Entry::cell)};
    }

    Volume mask_;
    Index3 first_cell_ = cells.cell_of(mask_.bounds().min) - Index3::all(1);
    std::vector<Triangle> skin_;
    double band_voxels_, voxel_size_;
    /// Each triangle has an entry for each cell that it may be near. The entries are sorted by cell.
    std::vector<Entry> entries_;
};

} // namespace

Volume sdf_of(const std::shared_ptr<const VoxelRows>& rows, double band_voxels) {
    const Solid& solid = rows->solid();
    const double exact = std::min(band_voxels, widest_exact_band);
    const auto distances = std::make_shared<MeshDistances>(solid, voxelize(rows), exact);
    const Lattice lattice{solid.lattice().bounds.grown(int(std::ceil(exact))), solid.lattice().map};
    const Volume sdf = Volume::recipe(
        lattice, Kind::sdf, SampleType::float32, [distances](const Box& box) { return distances->make(box); },
        {cells.shape, distances->band(), [distances](const Box& box) { return distances->uniform(box); }});
    return exact == band_voxels ? sdf : redistanced(sdf, {0, band_voxels * voxel_size_of(lattice)});
}

} // namespace voxflow::plugins::volume
