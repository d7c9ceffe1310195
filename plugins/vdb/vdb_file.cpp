#include "vdb_file.hpp"

#include "file_buffer.hpp"

#include <voxflow/vdb.hpp>

#include <openvdb/io/Archive.h>
#include <openvdb/io/GridDescriptor.h>

#include <cstring>
#include <fstream>

namespace voxflow::vdb {
namespace {

/// OpenVDB's own File class checks for neither a short file nor a full disk, so this drives its archive directly.
class Reader : public openvdb::io::Archive {
public:
    explicit Reader(const File& file) : buffer_(file), stream_(&buffer_) {
        stream_.exceptions(std::ios::badbit | std::ios::failbit);
        openvdb::io::setStreamMetadataPtr(stream_, metadata_, false);
        readHeader(stream_);
        setFormatVersion(stream_);
        setLibraryVersion(stream_);
        setDataCompression(stream_);
        openvdb::MetaMap().readMeta(stream_);
        for (std::int32_t left = readGridCount(stream_); left > 0; --left) {
            Entry& entry = entries_.emplace_back();
            entry.grid = entry.descriptor.read(stream_);
            if (inputHasGridOffsets()) entry.descriptor.seekToEnd(stream_);
            else readGrid(entry.grid, entry.descriptor, stream_);
        }
    }

    /// `0 "density" (float), 1 "v" (vec3s)`.
    std::string listing() const {
        std::string text;
        for (std::size_t index = 0; index < entries_.size(); ++index)
            text += fmt::format("{}{} \"{}\" ({})", index > 0 ? ", " : "", index, name(index),
                                entries_[index].grid->valueType());
        return text;
    }

    /// The first grid with this name, or else the one with this index.
    std::size_t find(const std::optional<std::string>& wanted, const std::function<void(std::string)>& warn) const {
        if (entries_.empty()) throw Error("the file holds no grid");
        std::vector<std::size_t> found;
        for (std::size_t index = 0; index < entries_.size(); ++index)
            if (!wanted || name(index) == wanted) found.push_back(index);
        if (found.size() > 1)
            warn(fmt::format("grid {} is read; choose with \"grid\" among {}", found.front(), listing()));
        if (!found.empty()) return found.front();
        for (std::size_t index = 0; index < entries_.size(); ++index)
            if (std::to_string(index) == wanted) return index;
        throw Error("there is no grid \"{}\"; the file has {}", *wanted, listing());
    }

    openvdb::GridBase::Ptr grid(std::size_t index) {
        const Entry& entry = load(entries_[index]);
        if (!entry.descriptor.isInstance()) return entry.grid;
        for (const Entry& parent : entries_)
            if (parent.descriptor.uniqueName() == entry.descriptor.instanceParentName() &&
                !parent.descriptor.isInstance()) {
                entry.grid->setTree(load(parent).grid->baseTreePtr());
                return entry.grid;
            }
        throw Error("grid {} shares its voxels with a grid that the file does not hold", index);
    }

private:
    struct Entry {
        openvdb::io::GridDescriptor descriptor;
        openvdb::GridBase::Ptr grid;
    };

    const std::string& name(std::size_t index) const { return entries_[index].descriptor.gridName(); }

    const Entry& load(const Entry& entry) {
        if (!inputHasGridOffsets()) return entry;
        entry.descriptor.seekToGrid(stream_);
        readGrid(entry.grid, entry.descriptor, stream_);
        return entry;
    }

    FileBuffer buffer_;
    openvdb::io::StreamMetadata::Ptr metadata_ = std::make_shared<openvdb::io::StreamMetadata>();
    std::istream stream_;
    std::vector<Entry> entries_;
};

class Writer : public openvdb::io::Archive {
public:
    void write_to(std::ostream& stream, const openvdb::GridBase::ConstPtr& grid) const {
        Archive::write(stream, openvdb::GridCPtrVec{grid}, true);
    }
};

Volume read_vdb(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context) {
    openvdb::initialize();
    const File file = File::open(path);
    try {
        if (options.frame != 0) throw Error("there is no frame {}; choose a grid with \"grid\"", options.frame);
        Reader reader(file);
        const std::size_t index =
            reader.find(options.grid, [&](const std::string& text) { context.warn(path.string() + ": " + text); });
        const openvdb::GridBase::Ptr grid = reader.grid(index);
        try {
            return from_grid(grid);
        } catch (const Error& error) {
            throw Error("grid {}: {}; the file has {}", index, error.what(), reader.listing());
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw Error("{}: the file is damaged, or its grid does not fit in memory", path.string());
    } catch (const std::exception& error) {
        throw Error("{}: {}", path.string(), error.what());
    }
}

void write_vdb(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& /*options*/,
               Context& context) {
    const openvdb::GridBase::ConstPtr source = natural_grid(volume);
    // Renderers look for these two names.
    const std::string name = volume.kind() == Kind::scalar ? "density"
                             : volume.kind() == Kind::sdf  ? "surface"
                                                           : std::string(name_of(volume.kind()));
    openvdb::MetaMap metadata = *source;
    if (source->getName().empty())
        metadata.insertMeta(openvdb::GridBase::META_GRID_NAME, openvdb::StringMetadata(name));
    std::ofstream stream;
    stream.exceptions(std::ios::badbit | std::ios::failbit);
    try {
        stream.open(context.create(path).path(), std::ios::binary);
        Writer().write_to(stream, source->copyGridReplacingMetadata(metadata));
        stream.close();
    } catch (const std::ios::failure&) {
        throw Error("{}: cannot be written: {}", path.string(), std::strerror(errno));
    }
}

} // namespace

VolumeFormat vdb_format() { return {read_vdb, write_vdb}; }

} // namespace voxflow::vdb
