#include "volume/solids/redistancing/redistance.hpp"

#include "volume/solids/redistancing/nearest_points.hpp"
#include "volume/solids/redistancing/surface_points.hpp"
#include "volume/solids/sdf.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::volume {
namespace {

/// The search goes through cells of this many sizes: 32, 16, 8 and 4 voxels a side.
constexpr std::size_t levels = 4;

/// Holds what all boxes of the result have in common.
///
/// The offset moves the source's surface to a new place. The *shell* is the layer round that new surface in which the
/// result lies within its band, and only there must distances be measured. Voxels between the old surface and the shell
/// are *swept*: the surface has passed over them. Voxels on the other side of the old surface are *behind* it.
struct Shell {
    Volume source;
    SurfacePoints surface;
    double offset, band;
    /// This is the voxel size of the lattice on which the points were found.
    double voxel;
    /// The source's own values are not cut off between these two.
    ValueRange uncut = {0.999 * surface.values().min, 0.999 * surface.values().max};
    SmallestCell smallest_cell{surface.frame()};

    /// The shell lies between these two distances from the old surface's points, on the side that the offset goes to.
    /// Each has a voxel to spare. If `inner` is negative, the shell also reaches that far behind the old surface.
    double inner() const { return std::abs(offset) - band - voxel; }
    double outer() const { return std::abs(offset) + band + voxel; }
    /// Returns the value of the swept voxels. They end up deep inside a solid that grows, or far outside one that
    /// shrinks.
    double swept() const { return offset > 0 ? -band : band; }
    /// Tells whether a voxel is behind the old surface, given whether it is inside the source. The surface moves
    /// outwards, away from the inside voxels, if the offset is positive, and else away from the outside ones.
    bool is_behind(bool inside) const { return inside == (offset > 0); }

    /// Tells whether a box is inside the source. The surface must not pass through the box, since one voxel decides.
    bool is_inside(const Box& box) const {
        const Box voxel_box{box.min, box.min};
        if (!source.bounds().contains(box.min)) return false;
        const auto known = source.uniform(voxel_box);
        return as_mask(known ? Block::filled(voxel_box, source.type(), *known) : source.read(voxel_box), source.kind())
                   .at(box.min) != 0;
    }

    /// Returns a distance within which every voxel of a box has a point of the surface. It is infinite if no point is
    /// within `outer()` of the box. `extent` is that of the box.
    double farthest(const Box& box, const Extent& extent) const {
        double bound = std::numeric_limits<double>::infinity();
        surface.all_near(box, outer(), [&](const SurfacePoints::Cluster& cluster) {
            bound = std::min(bound, length(highest(cluster.member - extent.min, extent.max - cluster.member)));
            return true;
        });
        return bound;
    }

    /// Returns the one value of a box that is wholly behind the old surface, beyond the shell, or swept.
    std::optional<double> uniform(const Box& box) const {
        const auto is_clear = [&](double reach) { return surface.all_near(box, reach, [](auto&) { return false; }); };
        if (is_clear(std::max(voxel, -inner()))) {
            const bool inside = is_inside(box);
            if (is_behind(inside) || is_clear(outer())) return inside ? -band : band;
        }
        const Extent extent = surface.extent_of(box);
        if (extent.diagonal() < 2 * inner() && farthest(box, extent) < inner()) return swept();
        return std::nullopt;
    }

    /// Returns the result at a voxel, given the distance to its nearest point and the source's own value there, which
    /// is NaN if it has none.
    ///
    /// The points only sample the surface, so near it the source's own value is the more accurate. That value is taken
    /// if it is close to the distance, unless it is at an end of the source's range, where a band may have cut it off.
    float value(bool inside, double distance, double own) const {
        const bool cut_off = own <= uncut.min || own >= uncut.max;
        if (!cut_off && std::abs(own) >= distance - 0.9 * voxel && std::abs(own) <= distance + 0.25 * voxel)
            distance = std::abs(own);
        return float(std::clamp((inside ? -std::max(distance, 1e-6 * voxel) : distance) - offset, -band, band));
    }
};

/// Makes one box of the result. It searches whole cells of a fixed tiling, so that a voxel's value is the same in
/// whichever box it is asked for. Each voxel starts at the edge of the band on its side of the old surface, and the
/// search overwrites those that are swept or in the shell.
class ShellSearch {
public:
    ShellSearch(const Shell& shell, const Box& box) : shell_(shell), box_(box) {
        const Box known = box & shell.source.bounds();
        const Block samples = shell.source.read(known);
        inside_ = known.empty() ? Block::filled(box, SampleType::bit, 0)
                                : as_mask(samples, shell.source.kind()).reframed(box);
        if (shell.source.kind() == Kind::sdf && !known.empty() && !samples.uniform())
            own_ = samples.converted(SampleType::float32).reframed(box, NAN);
        result_ = signed_by(inside_, float(shell.band));
    }

    Block result() && {
        for_each_voxel(cells.cells_of(box_), [&](Index3 cell) { search(cells.voxels_of(cell)); });
        return std::move(result_);
    }

private:
    /// Gathers the points that may be the nearest to some voxel of a cell, and searches among them.
    void search(const Box& cell) {
        check_cancelled();
        const Extent extent = shell_.surface.extent_of(cell);
        const double farthest = shell_.farthest(cell, extent);
        if (farthest < shell_.inner()) {
            result_.fill(cell, shell_.swept());
            return;
        }
        origin_ = extent.center();
        gathered_.clear();
        shell_.surface.all_near(cell, std::min(farthest, shell_.outer()), [&](const SurfacePoints::Cluster& cluster) {
            shell_.surface.append(cluster, origin_, gathered_);
            return true;
        });
        candidates_[0].assign(gathered_);
        descend(cell, 0);
    }

