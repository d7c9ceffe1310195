#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace voxflow::plugins::labels {

/// Numbers keys from 0, in the order in which they are first seen. It is a hash table with linear probing.
class Numbering {
public:
    std::uint32_t number_of(std::uint64_t key) {
        Slot& slot = slot_for(key);
        if (slot.number != unused) return slot.number;
        slot = {key, count_++};
        if (2 * count_ > slots_.size()) grow();
        return count_ - 1;
    }

private:
    static constexpr std::uint32_t unused = UINT32_MAX;

    struct Slot {
        std::uint64_t key = 0;
        std::uint32_t number = unused;
    };

    Slot& slot_for(std::uint64_t key) {
        std::size_t place = key * 0x9e3779b97f4a7c15 >> (64 - bits_);
        while (slots_[place].number != unused && slots_[place].key != key) place = (place + 1) & (slots_.size() - 1);
        return slots_[place];
    }

    void grow() {
        ++bits_;
        for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(std::size_t{1} << bits_)))
            if (slot.number != unused) slot_for(slot.key) = slot;
    }

    int bits_ = 6;
    std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << bits_);
    std::uint32_t count_ = 0;
};

} // namespace voxflow::plugins::labels
