#include "volume/solids/redistancing/redistance.hpp"

#include "volume/solids/boxes.hpp"
#include "volume/solids/cell_numbers.hpp"
#include "volume/solids/redistancing/nearest_points.hpp"
#include "volume/solids/redistancing/surface_points.hpp"
#include "volume/solids/sdf.hpp"
#include "volume/solids/size_limits.hpp"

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
    /// A source whose values are not distances has this.
    std::optional<GradientSearch> gradient_search = {};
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
        return volume::is_inside(known ? *known : source.read(voxel_box).at(box.min), source.kind());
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

    /// Returns a voxel's distance to the old surface, given that to its nearest point and the source's own value there,
    /// which is NaN if it has none.
    ///
    /// The points only sample the surface, so near it the source's own value is the more accurate. That value is taken
    /// if it is close to the distance, unless it is at an end of the source's range, where a band may have cut it off.
    double refined(double distance, double own) const {
        const bool is_close = std::abs(own) >= distance - 0.9 * voxel && std::abs(own) <= distance + 0.25 * voxel;
        return is_close && !is_cut_off(own) ? std::abs(own) : distance;
    }
    bool is_cut_off(double own) const { return own <= uncut.min || own >= uncut.max; }

    /// Returns the result at a voxel, given its distance to the old surface.
    float value(bool inside, double distance) const {
        return float(std::clamp((inside ? -std::max(distance, 1e-6 * voxel) : distance) - offset, -band, band));
    }

    Index3 halo() const { return gradient_search ? gradient_search->halo() : Index3{}; }
    /// Returns the voxels of the source that a box of the result needs.
    Box needed_for(const Box& box) const { return box.grown(halo()) & source.bounds(); }
};

/// Makes one box of the result. It searches whole cells of a fixed tiling, so that a voxel's value is the same in
/// whichever box it is asked for. Each voxel starts at the edge of the band on its side of the old surface, and the
/// search overwrites those that are swept or in the shell.
class ShellSearch {
public:
    /// `samples` are those of `needed_for(box)`.
    ShellSearch(const Shell& shell, const Box& box, const Block& samples) : shell_(shell), box_(box) {
        const bool known = !samples.box().empty();
        inside_ = known ? as_mask(samples, shell.source.kind()).reframed(box) : Block::filled(box, SampleType::bit, 0);
        const bool is_of_use = !samples.uniform() || (!shell.gradient_search && !shell.is_cut_off(*samples.uniform()));
        if (shell.source.kind() == Kind::sdf && known && is_of_use)
            own_ = samples.converted(SampleType::float32).reframed(box.grown(shell.halo()), NAN);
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
            const float* own = own_ && !shell_.gradient_search ? own_->row<float>(y, z).data() : nullptr;
            float* target = result_.writable_row<float>(y, z).data();
            for (int x = wanted.min.x; x <= wanted.max.x; ++x) {
                double distance = found[x - cell.min.x];
                if (own != nullptr) distance = shell_.refined(distance, own[x - box_.min.x]);
                else if (own_ && shell_.gradient_search)
                    distance = shell_.gradient_search->distance(*own_, {x, y, z}, distance);
                target[x - box_.min.x] = shell_.value(is_inside({x, y, z}), distance);
            }
        });
    }

    const Shell& shell_;
    Box box_;
    Block inside_, result_;
    /// These are the source's own values, if it has any that are of use.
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

/// Returns a number of the surface's points that are more than a distance apart from each other.
double points_apart(const SurfacePoints& surface, double distance) {
    CellNumbers cubes;
    std::size_t count = 1;
    surface.all_near(surface.voxels().grown(1), distance, [&](const SurfacePoints::Cluster& cluster) {
        const Vec3 place = cluster.member / distance;
        count = std::max(count, 1 + cubes.add({rounded_down(place.x), rounded_down(place.y), rounded_down(place.z)}));
        return true;
    });
    // Of the cubes that hold a point, at least an eighth have the same parity along each axis, and so do not touch.
    return std::ceil(double(count) / 8);
}

