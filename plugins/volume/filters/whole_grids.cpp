#include "volume/filters/whole_grids.hpp"

#include "volume/filters/binning.hpp"
#include "volume/solids/redistancing/resample_sdf.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::volume {

Volume with_active_states(const Volume& result, const Volume& source, const VolumeFilter& blend) {
    const std::optional<Volume>& stated = source.description().active;
    if (!stated || result.kind() == Kind::mask || result.kind() == Kind::sdf) return result;
    Volume weights = map_bricks({*stated}, {.type = SampleType::uint8, .position_independent = true},
                                [](const Box&, std::span<const Block> in) { return in[0]; });
    if (is_staggered(source))
        weights = Volume::of_components({weights, weights, weights}).described({.grid_class = GridClass::staggered});
    VolumeDescription description = result.description();
    description.active = active_voxels(blend(weights));
    return result.described(std::move(description));
}

Volume cropped(const Volume& volume, const Box& box) {
    if (box == volume.bounds()) return volume;
    const auto crop = [&](const Volume& one) { return rebounded(one, box, one.background()); };
    VolumeDescription description = volume.description();
    if (description.active) description.active = rebounded(*description.active, box, 0);
    description.is_as_stored = false;
    return map_components(volume, crop).described(std::move(description));
}

Volume grown_over_others(const std::vector<Volume>& volumes) {
    const Volume& first = volumes.front();
    if (!first.sparse() && !first.bounds().empty()) return first;
    Box bounds = first.bounds();
    for (const Volume& other : volumes)
        if (other.sparse()) bounds = bounds | bounds_on(first.lattice().map, other.lattice());
    return cropped(first, bounds);
}

Volume resample(const Volume& volume, const Lattice& lattice, const ResampleOptions& options) {
    const Resampling method = volume.kind() == Kind::labels ? Resampling::nearest : options.method;
    const Interpolation interpolation = method == Resampling::nearest ? Interpolation::nearest : Interpolation::linear;
    if (volume.kind() == Kind::sdf && volume.background() > 0 && std::isfinite(volume.background()))
        return options.may_grow ? resampled(volume, lattice, interpolation)
                                : sdf_on_lattice(volume, lattice, {band_on(lattice, volume), false, interpolation});
    const auto blend = [&](const Volume& one) {
        return method == Resampling::mean ? resample_components(one, lattice, binned)
                                          : on_lattice(one, lattice, interpolation);
    };
    return with_active_states(blend(volume), volume, blend);
}

} // namespace voxflow::plugins::volume
