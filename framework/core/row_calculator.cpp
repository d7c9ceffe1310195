#include "core/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace voxflow::core {

RowCalculator::RowCalculator(const Arithmetic& arithmetic, std::size_t length)
    : arithmetic_(arithmetic), length_(length), slots_(arithmetic.steps.size()) {
    for (std::size_t step = 0; step < slots_.size(); ++step)
        if (arithmetic.needed[step]) slots_[step].values.resize(length, arithmetic.steps[step].constant.value_or(0));
}

void RowCalculator::set(std::size_t variable, double value) {
    Slot& slot = slots_[variable];
    if (slot.values.empty()) return;
    // The bits are compared, so that 0 differs from -0 and a NaN equals itself.
    if (slot.single && std::bit_cast<std::uint64_t>(slot.values[0]) == std::bit_cast<std::uint64_t>(value)) return;
    slot.values[0] = value;
    slot.single = true;
    slot.spread = false;
    slot.changed = true;
}

std::span<double> RowCalculator::row(std::size_t variable) {
    Slot& slot = slots_[variable];
    slot.single = false;
    slot.changed = true;
    return slot.values;
}

const double* RowCalculator::whole_row(Slot& slot) const {
    if (slot.single && !slot.spread) {
        std::fill_n(slot.values.begin(), length_, slot.values[0]);
        slot.spread = true;
    }
    return slot.values.data();
}

std::span<const double> RowCalculator::result() {
    const auto has_changed = [&](std::size_t step) { return slots_[step].changed; };
    const auto is_single = [&](std::size_t step) { return slots_[step].single; };
    for (std::size_t index = 0; index < slots_.size(); ++index) {
        const Arithmetic::Step& step = arithmetic_.steps[index];
        Slot& slot = slots_[index];
        if (slot.values.empty() || std::ranges::none_of(step.arguments, has_changed)) continue;
        slot.single = std::ranges::all_of(step.arguments, is_single);
        slot.spread = false;
        slot.changed = true;
        arguments_.clear();
        for (const std::size_t argument : step.arguments)
            arguments_.push_back(slot.single ? slots_[argument].values.data() : whole_row(slots_[argument]));
        step.apply(arguments_, {slot.values.data(), slot.single ? 1 : length_});
    }
    for (Slot& slot : slots_) slot.changed = false;
    return {whole_row(slots_[arithmetic_.result]), length_};
}

} // namespace voxflow::core
