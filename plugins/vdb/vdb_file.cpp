#include "vdb_file.hpp"

#include "file_buffer.hpp"

#include <voxflow/vdb.hpp>

#include <openvdb/io/Archive.h>
#include <openvdb/io/GridDescriptor.h>

#include <cstring>
#include <fstream>

namespace voxflow::vdb {
namespace {

/// Puts the file's name in front of what OpenVDB throws.
template <class Work>
auto naming(const File& file, Work&& work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw Error("{}: the file is damaged, or its grid does not fit in memory", file.name());
    } catch (const std::exception& error) {
        throw Error("{}: {}", file.name(), error.what());
    }
}

/// OpenVDB's own File class checks for neither a short file nor a full disk, so this drives its archive directly.
class Reader : public openvdb::io::Archive {
public:
    explicit Reader(const File& file) : file_(file), buffer_(file), stream_(&buffer_) {
        stream_.exceptions(std::ios::badbit | std::ios::failbit);
        openvdb::io::setStreamMetadataPtr(stream_, metadata_, false);
        readHeader(stream_);
        setFormatVersion(stream_);
        setLibraryVersion(stream_);
        setDataCompression(stream_);
        openvdb::MetaMap().readMeta(stream_);
        for (std::int32_t left = readGridCount(stream_); left > 0; --left) {
            Entry& entry = entries_.emplace_back();
            try {
                entry.grid = entry.descriptor.read(stream_);
            } catch (const openvdb::LookupError&) { // a type of some other program's, which need not spoil the rest
                if (!inputHasGridOffsets()) throw;
                std::array<std::int64_t, 3> offsets{}; // of the grid, its values and its end
                stream_.read(reinterpret_cast<char*>(offsets.data()), sizeof offsets);
                if (offsets.back() < stream_.tellg()) throw Error("the file is damaged: a grid ends before it starts");
                stream_.seekg(offsets.back());
                continue;
            }
            if (inputHasGridOffsets()) entry.descriptor.seekToEnd(stream_);
            else readGrid(entry.grid, entry.descriptor, stream_);
        }
    }

    /// `0 "density" (float), 1 "v" (vec3s)`.
    std::string listing() const {
        std::string text;
        for (std::size_t index = 0; index < entries_.size(); ++index)
            text += fmt::format("{}{} \"{}\" ({})", index > 0 ? ", " : "", index, name(index),
                                entries_[index].grid ? entries_[index].grid->valueType()
                                                     : entries_[index].descriptor.gridType());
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
        if (!entry.grid)
            throw Error("grids of type {} are not supported; the file has {}", entry.descriptor.gridType(), listing());
        if (!inputHasGridOffsets()) return entry;
        entry.descriptor.seekToGrid(stream_);
        const bool splittable =
            fileVersion() >= openvdb::OPENVDB_FILE_VERSION_NODE_MASK_COMPRESSION && !entry.descriptor.isInstance();
        const auto floats = openvdb::gridPtrCast<openvdb::FloatGrid>(entry.grid);
        if (splittable && floats) read_in_parallel(*floats);
        else readGrid(entry.grid, entry.descriptor, stream_);
        if (stream_.tellg() != entry.descriptor.getEndPos())
            throw Error("the file is damaged: a grid does not end where it should");
        return entry;
    }

    /// Does what `readGrid` does, but only steps over the leaves' values, and then has all threads decode them.
    void read_in_parallel(openvdb::FloatGrid& grid) {
        readGridCompression(stream_);
        grid.readMeta(stream_);
        for (const char* name : {"file_delayed_load", "file_compression", "file_mem_bytes"}) grid.removeMeta(name);
        openvdb::io::setGridClass(stream_, grid.getGridClass());
        grid.readTransform(stream_);
        grid.readTopology(stream_);
        const bool half = grid.saveFloatAsHalf();
        const openvdb::io::StreamMetadata plain = *metadata_;

        constexpr std::size_t batch = 512;
        std::vector<openvdb::FloatTree::LeafNodeType*> leaves;
        grid.tree().getNodes(leaves);
        std::vector<std::streampos> starts;
        metadata_->setSeekable(true);
        for (std::size_t index = 0; index < leaves.size(); ++index) {
            if (index % batch == 0) starts.push_back(stream_.tellg());
            const auto& mask = leaves[index]->getValueMask();
            mask.seek(stream_);
            openvdb::io::readCompressedValues<float>(stream_, nullptr, leaves[index]->size(), mask, half);
        }
        metadata_->setSeekable(false);

        parallel_for(starts.size(), [&](std::size_t part) {
            FileBuffer buffer(file_);
            std::istream stream(&buffer);
            auto own = std::make_shared<openvdb::io::StreamMetadata>(plain);
            stream.copyfmt(stream_); // the version, the compression and the background travel with a stream
            openvdb::io::setStreamMetadataPtr(stream, own, false);
            stream.seekg(starts[part]);
            naming(file_, [&] {
                for (std::size_t index = part * batch; index < std::min(leaves.size(), (part + 1) * batch); ++index)
                    leaves[index]->readBuffers(stream, half);
            });
        });
    }

    const File& file_;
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
    return naming(file, [&] {
        if (options.frame > 0) throw Error("there is no frame {}; choose a grid with \"grid\"", *options.frame);
        Reader reader(file);
        const std::size_t index =
            reader.find(options.grid, [&](const std::string& text) { context.warn(path.string() + ": " + text); });
        const openvdb::GridBase::Ptr grid = reader.grid(index);
        try {
            return from_grid(grid);
        } catch (const Error& error) {
            throw Error("grid {}: {}; the file has {}", index, error.what(), reader.listing());
        }
    });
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
