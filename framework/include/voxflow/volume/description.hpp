#pragma once

#include <voxflow/volume/volume.hpp>

#include <string>
#include <tuple>
#include <vector>

namespace voxflow {

/// An entry of a grid's metadata has OpenVDB's name for its type, such as "string" or "vec3s", and its value as a VDB
/// file stores it. So an entry of a type that only some other program knows is kept too.
struct MetadataEntry {
    std::string name, type, bytes;

    auto fields() { return std::tie(name, type, bytes); }
    friend bool operator==(const MetadataEntry&, const MetadataEntry&) = default;
};

/// This is OpenVDB's class of a grid. The class of a level set is told by `Kind::sdf` instead. In a staggered grid each
/// component lies half a voxel below the centre, along its own axis of the lattice.
enum class GridClass { unknown, fog, staggered };

/// Holds what came with a grid beside its samples.
struct VolumeDescription {
    /// An operator's result inherits these from its first input, unless it has another name or a source of its own.
    std::optional<std::string> name = {};
    std::vector<MetadataEntry> metadata = {};
    /// The grid was read from this file, in which it has this index. The stamp tells the file from one that has taken
    /// its place since.
    std::string source_file = {};
    std::size_t source_index = 0;
    std::string source_stamp = {};

    /// A result that leaves this unset inherits it from a first input of the same kind.
    std::optional<GridClass> grid_class = {};

    /// The other members hold only for the very samples that they came with, and are not inherited.
    /// This mask, on the volume's lattice, marks the active voxels. Without it they follow from the values.
    std::optional<Volume> active = {};
    /// Says that a VDB file is to store the samples in 16 bits.
    bool half_floats = false;
    /// Says that the samples and their active states are still those of the source file.
    bool is_as_stored = false;
};

/// Returns `result` with what it inherits from `source`. The runtime does this for each output of an operator.
Volume inheriting(const Volume& result, const Volume& source);

/// Returns the mask of a volume's active voxels. Unless its description says which those are, they are the voxels that
/// differ from the background, and for an sdf those within its band. All voxels of an sdf without a band are active.
Volume active_voxels(const Volume& volume);

} // namespace voxflow