/// Throws if the shell would take too many bricks. One that has not shrunk is at least as large as those round single
/// points that are far apart.
void require_room_for(const Shell& shell, Index3 growing_axes) {
    if (shell.surface.voxels().empty() || shell.offset < 0) return;
    const Vec3 voxels_per_length = shell.surface.voxels_along(1);
    const auto cells_in_ball = [&](double radius) {
        constexpr std::array<double, 4> unit_balls{0, 2, std::numbers::pi, 4 * std::numbers::pi / 3};
        double count = unit_balls.at(std::size_t(growing_axes.x + growing_axes.y + growing_axes.z));
        for (int axis = 0; axis < 3; ++axis)
            if (growing_axes[axis] != 0) count *= std::max(radius, 0.0) * voxels_per_length[axis] / cells.shape[axis];
        return count;
    };
    // A shell passes through as many cells as would fill it if it were a cell thicker.
    const double half =
        shell.band + cells.shape.x / 2.0 / std::max({voxels_per_length.x, voxels_per_length.y, voxels_per_length.z});
    const double round_point = cells_in_ball(shell.offset + half) - cells_in_ball(shell.offset - half);
    if (round_point < 100) return;
    require_room_for_bricks(round_point * points_apart(shell.surface, 2 * (shell.offset + half)));
}

/// Makes a box cell by cell, and skips the cells that are uniform.
SparseBlock leaves_of(const Shell& shell, const Box& box) {
    if (const auto value = shell.uniform(box)) return {box, SampleType::float32, *value};
    const SparseBlock source = shell.source.read_leaves(shell.needed_for(box));
    SparseBlock result(box, SampleType::float32, shell.band);
    for_each_voxel(cells.cells_of(box), [&](Index3 cell) {
        const Box part = cells.voxels_of(cell) & box, needed = shell.needed_for(part);
        // Where the source has more than one value, the question would cost another reading of it.
        const bool may_be_uniform = part != box && (needed.empty() || source.uniform(needed));
        if (const auto value = may_be_uniform ? shell.uniform(part) : std::nullopt) result.fill(part, *value);
        else result.paste(ShellSearch(shell, part, needed.empty() ? Block() : source.block(needed)).result());
    });
    return result;
}

/// Returns the result. Its bounds grow along the axes for which `growing_axes` is 1.
Volume field_of(const std::shared_ptr<const Shell>& shell, Index3 growing_axes) {
    Lattice lattice = shell->source.lattice();
    if (growing_axes != Index3{})
        with_remedy("use larger voxels, or a shorter distance or band", [&] {
            lattice.bounds = bounds_for(*shell, growing_axes);
            lattice.validate();
            require_room_for(*shell, growing_axes);
        });
    // A dense source is best read in large bricks, as long as most of the result lies within its bounds.
    if (!shell->source.sparse() && lattice.bounds.count() / 8 <= shell->source.bounds().count()) {
        const auto make = [shell](const Box& box) {
            return ShellSearch(*shell, box, shell->source.read(shell->needed_for(box))).result();
        };
        return Volume::recipe(lattice, Kind::sdf, SampleType::float32, make, {.background = shell->band});
    }
    return Volume::leaf_recipe(lattice, Kind::sdf, SampleType::float32,
                               [shell](const Box& box) { return leaves_of(*shell, box); },
                               {cells.shape, shell->band, std::bind_front(&Shell::uniform, shell)});
}

} // namespace

Volume redistanced(const Volume& volume, const RedistanceOptions& options) {
    const auto shell =
        std::make_shared<Shell>(Shell{volume, SurfacePoints(volume, volume.lattice().map), options.offset,
                                      double(float(options.band)), voxel_size_of(volume.lattice())});
    return field_of(shell, bordered_axes(volume.bounds()));
}

Volume sdf_of_isosurface(const Volume& volume, const Isosurface& surface, double band) {
    const Volume heights = levelled(volume, surface);
    const auto shell =
        std::make_shared<Shell>(Shell{heights, SurfacePoints(heights, volume.lattice().map), 0, double(float(band)),
                                      voxel_size_of(volume.lattice()), GradientSearch(volume.lattice())});
    return field_of(shell, bordered_axes(volume.bounds()));
}

Volume redistanced_on(const Volume& resampled, const Volume& sdf, double band, bool grow) {
    const auto shell = std::make_shared<Shell>(Shell{resampled, SurfacePoints(sdf, resampled.lattice().map), 0,
                                                     double(float(band)), voxel_size_of(sdf.lattice())});
    const double reach = interpolated_band(sdf);
    shell->uncut = {std::max(shell->uncut.min, -reach), std::min(shell->uncut.max, reach)};
    return field_of(shell, Index3::all(grow ? 1 : 0));
}

} // namespace voxflow::plugins::volume
