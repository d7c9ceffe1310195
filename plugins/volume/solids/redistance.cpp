#include "volume/solids/nearest_points.hpp"
#include "volume/solids/sdf.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::volume {
namespace {

constexpr std::size_t levels = 4; // of cells, from 32 voxels a side down to a leaf

/// What all boxes of the result have in common. The *shell* is where the result is within its band.
struct Shell {
    Volume source;
    SurfacePoints surface;
    double offset, band;
    double voxel = voxel_size_of(source.lattice().map);
    Leaf leaf{surface.frame()};

    /// The shell lies between these distances from the surface's points, on the side that the offset goes to.
    double inner() const { return std::abs(offset) - band - voxel; }
    double outer() const { return std::abs(offset) + band + voxel; }
    /// The result between the surface and the shell.
    double swept() const { return offset > 0 ? -band : band; }
    /// Whether a voxel on this side is moved away from by the surface.
    bool is_behind(bool inside) const { return inside == (offset > 0); }

    /// Of a box that is near no point.
    bool is_inside(const Box& box) const {
        const Box voxel_box{box.min, box.min};
        if (!source.bounds().contains(box.min)) return false;
        const auto known = source.uniform(voxel_box);
        return as_mask(known ? Block::filled(voxel_box, source.type(), *known) : source.read(voxel_box), source.kind())
                   .at(box.min) != 0;
    }

    /// No voxel of the extent is farther than this from its nearest point; infinite if that may be beyond the shell.
    double farthest(const Box& box, const Extent& extent) const {
        double bound = std::numeric_limits<double>::infinity();
        surface.all_near(box, outer(), [&](const SurfacePoints::Cluster& cluster) {
            bound = std::min(bound, length(highest(cluster.member - extent.min, extent.max - cluster.member)));
            return true;
        });
        return bound;
    }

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

    /// The result at a voxel, given the distance to its nearest point and the source's own value, or NaN.
    float value(bool inside, double distance, double own) const {
        const ValueRange& range = surface.values();
        const bool cut_off = own <= 0.999 * range.min || own >= 0.999 * range.max;
        if (!cut_off && std::abs(own) >= distance - 0.9 * voxel && std::abs(own) <= distance + 0.25 * voxel)
            distance = std::abs(own);
        return float(std::clamp((inside ? -std::max(distance, 1e-6 * voxel) : distance) - offset, -band, band));
    }
};

/// Makes one box of the result. It searches whole cells of a fixed tiling, so that a voxel's value is the same in
/// whichever box it is asked for.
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
    void search(const Box& cell) {
        check_cancelled();
        const Extent extent = shell_.surface.extent_of(cell);
        const double farthest = shell_.farthest(cell, extent);
        if (farthest < shell_.inner()) return result_.fill(cell, shell_.swept());
        origin_ = extent.center();
        gathered_.clear();
        shell_.surface.all_near(cell, std::min(farthest, shell_.outer()), [&](const SurfacePoints::Cluster& cluster) {
            return shell_.surface.append(cluster, origin_, gathered_), true;
        });
        candidates_[0].assign(gathered_);
        descend(cell, 0);
    }

    static Point narrowed(Vec3 v) { return {float(v.x), float(v.y), float(v.z)}; }
    bool is_inside(Index3 voxel) const { return bit_at(inside_.bits(voxel.y, voxel.z), voxel.x - box_.min.x); }

    void descend(const Box& cell, std::size_t level) {
        const Box wanted = cell & box_;
        const Candidates& points = candidates_[level];
        if (wanted.empty() || points.count == 0) return;
        const Extent extent = shell_.surface.extent_of(cell);
        const Point centre = narrowed(extent.center() - origin_), nearest = points[nearest_to(points, centre)];
        const double radius = extent.diagonal() / 2;
        const double distance = std::hypot(nearest.x - centre.x, nearest.y - centre.y, nearest.z - centre.z);
        if (distance + radius < shell_.inner()) return result_.fill(cell, shell_.swept());
        if (distance - radius > shell_.outer()) return;
        if (distance - radius > std::max(shell_.voxel, -shell_.inner()) && shell_.is_behind(is_inside(wanted.min)))
            return;

        keep_contenders(points, centre, narrowed(extent.max - extent.center()), nearest, float(shell_.outer()),
                        candidates_[level + 1]);
        if (level + 1 == levels) return fill_leaf(cell, wanted);
        const int side = cell.size().x / 2;
        for_each_voxel(Box::of_size({2, 2, 2}), [&](Index3 part) {
            descend(Box::of_size(Index3::all(side), cell.min + part * side), level + 1);
        });
    }

    void fill_leaf(const Box& cell, const Box& wanted) {
        const Point first = narrowed(shell_.surface.frame().to_world(to_vec3(cell.min)) - origin_);
        const Leaf::Values distances = shell_.leaf.distances(first, candidates_[levels]);
        for_each_row(wanted, [&](int y, int z) {
            const float* found = &distances[std::size_t(((z - cell.min.z) * Leaf::side + y - cell.min.y) * Leaf::side)];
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
    std::optional<Block> own_;
    Vec3 origin_;
    std::vector<Point> gathered_;
    std::array<Candidates, levels + 1> candidates_;
};

Box bounds_for(const Shell& shell) {
    const Box& crossed = shell.surface.voxels();
    if (crossed.empty() || shell.offset + shell.band <= 0) return shell.source.bounds();
    const Vec3 reach = shell.surface.voxels_along(shell.offset + shell.band);
    const Vec3 growth{std::floor(reach.x + 1e-6), std::floor(reach.y + 1e-6), std::floor(reach.z + 1e-6)};
    return shell.source.bounds() | checked_bounds(to_vec3(crossed.size()) + growth * 2, to_vec3(crossed.min) - growth);
}

} // namespace

Volume redistanced(const Volume& volume, const RedistanceOptions& options) {
    const auto shell =
        std::make_shared<Shell>(Shell{volume, SurfacePoints(volume), options.offset, double(float(options.band))});
    RecipeOptions recipe{{256, 64, 64}, shell->band};
    if (volume.sparse()) {
        recipe.brick_shape = cells.shape;
        recipe.uniform = [shell](const Box& box) { return shell->uniform(box); };
    }
    const auto make = [shell](const Box& box) {
        const auto value = shell->source.sparse() ? shell->uniform(box) : std::nullopt;
        return value ? Block::filled(box, SampleType::float32, *value) : ShellSearch(*shell, box).result();
    };
    return Volume::recipe({bounds_for(*shell), volume.lattice().map, volume.lattice().space}, Kind::sdf,
                          SampleType::float32, make, recipe);
}

} // namespace voxflow::plugins::volume
