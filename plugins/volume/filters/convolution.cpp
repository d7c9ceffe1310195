#include "volume/filters/convolution.hpp"

#include <voxflow/core/work.hpp>

#include <hwy/aligned_allocator.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "volume/filters/convolution.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::volume::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A pass across rows makes this many of them together, since they share most of what they read.
constexpr int rows_at_once = 3;

/// A portion is at most this long along x. Shorter rows would fit the processor's cache better, but are fetched worse.
constexpr int longest_row = 1024;

/// Returns a - b, to the bit. Many processors add and multiply in separate units, and the kernels have three additions
/// for each product. So where the multipliers can do this subtraction, they do.
template <class Lanes>
HWY_INLINE hn::Vec<Lanes> minus(Lanes d, hn::Vec<Lanes> a, hn::Vec<Lanes> b) {
    return HWY_NATIVE_FMA != 0 ? hn::NegMulAdd(b, hn::Set(d, 1), a) : a - b;
}

/// Applies the kernel of one axis.
template <class Real>
class Kernel {
public:
    explicit Kernel(const std::vector<double>& weights) : weights_(weights.begin(), weights.end()) {}
    int radius() const { return int(weights_.size()); }

    /// Blurs `count` samples along a row.
    void along(const Real* source, int count, Real* target) const {
        int x = 0;
        for (; x + 4 * lanes <= count; x += 4 * lanes) step_along<4>(Tag(), source + x, target + x);
        for (; x + lanes <= count; x += lanes) step_along<1>(Tag(), source + x, target + x);
        for (; x < count; ++x) step_along<1>(hn::CappedTag<Real, 1>(), source + x, target + x);
    }

    /// Blurs `rows` rows with their neighbours, which lie `width` samples apart. That is a whole number of vectors.
    void across(const Real* source, std::ptrdiff_t width, int rows, Real* target, std::ptrdiff_t target_stride) const {
        int row = 0;
        for (; row + rows_at_once <= rows; row += rows_at_once)
            step_across<rows_at_once>(source + row * width, width, target + row * target_stride, target_stride);
        for (; row < rows; ++row) step_across<1>(source + row * width, width, target + row * target_stride, 0);
    }

private:
    using Tag = hn::ScalableTag<Real>;
    static constexpr int lanes = int(hn::MaxLanes(Tag()));

    /// Blurs some vectors of samples together, so that their additions can overlap in the processor.
    template <std::size_t Vectors, class Lanes>
    HWY_INLINE void step_along(Lanes d, const Real* source, Real* target) const {
        const std::size_t step = hn::Lanes(d);
        std::array<hn::Vec<Lanes>, Vectors> twice, sums;
        for (std::size_t v = 0; v < Vectors; ++v) {
            sums[v] = hn::LoadU(d, source + v * step);
            twice[v] = sums[v] + sums[v];
        }
        const Real *before = source, *after = source;
        for (const Real weight : weights_) {
            --before;
            ++after;
            for (std::size_t v = 0; v < Vectors; ++v)
                sums[v] += minus(d, hn::LoadU(d, before + v * step) + hn::LoadU(d, after + v * step), twice[v]) *
                           hn::Set(d, weight);
        }
        for (std::size_t v = 0; v < Vectors; ++v) hn::StoreU(sums[v], d, target + v * step);
    }

