#include "level_sets/advection/flow.hpp"

#include "level_sets/lattices.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/volume/description.hpp>

namespace voxflow::plugins::level_sets {
namespace {

/// The estimated error of one step stays below this many voxels of the lattice.
constexpr double step_tolerance = 0.005;
/// A step passes at most this many voxels of the velocity, so that its stages leave none of them out.
constexpr double longest_step = 2;

double largest_part(Vec3 vector) { return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)}); }

/// Applies a map to a direction.
Vec3 turned(const Affine& map, Vec3 way) { return map.axes[0] * way.x + map.axes[1] * way.y + map.axes[2] * way.z; }

HeldVolume held_component(const Volume& velocity, int axis) { return HeldVolume(velocity.component(axis), 0); }

} // namespace

Flow::Flow(const Volume& velocity, const Lattice& lattice)
    : components_{held_component(velocity, 0), held_component(velocity, 1), held_component(velocity, 2)},
      is_staggered_(velocity.description().grid_class == GridClass::staggered), to_world_(upright_map(lattice)) {
    const Affine own = upright_map(velocity.lattice());
    const Index3 deep = deep_axes(lattice.bounds);
    to_velocity_.origin = own.to_index(to_world_.origin);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        to_velocity_.axes[axis] = Affine{own.axes, {}}.to_index(to_world_.axes[axis]);
        const Vec3 rate = Affine{to_world_.axes, {}}.to_index(Affine().axes[axis]);
        to_rate_.axes[axis] = {rate.x * deep.x, rate.y * deep.y, rate.z * deep.z};
    }
}

Flow::Tracer::Tracer(const Flow& flow)
    : flow_(&flow), samplers_{HeldVolume::Sampler(flow.components_[0]), HeldVolume::Sampler(flow.components_[1]),
                              HeldVolume::Sampler(flow.components_[2])} {}

Vec3 Flow::Tracer::rate_at(Vec3 place) {
    const Vec3 index = flow_->to_velocity_.to_world(place);
    const HeldVolume& first = flow_->components_[0];
    Vec3 velocity;
    if (flow_->is_staggered_) {
        velocity = {samplers_[0].finite_at(first.locate(index + Vec3{0.5, 0, 0})),
                    samplers_[1].finite_at(first.locate(index + Vec3{0, 0.5, 0})),
                    samplers_[2].finite_at(first.locate(index + Vec3{0, 0, 0.5}))};
    } else {
        const HeldVolume::Place found = first.locate(index);
        velocity = {samplers_[0].finite_at(found), samplers_[1].finite_at(found), samplers_[2].finite_at(found)};
    }
    if (!is_finite(velocity)) {
        const Vec3 world = flow_->to_world_.to_world(place);
        throw Error(
            "the velocity is not a finite number near [{:.6g}, {:.6g}, {:.6g}]; replace such values with calculate",
            world.x, world.y, world.z);
    }
    return turned(flow_->to_rate_, velocity);
}

// The steps are those of Bogacki and Shampine, "A 3(2) Pair of Runge-Kutta Formulas", 1989.
Vec3 Flow::Tracer::moved(Vec3 place, double time) {
    Vec3 rate = rate_at(place);
    double left = std::abs(time), step = left;
    for (int count = 1; left > 0 && rate != Vec3{}; ++count) {
        if (count > most_steps)
            throw Error("with time {:g}, a path through the velocity takes more than {} steps; choose a shorter time, "
                        "or resample the velocity to larger voxels",
                        std::abs(time), most_steps);
        if (count % 256 == 0) check_cancelled();
        step = std::min({step, left, longest_step / largest_part(turned(flow_->to_velocity_, rate))});
        const double span = std::copysign(step, time);
        const Vec3 second = rate_at(place + rate * (span / 2)), third = rate_at(place + second * (span * 3 / 4));
        const Vec3 next = place + (rate * 2 + second * 3 + third * 4) * (span / 9), last = rate_at(next);
        // Their estimate of the error is zero for some long steps, so the change of the rate is held against a step
        // too.
        const double change = largest_part(last - rate), share = std::min(change / largest_part(rate), 1.0);
        const double error = step * std::max(largest_part(rate * -5 + second * 6 + third * 8 - last * 9) / 72,
                                             change * share * share / 24);
        if (error <= step_tolerance) {
            place = next;
            rate = last;
            left -= step;
        }
        step *= std::clamp(0.9 * std::sqrt(std::sqrt(step_tolerance / error)), 0.2, 4.0);
    }
    return place;
}

} // namespace voxflow::plugins::level_sets
