#include "vdb/vdb_file.hpp"

#include "vdb/file_buffer.hpp"
#include "vdb/stored_tree.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/vdb/vdb.hpp>

#include <openvdb/io/Archive.h>
#include <openvdb/io/GridDescriptor.h>

namespace voxflow::plugins::vdb {
namespace {

/// OpenVDB's own readers do not notice a short file, and allocate whatever length a file states. So this drives its
/// archive directly, and never lets it read a tree.
class Reader : public openvdb::io::Archive {
public:
    explicit Reader(std::shared_ptr<const File> file) : file_(std::move(file)), buffer_(*file_), stream_(&buffer_) {
        stream_.exceptions(std::ios::badbit | std::ios::failbit);
        openvdb::io::setStreamMetadataPtr(stream_, metadata_, false);
        readHeader(stream_);
        if (fileVersion() < openvdb::OPENVDB_FILE_VERSION_FLOAT_FRUSTUM_BBOX)
            throw Error(
                "its format is version {}, and 221 is the oldest that is read; have OpenVDB 12 or older save it again",
                fileVersion());
        setFormatVersion(stream_);
        setLibraryVersion(stream_);
        setDataCompression(stream_);
        read_metadata();
        unseen_ = readGridCount(stream_);
        while (unseen_ > 0) {
            Entry& entry = entries_.emplace_back(read_entry());
            if (--unseen_ > 0 && !step_over(entry)) break;
        }
    }

    /// `0 "density" (float), 1 "v" (vec3s)`.
    std::string listing() const {
        std::string text;
        for (std::size_t index = 0; index < entries_.size(); ++index)
            text += fmt::format("{}{} \"{}\" ({})", index > 0 ? ", " : "", index, name(index),
                                entries_[index].grid ? entries_[index].grid->valueType()
                                                     : entries_[index].descriptor.gridType());
        if (unseen_ > 0)
            text += fmt::format(" and {} more, out of reach behind it as the file was written to a pipe", unseen_);
        return text;
    }

    /// The first grid with this name, or else the one with this index.
    std::size_t find(const std::optional<std::string>& wanted, const std::function<void(std::string)>& warn) const {
        if (entries_.empty()) throw Error("the file holds no grid");
        std::vector<std::size_t> found;
        for (std::size_t index = 0; index < entries_.size(); ++index)
            if (!wanted || name(index) == wanted) found.push_back(index);
        if (found.size() > 1 || (!wanted && unseen_ > 0))
            warn(fmt::format("grid {} is read; choose with \"grid\" among {}", found.front(), listing()));
        if (!found.empty()) return found.front();
        for (std::size_t index = 0; index < entries_.size(); ++index)
            if (std::to_string(index) == wanted) return index;
        throw Error("there is no grid \"{}\"; the file has {}", *wanted, listing());
    }

    Volume volume(std::size_t index) {
        Entry& entry = entries_[index];
        if (!entry.grid)
            throw Error("grids of type {} are not supported; the file has {}", entry.descriptor.gridType(), listing());
        Entry& owner = owner_of(entry);
        if (!is_scalar(*entry.grid))
            throw Error(
                "grid {}: its values are of type {}, and only single numbers and masks are supported; the file has {}",
                index, entry.grid->valueType(), listing());
        const TreePlace place = read_description(owner);
        if (&owner != &entry) read_description(entry), entry.grid->setSaveFloatAsHalf(owner.grid->saveFloatAsHalf());
        if (entry.frustum) throw Error("the grid's transform is a frustum, and only linear ones are supported");
        return stored_volume(entry.grid, place);
    }

private:
    struct Entry {
        openvdb::io::GridDescriptor descriptor;
        openvdb::GridBase::Ptr grid; ///< none for a type of some other program's
        bool frustum = false;
    };

    const std::string& name(std::size_t index) const { return entries_[index].descriptor.gridName(); }

    static bool is_scalar(const openvdb::GridBase& grid) {
        using namespace openvdb;
        return grid.apply<TypeList<FloatGrid, DoubleGrid, Int32Grid, Int64Grid, MaskGrid, BoolGrid>>(
            [](const auto&) {});
    }

    /// The grid that has the voxels of this one.
    Entry& owner_of(Entry& entry) {
        if (!entry.descriptor.isInstance()) return entry;
        for (Entry& parent : entries_)
            if (parent.descriptor.uniqueName() == entry.descriptor.instanceParentName() &&
                !parent.descriptor.isInstance() && parent.descriptor.gridType() == entry.descriptor.gridType())
                return parent;
        throw Error("the grid shares its voxels with a grid that the file does not hold");
    }

