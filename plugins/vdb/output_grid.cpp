#include "vdb/output_grid.hpp"

#include "vdb/digesting_buffer.hpp"

#include <voxflow/vdb/vdb.hpp>

#include <openvdb/io/GridDescriptor.h>

#include <sstream>

namespace voxflow::plugins::vdb {
namespace {

using openvdb::GridBase;
using openvdb::io::GridDescriptor;

void put_metadata(std::ostream& stream, std::vector<MetadataEntry> metadata) {
    std::ranges::stable_sort(metadata, {}, &MetadataEntry::name);
    put(stream, std::uint32_t(metadata.size()));
    for (const MetadataEntry& entry : metadata)
        for (const std::string* text : {&entry.name, &entry.type, &entry.bytes}) openvdb::writeString(stream, *text);
}

/// Returns the name by which a file refers to a grid. As in OpenVDB, one that is empty or repeated gets a number.
std::string unique_name(const std::vector<std::string>& names, std::size_t index) {
    const std::string& name = names[index];
    if (!name.empty() && std::ranges::count(names, name) == 1) return name;
    return GridDescriptor::addSuffix(name, int(std::ranges::count(std::span(names).first(index), name)));
}

/// Writes the parts of a file in order, and at the end those that were not known in their turn.
class ArchiveWriter {
public:
    ArchiveWriter(File& file, const std::vector<MetadataEntry>& metadata, std::size_t grid_count)
        : file_(file), buffer_(file), stream_(&buffer_) {
        stream_.exceptions(std::ios::badbit | std::ios::failbit);
        put(stream_, std::int64_t{openvdb::OPENVDB_MAGIC});
        version_place_ = stream_.tellp();
        put(stream_, version_);
        put(stream_, std::array{openvdb::OPENVDB_LIBRARY_MAJOR_VERSION, openvdb::OPENVDB_LIBRARY_MINOR_VERSION});
        put(stream_, true); // The descriptors say where their grids are.
        uuid_place_ = stream_.tellp();
        stream_ << std::string(uuid_length, '0');
        put_metadata(stream_, metadata);
        put(stream_, std::int32_t(grid_count));
    }

    void add(const std::string& unique_name, OutputGrid grid) {
        GridDescriptor descriptor(unique_name, grid.type, grid.half_floats);
        if (!grid.tree_identity.empty()) {
            const auto [owner, is_new] = tree_owners_.emplace(grid.tree_identity, unique_name);
            if (!is_new) descriptor.setInstanceParentName(owner->second);
        }
        const bool has_name = std::ranges::count(grid.metadata, GridBase::META_GRID_NAME, &MetadataEntry::name) > 0;
        if (has_name || !descriptor.gridName().empty())
            set_entry(grid.metadata, {GridBase::META_GRID_NAME, "string", descriptor.gridName()});
        version_ = std::max(version_, grid.version);

        descriptor.writeHeader(stream_);
        const std::uint64_t positions_place = stream_.tellp();
        descriptor.writeStreamPos(stream_);
        descriptor.setGridPos(stream_.tellp());
        put(stream_, grid.compression);
        put_metadata(stream_, grid.metadata);
        stream_ << grid.transform;
        if (!descriptor.isInstance()) {
            openvdb::io::setDataCompression(stream_, grid.compression);
            grid.write_topology(stream_);
            descriptor.setBlockPos(stream_.tellp());
            grid.write_leaves(stream_);
        }
        descriptor.setEndPos(stream_.tellp());
        std::ostringstream positions;
        descriptor.writeStreamPos(positions);
        late_parts_.emplace_back(positions_place, positions.str());
    }

    void finish() {
        // Readers tell files apart by their UUIDs, so it follows from all other bytes.
        late_parts_.emplace_back(uuid_place_, buffer_.finish());
        late_parts_.emplace_back(version_place_, as_text(std::as_bytes(std::span(&version_, 1))));
        for (const auto& [place, bytes] : late_parts_) file_.write_at(place, bytes);
    }

private:
    static constexpr std::size_t uuid_length = 36;

    File& file_;
    DigestingBuffer buffer_;
    std::ostream stream_;
    std::uint32_t version_ = openvdb::OPENVDB_FILE_VERSION;
    std::uint64_t version_place_ = 0, uuid_place_ = 0;
    std::vector<std::pair<std::uint64_t, std::string>> late_parts_;
    /// This has the name of the grid that has stored each tree.
    std::map<std::string, std::string> tree_owners_;
};

} // namespace

void set_entry(std::vector<MetadataEntry>& metadata, const MetadataEntry& entry) {
    std::erase_if(metadata, [&](const MetadataEntry& other) { return other.name == entry.name; });
    metadata.push_back(entry);
}

void add_statistics(GridBase& grid, const openvdb::CoordBBox& active_box, std::int64_t active_voxels) {
    grid.insertMeta(GridBase::META_FILE_BBOX_MIN, openvdb::Vec3IMetadata(active_box.min().asVec3i()));
    grid.insertMeta(GridBase::META_FILE_BBOX_MAX, openvdb::Vec3IMetadata(active_box.max().asVec3i()));
    grid.insertMeta(GridBase::META_FILE_VOXEL_COUNT, openvdb::Int64Metadata(active_voxels));
    grid.insertMeta(GridBase::META_FILE_COMPRESSION,
                    openvdb::StringMetadata(openvdb::io::compressionToString(usual_compression)));
}

OutputGrid header_of(const GridBase& grid) {
    OutputGrid header;
    header.type = grid.type();
    header.half_floats = grid.saveFloatAsHalf();
    header.metadata = entries_of(grid);
    std::ostringstream transform;
    grid.writeTransform(transform);
    header.transform = transform.str();
    return header;
}

OutputGrid whole_grid(const GridBase::Ptr& grid) {
    add_statistics(*grid, grid->evalActiveVoxelBoundingBox(), std::int64_t(grid->activeVoxelCount()));
    OutputGrid output = header_of(*grid);
    output.write_topology = [grid](std::ostream& stream) { grid->writeTopology(stream); };
    output.write_leaves = [grid](std::ostream& stream) {
        // The leaves of a point grid keep their place between passes in this. The stream refers to the pointer itself.
        auto passes = std::make_shared<openvdb::io::StreamMetadata>(stream);
        openvdb::io::setStreamMetadataPtr(stream, passes, false);
        grid->writeBuffers(stream);
        openvdb::io::clearStreamMetadataPtr(stream);
    };
    return output;
}

void write_archive(File& file, const std::vector<MetadataEntry>& metadata, const std::vector<std::string>& names,
                   const std::function<OutputGrid(std::size_t)>& grid_at) {
    ArchiveWriter writer(file, metadata, names.size());
    for (std::size_t index = 0; index < names.size(); ++index) writer.add(unique_name(names, index), grid_at(index));
    writer.finish();
}

} // namespace voxflow::plugins::vdb
