#include "level_sets/surfaces/distances.hpp"

#include "level_sets/cells.hpp"
#include "level_sets/float_map.hpp"
#include "level_sets/lattices.hpp"

#include <voxflow/storage/several_readers.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::level_sets {
namespace {

enum class Measure { both_sides, inside, from_signs };

/// Is the recipe of a measured sdf.
struct DistanceField {
    Volume field;
    std::shared_ptr<const Surface> surface;
    double band;
    Measure measure;

    Affine map = upright_map(field.lattice());
    Index3 deep = deep_axes(field.bounds());
    double voxel = voxel_size_of(field.lattice());
    /// A voxel that has no patch of the surface within this distance is beyond the band.
    double reach = band + voxel;
    /// These are the gradients of the three indices in the world.
    std::array<Vec3, 3> rates = {map.gradient_to_world({1, 0, 0}), map.gradient_to_world({0, 1, 0}),
                                 map.gradient_to_world({0, 0, 1})};

    bool is_clear(const Box& box) const {
        const BoundingBall ball(map, box);
        return !surface->is_near(ball.centre, ball.radius + 1.001 * reach);
    }

    std::optional<double> uniform(const Box& box) const {
        if (!is_clear(box)) return std::nullopt;
        if (!field.bounds().contains(box.min)) return band;
        const Box first{box.min, box.min};
        const auto known = field.uniform(first);
        return (known ? *known : field.read(first).at(box.min)) < 0 ? -band : band;
    }

    /// Returns the distance at a voxel, given that to the surface's patches. Those round off edges a little, so the
    /// field's own value is better where it is a distance, and where it says where the surface crosses an edge of the
    /// lattice. `own` points to that value, in an array with these strides.
    double best_distance(double distance, const double* own, Index3 strides) const {
        Vec3 central, steepest;
        bool is_crossed = false;
        for (int axis = 0; axis < 3; ++axis) {
            if (deep[axis] == 0) continue;
            const double before = own[-strides[axis]], after = own[strides[axis]];
            const double rise_before = *own - before, rise_after = after - *own;
            is_crossed = is_crossed || (before < 0) != (*own < 0) || (after < 0) != (*own < 0);
            const Vec3 rate = rates[std::size_t(axis)];
            central += rate * ((after - before) / 2);
            steepest += rate * (std::abs(rise_before) > std::abs(rise_after) ? rise_before : rise_after);
        }
        const double slope = length(central), size = std::abs(*own);
        if (!std::isfinite(slope) || !std::isfinite(size)) return distance;
        if (std::abs(slope - 1) < 0.03 && (is_crossed || std::abs(size - distance) < voxel / 4)) return size;
        // This is the estimate of Russo and Smereka, "A Remark on Computing Distance Functions", 2000.
        return is_crossed ? size / length(steepest) : distance;
    }

    /// `own` has the field's values on the box and one voxel round it, with NaN beyond its bounds.
    Block measured_leaf(const Box& box, const Block& own) const {
        const std::vector<double> distances = surface->distances(map, box, reach);
        const Index3 size = own.box().size(), strides{1, size.x, size.x * size.y};
        const double* distance = distances.data();
        Block result(box, SampleType::float32);
        for_each_row(box, [&](int y, int z) {
            const double* value = &own.row<double>(y, z)[std::size_t(box.min.x - own.box().min.x)];
            for (float& target : result.writable_row<float>(y, z)) {
                double found = *distance++;
                const bool inside = *value < 0;
                if (!inside && measure == Measure::inside) found = band;
                else if (found < unbounded && measure != Measure::from_signs)
                    found = best_distance(found, value, strides);
                found = std::min(found, band);
                target = float(inside ? -std::max(found, 1e-6 * voxel) : found);
                ++value;
            }
        });
        return result;
    }

