#pragma once

#include <voxflow/core/random.hpp>
#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::preview {

inline double longest_side(const Extent& extent) {
    const Vec3 size = extent.max - extent.min;
    return extent.empty() ? 0 : std::max({size.x, size.y, size.z});
}

/// Cuts a box into cubic cells, and gives each cell a key that packs its three indices.
class Cells {
public:
    static constexpr int bits = 21;
    static constexpr double max_index = (1 << bits) - 1;

    Cells(const Extent& extent, double side) : first_(extent.min), side_(side) {}

    std::uint64_t key(Vec3 point) const {
        const Vec3 place = (point - first_) / side_;
        return along(place.x) | along(place.y) << bits | along(place.z) << 2 * bits;
    }

private:
    static std::uint64_t along(double place) { return place > 0 ? std::uint32_t(std::min(place, max_index)) : 0; }

    Vec3 first_;
    double side_;
};

/// Returns the side of the cells at which about `triangles` of the mesh's triangles have their corners in three
/// different cells, and so survive thinning. It is judged from a sample, and is above zero.
double cell_side_for(const Mesh& mesh, double triangles);

/// Numbers keys from 0 in the order in which they are first met. It is a hash table with open addressing, for speed:
/// every vertex of a huge mesh passes through it on one thread.
class KeyNumbers {
public:
    std::uint32_t number_of(std::uint64_t key) {
        if (2 * count_ >= slots_.size()) grow();
        Slot& slot = slot_of(key);
        if (slot.number == vacant) {
            slot = {key, std::uint32_t(count_)};
            ++count_;
        }
        return slot.number;
    }

private:
    static constexpr std::uint32_t vacant = UINT32_MAX;
    struct Slot {
        std::uint64_t key = 0;
        std::uint32_t number = vacant;
    };

    /// Returns the slot that holds a key, or else the vacant one where it belongs.
    Slot& slot_of(std::uint64_t key) {
        for (std::size_t at = scrambled(key);; ++at)
            if (Slot& slot = slots_[at & (slots_.size() - 1)]; slot.number == vacant || slot.key == key) return slot;
    }
    void grow();

    std::vector<Slot> slots_ = std::vector<Slot>(64);
    std::size_t count_ = 0;
};

} // namespace voxflow::plugins::preview
