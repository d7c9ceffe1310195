#include "distances/parts/separate.hpp"

#include "distances/parts/flood.hpp"
#include "distances/parts/levels.hpp"
#include "distances/squared_distances.hpp"

#include <voxflow/core/work.hpp>

#include <algorithm>
#include <numeric>

namespace voxflow::plugins::distances::parts {
namespace {

/// An axis that is one voxel long does not count, since no distance runs along it.
double least_spacing(const Lattice& lattice) {
    double least = std::numeric_limits<double>::infinity();
    for (int axis = 0; axis < 3; ++axis)
        if (lattice.bounds.size()[axis] > 1) least = std::min(least, length(lattice.map.axes[std::size_t(axis)]));
    return least;
}

StandsOut stands_out_by(double depth, const Metric& metric) {
    // A peak that stands just `depth` above its pass does not count. This margin keeps that so where the spacing has
    // been rounded, as 0.1 is in a float32.
    constexpr double margin = 1 + 1e-6;
    return [least = depth * margin / metric.unit](Height peak, Height pass) {
        return std::sqrt(double(peak)) - std::sqrt(double(pass)) > least;
    };
}

Table table_of(std::vector<PartTally> tallies, std::vector<std::uint32_t> order, const Lattice& lattice) {
    const std::size_t count = order.size();
    const auto kept =
        std::make_shared<const std::pair<decltype(tallies), decltype(order)>>(std::move(tallies), std::move(order));
    return table_of_parts(count, lattice, [kept](std::size_t row) { return kept->first[kept->second[row]]; });
}

/// Without an off voxel all distances are equal, so there is one peak.
Separated one_part(const Lattice& lattice) {
    const auto ones = [](const Box& box) { return Block::filled(box, SampleType::uint32, 1); };
    return {
        Volume::recipe(lattice, Kind::labels, SampleType::uint32, ones, {.uniform = [](const Box&) { return 1.0; }}),
        table_of({PartTally::of_box(lattice.bounds, lattice.bounds)}, {0}, lattice)};
}

} // namespace

Separated separate(const Volume& mask, const SeparateOptions& options) {
    const Lattice& lattice = mask.lattice();
    std::optional<SquaredDistances> distances = squared_distances(mask);
    if (distances->is_infinite && !lattice.bounds.empty()) return one_part(lattice);
    const StandsOut stands_out = stands_out_by(options.depth.value_or(least_spacing(lattice)), distances->metric);
    std::optional<Field> heights =
        Field::of(distances->volume, distances->field.plan(), {.type = distances->volume.type(), .halo = 1});
    distances.reset();

    const Peaks peaks = level_from_peaks(*heights, stands_out);
    Flood flood(*heights, peaks.markers);
    heights.reset();

    std::vector<PartTally> tallies = flood.tallies(peaks.count);
    std::vector<std::uint32_t> order(peaks.count), numbers(peaks.count);
    std::iota(order.begin(), order.end(), 0);
    std::size_t compared = 0;
    std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
        if (++compared % 0x100000 == 0) check_cancelled();
        return comes_first(tallies[a], tallies[b]);
    });
    for (std::uint32_t row = 0; row < order.size(); ++row) numbers[order[row]] = row + 1;
    flood.renumber(numbers);
    return {std::move(flood).painted(SampleType::uint32, mask),
            table_of(std::move(tallies), std::move(order), lattice)};
}

} // namespace voxflow::plugins::distances::parts