    SparseBlock make(const Box& box) const {
        if (const auto value = uniform(box)) return {box, SampleType::float32, *value};
        const SparseBlock held = field.read_leaves(box.grown(deep) & field.bounds());
        SparseBlock result(box, SampleType::float32, band);
        for_each_voxel(leaf_tiling.cells_of(box), [&](Index3 cell) {
            const Box leaf = leaf_tiling.voxels_of(cell) & box;
            if (is_clear(leaf)) {
                if (held.box().contains(leaf.min) && held.at(leaf.min) < 0) result.fill_leaf(cell, -band);
                return;
            }
            check_cancelled();
            const Box around = leaf.grown(deep), known = around & held.box();
            const Block own = known.empty() ? Block::filled(around, SampleType::float64, NAN)
                                            : held.block(known).converted(SampleType::float64).reframed(around, NAN);
            if (measure != Measure::inside || count_on(below(own, 0)) > 0)
                result.paste(measured_leaf(leaf, own.dense()));
        });
        return result;
    }

    static constexpr double unbounded = std::numeric_limits<double>::infinity();
};

Volume volume_of(const DistanceField& recipe, const Box& bounds) {
    const auto shared = std::make_shared<const DistanceField>(recipe);
    const Lattice& lattice = recipe.field.lattice();
    return Volume::leaf_recipe({bounds, lattice.map, lattice.space}, Kind::sdf, SampleType::float32,
                               [shared](const Box& box) { return shared->make(box); },
                               {.brick_shape = Index3::all(64),
                                .background = recipe.band,
                                .uniform = [shared](const Box& box) { return shared->uniform(box); }});
}

} // namespace

double usual_band(const Lattice& lattice) { return float(band_voxels * voxel_size_of(lattice)); }

double least_on_border(const Volume& sdf) {
    ValueRange range;
    const Box& bounds = sdf.bounds();
    for (int axis = 0; axis < 3 && !bounds.empty(); ++axis) {
        if (deep_axes(bounds)[axis] == 0) continue;
        for (const Box& face : {bounds.cut(axis, bounds.min[axis] + 1)[0], bounds.cut(axis, bounds.max[axis])[1]})
            range.add(value_range(rebounded(sdf, face, sdf.background())));
    }
    return range.min;
}

Volume rescaled(const Volume& sdf, double scale, double band) {
    // What rounding has left just short of the band is taken to be at it.
    return map_to_floats(sdf, Kind::sdf, float(band), [scale, band](double value) {
        value *= scale;
        return float(std::abs(value) < band * (1 - 1e-4) ? value : value < 0 ? -band : band);
    });
}

Volume with_usual_band(const Volume& given) {
    const Volume sdf = for_several_readers(given);
    // The tightest bounds that hold a band have values on their border that are a voxel short of it.
    const double band = usual_band(sdf.lattice());
    if (sdf.background() >= band * (1 - 1e-4) && least_on_border(sdf) >= band - 1.05 * voxel_size_of(sdf.lattice()))
        return rescaled(sdf, 1, band);
    return for_several_readers(measured(sdf, std::make_shared<Surface>(sdf), band));
}

Volume measured(const Volume& field, const std::shared_ptr<const Surface>& surface, double band) {
    Box bounds = field.bounds();
    if (const Box& crossed = surface->voxels(); !crossed.empty()) {
        const Vec3 growth = highest(voxels_along(field.lattice(), band) - Vec3::all(1), {});
        bounds = bounds | checked_bounds(to_vec3(crossed.size()) + growth * 2, to_vec3(crossed.min) - growth);
    }
    return volume_of({field, surface, float(band), Measure::both_sides}, bounds);
}

Volume measured_inside(const Volume& field, double band) {
    return volume_of({field, std::make_shared<Surface>(field), float(band), Measure::inside}, field.bounds());
}

Volume measured_on(const Volume& signs, const std::shared_ptr<const Surface>& surface, double band) {
    return volume_of({signs, surface, float(band), Measure::from_signs}, signs.bounds());
}

} // namespace voxflow::plugins::level_sets
