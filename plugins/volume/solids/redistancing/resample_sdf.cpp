#include "volume/solids/redistancing/resample_sdf.hpp"

#include "volume/solids/redistancing/redistance.hpp"
#include "volume/solids/sdf.hpp"

#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::volume {
namespace {

/// Bands and steps that differ by less than this share are taken as equal, since files round them.
constexpr double same_length = 1e-4;

/// Tells whether the voxel centres of two maps coincide, so that resampling only copies.
bool shares_centres(const Affine& one, const Affine& other) {
    const Affine steps{other.axes, {}};
    const Vec3 shift = other.to_index(one.origin);
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 step = steps.to_index(one.axes[std::size_t(axis)]);
        step[axis] -= 1;
        if (length(step) > same_length || std::abs(shift[axis] - std::round(shift[axis])) > 1e-3) return false;
    }
    return true;
}

template <class Real>
Block clamped_distances(const Block& distances, Real band) {
    const Block source = distances.converted(sample_type_of<Real>());
    Block result(source.box(), source.type());
    for_each_row(source.box(), [&](int y, int z) {
        std::ranges::transform(source.row<Real>(y, z), result.writable_row<Real>(y, z).begin(),
                               [band](Real distance) { return std::min(std::max(distance, -band), band); });
    });
    return result;
}

/// Returns an sdf with its distances cut off at a band that is no wider than its own.
Volume narrowed(const Volume& sdf, double band) {
    if (band >= sdf.background()) return sdf;
    const bool is_double = sdf.type() == SampleType::float64;
    const MapOptions options{.kind = Kind::sdf,
                             .type = is_double ? sdf.type() : SampleType::float32,
                             .background = is_double ? band : float(band),
                             .position_independent = true};
    return map_bricks({sdf}, options, [=](const Box&, std::span<const Block> in) {
        return is_double ? clamped_distances(in[0], band) : clamped_distances(in[0], float(band));
    });
}

/// Widens a flat sdf's band within its own plane, since distances from elsewhere to that plane mean nothing.
Volume image_on_lattice(const Volume& image, Lattice lattice, const SdfResampling& options) {
    const Volume wide = redistanced(image, {0, options.band + voxel_size_of(image.lattice())});
    if (options.grow) {
        const Box covering = lattice.bounds | bounds_on(lattice.map, wide.lattice());
        for (int axis = 0; axis < 3; ++axis) {
            if (lattice.bounds.size()[axis] == 1) continue;
            lattice.bounds.min[axis] = covering.min[axis];
            lattice.bounds.max[axis] = covering.max[axis];
        }
    }
    return narrowed(on_lattice(wide, lattice, options.method), options.band);
}

} // namespace

double band_on(const Lattice& lattice, const Volume& sdf) {
    const double own_voxel = voxel_size_of(sdf.lattice()), voxel = voxel_size_of(lattice);
    const double voxels = sdf.background() / own_voxel;
    if (std::abs(voxel / own_voxel - 1) < same_length) return sdf.background();
    if (voxels < usual_band_voxels + 0.01) return voxels * voxel;
    return std::max(sdf.background(), usual_band_voxels * voxel);
}

Volume sdf_on_lattice(const Volume& sdf, const Lattice& lattice, const SdfResampling& options) {
    const double true_band = shares_centres(lattice.map, sdf.lattice().map) ? sdf.background() : interpolated_band(sdf);
    const Volume sampled = on_lattice(sdf, lattice, options.method);
    if (options.band <= true_band * (1 + same_length) || sdf.bounds().empty()) return narrowed(sampled, options.band);
    if (bordered_axes(sdf.bounds()) != Index3::all(1)) return image_on_lattice(sdf, lattice, options);
    return redistanced_on(sampled, sdf, options.band, options.grow);
}

Volume resampled(const Volume& volume, const Lattice& lattice, Interpolation method) {
    if (volume.kind() != Kind::sdf || !(volume.background() > 0) || !std::isfinite(volume.background()))
        return on_lattice(volume, lattice, method);
    return sdf_on_lattice(volume, lattice, {.band = band_on(lattice, volume), .method = method});
}

} // namespace voxflow::plugins::volume
