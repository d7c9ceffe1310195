#include "scans/patch_means.hpp"

#include <voxflow/core/work.hpp>

// Arithmetic is what limits this kernel, so it is built for AVX-512 too.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_AVX3_DL | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scans/patch_means.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Two voxels have one weight for each other, so it is found once, for the offset from the *near* voxel to the *far*
// one, which comes later in z, y, x. The offsets that differ only in x are taken together, row by row, so that all the
// rows at work stay in the processor's first cache.
//
// Each sum is made afresh in a fixed order, and never by adding a new term and taking off an old one. That is why the
// box does not change a result.

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::scans::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A box is worked on in strips that are no wider than this, whose rows fit the cache.
constexpr int widest_strip = 256;

/// Rows start at multiples of this many samples, and loops may run on to the next.
constexpr int row_step = HWY_TARGET == HWY_AVX3 ? 16 : 8;
constexpr int padded(int count) { return (count + row_step - 1) / row_step * row_step; }

/// Holds rows of numbers, which start as zeros. A loop may run up to `slack` numbers past the first and the last row.
template <class Real>
class Rows {
public:
    Rows(int width, int count, int slack = row_step)
        : stride_(padded(width) | row_step), slack_(padded(slack)),
          numbers_(hwy::AllocateAligned<Real>(std::size_t(stride_ * count + 2 * slack_))) {
        if (!numbers_) throw std::bad_alloc();
        std::fill_n(numbers_.get(), stride_ * count + 2 * slack_, Real(0));
    }

    Real* operator[](std::ptrdiff_t row) const { return numbers_.get() + slack_ + row * stride_; }
    std::ptrdiff_t stride() const { return stride_; }

private:
    std::ptrdiff_t stride_, slack_;
    decltype(hwy::AllocateAligned<Real>(0)) numbers_;
};

/// Returns 2 to the power of min(exponent, 0), within 4 parts in a million. It is 0 below 2⁻⁶⁴, and for NaN.
template <class Tag>
HWY_INLINE hn::Vec<Tag> power_of_two(Tag d, hn::Vec<Tag> exponent) {
    using Real = hn::TFromD<Tag>;
    constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
    const hn::RebindToUnsigned<Tag> bits;
    const auto all = [&](double value) HWY_ATTR { return hn::Set(d, Real(value)); };
    // Adding this rounds to a whole number, which is then in the lowest bits.
    const auto rounder = all(1.5 * double(std::uint64_t{1} << fraction_bits));
    const auto capped = hn::Min(exponent, hn::Zero(d)), whole = capped + rounder, rest = capped - (whole - rounder);
    const auto low = all(1) + rest * all(0.693124193);
    const auto high = all(0.240240986) + rest * (all(0.0559064247) + rest * all(0.00958285304));
    const auto power =
        hn::BitCast(bits, low + rest * rest * high) + hn::ShiftLeft<fraction_bits>(hn::BitCast(bits, whole));
    return hn::IfThenElseZero(exponent > all(-64), hn::BitCast(d, power));
}

/// Denoises one strip. `Side` is the side of a cubic patch, for loops of a fixed length, or 0 for any patch.
template <class Real, int Side>
class Strip {
public:
    Strip(const Block& samples, const Box& box, const PatchMeans& options)
        : source_(samples), box_(box), held_(box.grown(options.patch + options.search)), patch_(options.patch),
          search_(options.search), width_(box.size().x), reach_(patch_.x + search_.x), span_(width_ + 2 * reach_),
          offsets_(2 * search_.x + 1), scale_(std::ldexp(1.0, -std::clamp(std::ilogb(options.noise), -1000, 1000))),
          samples_(span_, held_.size().y * held_.size().z, reach_ + row_step), columns_(span_, 2 * offsets_ * side(1)),
          squares_(span_, 2, patch_.x + row_step), weights_(span_, offsets_),
          totals_(width_, 2 * box.size().y * (search_.z + 1)) {
        const double noise = options.noise * scale_, spread = options.strength * noise;
        patch_voxels_ = Real(side(0) * side(1) * side(2));
        allowance_ = Real(2 * noise * noise * patch_voxels_);
        falloff_ = Real(std::min(1e30, std::numbers::log2e / (spread * spread * patch_voxels_)));
        load_samples();
    }

    void write_to(Block& result) {
        for (int z = box_.min.z - search_.z; z <= box_.max.z; ++z) {
            for (int dz = std::max(0, box_.min.z - z); dz <= search_.z; ++dz) {
                if (z < box_.min.z && z + dz > box_.max.z) break;
                check_cancelled();
                for (int dy = dz == 0 ? 0 : -search_.y; dy <= search_.y; ++dy)
                    if (has_gaps_) pair_slices<true>(z, dy, dz);
                    else pair_slices<false>(z, dy, dz);
            }
            if (z >= box_.min.z) finish_slice(z, result);
        }
    }

private:
    using Tag = hn::CappedTag<Real, row_step>;
    static constexpr int lanes = int(hn::MaxLanes(Tag()));

