#include "volume/portions.hpp"

#include "core/running_node.hpp"
#include "core/threads.hpp"

namespace voxflow::volume {
namespace {

/// Where thin boxes are cheap, a portion reads about this many bytes, which then stay in the processor's cache.
constexpr std::int64_t portion_bytes = 256 << 10;

/// Any other portion reads no more than about this many samples and bytes, where the margins leave the choice.
constexpr std::int64_t portion_samples = 4 << 20, most_portion_bytes = 32 << 20;

/// The margins of a chain add up, but count only this far, so that portions stay within some hundred megabytes.
constexpr int widest_margin = 48;

} // namespace

Portions::Portions(std::span<const Volume> inputs, Index3 halo) : halo_(halo) {
    for (const Volume& input : inputs) {
        margin_ = highest(margin_, input.margin());
        if (input.type() == SampleType::bit) continue;
        const auto bytes = std::int64_t(size_of(input.type()));
        bytes_per_voxel_ += bytes;
        working_bytes_per_voxel_ = std::max(working_bytes_per_voxel_, bytes + std::max<std::int64_t>(bytes, 4));
    }
    margin_ = highest(halo, lowest(margin_ + halo, Index3::all(widest_margin)));
}

/// A third of the memory limit is for the portions that the threads have in hand.
bool Portions::outgrows_memory(const Box& box) const {
    const auto node = core::current_node();
    const double bytes = double(box.grown(halo_).count()) * double(bytes_per_voxel_ + working_bytes_per_voxel_);
    return node && bytes * core::arena_size() > double(node->run->memory_limit) / 3;
}

/// Returns nothing if the box is small, or if its halves would be mostly margin and there is memory for all of it.
std::optional<int> Portions::axis_to_halve(const Box& box) const {
    const Index3 size = box.size();
    const auto best_axis = [](auto merit) -> std::optional<int> {
        const int axis = std::max({2, 1, 0}, [&](int a, int b) { return merit(a) < merit(b); });
        return merit(axis) > 0 ? std::optional(axis) : std::nullopt;
    };
    if (box.grown(halo_).count() > std::min(portion_samples, most_portion_bytes / bytes_per_voxel_)) {
        const auto room = [&](int axis) { return size[axis] >= std::max(2, 8 * margin_[axis]) ? size[axis] : 0; };
        if (const auto axis = best_axis(room)) return axis;
    }
    if (!outgrows_memory(box)) return std::nullopt;
    // Halving a box that is thin beside its own halo would free next to nothing.
    return best_axis([&](int axis) {
        return size[axis] >= std::max(2, halo_[axis]) ? double(size[axis]) / (margin_[axis] + 1) : 0;
    });
}

void Portions::for_each_half(const Box& box, const std::function<void(const Box&)>& visit) const {
    const std::optional<int> axis = axis_to_halve(box);
    if (!axis) {
        visit(box);
        return;
    }
    for (const Box& half : box.halves(*axis)) for_each_half(half, visit);
}

Block Portions::make(const Box& box, SampleType type, const MakePortion& portion) const {
    if (bytes_per_voxel_ == 0) return portion(box);
    const std::int64_t slice_bytes = bytes_per_voxel_ * box.size().x * box.size().y;
    const bool in_slices = margin_ == Index3{} && slice_bytes > 2 * portion_bytes / box.size().z;
    if (!in_slices && !axis_to_halve(box)) return portion(box);
    const int slices = in_slices ? int(std::max<std::int64_t>(1, portion_bytes / slice_bytes)) : box.size().z;
    Block result;
    const auto add = [&](const Box& part) {
        const Block made = portion(part);
        // The result is allocated late, or each level of a long chain would hold one while the first portion is made.
        if (result.box().empty()) result = Block(box, type);
        result.paste(made);
    };
    for (int z = box.min.z; z <= box.max.z; z += slices)
        for_each_half(box & Box{{box.min.x, box.min.y, z}, {box.max.x, box.max.y, z + slices - 1}}, add);
    return result;
}

} // namespace voxflow::volume
