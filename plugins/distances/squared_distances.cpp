#include "distances/squared_distances.hpp"

#include "distances/passes/distance_bound.hpp"
#include "distances/passes/run_kernels.hpp"

#include <voxflow/volume/masks.hpp>

#include <limits>

namespace voxflow::plugins::distances {
namespace {

/// More voxels than this would take terabytes, and their plan alone would take long to make.
constexpr double most_measured_voxels = 0x1p40;

/// Adds up to the greatest of its parts.
struct Greatest {
    std::int64_t value = 0;
    void operator+=(Greatest other) { value = std::max(value, other.value); }
};

Volume measured_phase(const Volume& mask, bool of_off) {
    if (!of_off) return as_mask(mask);
    return map_bricks({as_mask(mask)}, {.kind = Kind::mask, .position_independent = true},
                      [](const Box&, std::span<const Block> in) { return inverted(in[0]); });
}

/// Counts the voxels of a mask that it knows to be on without making them.
std::int64_t voxels_in_on_tiles(const Volume& mask) {
    if (!mask.sparse()) return 0;
    const BrickPlan plan = plan_bricks({mask});
    std::int64_t voxels = 0;
    for (std::size_t index = 0; index < plan.size(); ++index)
        if (plan[index].tile && mask.uniform(plan[index].box) == 1.0) voxels += plan[index].box.count();
    return voxels;
}

SquaredDistances infinite_distances(const Lattice& lattice, const Metric& metric) {
    const Field ones(lattice, plan_pieces(lattice.bounds, [](const Box&) { return true; }),
                     {.type = SampleType::uint8, .background = 1});
    return {ones.volume(), ones, metric, 1, true};
}

/// Returns a plan whose tiles are those boxes in which all distances are at the limit.
BrickPlan plan_with_far_tiles(const Volume& measured, const Metric& metric, const DistanceOptions& options) {
    const Box& bounds = measured.bounds();
    Index3 reach;
    for (int axis = 0; axis < 3; ++axis)
        if (bounds.size()[axis] > 1) reach[axis] = metric.steps_to(options.limit.value_or(0), axis);
    return plan_pieces(bounds, [&](const Box& box) {
        const Box near = box.grown(reach);
        return (!options.border || bounds.contains(near)) && measured.uniform(near & bounds) == 1.0;
    });
}

/// Holds what the passes need to know.
struct Passes {
    Field mask;
    Metric metric;
    std::int64_t limit = 0;
    bool border = false, are_tiles_off = true;

    /// Describes the lines along an axis that run through a box, which ends at tiles or at the bounds.
    Lines lines_through(const Box& box, int axis) const {
        const Box& bounds = mask.lattice().bounds;
        const bool is_off_beyond = border && bounds.size()[axis] > 1;
        return {metric.weights[axis], limit, metric.steps_to(limit, axis),
                box.min[axis] == bounds.min[axis] ? is_off_beyond : are_tiles_off,
                box.max[axis] == bounds.max[axis] ? is_off_beyond : are_tiles_off};
    }

    Greatest operator()(int axis, std::span<Block> run) const {
        const Lines lines = lines_through(run.front().box() | run.back().box(), axis);
        if (axis == 1) {
            measure_along_z_and_y(run, mask, lines_through(mask.lattice().bounds, 2), lines);
            return {};
        }
        measure_along_x(run, lines);
        Greatest greatest;
        for (Block& block : run) {
            const auto value = std::int64_t(value_range(block).max);
            block = block.converted(least_type_for(value));
            greatest += {value};
        }
        return greatest;
    }
};

} // namespace

void require_storable(std::int64_t voxels) {
    if (double(voxels) > most_measured_voxels)
        throw Error("distances would have to be stored for {:.3g} voxels, and {:.3g} is the most; crop the volume, or "
                    "resample it to larger voxels",
                    double(voxels), most_measured_voxels);
}

SquaredDistances squared_distances(const Volume& mask, const DistanceOptions& options) {
    const Lattice& lattice = mask.lattice();
    const Metric metric = Metric::of(lattice);
    const Volume measured = measured_phase(mask, options.of_off);
    const std::int64_t known_on = voxels_in_on_tiles(measured), voxels = lattice.bounds.count();
    if (known_on == voxels && voxels > 0 && !options.border && !options.limit)
        return infinite_distances(lattice, metric);

    // A field's tiles have one value. That is the limit where most of the volume is known to be on, and otherwise 0.
    const bool has_far_tiles = options.limit && known_on > voxels / 2;
    require_storable(!measured.sparse() ? voxels : has_far_tiles ? voxels - known_on : known_on);
    const BrickPlan plan =
        has_far_tiles ? plan_with_far_tiles(measured, metric, options)
                      : plan_pieces(lattice.bounds, [&](const Box& box) { return measured.uniform(box) == 0.0; });
    const Field bits = Field::of(measured, plan, {.type = SampleType::bit, .background = has_far_tiles ? 1.0 : 0.0});
    const std::optional<double> bound =
        options.limit ? double(*options.limit) : bound_on_squared_distances(bits, metric, options.border);
    if (!bound) return infinite_distances(lattice, metric);
    if (*bound > double(Metric::greatest_square))
        throw Error("the distances reach too far to be exact on so uneven a lattice; resample it to cubic voxels");

    const auto limit = std::int64_t(*bound);
    Field field(lattice, plan, {.type = type_for_passes(limit), .background = has_far_tiles ? *bound : 0});
    Greatest greatest = field.update_along({1, 0}, Passes{bits, metric, limit, options.border, !has_far_tiles});
    if (has_far_tiles) greatest += {limit};
    return {field.volume(Kind::scalar, least_type_for(greatest.value)), field, metric, greatest.value};
}

Volume lengths_of(const SquaredDistances& squares, double factor) {
    const double unit = squares.is_infinite ? std::numeric_limits<double>::infinity() : factor * squares.metric.unit;
    const auto roots = [volume = squares.volume, unit](const Box& box) { return scaled_roots(volume.read(box), unit); };
    RecipeOptions options = squares.volume.options();
    options.background = 0;
    if (options.uniform)
        options.uniform = [volume = squares.volume, unit](const Box& box) {
            const std::optional<double> square = volume.uniform(box);
            return square ? scaled_roots(Block::filled({box.min, box.min}, volume.type(), *square), unit).uniform()
                          : square;
        };
    return Volume::recipe(squares.volume.lattice(), Kind::scalar, SampleType::float32, roots, options);
}

} // namespace voxflow::plugins::distances