    /// The neighbours on each side of the rows are a window that slides outwards, so each step loads only two vectors.
    template <std::ptrdiff_t Rows>
    HWY_INLINE void step_across(const Real* source, std::ptrdiff_t width, Real* target, std::ptrdiff_t stride) const {
        const Tag d;
        const std::span<const Real> weights = weights_;
        for (std::ptrdiff_t x = 0; x < width; x += lanes) {
            std::array<hn::Vec<Tag>, Rows> before, after, twice, sums;
            for (std::size_t row = 0; row < Rows; ++row) {
                sums[row] = hn::Load(d, source + x + std::ptrdiff_t(row) * width);
                twice[row] = sums[row] + sums[row];
                before[row] = sums[row];
                after[row] = sums[row];
            }
            const Real *lowest_row = source + x, *highest_row = source + x + (Rows - 1) * width;
#pragma GCC unroll 4
            for (const Real weight : weights) {
                lowest_row -= width;
                highest_row += width;
                for (std::size_t row = 1; row < Rows; ++row) {
                    before[Rows - row] = before[Rows - row - 1];
                    after[row - 1] = after[row];
                }
                before.front() = hn::Load(d, lowest_row);
                after.back() = hn::Load(d, highest_row);
                for (std::size_t row = 0; row < Rows; ++row)
                    sums[row] += minus(d, before[row] + after[row], twice[row]) * hn::Set(d, weight);
            }
            for (std::size_t row = 0; row < Rows; ++row)
                hn::Store(sums[row], d, target + x + std::ptrdiff_t(row) * stride);
        }
    }

    std::vector<Real> weights_;
};

/// Holds those slices of a source that a box needs at the moment, in their stored type.
class HeldSlices {
public:
    HeldSlices(const SliceSource& source, const Box& wanted)
        : source_(source), held_{nearest_in(source.bounds, wanted.min), nearest_in(source.bounds, wanted.max)},
          slices_(std::size_t(held_.size().z)), next_(held_.min.z) {}

    /// Makes the slices from `first` to `last` available, and lets go of earlier ones.
    void move_to(int first, int last) {
        for (int z = held_.min.z; z < std::min(first, held_.max.z); ++z) slices_[std::size_t(z - held_.min.z)] = {};
        const Box fresh = held_ & Box{{held_.min.x, held_.min.y, next_}, {held_.max.x, held_.max.y, last}};
        if (fresh.empty()) return;
        Block block = source_.read(fresh);
        if (block.type() == SampleType::bit) block = block.reframed(fresh).converted(SampleType::uint8);
        for (; next_ <= fresh.max.z; ++next_) slices_[std::size_t(next_ - held_.min.z)] = block;
    }

    /// Converts the rows that lie above one another, from `first` on, into `count` rows of `width` samples.
    template <class Real>
    void gather(Index3 first, int width, int count, Real* target) const {
        const int begin = std::clamp(held_.min.x - first.x, 0, width - 1);
        const int end = std::clamp(held_.max.x + 1 - first.x, begin + 1, width);
        const Index3 start = nearest_in(held_, {first.x + begin, first.y, first.z});
        with_sample_type(slice(first.z).type(), [&]<class T>(T) {
            for (int z = first.z; z < first.z + count; ++z, target += width) {
                const Block& block = slice(z);
                const T* row = block.row<T>(start.y, std::clamp(z, held_.min.z, held_.max.z)).data();
                convert(row + (start.x - block.box().min.x), end - begin, target + begin);
                std::fill(target, target + begin, target[begin]);
                std::fill(target + end, target + width, target[end - 1]);
            }
        });
    }

private:
    static Index3 nearest_in(const Box& box, Index3 voxel) { return lowest(highest(voxel, box.min), box.max); }

    const Block& slice(int z) const {
        return slices_[std::size_t(std::clamp(z, held_.min.z, held_.max.z) - held_.min.z)];
    }

    template <class T, class Real>
    static HWY_INLINE void convert(const T* HWY_RESTRICT source, int count, Real* HWY_RESTRICT target) {
        int x = 0;
        if constexpr (std::is_same_v<Real, float> && sizeof(T) <= 2 && !std::is_same_v<T, std::int8_t>) {
            const hn::ScalableTag<float> reals;
            const hn::Rebind<std::int32_t, decltype(reals)> integers;
            const hn::Rebind<T, decltype(reals)> stored;
            const int lanes = int(hn::Lanes(reals));
#pragma GCC unroll 4
            for (; x + lanes <= count; x += lanes)
                hn::StoreU(hn::ConvertTo(reals, hn::PromoteTo(integers, hn::LoadU(stored, source + x))), reals,
                           target + x);
        }
        for (; x < count; ++x) target[x] = Real(source[x]);
    }

    const SliceSource& source_;
    Box held_;
    std::vector<Block> slices_;
    /// This is the first slice that has not been read.
    int next_;
};

