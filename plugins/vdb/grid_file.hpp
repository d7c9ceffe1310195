#pragma once

#include "vdb/tree_stream.hpp"

#include <openvdb/Grid.h>

namespace voxflow::plugins::vdb {

/// Holds what a file has of a grid before its tree, and says where that tree is.
struct StoredGrid {
    std::string type;
    std::vector<MetadataEntry> metadata;
    /// The transform is here as the bytes of the file.
    std::string transform;
    bool is_frustum = false;
    /// The tree is stored with the grid of this index, which is another one if this grid is an instance.
    std::size_t owner = 0;
    bool half_floats = false;
    TreePlace place;

    /// Returns a grid without voxels that has the metadata, and the transform unless that is a frustum. A float grid
    /// stands in for a half grid. It is null for another type that OpenVDB does not know.
    openvdb::GridBase::Ptr header() const;
    /// Returns the whole grid, as OpenVDB reads it. OpenVDB trusts the file, so the tree must have been gone through.
    openvdb::GridBase::Ptr loaded() const;
    /// Goes through the tree, and returns its place with both ends. It returns nothing for an unknown layout.
    std::optional<TreePlace> located() const;
};

/// Lists the grids of a file. OpenVDB's own readers do not notice a short file, allocate whatever length a file states,
/// and print on standard output when a file is newer than they are. So this class leaves only transforms to OpenVDB.
/// The errors of its methods lack the file's name.
class GridFile {
public:
    enum class Content { volume, points };
    using Warn = std::function<void(const std::string&)>;

    explicit GridFile(const std::filesystem::path& path);

    const File& file() const { return *file_; }
    /// Returns a text that tells this file from others, and is the same for a copy.
    const std::string& stamp() const { return stamp_; }
    /// Returns the metadata of the file itself.
    const std::vector<MetadataEntry>& metadata() const { return metadata_; }

    /// Returns the names of the grids, in the order of the file.
    const std::vector<std::string>& names() const { return names_; }
    /// Tells whether all grids could be listed. In a file that was written to a pipe, some may be out of reach.
    bool is_all_listed() const { return unseen_ == 0; }
    Content content(std::size_t index) const;
    /// Returns the type of a grid's values, as in `float`, or `points`.
    std::string value_type(std::size_t index) const;
    /// Lists the grids for a message, as in `0 "density" (float), 1 "v" (vec3s)`.
    std::string listing() const;

    /// Returns the index of the first grid that has the wanted name, or else of the grid that has it as its index. If
    /// no grid is wanted, the first with that content is taken. Throws if the grid has another content or a frustum. It
    /// warns if another grid might have been meant, and of a format that is newer than any it knows.
    std::size_t choose(const std::optional<std::string>& wanted, Content content, const Warn& warn) const;

    StoredGrid grid(std::size_t index) const;

private:
    struct Descriptor {
        std::string unique_name, type, parent;
        bool half_floats = false;
        /// The grid and the values of its leaves begin at these bytes. The last two are 0 if the file does not say.
        std::uint64_t start = 0, leaves = 0, end = 0;
    };

    void read_header(FileStream& stream);
    Descriptor read_descriptor(FileStream& stream) const;
    bool step_over_last(FileStream& stream);
    StoredGrid own_part(std::size_t index) const;
    std::size_t find(const std::optional<std::string>& wanted, Content content, const Warn& warn) const;

    std::shared_ptr<const File> file_;
    std::uint32_t version_ = 0;
    /// The oldest files say in their header how all grids are compressed.
    std::optional<std::uint32_t> compression_;
    /// The descriptors say where their grids are, as they do unless the file was written to a pipe.
    bool has_offsets_ = false;
    std::string stamp_;
    std::vector<MetadataEntry> metadata_;
    std::vector<Descriptor> descriptors_;
    std::vector<std::string> names_;
    /// The file has this many more grids than there are descriptors.
    std::int32_t unseen_ = 0;
};

/// OpenVDB's name for the type of a point grid.
constexpr std::string_view point_grid_type = "Tree_ptdataidx32_5_4_3";

} // namespace voxflow::plugins::vdb
