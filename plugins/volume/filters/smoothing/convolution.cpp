#include "volume/filters/smoothing/convolution.hpp"

#include "volume/filters/smoothing/held_slices.hpp"

#include <voxflow/core/work.hpp>

#include <hwy/aligned_allocator.h>

// Arithmetic is what limits this kernel, so it is built for AVX-512 too.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_AVX3_DL | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "volume/filters/smoothing/convolution.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::volume::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A pass across rows makes this many of them together, since they share most of what they read. Each takes four
/// registers.
constexpr int rows_at_once = HWY_TARGET == HWY_AVX3 ? 6 : 3;

/// A portion is at most this long along x. Shorter rows would fit the processor's cache better, but are fetched worse.
constexpr int longest_row = 1024;

/// Loads samples as reals.
template <class Lanes, class T>
HWY_INLINE hn::Vec<Lanes> load_reals(Lanes d, const T* samples) {
    if constexpr (std::is_floating_point_v<T>) return hn::LoadU(d, samples);
    else
        return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<Lanes>(), hn::LoadU(hn::Rebind<T, Lanes>(), samples)));
}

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
        with_weights([&](const auto& weights) HWY_ATTR {
            for (; x + 4 * lanes <= count; x += 4 * lanes) step_along<4>(Tag(), weights, source + x, target + x);
        });
        for (; x + lanes <= count; x += lanes) step_along<1>(Tag(), weights_, source + x, target + x);
        for (; x < count; ++x) step_along<1>(hn::CappedTag<Real, 1>(), weights_, source + x, target + x);
    }

    /// Blurs rows of `length` samples with their neighbours. There are `radius()` more sources than targets at each
    /// end.
    template <class T>
    void across(std::span<const T* const> sources, int length, std::span<Real* const> targets) const {
        const T* const* own = sources.data() + radius();
        std::size_t row = 0;
        if (length >= lanes) {
            with_weights([&](const auto& weights) HWY_ATTR {
                for (; row + rows_at_once <= targets.size(); row += rows_at_once)
                    step_across<rows_at_once>(Tag(), weights, own + row, length, &targets[row]);
            });
            for (; row < targets.size(); ++row) step_across<1>(Tag(), all_weights(), own + row, length, &targets[row]);
        } else {
            for (; row < targets.size(); ++row)
                step_across<1>(hn::CappedTag<Real, 1>(), all_weights(), own + row, length, &targets[row]);
        }
    }

private:
    using Tag = hn::ScalableTag<Real>;
    static constexpr int lanes = int(hn::MaxLanes(Tag()));

    std::span<const Real> all_weights() const { return weights_; }

    /// A Gaussian of one voxel is by far the commonest kernel. Its weights are handed over as an array, so that its
    /// loops are unrolled and they stay in registers.
    template <class Work>
    HWY_INLINE void with_weights(const Work& work) const {
        if (radius() == 4) work(std::array{weights_[0], weights_[1], weights_[2], weights_[3]});
        else work(all_weights());
    }

    /// Blurs some vectors of samples together, so that their additions can overlap in the processor.
    template <std::size_t Vectors, class Lanes, class Weights>
    static HWY_INLINE void step_along(Lanes d, const Weights& weights, const Real* source, Real* target) {
        const std::size_t step = hn::Lanes(d);
        std::array<hn::Vec<Lanes>, Vectors> twice, sums;
        for (std::size_t v = 0; v < Vectors; ++v) {
            sums[v] = hn::LoadU(d, source + v * step);
            twice[v] = sums[v] + sums[v];
        }
        const Real *before = source, *after = source;
        for (const Real weight : weights) {
            --before;
            ++after;
            for (std::size_t v = 0; v < Vectors; ++v)
                sums[v] += minus(d, hn::LoadU(d, before + v * step) + hn::LoadU(d, after + v * step), twice[v]) *
                           hn::Set(d, weight);
        }
        for (std::size_t v = 0; v < Vectors; ++v) {
            // The result is larger than the cache, so the place of its next row is fetched meanwhile.
            __builtin_prefetch(target + v * step + longest_row, 1, 2);
            hn::StoreU(sums[v], d, target + v * step);
        }
    }

    /// The neighbours on each side of the rows are a window that slides outwards, so each step loads only two vectors.
    /// The last vector of a row overlaps the one before it, so `length` must be at least one vector.
    template <std::size_t Rows, class Lanes, class Weights, class T>
    static HWY_NOINLINE void step_across(Lanes d, const Weights weights, const T* const* sources, int length,
                                         Real* const* targets) {
        const auto step = std::ptrdiff_t(hn::Lanes(d));
        for (std::ptrdiff_t next = 0; next < length; next += step) {
            const std::ptrdiff_t x = std::min(next, length - step);
            std::array<hn::Vec<Lanes>, Rows> before, after, twice, sums;
            for (std::size_t row = 0; row < Rows; ++row) {
                sums[row] = load_reals(d, sources[row] + x);
                twice[row] = sums[row] + sums[row];
                before[row] = sums[row];
                after[row] = sums[row];
            }
            const T *const *lowest_row = sources, *const *highest_row = sources + (Rows - 1);
#pragma GCC unroll 4
            for (const Real weight : weights) {
                for (std::size_t row = 1; row < Rows; ++row) {
                    before[Rows - row] = before[Rows - row - 1];
                    after[row - 1] = after[row];
                }
                before.front() = load_reals(d, *--lowest_row + x);
                after.back() = load_reals(d, *++highest_row + x);
                for (std::size_t row = 0; row < Rows; ++row)
                    sums[row] += minus(d, before[row] + after[row], twice[row]) * hn::Set(d, weight);
            }
            for (std::size_t row = 0; row < Rows; ++row) hn::StoreU(sums[row], d, targets[row] + x);
        }
    }

    std::vector<Real> weights_;
};