    /// A gap is a sample that is not finite. Where there are any, the pairs without one are counted too.
    enum Term { squared_difference, pair_count };

    int side(int axis) const { return Side > 0 ? Side : 2 * patch_[axis] + 1; }

    /// Returns a row of samples, which starts `reach_` before the strip, as do all rows but those of the totals.
    Real* row(int y, int z) const { return samples_[(z - held_.min.z) * held_.size().y + y - held_.min.y]; }
    /// Returns, for a row of the strip, the sums of the weights. Those of the weighted differences are the next row.
    Real* totals(int y, int z) const {
        return totals_[2 * ((z - box_.min.z) % (search_.z + 1) * box_.size().y + y - box_.min.y)];
    }
    const Real* source_row(int y, int z, int x) const {
        return &source_.row<Real>(y, z)[std::size_t(x - source_.box().min.x)];
    }

    /// Scales the samples so that the noise is about 1, and its square in range. Gaps become NaN.
    void load_samples() {
        const double scale = scale_;
        const int span = span_;
        int gaps = 0;
        for (int z = held_.min.z; z <= held_.max.z; ++z)
            for (int y = held_.min.y; y <= held_.max.y; ++y) {
                const Real* from = source_row(y, z, held_.min.x);
                Real* to = row(y, z);
                for (int x = 0; x < span; ++x) {
                    const Real scaled = Real(from[x] * scale);
                    const bool usable = std::abs(scaled) < Real(1e30);
                    to[x] = usable ? scaled : std::numeric_limits<Real>::quiet_NaN();
                    gaps |= usable ? 0 : 1;
                }
            }
        has_gaps_ = gaps != 0;
    }

    /// Adds to the totals all pairs whose near voxel is in slice z, and whose offset has these steps along y and z.
    template <bool Gaps>
    void pair_slices(int z, int dy, int dz) {
        const int first_dx = dy == 0 && dz == 0 ? 1 : -search_.x;
        const bool takes_near = z >= box_.min.z, takes_far = z + dz <= box_.max.z;
        const int first_y = box_.min.y - std::max(dy, 0), last_y = box_.max.y - std::min(dy, 0);
        for (int y = first_y - 2 * patch_.y; y <= last_y; ++y) {
            // The patches of row y end in the row whose differences are found now.
            const Real *near = row(y + patch_.y, z - patch_.z), *far = row(y + patch_.y + dy, z - patch_.z + dz);
            const int turn = y - first_y + 2 * patch_.y;
            for (int dx = first_dx; dx <= search_.x; ++dx) {
                sum_across<Gaps, squared_difference>(near, far + dx, dx, turn);
                if constexpr (Gaps) sum_across<Gaps, pair_count>(near, far + dx, dx, turn);
                if (y >= first_y) weigh<Gaps>(weights_[dx + search_.x]);
            }
            if (y < first_y) continue;
            if (takes_near && y >= box_.min.y && y <= box_.max.y)
                gather<Gaps, false>(row(y, z), row(y + dy, z + dz), first_dx, totals(y, z));
            if (takes_far && y + dy >= box_.min.y && y + dy <= box_.max.y)
                gather<Gaps, true>(row(y + dy, z + dz), row(y, z), first_dx, totals(y + dy, z + dz));
        }
    }

    /// Sums a term across the patch along z, for one new row, and then along y with the rows before. The sums along z
    /// take turns in the rows of `columns_`, and those along both go to `squares_`.
    template <bool Gaps, Term Summed>
    HWY_INLINE void sum_across(const Real* near, const Real* far, int dx, int turn) {
        const Tag d;
        const int rows = side(1), slices = side(2), span = span_;
        const std::ptrdiff_t slice_stride = samples_.stride() * held_.size().y;
        std::array<Real*, (Side > 0 ? Side : 2 * widest_patch + 1)> columns;
        for (int age = 0; age < rows; ++age)
            columns[std::size_t(age)] =
                columns_[(Summed * offsets_ + dx + search_.x) * rows + (turn + rows - age) % rows];
        Real* squares = squares_[Summed];
        const auto term = [&](std::ptrdiff_t at) HWY_ATTR {
            const auto difference = hn::Load(d, near + at) - hn::LoadU(d, far + at);
            const auto value = Summed == pair_count ? hn::Set(d, 1) : difference * difference;
            if constexpr (Gaps) return hn::IfThenZeroElse(hn::IsNaN(difference), value);
            else return value;
        };
        for (int x = 0; x < span; x += lanes) {
            auto sum = term(x);
            for (int slice = 1; slice < slices; ++slice) sum += term(x + slice * slice_stride);
            hn::Store(sum, d, columns[0] + x);
            for (int age = 1; age < rows; ++age) sum += hn::Load(d, columns[std::size_t(age)] + x);
            hn::Store(sum, d, squares + x);
        }
    }

