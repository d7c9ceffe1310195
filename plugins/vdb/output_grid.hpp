#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/volume/description.hpp>

#include <openvdb/Grid.h>
#include <openvdb/io/Compression.h>

#include <ostream>

namespace voxflow::plugins::vdb {

constexpr std::uint32_t usual_compression = openvdb::io::COMPRESS_BLOSC | openvdb::io::COMPRESS_ACTIVE_MASK;

/// Holds all that a file is to store of one grid, but for its name.
struct OutputGrid {
    std::string type;
    bool half_floats = false;
    std::uint32_t compression = usual_compression;
    std::vector<MetadataEntry> metadata;
    /// The transform is here as the bytes of the file.
    std::string transform;
    /// These write the two parts of the tree, one after the other.
    std::function<void(std::ostream&)> write_topology, write_leaves;
    /// Grids that agree in this share one tree in the file, unless it is empty.
    std::string tree_identity;
    /// The file must be of this version of the format, or a later one.
    std::uint32_t version = openvdb::OPENVDB_FILE_VERSION;
};

/// Writes a value as its bytes in memory.
void put(std::ostream& stream, const auto& value) { stream.write(reinterpret_cast<const char*>(&value), sizeof value); }

/// Adds an entry, in place of any that has its name.
void set_entry(std::vector<MetadataEntry>& metadata, const MetadataEntry& entry);

/// Gives a grid the entries from which a reader learns its size without reading its tree.
void add_statistics(openvdb::GridBase& grid, const openvdb::CoordBBox& active_box, std::int64_t active_voxels);

/// Returns what a file stores of a grid before its tree.
OutputGrid header_of(const openvdb::GridBase& grid);

/// Returns a grid that is in memory, for OpenVDB to encode.
OutputGrid whole_grid(const openvdb::GridBase::Ptr& grid);

/// Writes a file with a grid for each name. `grid_at(index)` is called once for each, when its turn has come. The
/// file's UUID follows from its content.
void write_archive(File& file, const std::vector<MetadataEntry>& metadata, const std::vector<std::string>& names,
                   const std::function<OutputGrid(std::size_t)>& grid_at);

} // namespace voxflow::plugins::vdb
