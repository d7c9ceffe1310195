#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/vectors.hpp>

#include <cmath>

namespace voxflow {
namespace {

/// Returns a mask that is on where a sample is active. NaN is, unless it is the background.
Block active_samples(const Block& samples, Kind kind, double background) {
    if (samples.type() == SampleType::bit) return background == 0 ? samples : inverted(samples);
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (kind != Kind::sdf && std::isnan(background)) return within(samples, -infinity, infinity);
    if (kind != Kind::sdf) return inverted(within(samples, background, background));
    if (!(background > 0)) return Block::filled(samples.box(), SampleType::bit, 1);
    return inverted(either(within(samples, background, infinity), within(samples, -infinity, -background)));
}

} // namespace

Volume inheriting(const Volume& result, const Volume& source) {
    const VolumeDescription& given = source.description();
    if (!given.name && given.metadata.empty() && given.source_file.empty() && !given.grid_class) return result;
    VolumeDescription description = result.description();
    // A grid that a tool has changed comes back with the name that it went in with.
    if ((!description.name || description.name == given.name) && description.source_file.empty()) {
        description.name = given.name;
        description.source_file = given.source_file;
        description.source_index = given.source_index;
        description.source_stamp = given.source_stamp;
        if (description.metadata.empty()) description.metadata = given.metadata;
    }
    if (!description.grid_class && result.kind() == source.kind()) description.grid_class = given.grid_class;
    return result.described(std::move(description));
}

Volume active_voxels(const Volume& volume) {
    if (const auto& stated = volume.description().active) return stated->with_unit(volume.unit());
    const std::vector<Volume> components = components_of(volume);
    std::vector<double> backgrounds;
    for (const Volume& component : components) backgrounds.push_back(component.background());
    return map_bricks(components, {.kind = Kind::mask, .position_independent = true},
                      [backgrounds, kind = volume.kind()](const Box&, std::span<const Block> in) {
                          Block active = active_samples(in[0], kind, backgrounds[0]);
                          for (std::size_t axis = 1; axis < in.size(); ++axis)
                              active = either(active, active_samples(in[axis], kind, backgrounds[axis]));
                          return active;
                      });
}

} // namespace voxflow
