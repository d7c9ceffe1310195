#pragma once

#include <voxflow/volume/volume.hpp>

#include <span>

namespace voxflow::volume {

using MakePortion = std::function<Block(const Box&)>;

/// Makes a box from portions, each of which reads all inputs on its own box and halo. Portions are small enough for the
/// processor's cache where that costs nothing, and always small enough for a thread's share of the memory limit.
class Portions {
public:
    Portions(std::span<const Volume> inputs, Index3 halo);

    /// Returns how far beyond a box its portions and their sources work.
    Index3 margin() const { return margin_; }
    Block make(const Box& box, SampleType type, const MakePortion& portion) const;

private:
    bool outgrows_memory(const Box& box) const;
    std::optional<int> axis_to_halve(const Box& box) const;
    void for_each_half(const Box& box, const std::function<void(const Box&)>& visit) const;

    Index3 halo_, margin_;
    /// The inputs take so many bytes together. Masks count for nothing.
    std::int64_t bytes_per_voxel_ = 0;
    /// A portion is taken to need so many bytes more for each voxel, for a copy of an input and for its conversion.
    std::int64_t working_bytes_per_voxel_ = 0;
};

} // namespace voxflow::volume
