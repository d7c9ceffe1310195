#include "volume/mask_kernels.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Returns a mask that is `if_off` where `mask` is off and `if_on` where it is on.
Block remapped(const Block& mask, bool if_off, bool if_on) {
    if (if_off == if_on) return Block::filled(mask.box(), SampleType::bit, if_on ? 1 : 0);
    return if_on ? mask : inverted(mask);
}

/// Applies a test of dense samples to any block.
template <class Test>
Block tested(const Block& samples, Test&& test) {
    if (samples.box().empty()) return {samples.box(), SampleType::bit};
    if (!samples.uniform()) return test(samples);
    const Index3 first = samples.box().min;
    return Block::filled(samples.box(), SampleType::bit, test(samples.reframed({first, first}).dense()).at(first));
}

} // namespace

Block within(const Block& samples, double low, double high) {
    if (samples.type() == SampleType::bit) return remapped(samples, low <= 0 && 0 <= high, low <= 1 && 1 <= high);
    if (samples.type() == SampleType::float32) {
        low = double(float(low));
        high = double(float(high));
    }
    return tested(samples, [&](const Block& dense) { return volume::dense_within(dense, low, high); });
}

Block below(const Block& samples, double level) {
    if (samples.type() == SampleType::float32)
        return within(samples, -infinity, double(std::nextafter(float(level), float(-infinity))));
    return within(samples, -infinity, std::nextafter(level, -infinity));
}

Block nonzero(const Block& samples) {
    return samples.type() == SampleType::bit ? samples : tested(samples, volume::dense_nonzero);
}

Block inverted(const Block& mask) {
    if (mask.uniform()) return Block::filled(mask.box(), SampleType::bit, 1 - *mask.uniform());
    Block result(mask.box(), SampleType::bit);
    const int words = mask.words();
    const Word last = low_bits(mask.box().size().x - (words - 1) * word_bits);
    for_each_row(mask.box(), [&](int y, int z) {
        const Word* source = mask.bits(y, z);
        Word* target = result.writable_bits(y, z);
        for (int word = 0; word < words; ++word) target[word] = ~source[word];
        target[words - 1] &= last;
    });
    return result;
}

Block either(const Block& one, const Block& other) {
    if (one.box() != other.box()) throw Error("two masks must be on one box to be joined");
    if (one.uniform()) return *one.uniform() != 0 ? one : other;
    Block result(one.box(), SampleType::bit);
    for_each_row(one.box(), [&](int y, int z) {
        const Word* first = one.bits(y, z);
        std::transform(first, first + one.words(), other.bits(y, z), result.writable_bits(y, z), std::bit_or());
    });
    return result;
}

std::int64_t count_on(const Block& mask) {
    if (mask.box().empty()) return 0;
    const Word* words = mask.bits(mask.box().min.y, mask.box().min.z);
    if (mask.uniform()) return *mask.uniform() != 0 ? mask.box().count() : 0;
    return volume::count_bits({words, mask.bytes().size() / sizeof(Word)});
}

Block as_mask(const Block& samples, Kind kind) { return kind == Kind::sdf ? below(samples, 0) : nonzero(samples); }

Volume as_mask(const Volume& volume) {
    if (volume.kind() == Kind::mask) return volume;
    return map_bricks({volume}, {.kind = Kind::mask, .position_independent = true},
                      [kind = volume.kind()](const Box&, std::span<const Block> in) { return as_mask(in[0], kind); });
}

ValueRange value_range(const Block& samples) {
    if (samples.box().empty()) return {};
    if (const auto value = samples.uniform()) return std::isnan(*value) ? ValueRange{} : ValueRange{*value, *value};
    if (samples.type() != SampleType::bit) return volume::dense_range(samples);
    const std::int64_t on = count_on(samples);
    return {on == samples.box().count() ? 1.0 : 0.0, on > 0 ? 1.0 : 0.0};
}

ValueRange value_range(const Volume& volume) {
    ValueRange range;
    reduce_bricks(
        {volume}, {}, [](const Box&, std::span<const Block> in) { return value_range(in[0]); },
        [&](const ValueRange& part) { range.add(part); });
    return range;
}

} // namespace voxflow
