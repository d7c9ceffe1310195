#include "marching_cubes/clearance.hpp"

#include <bit>

namespace voxflow::plugins::marching_cubes {
namespace {

/// The clearance that holds everywhere lies between these. The lower one serves readers that weld within a tolerance.
constexpr double narrowest_everywhere = 0x1p-16, widest_everywhere = 0x1p-10;

Vec3 magnitudes(Vec3 vector) { return highest(vector, -vector); }

/// Returns a little more than the gap between neighbouring float32 values of this size. Numbers that are exactly one
/// gap apart can round to the same value.
double float_step(double size) {
    constexpr std::uint64_t exponent_bits = std::uint64_t{0x7ff} << 52;
    const auto power_of_two = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) & exponent_bits);
    return 1.01 * power_of_two * double(std::numeric_limits<float>::epsilon());
}

} // namespace

Clearance::Clearance(const Lattice& lattice) : map_(lattice.map) {
    double span = 0;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 unit;
        unit[axis] = 1;
        const Vec3 step = map_.axes[std::size_t(axis)];
        rates_[std::size_t(axis)] = magnitudes(map_.gradient_to_world(unit));
        reach_ += magnitudes(step);
        span += length(step) * lattice.bounds.size()[axis];
    }
    for (int axis = 0; axis < 3; ++axis) {
        const double needed = dot(rates_[std::size_t(axis)], Vec3::all(float_step(span)));
        least_[axis] = std::min(widest_everywhere, std::max(narrowest_everywhere, needed));
        widest_ = std::max(widest_, least_[axis]);
    }
    // Each world coordinate is greatest at some corner of the lattice.
    const Box samples = lattice.bounds.grown(1);
    Vec3 farthest;
    for (const int z : {samples.min.z, samples.max.z})
        for (const int y : {samples.min.y, samples.max.y})
            for (const int x : {samples.min.x, samples.max.x})
                farthest = highest(farthest, magnitudes(map_.to_world(to_vec3({x, y, z}))));
    for (int axis = 0; axis < 3; ++axis) widest_ = std::max(widest_, std::min(most, needed_round(farthest, axis)));
}

double Clearance::needed_round(Vec3 place, int axis) const {
    const Vec3 size = magnitudes(place) + reach_;
    return dot(rates_[std::size_t(axis)], {float_step(size.x), float_step(size.y), float_step(size.z)});
}

double Clearance::of_edge(Index3 start, int axis) const {
    const double needed = needed_round(map_.to_world(to_vec3(start)), axis);
    // Where float32 is too coarse for the voxels, moving a vertex would only spoil the formats that hold doubles.
    return needed <= most ? std::max(least_[axis], needed) : least_[axis];
}

void Clearance::enforce(Patch& patch) const {
    const double safe = 0.5 - widest_;
    for (double& share : patch.along) {
        if (std::abs(share - 0.5) < safe) [[likely]]
            continue;
        const auto vertex = std::size_t(&share - patch.along.data());
        const int axis = patch.vertices[vertex].axis();
        if (axis == Key::on_sample) continue;
        const double clearance = of_edge(patch.sample(vertex), axis);
        share = std::clamp(share, clearance, 1 - clearance);
    }
}

} // namespace voxflow::plugins::marching_cubes
