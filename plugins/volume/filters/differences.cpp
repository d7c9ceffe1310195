#include "volume/filters/differences.hpp"

namespace voxflow::plugins::volume {
namespace {

/// Stands at one voxel, and sees the others by their offsets in the block.
struct Neighbourhood {
    const double* value;
    const std::uint8_t* known;

    Neighbourhood at(std::ptrdiff_t offset) const { return {value + offset, known + offset}; }
    bool knows(std::ptrdiff_t one, std::ptrdiff_t other) const { return (known[one] & known[other]) != 0; }

    double slope(std::ptrdiff_t step) const {
        if (knows(-step, step)) return (value[step] - value[-step]) / 2;
        return slope_to_next(step);
    }
    double slope_to_next(std::ptrdiff_t step) const {
        if (known[step] != 0) return value[step] - value[0];
        return known[-step] != 0 ? value[0] - value[-step] : 0;
    }
    /// Returns the slope along `step` half-way to the next sample along `across`.
    double slope_between(std::ptrdiff_t step, std::ptrdiff_t across) const {
        return known[across] != 0 ? (slope(step) + at(across).slope(step)) / 2 : slope(step);
    }

    double central_bend(std::ptrdiff_t step) const { return (value[step] - value[0]) - (value[0] - value[-step]); }
    double bend(std::ptrdiff_t step) const {
        if (knows(-step, step)) return central_bend(step);
        if (knows(step, 2 * step)) return at(step).central_bend(step);
        return knows(-step, -2 * step) ? at(-step).central_bend(step) : 0;
    }

    /// The central mixed derivative is the mean of those of the four squares that meet at the voxel.
    double twist(std::ptrdiff_t one, std::ptrdiff_t other) const {
        double sum = 0;
        int squares = 0;
        for (const int first_side : {-1, 1})
            for (const int second_side : {-1, 1}) {
                const std::ptrdiff_t a = first_side * one, b = second_side * other;
                if (!knows(a, b) || known[a + b] == 0) continue;
                sum += first_side * second_side * ((value[a + b] - value[a]) - (value[b] - value[0]));
                ++squares;
            }
        return squares > 0 ? sum / squares : 0;
    }
};

} // namespace

Differences::Differences(const Block& samples, Block known)
    : samples_(samples.converted(SampleType::float64).dense()), known_(std::move(known)) {}

void Differences::fill(const Stencil& stencil, Index3 first, std::span<double> row) const {
    const Box box = samples_.box();
    const Vector3<std::ptrdiff_t> steps{1, box.size().x, std::ptrdiff_t{box.size().x} * box.size().y};
    const Neighbourhood start =
        Neighbourhood{samples_.row<double>(first.y, first.z).data(), known_.row<std::uint8_t>(first.y, first.z).data()}
            .at(first.x - box.min.x);
    const auto fill_with = [&](auto difference) {
        for (std::size_t x = 0; x < row.size(); ++x) row[x] = difference(start.at(std::ptrdiff_t(x)));
    };
    const std::ptrdiff_t step = steps[stencil.axis];
    const std::ptrdiff_t other = steps[stencil.second_axis.value_or(stencil.face_axis.value_or(0))];
    if (stencil.second_axis == stencil.axis) fill_with([=](Neighbourhood here) { return here.bend(step); });
    else if (stencil.second_axis) fill_with([=](Neighbourhood here) { return here.twist(step, other); });
    else if (stencil.face_axis == stencil.axis) fill_with([=](Neighbourhood here) { return here.slope_to_next(step); });
    else if (stencil.face_axis) fill_with([=](Neighbourhood here) { return here.slope_between(step, other); });
    else fill_with([=](Neighbourhood here) { return here.slope(step); });
}

} // namespace voxflow::plugins::volume