    /// Sums `squares_` along x, and turns each sum into the weight of a pair, at the place of its near voxel.
    template <bool Gaps>
    HWY_INLINE void weigh(Real* weights) const {
        const Tag d;
        const int length = side(0), span = span_;
        const Real *squares = squares_[squared_difference] - length / 2, *counts = squares_[pair_count] - length / 2;
        const auto allowance = hn::Set(d, allowance_), falloff = hn::Set(d, falloff_),
                   voxels = hn::Set(d, patch_voxels_);
        const auto sum_from = [&](const Real* first) HWY_ATTR {
            auto sum = hn::LoadU(d, first);
            for (int step = 1; step < length; ++step) sum += hn::LoadU(d, first + step);
            return sum;
        };
        for (int x = 0; x < span; x += lanes) {
            auto sum = sum_from(squares + x);
            if constexpr (Gaps) sum *= voxels / sum_from(counts + x);
            hn::Store(power_of_two(d, (allowance - sum) * falloff), d, weights + x);
        }
    }

    /// Adds to the totals of a row its pairs with the voxels of another row.
    template <bool Gaps, bool OwnIsFar>
    HWY_INLINE void gather(const Real* own, const Real* other, int first_dx, Real* totals) const {
        const Tag d;
        constexpr int direction = OwnIsFar ? -1 : 1;
        const int count = search_.x - first_dx + 1, width = width_;
        const Real* weights = weights_[first_dx + search_.x] + reach_ - (OwnIsFar ? first_dx : 0);
        const std::ptrdiff_t weight_stride = weights_.stride() - (OwnIsFar ? 1 : 0);
        Real* shifts = totals + totals_.stride();
        own += reach_;
        other += reach_ + direction * first_dx;
        for (int x = 0; x < width; x += lanes) {
            const auto middle = hn::LoadU(d, own + x);
            auto total = hn::Load(d, totals + x), shift = hn::Load(d, shifts + x);
            for (int step = 0; step < count; ++step) {
                auto weight = hn::LoadU(d, weights + step * weight_stride + x);
                auto difference = hn::LoadU(d, other + direction * step + x) - middle;
                if constexpr (Gaps) {
                    const auto is_gap = hn::IsNaN(difference);
                    weight = hn::IfThenZeroElse(is_gap, weight);
                    difference = hn::IfThenZeroElse(is_gap, difference);
                }
                total += weight;
                shift += weight * difference;
            }
            hn::Store(total, d, totals + x);
            hn::Store(shift, d, shifts + x);
        }
    }

    /// Moves each sample by the weighted mean of its differences, so that a constant stays exactly what it is. The
    /// totals are then cleared for a later slice.
    void finish_slice(int z, Block& result) const {
        const double unscale = 1 / scale_;
        const int width = width_;
        for (int y = box_.min.y; y <= box_.max.y; ++y) {
            const Real* from = source_row(y, z, box_.min.x);
            Real* to = &result.writable_row<Real>(y, z)[std::size_t(box_.min.x - result.box().min.x)];
            Real *total = totals(y, z), *shift = total + totals_.stride();
            // A voxel's own weight is 1.
            for (int x = 0; x < width; ++x) to[x] = Real(from[x] + shift[x] / (1 + total[x]) * unscale);
            std::fill_n(total, 2 * totals_.stride(), Real(0));
        }
    }

    const Block& source_;
    Box box_, held_;
    Index3 patch_, search_;
    int width_, reach_, span_, offsets_;
    double scale_;
    Rows<Real> samples_, columns_, squares_, weights_, totals_;
    /// A pair whose squared differences add up to S weighs 2 to the power of (`allowance_` - S) * `falloff_`.
    Real patch_voxels_, allowance_, falloff_;
    bool has_gaps_ = false;
};

template <class Real, int Side>
Block means_in_strips(const Block& samples, const Box& box, const PatchMeans& options) {
    const Block real = samples.converted(sample_type_of<Real>());
    Block result(box, real.type());
    const int strips = (box.size().x + widest_strip - 1) / widest_strip;
    const int width = padded((box.size().x + strips - 1) / strips);
    for (int x = box.min.x; x <= box.max.x; x += width) {
        const Box strip = box & Box{{x, box.min.y, box.min.z}, {x + width - 1, box.max.y, box.max.z}};
        Strip<Real, Side>(real, strip, options).write_to(result);
    }
    return result;
}

Block means_of_block(const Block& samples, const Box& box, const PatchMeans& options) {
    if (samples.type() == SampleType::float64) return means_in_strips<double, 0>(samples, box, options);
    return options.patch == Index3::all(1) ? means_in_strips<float, 3>(samples, box, options)
                                           : means_in_strips<float, 0>(samples, box, options);
}

} // namespace
} // namespace voxflow::plugins::scans::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::scans {

HWY_EXPORT(means_of_block);

Block patch_means(const Block& samples, const Box& box, const PatchMeans& options) {
    return HWY_DYNAMIC_DISPATCH(means_of_block)(samples, box, options);
}

} // namespace voxflow::plugins::scans
#endif
