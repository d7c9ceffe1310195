#include "storage/records/volume_planes.hpp"

#include <voxflow/core/serialise.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::storage {
namespace {

struct VolumeTraits {
    LengthUnit unit = LengthUnit::none;
    bool is_vector = false, has_active = false, has_name = false, has_class = false;
    std::string name;
    GridClass grid_class = GridClass::unknown;
    /// The members above stand in for those of this that are optional.
    VolumeDescription rest;

    auto fields() {
        return std::tie(unit, is_vector, has_active, has_name, has_class, name, grid_class, rest.metadata,
                        rest.source_file, rest.source_index, rest.source_stamp, rest.half_floats, rest.is_as_stored);
    }
};

} // namespace

std::vector<Volume> planes_of(const Volume& volume) {
    std::vector<Volume> planes = components_of(volume);
    if (const auto& active = volume.description().active) planes.push_back(*active);
    return planes;
}

std::string traits_of(const Volume& volume) {
    const VolumeDescription& description = volume.description();
    return to_bytes(VolumeTraits{volume.unit(), volume.kind() == Kind::vector, description.active.has_value(),
                                 description.name.has_value(), description.grid_class.has_value(),
                                 description.name.value_or(""), description.grid_class.value_or(GridClass::unknown),
                                 description});
}

Volume from_planes(std::string_view traits, const std::vector<Volume>& planes) {
    const auto given = from_bytes<VolumeTraits>(traits);
    VolumeDescription description = given.rest;
    if (given.has_name) description.name = given.name;
    if (given.has_class) description.grid_class = given.grid_class;
    if (given.has_active) description.active = planes.back();
    const Volume volume = given.is_vector ? Volume::of_components({planes[0], planes[1], planes[2]}) : planes.front();
    return volume.with_unit(given.unit).described(std::move(description));
}

} // namespace voxflow::storage