/// Convolves a box in portions of a few slices. The pass along z comes first, so the halo's slices are read but not
/// worked on. Its rows go into a ring, from which the passes along y and x take them while they are still in the
/// processor's cache.
template <class Real>
class Convolution {
public:
    Convolution(const SliceSource& source, const Box& box, const KernelWeights& weights)
        : along_x_(weights[0]), along_y_(weights[1]),
          along_z_(weights[2]), radius_{along_x_.radius(), along_y_.radius(), along_z_.radius()},
          slices_(source, box.grown(radius_), sample_type_of<Real>()),
          portion_(lowest(box.size(), {longest_row, box.size().y, radius_.z < 9 ? 6 : 18})),
          result_(box, sample_type_of<Real>()), margin_(in_whole_vectors(radius_.x)),
          width_(in_whole_vectors(portion_.x) + 2 * margin_), ring_rows_(2 * radius_.y + rows_at_once),
          ring_(room_for(portion_.z * ring_rows_)), rows_(room_for(rows_at_once + 1)) {}

    Block run() {
        const Box box = result_.box();
        for (int z = box.min.z; z <= box.max.z; z += portion_.z) {
            slices_.move_to(z - radius_.z, z + portion_.z - 1 + radius_.z);
            for (int x = box.min.x; x <= box.max.x; x += portion_.x) {
                check_cancelled();
                const Box portion = Box::of_size(portion_, {x, box.min.y, z}) & box;
                if constexpr (std::is_same_v<Real, double>) make<double>(portion);
                else if (slices_.type() == SampleType::uint8) make<std::uint8_t>(portion);
                else if (slices_.type() == SampleType::uint16) make<std::uint16_t>(portion);
                else if (slices_.type() == SampleType::int16) make<std::int16_t>(portion);
                else make<float>(portion);
            }
        }
        return result_;
    }

private:
    using Rows = hwy::AlignedFreeUniquePtr<Real[]>; // NOLINT(modernize-avoid-c-arrays)

    static int in_whole_vectors(int samples) {
        const int lanes = int(hn::Lanes(hn::ScalableTag<Real>()));
        return (samples + lanes - 1) / lanes * lanes;
    }

    Rows room_for(int rows) const {
        Rows room = hwy::AllocateAligned<Real>(std::size_t(rows) * std::size_t(width_));
        if (!room) throw std::bad_alloc();
        return room;
    }

    /// Returns a row of the ring. Slices count from the portion's first, and rows from the first of its halo.
    Real* ring_row(int row, int slice) const {
        return ring_.get() + std::ptrdiff_t(slice * ring_rows_ + row % ring_rows_) * width_;
    }

    /// Makes a portion from slices of type T.
    template <class T>
    void make(const Box& portion) {
        const Box reach = portion.grown(radius_), held = reach & slices_.box();
        std::vector<const T*> sources(std::size_t(reach.size().z));
        std::vector<Real*> targets(std::size_t(portion.size().z));
        for (int row = 0, done = 0; row < reach.size().y; ++row) {
            slices_.find_rows<T>({held.min.x, reach.min.y + row, reach.min.z}, sources);
            for (int slice = 0; slice < portion.size().z; ++slice) targets[std::size_t(slice)] = ring_row(row, slice);
            along_z_.template across<T>(sources, held.size().x, targets);
            const int ready = row + 1 - 2 * radius_.y - done;
            if (ready < rows_at_once && row + 1 < reach.size().y) continue;
            for (int slice = 0; slice < portion.size().z; ++slice) finish_rows(portion, held, slice, done, ready);
            done += ready;
        }
    }

    /// Takes `count` rows of one slice through the passes along y and x. The ring has the part of them within `held`.
    void finish_rows(const Box& portion, const Box& held, int slice, int first, int count) {
        neighbours_.resize(std::size_t(count + 2 * radius_.y));
        for (std::size_t row = 0; row < neighbours_.size(); ++row) neighbours_[row] = ring_row(first + int(row), slice);
        std::array<Real*, rows_at_once> targets;
        for (std::size_t row = 0; row < targets.size(); ++row)
            targets[row] = rows_.get() + std::ptrdiff_t(row) * width_ + margin_;
        const int length = held.size().x, before = portion.min.x - held.min.x, after = held.max.x - portion.max.x;
        along_y_.template across<Real>(neighbours_, length, {targets.data(), std::size_t(count)});
        for (int row = 0; row < count; ++row) {
            Real* samples = targets[std::size_t(row)];
            std::fill(samples + before - radius_.x, samples, samples[0]);
            std::fill_n(samples + length, radius_.x - after, samples[length - 1]);
            Real* target = result_.writable_row<Real>(portion.min.y + first + row, portion.min.z + slice).data();
            along_x_.along(samples + before, portion.size().x, target + (portion.min.x - result_.box().min.x));
        }
    }

    Kernel<Real> along_x_, along_y_, along_z_;
    Index3 radius_;
    HeldSlices slices_;
    /// This is the size of a portion.
    Index3 portion_;
    Block result_;
    /// A row has room for `width_` samples, of which `margin_` at each end are for the halo.
    int margin_, width_;
    /// The ring has so many rows for each slice of a portion.
    int ring_rows_;
    /// These hold the rows after the pass along z, and a few after that along y.
    Rows ring_, rows_;
    std::vector<const Real*> neighbours_;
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
