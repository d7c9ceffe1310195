#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace voxflow::plugins::measure {

/// Counts how often each of some small numbers occurs. The counting is done in 32 bits, so that twice as many counters
/// stay in the processor's cache, and is carried over into 64 bits before those can overflow.
class KeyCounts {
public:
    static constexpr std::size_t group_size = 32;

    explicit KeyCounts(std::size_t keys = 0) : recent_(keys) {}

    std::size_t size() const { return recent_.size(); }
    std::int64_t operator[](std::size_t key) const { return recent_[key] + (settled_.empty() ? 0 : settled_[key]); }

    void add(std::size_t key, std::int64_t times) {
        if (times < most_recent) counters_for(std::size_t(times))[key] += std::uint32_t(times);
        else settled()[key] += times;
    }

    void add(const KeyCounts& other) {
        for (std::size_t key = 0; key < size(); ++key) add(key, other[key]);
    }

    /// Counts `count` keys, which must be fewer than 2³¹.
    template <class Key>
    void add_each(const Key* keys, std::size_t count) {
        std::uint32_t* counters = counters_for(count);
        const std::size_t rest = count % group_size;
        for (std::size_t first = 0; first < count - rest; first += group_size) count_group(keys + first, counters);
        for (const Key key : std::span(keys + count - rest, rest)) ++counters[key];
    }

    /// Returns the counters, to which the caller may add this much in all. That must be less than 2³¹.
    std::uint32_t* counters_for(std::size_t additions) {
        if (added_ >= most_recent) {
            for (std::size_t key = 0; key < size(); ++key) settled()[key] += std::exchange(recent_[key], 0);
            added_ = 0;
        }
        added_ += std::int64_t(additions);
        return recent_.data();
    }

    /// Counts `group_size` keys. A run of one key is counted at once, since each step would wait for the one before.
    template <class Key>
    [[gnu::always_inline]] static void count_group(const Key* keys, std::uint32_t* counters) {
        if (keys[0] == keys[group_size - 1] && std::equal(keys + 1, keys + group_size, keys)) {
            counters[keys[0]] += group_size;
            return;
        }
#pragma GCC unroll 32
        for (std::size_t index = 0; index < group_size; ++index) ++counters[keys[index]];
    }

    auto fields() { return std::tie(recent_, settled_, added_); }

private:
    static constexpr std::int64_t most_recent = std::int64_t{1} << 31;

    std::vector<std::int64_t>& settled() {
        settled_.resize(size());
        return settled_;
    }

    std::vector<std::uint32_t> recent_;
    std::vector<std::int64_t> settled_;
    std::int64_t added_ = 0; ///< This is the sum of `recent_`.
};

} // namespace voxflow::plugins::measure
