#include "volume/solids/redistancing/isosurface.hpp"

#include "volume/solids/boxes.hpp"
#include "volume/solids/sdf.hpp"

#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::volume {
namespace {

/// Beyond this many voxels from the surface, the points alone are right to about an eighth of a voxel.
constexpr double searched_voxels = 3.25;
/// Along an axis with very short steps, a search ends after this many.
constexpr double widest_search_halo = 12;

template <class Real>
Block levelled_samples(const Block& samples, const Isosurface& surface) {
    const Block source = samples.converted(sample_type_of<Real>());
    const auto level = Real(surface.level);
    const auto height = [level, below = surface.inside_is_below](Real sample) {
        const auto value = float(below ? sample - level : level - sample);
        const bool inside = below ? sample < level : sample >= level;
        return inside ? std::min(value, -std::numeric_limits<float>::min()) : value;
    };
    Block result(source.box(), SampleType::float32);
    for_each_row(source.box(), [&](int y, int z) {
        std::ranges::transform(source.row<Real>(y, z), result.writable_row<float>(y, z).begin(), height);
    });
    return result;
}

/// Returns the slope at the middle one of three samples. Towards a neighbour across the surface it is that of their
/// edge, since a thin part would have none otherwise.
double slope_between(double before, double here, double after) {
    const double back = here - before, ahead = after - here;
    if (std::isnan(back)) return std::isnan(ahead) ? 0 : ahead;
    if (std::isnan(ahead)) return back;
    const bool crosses_back = (before < 0) != (here < 0), crosses_ahead = (after < 0) != (here < 0);
    if (crosses_back && crosses_ahead) return std::abs(back) > std::abs(ahead) ? back : ahead;
    return crosses_back ? back : crosses_ahead ? ahead : (back + ahead) / 2;
}

double sample_of(const Block& samples, Index3 voxel) {
    return samples.row<float>(voxel.y, voxel.z)[std::size_t(voxel.x - samples.box().min.x)];
}

/// Interpolates the samples at an offset from a voxel. A sample without weight is not read.
double sample_beside(const Block& samples, Index3 voxel, Vec3 offset) {
    const Index3 whole{rounded_down(offset.x), rounded_down(offset.y), rounded_down(offset.z)}, low = voxel + whole;
    const Vec3 share = offset - to_vec3(whole);
    const auto mix = [](double weight, int first, const auto& sample) {
        const double one = sample(first);
        return weight == 0 ? one : one + (sample(first + 1) - one) * weight;
    };
    return mix(share.z, low.z, [&](int z) {
        return mix(share.y, low.y, [&](int y) {
            return mix(share.x, low.x, [&](int x) { return sample_of(samples, {x, y, z}); });
        });
    });
}

} // namespace

Volume levelled(const Volume& volume, const Isosurface& surface) {
    // The level is rounded as the samples are, so that 0.1 means the sample that prints as 0.1.
    return map_bricks({volume}, {.kind = Kind::sdf, .position_independent = true},
                      [surface](const Box&, std::span<const Block> in) {
                          return in[0].type() == SampleType::float32 ? levelled_samples<float>(in[0], surface)
                                                                     : levelled_samples<double>(in[0], surface);
                      });
}

GradientSearch::GradientSearch(const Lattice& lattice) : voxel_(voxel_size_of(lattice)), steps_{lattice.map.axes, {}} {
    // An image's gradient lies in its plane, so the axis across it gives way to one that is square to the others.
    const Index3 bordered = bordered_axes(lattice.bounds);
    for (int axis = 0; axis < 3; ++axis) {
        auto& axes = steps_.axes;
        const auto index = std::size_t(axis);
        if (bordered[axis] == 0) axes[index] = normalized(cross(axes[(index + 1) % 3], axes[(index + 2) % 3])) * voxel_;
    }
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 unit;
        unit[axis] = 1;
        const Vec3 gradient = steps_.gradient_to_world(unit);
        Vec3& raised = raising_.axes[std::size_t(axis)];
        raised = steps_.to_index(gradient);
        for (int other = 0; other < 3; ++other) raised[other] *= bordered[other];
        const double steps = bordered[axis] * std::ceil(searched_voxels * voxel_ * length(gradient) - 1e-6);
        halo_[axis] = int(std::clamp(steps, 1.0, widest_search_halo));
    }
}

double GradientSearch::distance(const Block& samples, Index3 voxel, double to_point) const {
    if (!(to_point < searched_voxels * voxel_)) return to_point;
    const double here = sample_of(samples, voxel), sign = here < 0 ? -1 : 1;
    const auto slope = [&](Index3 step) {
        return slope_between(sample_of(samples, voxel - step), here, sample_of(samples, voxel + step));
    };
    const Vec3 uphill = raising_.to_world({slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})});
    const Vec3 way = uphill * (-sign / length(steps_.to_world(uphill)));
    for (int axis = 0; axis < 3; ++axis)
        if (!(std::abs(way[axis]) * to_point <= halo_[axis])) return to_point;

    // Any place on the surface has a point within a voxel's length, so the surface is no nearer.
    const double least = std::sqrt(std::max(0.0, to_point * to_point - voxel_ * voxel_));
    const double near = sign * sample_beside(samples, voxel, way * least);
    const double far = sign * sample_beside(samples, voxel, way * to_point);
    if (!(far < 0) || !std::isfinite(near - far)) return to_point;
    return near <= 0 ? least : least + (to_point - least) * near / (near - far);
}

} // namespace voxflow::plugins::volume
