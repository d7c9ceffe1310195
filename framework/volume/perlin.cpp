#include <voxflow/volume/perlin.hpp>

namespace voxflow {

PerlinLayer PerlinLayer::of(std::int64_t seed, int octave, double frequency, float amplitude) {
    Random random{std::uint64_t(seed), std::uint64_t(octave)};
    return {frequency, amplitude, random.bits(), {random.uniform(), random.uniform(), random.uniform()}};
}

void PerlinLayer::sample(std::span<const double* const> places, std::span<double> values) const {
    Vec3 cell = Vec3::all(NAN);
    std::array<Vec3, 8> gradients;
    for (std::size_t at = 0; at < values.size(); ++at) {
        const Vec3 place = Vec3{places[0][at], places[1][at], places[2][at]} * frequency + offset;
        if (!(std::abs(place.x) + std::abs(place.y) + std::abs(place.z) < 0x1p52)) {
            values[at] = NAN;
            continue;
        }
        const Vec3 here{std::floor(place.x), std::floor(place.y), std::floor(place.z)}, share = place - here;
        // The gradients are kept for as long as the places stay in one cell.
        for (int corner = 0; corner < 8 && here != cell; ++corner) {
            const auto slope = gradient(std::int64_t(here.x) + (corner & 1), std::int64_t(here.y) + (corner >> 1 & 1),
                                        std::int64_t(here.z) + (corner >> 2));
            gradients[std::size_t(corner)] = {slope.x, slope.y, slope.z};
        }
        cell = here;
        std::array<double, 8> heights{};
        for (std::size_t corner = 0; corner < 8; ++corner)
            heights[corner] =
                dot(gradients[corner], share - Vec3{double(corner & 1), double(corner >> 1 & 1), double(corner >> 2)});
        // Interpolating along each axis in turn takes the eight heights to four, to two and to one.
        for (int axis = 0; axis < 3; ++axis) {
            const double t = share[axis], weight = t * t * t * (t * (t * 6 - 15) + 10);
            for (std::size_t pair = 0; pair < 4U >> axis; ++pair)
                heights[pair] = heights[2 * pair] + (heights[2 * pair + 1] - heights[2 * pair]) * weight;
        }
        values[at] = amplitude * heights[0];
    }
}

FormulaFunction noise_function(std::int64_t seed) {
    return {"noise", 3, std::bind_front(&PerlinLayer::sample, PerlinLayer::of(seed, 0, 1, 1))};
}

} // namespace voxflow
