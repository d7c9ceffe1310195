#include "scans/counted_voxels.hpp"

#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

#include <numeric>

namespace voxflow::plugins::scans {
namespace {

Block finite_voxels(const Block& samples) {
    if (const auto value = samples.uniform())
        return Block::filled(samples.box(), SampleType::bit, std::isfinite(*value) ? 1 : 0);
    constexpr double greatest_float = std::numeric_limits<float>::max();
    constexpr double greatest_double = std::numeric_limits<double>::max();
    if (samples.type() == SampleType::float32) return within(samples, -greatest_float, greatest_float);
    if (samples.type() == SampleType::float64) return within(samples, -greatest_double, greatest_double);
    return Block::filled(samples.box(), SampleType::bit, 1);
}

} // namespace

std::vector<Volume> with_mask(const Volume& volume, const std::optional<Volume>& within) {
    if (!within) return {volume};
    return {volume, on_lattice(as_mask(*within), volume.lattice())};
}

Block counted_voxels(std::span<const Block> blocks) {
    Block finite = finite_voxels(blocks[0]);
    if (blocks.size() == 1 || blocks[1].uniform() == 1 || finite.uniform() == 0) return finite;
    if (finite.uniform() || blocks[1].uniform()) return blocks[1];
    return inverted(either(inverted(finite), inverted(blocks[1])));
}

CountedRows::CountedRows(const Block& samples, Block counted)
    : samples_(samples.type() == SampleType::bit ? samples.converted(SampleType::uint8) : samples),
      counted_(std::move(counted)), row_(std::size_t(samples.box().size().x)) {}

std::span<const double> CountedRows::row(int y, int z) {
    with_sample_type(samples_.type(), [&]<class T>(T) { std::ranges::copy(samples_.row<T>(y, z), row_.begin()); });
    auto gap = row_.begin();
    for_each_run(counted_, y, z, [&](int begin, int end) {
        std::fill(gap, row_.begin() + begin, 0);
        gap = row_.begin() + end;
    });
    std::fill(gap, row_.end(), 0);
    return row_;
}

double dot_product(std::span<const double> one, std::span<const double> other) {
    // Several sums take turns, so that an addition need not wait for the one before.
    std::array<double, 8> sums{};
    std::size_t index = 0;
    for (; index + sums.size() <= one.size(); index += sums.size())
        for (std::size_t turn = 0; turn < sums.size(); ++turn) sums[turn] += one[index + turn] * other[index + turn];
    double sum = std::accumulate(sums.begin(), sums.end(), 0.0);
    for (; index < one.size(); ++index) sum += one[index] * other[index];
    return sum;
}

} // namespace voxflow::plugins::scans
