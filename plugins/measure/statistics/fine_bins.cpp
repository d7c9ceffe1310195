#include "measure/statistics/fine_bins.hpp"

#include "measure/statistics/float_survey.hpp"

namespace voxflow::plugins::measure {
namespace {

/// Samples are taken in batches of this many, whose keys stay in the processor's first cache.
constexpr std::size_t batch_size = 1024;

/// Finds the bins of one width.
struct BinFinder {
    explicit BinFinder(int exponent) : width(std::ldexp(1.0, exponent)), scale(1 / width) {}

    std::int64_t operator()(double value) const {
        const auto towards_zero = std::int64_t(value * scale);
        return towards_zero - (double(towards_zero) * width > value ? 1 : 0);
    }

    double width, scale;
};

std::size_t place_of(std::int64_t bin) { return std::size_t(bin) % FineBins::most_bins; }

} // namespace

FineBins::FineBins(SampleType type)
    : whole_numbers_(type != SampleType::float32 && type != SampleType::float64),
      digits_(type == SampleType::float32 ? std::numeric_limits<float>::digits : std::numeric_limits<double>::digits),
      exponent_(whole_numbers_                ? 0
                : type == SampleType::float32 ? std::ilogb(std::numeric_limits<float>::min())
                                              : std::ilogb(std::numeric_limits<double>::min())) {}

void FineBins::widen(const ValueRange& more, int least_exponent) {
    if (more.min >= range_.min && more.max <= range_.max && least_exponent <= exponent_) return;
    ValueRange range = range_;
    // Adding zero turns -0 into 0, so it does not matter which came first.
    range.add({more.min + 0.0, more.max + 0.0});
    int exponent = std::max(exponent_, least_exponent);
    // Bins that are finer than the type's steps would gain nothing, and their numbers would overflow.
    if (const double largest = std::max(-range.min, range.max); largest > 0)
        exponent = std::max(exponent, std::ilogb(largest) - digits_);
    while (BinFinder(exponent)(range.max) - BinFinder(exponent)(range.min) >= std::int64_t{most_bins}) ++exponent;
    if (exponent != exponent_) {
        const FineBins before = *this;
        counts_ = KeyCounts(most_bins);
        exponent_ = exponent;
        add_counts(before);
    }
    range_ = range;
}

void FineBins::add_counts(const FineBins& narrower) {
    if (narrower.range_.empty()) return;
    const BinFinder bin_of(narrower.exponent_);
    const int doublings = std::min(exponent_ - narrower.exponent_, 63);
    for (std::int64_t bin = bin_of(narrower.range_.min), last = bin_of(narrower.range_.max); bin <= last; ++bin)
        counts_.add(place_of(bin >> doublings), narrower.counts_[place_of(bin)]);
}

void FineBins::add(const FineBins& other) {
    if (other.range_.empty()) return;
    widen(other.range_, other.exponent_);
    add_counts(other);
}

void FineBins::add(const Tally& tally) {
    widen({tally.least, tally.least}, exponent_);
    counts_.add(place_of(BinFinder(exponent_)(tally.least)), tally.voxels);
}

Moments FineBins::add(std::span<const double> samples) {
    Moments moments;
    std::array<double, batch_size> finite;
    for (std::size_t first = 0; first < samples.size(); first += batch_size) {
        const auto batch = samples.subspan(first, std::min(batch_size, samples.size() - first));
        const std::span kept(finite.begin(), std::ranges::copy_if(batch, finite.begin(), [](double sample) {
                                                 return std::isfinite(sample);
                                             }).out);
        if (kept.empty()) continue;
        ValueRange range;
        long double sum = 0, squares = 0;
        for (const double sample : kept) {
            range.add({sample, sample});
            const long double difference = (long double)sample - kept[0];
            sum += difference;
            squares += difference * difference;
        }
        moments.add(Moments::about(kept[0], std::ssize(kept), sum, squares));
        widen(range, exponent_);
        const BinFinder bin_of(exponent_);
        std::uint32_t* counters = counts_.counters_for(kept.size());
        for (const double sample : kept) ++counters[place_of(bin_of(sample))];
    }
    return moments;
}

Moments FineBins::add(std::span<const float> samples) {
    Moments moments;
    std::array<float, batch_size> copy;
    std::array<std::uint32_t, batch_size> keys;
    std::size_t waiting = 0; // So many keys of the last batch have yet to be counted.

    // Finds the keys of a batch, in the hope that it fits the bins as they are, and counts those that were waiting.
    const auto survey_of = [&](std::span<const float> batch) {
        std::uint32_t* counters = nullptr;
        if (waiting == batch_size && batch.size() == batch_size) counters = counts_.counters_for(waiting);
        else counts_.add_each(keys.data(), waiting);
        waiting = 0;
        if (const std::size_t rest = batch.size() % KeyCounts::group_size; rest != 0) {
            // Copies of the first sample change neither the range nor the sums.
            if (batch.data() != copy.data()) std::ranges::copy(batch, copy.begin());
            std::fill_n(&copy[batch.size()], KeyCounts::group_size - rest, copy[0]);
            batch = {copy.data(), batch.size() + KeyCounts::group_size - rest};
        }
        return survey(batch, {float(width()), most_bins}, keys.data(), counters);
    };

    for (std::size_t first = 0; first < samples.size(); first += batch_size) {
        auto batch = samples.subspan(first, std::min(batch_size, samples.size() - first));
        Survey found = survey_of(batch);
        if (!std::isfinite(found.squares)) {
            const auto is_finite = [](float sample) { return std::isfinite(sample); };
            batch = {copy.begin(), std::ranges::copy_if(batch, copy.begin(), is_finite).out};
            if (batch.empty()) continue;
            found = survey_of(batch);
        }
        moments.add(Moments::about(batch[0], std::ssize(batch), found.sum, found.squares));
        const int hoped_exponent = exponent_;
        widen(found.range, exponent_);
        if (exponent_ != hoped_exponent) survey_of(batch);
        waiting = batch.size();
    }
    counts_.add_each(keys.data(), waiting);
    return moments;
}

Tallies FineBins::tallies() const {
    Tallies tallies;
    if (range_.empty()) return tallies;
    const BinFinder bin_of(exponent_);
    for (std::int64_t bin = bin_of(range_.min), last = bin_of(range_.max); bin <= last; ++bin)
        if (const std::int64_t voxels = counts_[place_of(bin)]; voxels > 0)
            tallies.push_back({std::max(range_.min, double(bin) * bin_of.width), voxels});
    return tallies;
}

double FineBins::end_of_bin(double value) const {
    const BinFinder bin_of(exponent_);
    const double next_edge = double(bin_of(value) + 1) * bin_of.width;
    return std::max(value, std::nextafter(next_edge, value));
}

} // namespace voxflow::plugins::measure
