#pragma once

#include <voxflow/volume/block.hpp>
#include <voxflow/volume/brick_plan.hpp>

#include <array>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

/// The code of this folder floods a landscape from its hills downwards. The *heights* are whole numbers in a field with
/// a halo of one voxel, and 0 marks the voxels that no flood may enter. This header has what all passes over its pieces
/// use.
namespace voxflow::plugins::distances::parts {

using Height = std::uint64_t;

/// A place numbers a voxel of a piece or of its halo, with x fastest.
using Place = std::uint32_t;

/// The six sides of a voxel or a box are numbered in the z, y, x order of what lies beyond them: z-, y-, x-, x+, y+,
/// z+.
constexpr int side_count = 6;
constexpr int opposite(int side) { return side_count - 1 - side; }
constexpr bool is_low(int side) { return side < 3; }
constexpr int axis_of(int side) { return is_low(side) ? 2 - side : side - 3; }

template <class Item>
using SideLists = std::array<std::vector<Item>, side_count>;

/// Numbers the voxels of a piece and its halo.
class Places {
public:
    explicit Places(const Box& piece);

    const Box& box() const { return box_; }
    Place count() const { return Place(strides_.z * (box_.size().z + 2)); }
    Place of(Index3 voxel) const {
        const Index3 offset = voxel - box_.min + Index3::all(1);
        return Place(offset.x + offset.y * strides_.y + offset.z * strides_.z);
    }
    Index3 voxel_at(Place place) const {
        const int number = int(place), in_slice = number % strides_.z;
        return box_.min + Index3{in_slice % strides_.y, in_slice / strides_.y, number / strides_.z} - Index3::all(1);
    }
    /// Returns what must be added to a place to reach its neighbour. The sum wraps round for a low side.
    Place step(int side) const { return Place(is_low(side) ? -strides_[axis_of(side)] : strides_[axis_of(side)]); }
    std::array<Place, side_count> steps() const { return {step(0), step(1), step(2), step(3), step(4), step(5)}; }

    /// Returns the two axes that lie in a side, of which the faster comes first.
    static std::pair<int, int> axes_in(int side) { return {axis_of(side) == 0 ? 1 : 0, axis_of(side) == 2 ? 1 : 2}; }

    /// Calls `visit(place)` for the piece's own voxels at a side. The piece beyond has its voxels in the same order.
    template <class Visit>
    void for_each_at(int side, Visit&& visit) const {
        const auto [fast, slow] = axes_in(side);
        const int width = box_.size()[fast], rows = box_.size()[slow];
        const auto along = Place(strides_[fast]), across = Place(strides_[slow]);
        Place start = first_at(side);
        for (int row = 0; row < rows; ++row, start += across)
            for (int column = 0; column < width; ++column) visit(start + Place(column) * along);
    }
    /// Returns the place that `for_each_at` visits after `index` others.
    Place at(int side, std::uint32_t index) const {
        const auto [fast, slow] = axes_in(side);
        const auto width = std::uint32_t(box_.size()[fast]);
        return first_at(side) + index % width * Place(strides_[fast]) + index / width * Place(strides_[slow]);
    }

private:
    Place first_at(int side) const {
        Index3 first = box_.min;
        if (!is_low(side)) first[axis_of(side)] = box_.max[axis_of(side)];
        return of(first);
    }

    Box box_;
    Index3 strides_;
};

/// A run is a line of voxels along x that have the same number.
struct Run {
    static constexpr std::uint32_t max_length = 255, max_places = 1 << 24;

    Place first : 24;
    std::uint32_t length : 8;
    std::uint32_t number;
};

/// Adds a voxel to the last run if it goes on from there, and else starts a run.
inline void add_to_runs(std::vector<Run>& runs, Place place, std::uint32_t number) {
    Run* last = runs.empty() ? nullptr : &runs.back();
    if (last != nullptr && last->number == number && Place(last->first + last->length) == place &&
        last->length < Run::max_length)
        ++last->length;
    else runs.push_back({place, 1, number});
}

/// Calls `visit` with a pointer to the samples of a block of heights, in their own type. The block must not be uniform.
template <class Visit>
decltype(auto) with_heights(const Block& heights, Visit&& visit) {
    const std::byte* bytes = heights.bytes().data();
    switch (heights.type()) {
    case SampleType::uint8: return visit(reinterpret_cast<const std::uint8_t*>(bytes));
    case SampleType::uint16: return visit(reinterpret_cast<const std::uint16_t*>(bytes));
    case SampleType::uint32: return visit(reinterpret_cast<const std::uint32_t*>(bytes));
    default: return visit(reinterpret_cast<const std::uint64_t*>(bytes));
    }
}

/// Does the same for a block that may be written to.
template <class Visit>
void with_writable_heights(Block& heights, Visit&& visit) {
    with_heights(heights, [&]<class T>(const T*) { visit(reinterpret_cast<T*>(heights.writable_bytes().data())); });
}

/// Sets the halo of a block of heights to 0 beyond each side, so that no path leaves the piece.
void close_sides(const Places& places, Block& heights);

/// Knows which piece of a plan lies beyond each side of another.
class Neighbours {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    explicit Neighbours(const BrickPlan& plan);
    /// Returns `none` at the bounds and at a tile.
    std::uint32_t of(std::size_t piece, int side) const { return beyond_[piece][std::size_t(side)]; }

private:
    std::vector<std::array<std::uint32_t, side_count>> beyond_;
};

/// Brings together the lists that two pieces have made of the side between them. The pieces must come in the order of
/// their plan, so that only the lists of one layer wait.
template <class Item>
class SideMatcher {
public:
    /// Calls `meet(earlier, own)` for each item of the low sides, and keeps those of the high sides.
    template <class Meet>
    void add(std::size_t piece, SideLists<Item> lists, const Neighbours& neighbours, Meet&& meet) {
        for (int side = 0; side < side_count; ++side) {
            std::vector<Item>& own = lists[std::size_t(side)];
            if (own.empty()) continue;
            if (!is_low(side)) {
                waiting_.emplace(key_of(piece, side), std::move(own));
                continue;
            }
            const std::size_t key = key_of(neighbours.of(piece, side), opposite(side));
            const std::vector<Item>& earlier = waiting_.at(key);
            for (std::size_t index = 0; index < own.size(); ++index) meet(earlier.at(index), own[index]);
            waiting_.erase(key);
        }
    }

    template <class Visit>
    void for_each_waiting(Visit&& visit) {
        for (auto& entry : waiting_)
            for (Item& item : entry.second) visit(item);
    }

private:
    static std::size_t key_of(std::size_t piece, int side) { return piece * side_count + std::size_t(side); }

    std::unordered_map<std::size_t, std::vector<Item>> waiting_;
};

} // namespace voxflow::plugins::distances::parts
