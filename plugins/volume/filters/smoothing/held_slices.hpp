#pragma once

#include "volume/filters/smoothing/convolution.hpp"

namespace voxflow::plugins::volume {

/// Holds those slices of a source that a convolution needs at the moment. For one in float32, bytes and integers of 16
/// bits keep their type, since its first pass converts them as it loads them.
class HeldSlices {
public:
    /// `real` is the type that the convolution works in.
    HeldSlices(const SliceSource& source, const Box& wanted, SampleType real)
        : source_(source), box_(wanted & source.bounds), real_(real), slices_(std::size_t(box_.size().z)),
          next_(box_.min.z) {}

    /// Returns what the source has of the wanted box.
    const Box& box() const { return box_; }
    /// Returns the type of the slices, once some have been read.
    SampleType type() const { return type_; }

    /// Makes the slices from `first` to `last` available, and lets go of earlier ones.
    void move_to(int first, int last) {
        for (int z = box_.min.z; z < std::min(first, box_.max.z); ++z) slices_[std::size_t(z - box_.min.z)] = {};
        const Box fresh = box_ & Box{{box_.min.x, box_.min.y, next_}, {box_.max.x, box_.max.y, last}};
        if (fresh.empty()) return;
        Block block = source_.read(fresh);
        type_ = held_type(block.type());
        if (block.type() != type_) block = block.reframed(fresh).converted(type_);
        for (; next_ <= fresh.max.z; ++next_) slices_[std::size_t(next_ - box_.min.z)] = block;
    }

    /// Finds the rows that lie above one another, from `first` on. Beyond the box, the nearest row repeats.
    template <class T>
    void find_rows(Index3 first, std::span<const T*> rows) const {
        const int y = std::clamp(first.y, box_.min.y, box_.max.y);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const int z = std::clamp(first.z + int(row), box_.min.z, box_.max.z);
            const Block& block = slices_[std::size_t(z - box_.min.z)];
            rows[row] = block.row<T>(y, z).data() + (first.x - block.box().min.x);
        }
    }

private:
    SampleType held_type(SampleType stored) const {
        if (real_ == SampleType::float64) return real_;
        if (stored == SampleType::bit || stored == SampleType::uint8) return SampleType::uint8;
        return size_of(stored) == 2 ? stored : real_;
    }

    const SliceSource& source_;
    Box box_;
    SampleType real_, type_ = real_;
    std::vector<Block> slices_;
    /// This is the first slice that has not been read.
    int next_;
};

} // namespace voxflow::plugins::volume
