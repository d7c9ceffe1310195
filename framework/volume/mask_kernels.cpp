#include "volume/mask_kernels.hpp"

#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "volume/mask_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::volume::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Lanes = hn::CappedTag<T, 32>;

template <class T>
struct Within {
    T low, high;

    template <class V>
    HWY_INLINE auto operator()(V samples) const {
        const Lanes<T> lanes;
        if constexpr (std::is_floating_point_v<T>)
            return hn::And(hn::Ge(samples, hn::Set(lanes, low)), hn::Le(samples, hn::Set(lanes, high)));
        else return hn::Eq(samples, hn::Min(hn::Max(samples, hn::Set(lanes, low)), hn::Set(lanes, high)));
    }
};

template <class T>
struct Nonzero {
    template <class V>
    HWY_INLINE auto operator()(V samples) const {
        const V zero = hn::Zero(Lanes<T>());
        return hn::Or(hn::Lt(samples, zero), hn::Gt(samples, zero));
    }
};

/// Returns a word with a bit for each of 64 samples, which is set if the sample passes the test.
template <class T, class Test>
HWY_INLINE Word test_word(const T* samples, const Test& test) {
    const Lanes<T> lanes;
    Word word = 0;
#pragma GCC unroll 16
    for (std::size_t first = 0; first < word_bits; first += hn::Lanes(lanes)) {
        Word bits = 0;
        hn::StoreMaskBits(lanes, test(hn::LoadU(lanes, samples + first)), reinterpret_cast<std::uint8_t*>(&bits));
        word |= bits << first;
    }
    return word;
}

template <class T, class Test>
Block test_block(const Block& samples, const Test test) {
    Block result(samples.box(), SampleType::bit);
    const int width = samples.box().size().x, whole = width / word_bits, rest = width % word_bits;
    const T* source = reinterpret_cast<const T*>(samples.bytes().data());
    const T* const end = source + samples.box().count();
    Word* target = reinterpret_cast<Word*>(result.writable_bytes().data());
    while (source != end) {
        for (int word = 0; word < whole; ++word) {
            // A large block has left the cache, and the processor does not fetch ahead across pages by itself.
            for (std::size_t line = 0; line < sizeof(T); ++line)
                __builtin_prefetch(reinterpret_cast<const char*>(source) + 4096 + 64 * line, 0, 2);
            *target++ = test_word(source, test);
            source += word_bits;
        }
        if (rest == 0) continue;
        Word last = 0;
        if (end - source >= word_bits) { // Reading on into the next row is harmless.
            last = test_word(source, test);
        } else {
            std::array<T, word_bits> padded{};
            std::copy_n(source, rest, padded.begin());
            last = test_word(padded.data(), test);
        }
        *target++ = last & low_bits(rest);
        source += rest;
    }
    return result;
}

template <class T>
Block within_as(const Block& samples, double low, double high) {
    if constexpr (std::is_floating_point_v<T>) {
        return test_block<T>(samples, Within<T>{T(low), T(high)});
    } else {
        using Limits = std::numeric_limits<T>;
        const double least = double(Limits::min()), past = std::ldexp(1.0, Limits::digits);
        low = std::ceil(low);
        high = std::floor(high);
        if (!(low <= high && low < past && high >= least)) return Block::filled(samples.box(), SampleType::bit, 0);
        return test_block<T>(samples, Within<T>{T(std::max(low, least)), high >= past ? Limits::max() : T(high)});
    }
}

template <class T>
ValueRange range_as(const Block& samples) {
    using Limits = std::numeric_limits<T>;
    const Lanes<T> lanes;
    const T* values = reinterpret_cast<const T*>(samples.bytes().data());
    const auto count = std::size_t(samples.box().count());
    auto least = hn::Set(lanes, Limits::has_infinity ? Limits::infinity() : Limits::max());
    auto most = hn::Set(lanes, Limits::has_infinity ? T(-Limits::infinity()) : Limits::min());
    std::size_t index = 0;
    for (; index + hn::Lanes(lanes) <= count; index += hn::Lanes(lanes)) {
        const auto next = hn::LoadU(lanes, values + index);
        // Highway's Min is not used, since it treats NaN differently on each target.
        least = hn::IfThenElse(hn::Lt(next, least), next, least);
        most = hn::IfThenElse(hn::Gt(next, most), next, most);
    }
    std::array<T, 32> lows{}, highs{};
    hn::StoreU(least, lanes, lows.data());
    hn::StoreU(most, lanes, highs.data());
    ValueRange range;
    for (std::size_t lane = 0; lane < hn::Lanes(lanes); ++lane) range.add({double(lows[lane]), double(highs[lane])});
    for (; index < count; ++index) range.add({double(values[index]), double(values[index])});
    // Adding zero turns -0 into 0, so it does not matter which lane met which first.
    return {range.min + 0.0, range.max + 0.0};
}

Block within_block(const Block& samples, double low, double high) {
    return with_sample_type(samples.type(), [&]<class T>(T) { return within_as<T>(samples, low, high); });
}

Block nonzero_block(const Block& samples) {
    return with_sample_type(samples.type(), [&]<class T>(T) { return test_block<T>(samples, Nonzero<T>()); });
}

ValueRange range_of_block(const Block& samples) {
    return with_sample_type(samples.type(), [&]<class T>(T) { return range_as<T>(samples); });
}

std::int64_t count_words(std::span<const Word> words) {
    std::int64_t count = 0;
    for (const Word word : words) count += std::popcount(word);
    return count;
}

} // namespace
} // namespace voxflow::volume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::volume {

HWY_EXPORT(within_block);
HWY_EXPORT(nonzero_block);
HWY_EXPORT(range_of_block);
HWY_EXPORT(count_words);

Block dense_within(const Block& samples, double low, double high) {
    return HWY_DYNAMIC_DISPATCH(within_block)(samples, low, high);
}
Block dense_nonzero(const Block& samples) { return HWY_DYNAMIC_DISPATCH(nonzero_block)(samples); }
ValueRange dense_range(const Block& samples) { return HWY_DYNAMIC_DISPATCH(range_of_block)(samples); }
std::int64_t count_bits(std::span<const Word> words) { return HWY_DYNAMIC_DISPATCH(count_words)(words); }

} // namespace voxflow::volume
#endif