    Entry read_entry() {
        Entry entry;
        peek_texts(3);
        try {
            entry.grid = entry.descriptor.read(stream_);
        } catch (const openvdb::LookupError&) {    // which need not spoil the other grids
            std::array<std::int64_t, 3> offsets{}; // of the grid, its values and its end
            stream_.read(reinterpret_cast<char*>(offsets.data()), sizeof offsets);
            entry.descriptor.setEndPos(offsets.back());
        }
        if (!inputHasGridOffsets()) entry.descriptor.setGridPos(stream_.tellg());
        return entry;
    }

    /// Goes to the next entry, if it can be found. A file that was written to a pipe does not say where that is.
    bool step_over(Entry& entry) {
        if (inputHasGridOffsets()) {
            if (entry.descriptor.getEndPos() < stream_.tellg())
                throw Error("the file is damaged: a grid ends before it starts");
            entry.descriptor.seekToEnd(stream_);
            return true;
        }
        if (!entry.grid) return false;
        const TreePlace place = read_description(entry);
        const auto end = entry.descriptor.isInstance() ? place.topology : end_of_tree(*entry.grid, place);
        if (end) stream_.seekg(std::streamoff(*end));
        return end.has_value();
    }

    /// All that comes before the tree.
    TreePlace read_description(Entry& entry) {
        entry.descriptor.seekToGrid(stream_);
        readGridCompression(stream_);
        entry.grid->insertMeta(read_metadata());
        while (peek_texts(1) == openvdb::math::NonlinearFrustumMap::mapType()) {
            entry.frustum = true;
            read_text();
            stream_.seekg(8 * sizeof(double), std::ios::cur); // its box, taper and depth; a second map follows
        }
        entry.grid->readTransform(stream_);
        return {file_,
                buffer_.position(),
                std::uint64_t(entry.descriptor.getBlockPos()),
                std::uint64_t(entry.descriptor.getEndPos()),
                fileVersion(),
                openvdb::io::getDataCompression(stream_)};
    }

    std::string read_text() {
        std::uint32_t length = 0;
        stream_.read(reinterpret_cast<char*>(&length), sizeof length);
        stream_.seekg(length, std::ios::cur).seekg(-std::streamoff(length), std::ios::cur);
        std::string text(length, 0);
        stream_.read(text.data(), length);
        return text;
    }

    /// Makes sure that the next texts are within the file, and returns the last.
    std::string peek_texts(int count) {
        const auto start = stream_.tellg();
        std::string text;
        for (; count > 0; --count) text = read_text();
        stream_.seekg(start);
        return text;
    }

    /// Only the two types that tell something about a volume.
    openvdb::MetaMap read_metadata() {
        openvdb::MetaMap metadata;
        std::uint32_t count = 0;
        for (stream_.read(reinterpret_cast<char*>(&count), sizeof count); count > 0; --count) {
            const std::string name = read_text(), type = read_text(), value = read_text();
            if (name.empty() || name == openvdb::GridBase::META_SAVE_HALF_FLOAT) continue; // the descriptor has that
            if (type == "string") metadata.insertMeta(name, openvdb::StringMetadata(value));
            if (type == "vec3i" && value.size() == sizeof(Index3))
                metadata.insertMeta(
                    name, openvdb::Vec3IMetadata(openvdb::Vec3i(from_bytes<std::array<int, 3>>(value).data())));
        }
        return metadata;
    }

    std::shared_ptr<const File> file_;
    FileBuffer buffer_;
    openvdb::io::StreamMetadata::Ptr metadata_ = std::make_shared<openvdb::io::StreamMetadata>();
    std::istream stream_;
    std::vector<Entry> entries_;
    std::int32_t unseen_ = 0; ///< grids that are not among the entries
};

} // namespace

Volume read_vdb(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context) {
    openvdb::initialize();
    const auto file = std::make_shared<const File>(File::open(path));
    return naming(*file, [&] {
        if (options.frame > 0) throw Error("there is no frame {}; choose a grid with \"grid\"", *options.frame);
        Reader reader(file);
        return reader.volume(
            reader.find(options.grid, [&](const std::string& text) { context.warn(path.string() + ": " + text); }));
    });
}

} // namespace voxflow::plugins::vdb
