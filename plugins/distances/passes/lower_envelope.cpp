#include "distances/passes/lower_envelope.hpp"

#include <algorithm>
#include <cstdlib>

namespace voxflow::plugins::distances {

void LowerEnvelope::add(std::int64_t apex, std::int64_t value, std::int64_t weight) {
    std::int64_t start = 0;
    for (; !parabolas_.empty(); parabolas_.pop_back()) {
        // The two cross at (rise / run + apex + last.apex) / 2. In this form nothing can overflow.
        const Parabola& last = parabolas_.back();
        const std::int64_t rise = value - last.value, run = weight * (apex - last.apex);
        const std::int64_t slope = rise / run - (rise % run < 0 ? 1 : 0);
        const std::int64_t lower_from = ((slope + apex + last.apex) >> 1) + 1;
        if (lower_from <= last.start) continue;
        start = lower_from;
        break;
    }
    parabolas_.push_back({apex, value, start});
}

void LowerEnvelope::apply(std::span<std::int64_t> values, const Lines& lines) {
    const std::int64_t count = std::ssize(values);
    parabolas_.clear();
    if (lines.off_before) add(-1, 0, lines.weight);
    for (std::int64_t place = 0; place < count; ++place)
        if (values[std::size_t(place)] < lines.limit) add(place, values[std::size_t(place)], lines.weight);
    if (lines.off_after) add(count, 0, lines.weight);

    std::int64_t end = count;
    for (auto lowest = parabolas_.rbegin(); lowest != parabolas_.rend(); ++lowest) {
        for (std::int64_t place = lowest->start; place < end; ++place) {
            const std::int64_t steps = std::min<std::int64_t>(std::abs(place - lowest->apex), lines.reach);
            values[std::size_t(place)] = std::min(lowest->value + lines.weight * steps * steps, lines.limit);
        }
        end = std::min(end, lowest->start);
    }
}

} // namespace voxflow::plugins::distances
