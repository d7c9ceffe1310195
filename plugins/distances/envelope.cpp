#include "distances/envelope.hpp"

#include "distances/inflow.hpp"
#include "distances/squared_distances.hpp"

#include <voxflow/volume/masks.hpp>

#include <limits>

namespace voxflow::plugins::distances {
namespace {

/// Returns the least squared distance that is not below a radius. One that is a whole number but for rounding counts as
/// that.
std::int64_t square_of_radius(double radius, const Metric& metric) {
    const double square = std::ceil(std::pow(radius / metric.unit, 2) * (1 - 5e-7));
    if (!(square <= double(Metric::greatest_square)))
        throw Error("a radius of {} is too large for this lattice; it is in world units", radius);
    return std::max<std::int64_t>(std::int64_t(square), 1);
}

/// Returns the bounds, grown so far beyond each of the faces that a ball there is clear of them.
Box bounds_with_air(const Box& bounds, const Metric& metric, const EnvelopeOptions& options) {
    const std::int64_t square = square_of_radius(options.radius, metric);
    Box grown = bounds;
    for (const Face& face : options.faces) grown = grown | face.moved(bounds, metric.steps_to(square, face.axis));
    // A radius that was meant in voxels can be thousands of them, and the air for it would fill the disk.
    constexpr double most_growth = 64, always_allowed = 0x1p28;
    const Vec3 size = to_vec3(grown.size());
    if (size.x * size.y * size.z > std::max(most_growth * double(bounds.count()), always_allowed))
        throw Error("a radius of {} is {} voxels, which is far too large for this volume; it is in world units",
                    options.radius, metric.steps_to(square, options.faces.front().axis));
    return grown;
}

/// Returns the mask on other bounds, where it is off beyond its own.
Volume with_bounds(const Volume& mask, const Box& bounds) {
    RecipeOptions options{.brick_shape = mask.brick_shape(), .margin = mask.margin()};
    if (mask.sparse()) options.uniform = [mask](const Box& box) { return mask.uniform_value(box, 0.0); };
    const auto make = [mask](const Box& box) { return mask.read(box & mask.bounds()).reframed(box); };
    return Volume::recipe({bounds, mask.lattice().map, mask.lattice().space}, Kind::mask, SampleType::bit, make,
                          options);
}

Volume at_least(const Volume& squares, std::int64_t least) {
    return map_bricks({squares}, {.kind = Kind::mask, .position_independent = true},
                      [least](const Box&, std::span<const Block> in) {
                          return within(in[0], double(least), std::numeric_limits<double>::infinity());
                      });
}

/// Returns a plan whose tiles are open air: all on, and joined to one of the faces by other such tiles.
BrickPlan plan_with_open_air(const Volume& free, const Faces& faces) {
    const BrickPlan all = plan_pieces(free.bounds(), [&](const Box& box) { return free.uniform(box) == 1.0; });
    std::vector<bool> is_open(all.size());
    std::vector<Box> fronts;
    for (const Face& face : faces) fronts.push_back(face.layer_of(free.bounds()));
    while (!fronts.empty()) {
        const Box front = fronts.back();
        fronts.pop_back();
        for (const Brick& brick : all.overlapping(front)) {
            if (!brick.tile || is_open[brick.index]) continue;
            is_open[brick.index] = true;
            for (const Face& face : all_faces()) fronts.push_back(face.layer_beyond(brick.box));
        }
    }
    const auto is_open_air = [&](const Box& box) {
        return all.all_overlapping(box, [&](const Brick& brick) { return bool(is_open[brick.index]); });
    };
    std::int64_t closed_voxels = 0;
    for (std::size_t index = 0; index < all.size(); ++index)
        closed_voxels += is_open[index] ? 0 : all[index].box.count();
    require_storable(closed_voxels);
    return plan_pieces(free.bounds(), is_open_air);
}

/// Returns where the centre of a ball can get to.
Volume reached_centres(const Volume& mask, std::int64_t square, const Faces& faces) {
    const Volume free = at_least(squared_distances(mask, {.of_off = true, .limit = square}).volume, square);
    const BrickPlan plan = plan_with_open_air(free, faces);
    return inflow(free, plan, faces, 1).volume(Kind::mask);
}

std::int64_t on_voxels_in(const Volume& bits, const Box& layer) {
    std::int64_t on = 0;
    reduce_bricks(
        plan_bricks(bits, layer, bits.brick_shape()),
        [&](const Brick& brick) { return count_on(read_brick({bits}, brick).front()); },
        [&](std::int64_t count) { on += count; });
    return on;
}

bool is_in_air(std::int64_t on_voxels, const Box& layer) { return 100 * on_voxels < layer.count(); }

} // namespace

Faces faces_in_air(const Volume& mask) {
    const Volume bits = as_mask(mask);
    Faces faces;
    for (const Face& face : all_faces()) {
        if (mask.bounds().size()[face.axis] <= 1) continue;
        const Box layer = face.layer_of(mask.bounds());
        if (is_in_air(on_voxels_in(bits, layer), layer)) faces.push_back(face);
    }
    return faces;
}

Faces grazed_faces(const Volume& mask) {
    const Volume bits = as_mask(mask);
    Faces faces;
    for (const Face& face : all_faces()) {
        const int layers = mask.bounds().size()[face.axis];
        if (layers <= 1) continue;
        const Box layer = face.layer_of(mask.bounds());
        const std::int64_t on = on_voxels_in(bits, layer);
        if (is_in_air(on, layer)) continue;
        const Box middle = face.layer_of(face.moved(mask.bounds(), -(layers / 2)));
        if (3 * on < on_voxels_in(bits, middle)) faces.push_back(face);
    }
    return faces;
}

Volume envelope(const Volume& mask, const EnvelopeOptions& options) {
    const Metric metric = Metric::of(mask.lattice());
    const std::int64_t square = square_of_radius(options.radius, metric);
    if (mask.bounds().empty() || options.faces.empty())
        return Volume::resident(Block::filled(mask.bounds(), SampleType::bit, 1), Kind::mask)
            .placed(mask.lattice().map, mask.lattice().space);
    const Box bounds = bounds_with_air(mask.bounds(), metric, options);
    const Volume centres = reached_centres(with_bounds(as_mask(mask), bounds), square, options.faces);
    const Volume uncovered = at_least(squared_distances(centres, {.of_off = true, .limit = square}).volume, square);
    // As bits, the result takes far less room than the distances do.
    const Volume result = with_bounds(uncovered, mask.bounds());
    const BrickPlan plan = plan_pieces(mask.bounds(), [&](const Box& box) { return result.uniform(box) == 0.0; });
    return Field::of(result, plan, {.type = SampleType::bit}).volume(Kind::mask);
}

} // namespace voxflow::plugins::distances
