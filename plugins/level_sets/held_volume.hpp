#pragma once

#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::level_sets {

/// Holds a volume whole, as an OpenVDB grid, to sample it at any place. Beyond its bounds it has its background, and
/// along a flat axis it is the same everywhere.
class HeldVolume {
public:
    /// Gets the samples of a cube of 2³ voxels from the grid, with z fastest.
    using Corners = std::array<double, 8>;
    using CornerReader = std::function<void(Index3 first, Corners& corners)>;

    /// Reads the whole volume, which must not be of vectors. Throws if it does not fit the memory limit.
    explicit HeldVolume(const Volume& volume);
    /// Does the same, but has the value `beyond` outside the bounds. The grid keeps the volume's own background, since
    /// another would take leaves all along the bounds.
    HeldVolume(const Volume& volume, double beyond);

    /// A place lies between the voxel `first` and the next ones, which have these shares in its value.
    struct Place {
        Index3 first;
        Vec3 share;
    };

    /// Finds a place that is given in the volume's indices. The result serves all volumes with the same bounds.
    Place locate(Vec3 index, Interpolation method = Interpolation::linear) const {
        // A place within this share of a voxel of a centre has missed it only by the rounding of a velocity.
        constexpr double rounding = 1e-5;
        const auto along = [&](double at, int low, int high, int deep, int& first, double& share) {
            first = low;
            if (deep == 0) return;
            // This counts from the voxel before the bounds, so that truncation rounds down.
            const double place = std::min(std::max(0.0, at - (low - 1)), double(high - low + 2));
            const int whole = int(place + (method == Interpolation::nearest ? 0.5 + rounding : rounding));
            first += whole - 1;
            if (method == Interpolation::linear && place - whole > rounding) share = place - whole;
        };
        Place place;
        along(index.x, bounds_.min.x, bounds_.max.x, deep_.x, place.first.x, place.share.x);
        along(index.y, bounds_.min.y, bounds_.max.y, deep_.y, place.first.y, place.share.y);
        along(index.z, bounds_.min.z, bounds_.max.z, deep_.z, place.first.z, place.share.z);
        return place;
    }

    /// Serves one thread, and is quickest for places that are near each other. The volume must outlive it.
    class Sampler {
    public:
        explicit Sampler(const HeldVolume& volume) : read_(volume.new_reader_()) {}

        /// Returns the blended value. A sample that has no share leaves no trace, even if it is NaN or infinite.
        double at(const Place& place) {
            return blended(place, [](double low, double high, double share) {
                return share == 0 || low == high ? low : low * (1 - share) + high * share;
            });
        }
        /// Does the same more quickly, but the result is not finite if some sample round the place is not.
        double finite_at(const Place& place) {
            return blended(place, [](double low, double high, double share) { return low + (high - low) * share; });
        }

    private:
        template <class Blend>
        double blended(const Place& place, const Blend& blend) {
            const Index3& first = place.first;
            Cube& cube = cubes_[(unsigned(first.x) + 7 * unsigned(first.y) + 29 * unsigned(first.z)) % kept_cubes];
            if (cube.first != first) {
                cube.first = first;
                read_(first, cube.corners);
            }
            const Vec3& share = place.share;
            const auto row = [&](std::size_t low) { return blend(cube.corners[low], cube.corners[low + 1], share.z); };
            return blend(blend(row(0), row(2), share.y), blend(row(4), row(6), share.y), share.x);
        }

        struct Cube {
            Index3 first = Index3::all(std::numeric_limits<int>::max());
            Corners corners{};
        };
        static constexpr unsigned kept_cubes = 128;

        CornerReader read_;
        /// These were read lately. A path through a velocity meets much the same cubes as the one before it.
        std::vector<Cube> cubes_ = std::vector<Cube>(kept_cubes);
    };

private:
    Box bounds_;
    Index3 deep_;
    std::function<CornerReader()> new_reader_;
};

} // namespace voxflow::plugins::level_sets
