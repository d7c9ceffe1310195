#include "volume/particles/ball_distances.hpp"

#include "volume/solids/boxes.hpp"

#include <voxflow/core/work.hpp>

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "volume/particles/ball_distances.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::volume::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Holds distances in voxels on a box and its halo. Each row has room after it, so that whole vectors can be written.
class BallField {
public:
    BallField(const Box& box, float band)
        : box_(box), grown_(box.grown(ball_halo)), band_(band), row_(grown_.size().x + lanes),
          slice_(row_ * grown_.size().y), distances_(std::size_t(slice_ * grown_.size().z), band),
          squares_(std::size_t(row_)) {}

    /// Lowers each distance to that from one more ball.
    void add(const Ball& ball) {
        const double reach = ball.radius + double(band_);
        const Box voxels = voxels_in({ball.centre - Vec3::all(reach), ball.centre + Vec3::all(reach)}) & grown_;
        const int width = voxels.size().x;
        const auto square_at = [&](int index, int axis) {
            const auto offset = float(index - ball.centre[axis]);
            return offset * offset;
        };
        float* const squares = squares_.data();
        for (int x = 0; x < width + lanes; ++x) squares[x] = square_at(voxels.min.x + x, 0);
        const auto radius = hn::Set(Tag(), float(ball.radius));
        const auto too_far = float(1.0001 * reach * reach);
        for (int z = voxels.min.z; z <= voxels.max.z; ++z) {
            const float z_square = square_at(z, 2);
            float* row = &distances_[std::size_t(offset_of({voxels.min.x, voxels.min.y, z}))];
            for (int y = voxels.min.y; y <= voxels.max.y; ++y, row += row_) {
                const float across = square_at(y, 1) + z_square;
                if (across > too_far) continue;
                for (int x = 0; x < width; x += lanes) {
                    const auto distance = hn::Sqrt(hn::LoadU(Tag(), squares + x) + hn::Set(Tag(), across)) - radius;
                    hn::StoreU(hn::Min(hn::LoadU(Tag(), row + x), distance), Tag(), row + x);
                }
            }
        }
    }

    /// Returns the distances of the box, with the true depths inside.
    Block block(float voxel_size) const {
        const std::vector<float> empty_balls = negated_outside();
        const std::vector<Step> steps = steps_to_empty_balls();
        Block result(box_, SampleType::float32);
        std::vector<float> values(static_cast<std::size_t>(row_));
        const int width = box_.size().x;
        for (int z = box_.min.z; z <= box_.max.z; ++z)
            for (int y = box_.min.y; y <= box_.max.y; ++y) {
                const auto first = std::size_t(offset_of({box_.min.x, y, z}));
                for (int x = 0; x < width; x += lanes) {
                    const auto distance = deepened(&distances_[first] + x, &empty_balls[first] + x, steps);
                    hn::StoreU(distance * hn::Set(Tag(), voxel_size), Tag(), values.data() + x);
                }
                std::memcpy(result.writable_row<float>(y, z).data(), values.data(), std::size_t(width) * sizeof(float));
            }
        return result;
    }

private:
    using Tag = hn::CappedTag<float, 8>;
    static constexpr int lanes = int(hn::MaxLanes(Tag()));

    /// The empty balls give a depth that is too great by up to about this, since their centres lie on the lattice. It
    /// is taken off, so that a lone ball keeps its exact distances.
    static constexpr float excess = 0.1F;

    /// A step leads from a voxel to another that is `offset` samples further on.
    struct Step {
        std::ptrdiff_t offset;
        float length;
    };

    std::ptrdiff_t offset_of(Index3 voxel) const {
        const Index3 within = voxel - grown_.min;
        return within.x + within.y * row_ + within.z * slice_;
    }

    /// Returns minus the distance of each outside voxel, and infinity for the others.
    std::vector<float> negated_outside() const {
        std::vector<float> result(distances_.size());
        for (std::size_t index = 0; index < result.size(); ++index)
            result[index] = distances_[index] < 0 ? INFINITY : -distances_[index];
        return result;
    }

    /// Returns the steps that can lead from a voxel within the band to an outside voxel. Their number is even.
    std::vector<Step> steps_to_empty_balls() const {
        std::vector<Step> steps;
        for_each_voxel(Box{{}, {}}.grown(ball_halo), [&](Index3 step) {
            const double distance = length(to_vec3(step));
            if (distance > 1 && distance <= double(band_) + 1.5)
                steps.push_back({offset_of(grown_.min + step), float(distance)});
        });
        return steps;
    }

    /// Returns one vector of distances, with the true depths where all six neighbours are inside too.
    HWY_INLINE hn::Vec<Tag> deepened(const float* distances, const float* empty_balls,
                                     const std::vector<Step>& steps) const {
        const Tag d;
        const auto deepest = hn::Set(d, -band_), own = hn::Max(hn::LoadU(d, distances), deepest);
        auto outermost = own;
        if (hn::AllFalse(d, own < hn::Zero(d))) return own;
        for (const std::ptrdiff_t stride : {std::ptrdiff_t{1}, row_, slice_})
            outermost = hn::Max(outermost, hn::Max(hn::LoadU(d, distances - stride), hn::LoadU(d, distances + stride)));
        const auto is_buried = hn::And(outermost < hn::Zero(d), deepest < own);
        if (hn::AllFalse(d, is_buried)) return own;
        // Two minima are kept, so that their steps can overlap in the processor.
        auto even = hn::Set(d, INFINITY), odd = even;
        for (std::size_t index = 0; index < steps.size(); index += 2) {
            even = hn::Min(even, hn::LoadU(d, empty_balls + steps[index].offset) + hn::Set(d, steps[index].length));
            odd =
                hn::Min(odd, hn::LoadU(d, empty_balls + steps[index + 1].offset) + hn::Set(d, steps[index + 1].length));
        }
        const auto deeper = hn::Min(own, hn::Set(d, excess) - hn::Min(even, odd));
        return hn::IfThenElse(is_buried, hn::Max(deeper, deepest), own);
    }

    Box box_, grown_;
    float band_;
    std::ptrdiff_t row_, slice_;
    std::vector<float> distances_;
    /// These are the squares of the distances along x from the ball that is being added.
    std::vector<float> squares_;
};

Block distances_to_balls(std::span<const Ball> balls, const Box& box, float band, float voxel_size) {
    BallField field(box, band);
    for (std::size_t index = 0; index < balls.size(); ++index) {
        if (index % 256 == 255) check_cancelled();
        field.add(balls[index]);
    }
    return field.block(voxel_size);
}

} // namespace
} // namespace voxflow::plugins::volume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::volume {

HWY_EXPORT(distances_to_balls);

Block ball_distances(std::span<const Ball> balls, const Box& box, float band, float voxel_size) {
    return HWY_DYNAMIC_DISPATCH(distances_to_balls)(balls, box, band, voxel_size);
}

} // namespace voxflow::plugins::volume
#endif
