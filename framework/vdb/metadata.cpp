#include "vdb/metadata.hpp"

#include <voxflow/vdb/vdb.hpp>

#include <atomic>
#include <sstream>

namespace voxflow::vdb {
namespace {

using openvdb::GridBase;

/// Houdini repeats the type of a grid's values in an entry of this name.
constexpr const char* houdini_value_type = "value_type";

/// Returns an entry as OpenVDB's own type, or as bare bytes if it has none of that name and size.
openvdb::Metadata::Ptr decoded_entry(const MetadataEntry& entry) {
    openvdb::initialize();
    openvdb::Metadata::Ptr value;
    if (openvdb::Metadata::isRegisteredType(entry.type)) value = openvdb::Metadata::createMetadata(entry.type);
    if (!value || (entry.type != "string" && value->size() != entry.bytes.size()))
        value = std::make_shared<openvdb::UnknownMetadata>(entry.type);
    const auto size = std::uint32_t(entry.bytes.size());
    std::istringstream stream(std::string(reinterpret_cast<const char*>(&size), sizeof size) + entry.bytes);
    value->read(stream);
    return value;
}

openvdb::GridClass class_of(const Volume& volume) {
    if (volume.kind() == Kind::sdf) return openvdb::GRID_LEVEL_SET;
    const auto stated = volume.description().grid_class;
    return stated == GridClass::fog         ? openvdb::GRID_FOG_VOLUME
           : stated == GridClass::staggered ? openvdb::GRID_STAGGERED
                                            : openvdb::GRID_UNKNOWN;
}

} // namespace

std::string metadata::text_in(const GridBase& grid, const char* name) {
    const auto found = grid.getMetadata<openvdb::StringMetadata>(name);
    return found ? found->value() : "";
}

LengthUnit metadata::unit_of(const GridBase& grid) {
    return length_unit_named(text_in(grid, unit)).value_or(LengthUnit::none);
}

VolumeDescription metadata::description_of(const GridBase& grid) {
    VolumeDescription description;
    if (!grid.getName().empty()) description.name = grid.getName();
    description.metadata = entries_of(grid);
    std::erase_if(description.metadata, [](const MetadataEntry& entry) { return !is_free_metadata(entry.name); });
    description.grid_class = grid.getGridClass() == openvdb::GRID_FOG_VOLUME  ? GridClass::fog
                             : grid.getGridClass() == openvdb::GRID_STAGGERED ? GridClass::staggered
                                                                              : GridClass::unknown;
    description.half_floats = grid.saveFloatAsHalf();
    return description;
}

openvdb::MetaMap metadata::describing(const Volume& volume, const Box& region, const std::string& value_type) {
    const VolumeDescription& description = volume.description();
    openvdb::MetaMap entries;
    for (const MetadataEntry& entry : description.metadata)
        if (is_free_metadata(entry.name)) insert_entries(entries, {&entry, 1});
    const auto set_text = [&](const char* name, std::string_view text) {
        entries.insertMeta(name, openvdb::StringMetadata(std::string(text)));
    };
    if (entries.getMetadata<openvdb::StringMetadata>(houdini_value_type)) set_text(houdini_value_type, value_type);
    if (description.name) set_text(GridBase::META_GRID_NAME, *description.name);
    if (class_of(volume) != openvdb::GRID_UNKNOWN)
        set_text(GridBase::META_GRID_CLASS, GridBase::gridClassToString(class_of(volume)));
    if (description.half_floats) entries.insertMeta(GridBase::META_SAVE_HALF_FLOAT, openvdb::BoolMetadata(true));
    // Vectors turn with their volume. OpenVDB's tools do not turn those of a grid that leaves this unsaid.
    if (volume.kind() == Kind::vector && description.source_file.empty() && !entries[GridBase::META_VECTOR_TYPE])
        set_text(GridBase::META_VECTOR_TYPE, GridBase::vecTypeToString(openvdb::VEC_CONTRAVARIANT_RELATIVE));

    entries.insertMeta(min, openvdb::Vec3IMetadata(coord_of(region.min).asVec3i()));
    entries.insertMeta(max, openvdb::Vec3IMetadata(coord_of(region.max).asVec3i()));
    set_text(kind, name_of(volume.kind()));
    set_text(type, name_of(volume.type()));
    if (volume.lattice().space != Space::none) set_text(space, volume.lattice().space == Space::lps ? "lps" : "ras");
    if (volume.unit() != LengthUnit::none) set_text(unit, name_of(volume.unit()));
    return entries;
}

std::string metadata::form_name(const Volume& volume, const std::string& grid_type) {
    const auto& active = volume.description().active;
    if (!active) return "openvdb " + grid_type;
    static std::atomic<std::uint64_t> masks_seen = 0;
    const auto number =
        active->form("openvdb mask number", [] { return std::make_shared<std::uint64_t>(++masks_seen); });
    return fmt::format("openvdb {} with mask {}", grid_type, *static_cast<const std::uint64_t*>(number.get()));
}

} // namespace voxflow::vdb

namespace voxflow {

std::vector<MetadataEntry> entries_of(const openvdb::MetaMap& metadata) {
    std::vector<MetadataEntry> entries;
    for (auto entry = metadata.beginMeta(); entry != metadata.endMeta(); ++entry) {
        std::ostringstream stream;
        entry->second->write(stream);
        entries.push_back({entry->first, entry->second->typeName(), stream.str().substr(sizeof(std::uint32_t))});
    }
    return entries;
}

void insert_entries(openvdb::MetaMap& metadata, std::span<const MetadataEntry> entries) {
    for (const MetadataEntry& entry : entries) {
        if (entry.name.empty()) continue;
        metadata.removeMeta(entry.name);
        metadata.insertMeta(entry.name, *vdb::decoded_entry(entry));
    }
}

bool is_free_metadata(std::string_view name) {
    using openvdb::GridBase;
    namespace own = vdb::metadata;
    const std::array taken{GridBase::META_GRID_NAME,
                           GridBase::META_GRID_CLASS,
                           GridBase::META_SAVE_HALF_FLOAT,
                           GridBase::META_FILE_BBOX_MIN,
                           GridBase::META_FILE_BBOX_MAX,
                           GridBase::META_FILE_COMPRESSION,
                           GridBase::META_FILE_MEM_BYTES,
                           GridBase::META_FILE_VOXEL_COUNT,
                           GridBase::META_FILE_DELAYED_LOAD,
                           own::min,
                           own::max,
                           own::kind,
                           own::type,
                           own::space,
                           own::unit};
    return std::ranges::find(taken, name) == taken.end();
}

} // namespace voxflow