    bool is_inside(Index3 voxel) const { return bit_at(inside_.bits(voxel.y, voxel.z), voxel.x - box_.min.x); }

    /// Settles a cell at once if it lies clear of the shell. Else it drops the points that cannot be the nearest to any
    /// of its voxels, and goes on with its eight octants. `candidates_[level]` holds the points that are left.
    void descend(const Box& cell, std::size_t level) {
        const Box wanted = cell & box_;
        const Candidates& points = candidates_[level];
        if (wanted.empty() || points.count == 0) return;
        const Extent extent = shell_.surface.extent_of(cell);
        const Point centre = to_point(extent.center() - origin_), nearest = points[nearest_to(points, centre)];
        const double radius = extent.diagonal() / 2;
        const double distance = std::hypot(nearest.x - centre.x, nearest.y - centre.y, nearest.z - centre.z);
        if (distance + radius < shell_.inner()) {
            result_.fill(cell, shell_.swept());
            return;
        }
        // A cell beyond the shell or behind the old surface has its values already.
        if (distance - radius > shell_.outer()) return;
        if (distance - radius > std::max(shell_.voxel, -shell_.inner()) && shell_.is_behind(is_inside(wanted.min)))
            return;

        keep_contenders(points, centre, to_point(extent.max - extent.center()), nearest, float(shell_.outer()),
                        candidates_[level + 1]);
        if (level + 1 == levels) {
            fill_smallest_cell(cell, wanted);
            return;
        }
        const int side = cell.size().x / 2;
        for_each_voxel(Box::of_size({2, 2, 2}), [&](Index3 octant) {
            descend(Box::of_size(Index3::all(side), cell.min + octant * side), level + 1);
        });
    }

    void fill_smallest_cell(const Box& cell, const Box& wanted) {
        const Point first = to_point(shell_.surface.frame().to_world(to_vec3(cell.min)) - origin_);
        const SmallestCell::Values distances = shell_.smallest_cell.distances(first, candidates_[levels]);
        for_each_row(wanted, [&](int y, int z) {
            const int row = (z - cell.min.z) * SmallestCell::side + y - cell.min.y;
            const float* found = &distances[std::size_t(row) * SmallestCell::side];
            const float* own = own_ ? own_->row<float>(y, z).data() : nullptr;
            float* target = result_.writable_row<float>(y, z).data();
            for (int x = wanted.min.x; x <= wanted.max.x; ++x)
                target[x - box_.min.x] = shell_.value(is_inside({x, y, z}), found[x - cell.min.x],
                                                      own != nullptr ? own[x - box_.min.x] : NAN);
        });
    }

    const Shell& shell_;
    Box box_;
    Block inside_, result_;
    /// These are the source's own distances, if it has any that are of use.
    std::optional<Block> own_;
    /// The gathered points count from here, which is the centre of the cell that is being searched.
    Vec3 origin_;
    std::vector<Point> gathered_;
    std::array<Candidates, levels + 1> candidates_;
};

/// Returns the source's bounds, grown as far as is needed to hold the shell.
Box bounds_for(const Shell& shell, Index3 growing_axes) {
    const Box crossed = shell.surface.voxels();
    if (crossed.empty() || shell.offset + shell.band <= 0) return shell.source.bounds();
    const Vec3 reach = shell.surface.voxels_along(shell.offset + shell.band);
    Vec3 growth;
    for (int axis = 0; axis < 3; ++axis) growth[axis] = growing_axes[axis] * std::floor(reach[axis] + 1e-6);
    return shell.source.bounds() | checked_bounds(to_vec3(crossed.size()) + growth * 2, to_vec3(crossed.min) - growth);
}

Volume field_of(const std::shared_ptr<const Shell>& shell, const Box& bounds) {
    RecipeOptions recipe{{256, 64, 64}, shell->band};
    if (shell->source.sparse()) {
        recipe.brick_shape = cells.shape;
        recipe.uniform = [shell](const Box& box) { return shell->uniform(box); };
    }
    const auto make = [shell](const Box& box) {
        const auto value = shell->source.sparse() ? shell->uniform(box) : std::nullopt;
        return value ? Block::filled(box, SampleType::float32, *value) : ShellSearch(*shell, box).result();
    };
    const Lattice& lattice = shell->source.lattice();
    return Volume::recipe({bounds, lattice.map, lattice.space}, Kind::sdf, SampleType::float32, make, recipe);
}

} // namespace

Volume redistanced(const Volume& volume, const RedistanceOptions& options) {
    const auto shell =
        std::make_shared<Shell>(Shell{volume, SurfacePoints(volume, volume.lattice().map), options.offset,
                                      double(float(options.band)), voxel_size_of(volume.lattice())});
    return field_of(shell, bounds_for(*shell, bordered_axes(volume.bounds())));
}

Volume redistanced_on(const Volume& resampled, const Volume& sdf, double band, bool grow) {
    const auto shell = std::make_shared<Shell>(Shell{resampled, SurfacePoints(sdf, resampled.lattice().map), 0,
                                                     double(float(band)), voxel_size_of(sdf.lattice())});
    const double reach = interpolated_band(sdf);
    shell->uncut = {std::max(shell->uncut.min, -reach), std::min(shell->uncut.max, reach)};
    return field_of(shell, grow ? bounds_for(*shell, Index3::all(1)) : resampled.bounds());
}

} // namespace voxflow::plugins::volume