/// Convolves a box in portions of a few slices, which stay in the processor's cache from the first pass to the last.
/// The pass along z comes first, so the halo's slices are read but not worked on.
template <class Real>
class Convolution {
public:
    Convolution(const SliceSource& source, const Box& box, const KernelWeights& weights)
        : along_x_(weights[0]), along_y_(weights[1]),
          along_z_(weights[2]), radius_{along_x_.radius(), along_y_.radius(), along_z_.radius()},
          slices_(source, box.grown(radius_)),
          portion_(lowest(box.size(), {longest_row, box.size().y, (radius_.z < 9 ? 2 : 6) * rows_at_once})),
          result_(box, sample_type_of<Real>()), column_(room_for(portion_.z + 2 * radius_.z)),
          planes_(room_for(portion_.z * (portion_.y + 2 * radius_.y))), rows_(room_for(rows_at_once)) {}

    Block run() {
        const Box box = result_.box();
        for (int z = box.min.z; z <= box.max.z; z += portion_.z) {
            slices_.move_to(z - radius_.z, z + portion_.z - 1 + radius_.z);
            for (int x = box.min.x; x <= box.max.x; x += portion_.x) {
                check_cancelled();
                make(Box::of_size(portion_, {x, box.min.y, z}) & box);
            }
        }
        return result_;
    }

private:
    using Rows = hwy::AlignedFreeUniquePtr<Real[]>; // NOLINT(modernize-avoid-c-arrays)

    /// Returns the length of a row with its halo, in whole vectors.
    int width_for(int voxels) const {
        const int lanes = int(hn::Lanes(hn::ScalableTag<Real>()));
        return (voxels + 2 * radius_.x + lanes - 1) / lanes * lanes;
    }

    Rows room_for(int rows) const {
        Rows room = hwy::AllocateAligned<Real>(std::size_t(rows) * std::size_t(width_for(portion_.x)));
        if (!room) throw std::bad_alloc();
        return room;
    }

    void make(const Box& portion) {
        const Index3 size = portion.size(), first = portion.min - radius_;
        const int height = size.y + 2 * radius_.y;
        const std::ptrdiff_t width = width_for(size.x), plane = width * height;
        for (int y = 0; y < height; ++y) {
            slices_.gather(first + Index3{0, y, 0}, int(width), size.z + 2 * radius_.z, column_.get());
            along_z_.across(column_.get() + radius_.z * width, width, size.z, planes_.get() + y * width, plane);
        }
        const int skipped = portion.min.x - result_.box().min.x;
        for (int z = 0; z < size.z; ++z)
            for (int y = 0; y < size.y; y += rows_at_once) {
                const int rows = std::min(rows_at_once, size.y - y);
                along_y_.across(planes_.get() + z * plane + (y + radius_.y) * width, width, rows, rows_.get(), width);
                for (int row = 0; row < rows; ++row) {
                    Real* target = result_.writable_row<Real>(portion.min.y + y + row, portion.min.z + z).data();
                    along_x_.along(rows_.get() + row * width + radius_.x, size.x, target + skipped);
                }
            }
    }

    Kernel<Real> along_x_, along_y_, along_z_;
    Index3 radius_;
    HeldSlices slices_;
    /// This is the size of a portion.
    Index3 portion_;
    Block result_;
    /// These hold the input's rows at one y, the portion after the pass along z, and some rows after that along y.
    Rows column_, planes_, rows_;
};

Block convolve(const SliceSource& source, const Box& box, const KernelWeights& weights, SampleType type) {
    return type == SampleType::float64 ? Convolution<double>(source, box, weights).run()
                                       : Convolution<float>(source, box, weights).run();
}

} // namespace
} // namespace voxflow::plugins::volume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::volume {

HWY_EXPORT(convolve);

Block convolved_box(const SliceSource& source, const Box& box, const KernelWeights& weights, SampleType type) {
    return HWY_DYNAMIC_DISPATCH(convolve)(source, box, weights, type);
}

} // namespace voxflow::plugins::volume
#endif
