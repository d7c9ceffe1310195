#include "vdb/vdb_file.hpp"

#include "vdb/file_buffer.hpp"
#include "vdb/file_errors.hpp"
#include "vdb/stored_tree.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/unused_options.hpp>

#include <openvdb/io/Compression.h>
#include <openvdb/io/GridDescriptor.h>

namespace voxflow::plugins::vdb {
namespace {

/// OpenVDB 13 writes this version of the format, which adds grids of this type and changes nothing else.
constexpr std::uint32_t newest_version = 225;
constexpr std::string_view half_grid_type = "Tree_half_5_4_3";

/// Lists the grids of a file, and makes a volume of one of them. OpenVDB's own readers do not notice a short file,
/// allocate whatever length a file states, and print on standard output when a file is newer than they are. So this
/// class leaves only descriptors and transforms to OpenVDB.
class Reader {
public:
    explicit Reader(std::shared_ptr<const File> file) : file_(std::move(file)), buffer_(*file_), stream_(&buffer_) {
        stream_.exceptions(std::ios::badbit | std::ios::failbit);
        read_header();
        read_metadata();
        unseen_ = read_plain<std::int32_t>();
        while (unseen_ > 0) {
            Entry& entry = entries_.emplace_back(read_entry());
            --unseen_;
            if (unseen_ > 0 && !step_over(entry)) break;
        }
    }

    std::uint32_t version() const { return version_; }

    /// Lists the grids for a message, as in `0 "density" (float), 1 "v" (vec3s)`.
    std::string listing() const {
        std::string text;
        for (std::size_t index = 0; index < entries_.size(); ++index)
            text += fmt::format("{}{} \"{}\" ({})", index > 0 ? ", " : "", index, name(index),
                                entries_[index].value_type());
        if (unseen_ > 0)
            text += fmt::format(" and {} more, out of reach behind it as the file was written to a pipe", unseen_);
        return text;
    }

    /// Returns the index of the first grid that has the wanted name, or else of the grid that has it as its index. If
    /// no grid is wanted, the first is taken. It warns if another grid might have been meant.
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
        if (&owner != &entry) {
            read_description(entry);
            entry.grid->setSaveFloatAsHalf(owner.grid->saveFloatAsHalf());
        }
        if (entry.frustum) throw Error("the grid's transform is a frustum, and only linear ones are supported");
        return stored_volume(entry.grid, place);
    }

private:
    struct Entry {
        openvdb::io::GridDescriptor descriptor;
        /// The grid has no voxels. A float grid stands in for a half grid. It is null for another type that OpenVDB
        /// does not know.
        openvdb::GridBase::Ptr grid;
        bool frustum = false;

        bool is_half_grid() const { return descriptor.gridType() == half_grid_type; }
        std::string value_type() const {
            return is_half_grid() ? "half" : grid ? grid->valueType() : descriptor.gridType();
        }
    };

    template <class T>
    T read_plain() {
        T value{};
        stream_.read(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }

    /// Reads the file's header, and tells the stream the versions that it states.
    void read_header() {
        using namespace openvdb;
        if (read_plain<std::int64_t>() != OPENVDB_MAGIC) throw Error("not a VDB file");
        version_ = read_plain<std::uint32_t>();
        if (version_ < OPENVDB_FILE_VERSION_FLOAT_FRUSTUM_BBOX)
            throw Error(
                "its format is version {}, and 221 is the oldest that is read; have OpenVDB 12 or older save it again",
                version_);
        const auto library = read_plain<std::array<std::uint32_t, 2>>();
        openvdb::io::setVersion(stream_, {library[0], library[1]}, version_);
        has_offsets_ = read_plain<char>() != 0;
        if (!compresses_by_grid() && read_plain<char>() != 0) compression_ = openvdb::io::COMPRESS_ZIP;
        read_plain<std::array<char, 36>>(); // This is the UUID.
    }

    /// Tells whether each grid says how it is compressed. Otherwise the file's header does.
    bool compresses_by_grid() const { return version_ >= openvdb::OPENVDB_FILE_VERSION_NODE_MASK_COMPRESSION; }

    const std::string& name(std::size_t index) const { return entries_[index].descriptor.gridName(); }

    static bool is_scalar(const openvdb::GridBase& grid) {
        return grid.apply<ScalarGrids>([](const auto&) {});
    }

    /// Returns the grid that stores the voxels of this one. That is another grid only if this one is an instance.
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
        peek_texts(3); // These are the grid's name, its type and the name of its parent.
        try {
            entry.grid = entry.descriptor.read(stream_);
        } catch (const openvdb::LookupError&) {
            // A grid of an unknown type need not spoil the others. Its descriptor ends with the positions of the grid,
            // of its values and of its end.
            entry.descriptor.setGridPos(read_plain<std::int64_t>());
            entry.descriptor.setBlockPos(read_plain<std::int64_t>());
            entry.descriptor.setEndPos(read_plain<std::int64_t>());
        }
        if (entry.is_half_grid()) entry.grid = openvdb::GridBase::createGrid(openvdb::FloatGrid::gridType());
        if (!has_offsets_) entry.descriptor.setGridPos(stream_.tellg());
        return entry;
    }

    /// Moves to the next entry, and returns whether that could be found. A file that was written to a pipe does not say
    /// where it is, so the tree before it must be stepped over.
    bool step_over(Entry& entry) {
        if (has_offsets_) {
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

    /// Reads all that a grid has before its tree: the compression, the metadata and the transform.
    TreePlace read_description(Entry& entry) {
        entry.descriptor.seekToGrid(stream_);
        if (compresses_by_grid()) compression_ = read_plain<std::uint32_t>();
        entry.grid->insertMeta(read_metadata());
        while (peek_texts(1) == openvdb::math::NonlinearFrustumMap::mapType()) {
            entry.frustum = true;
            read_text();
            // A frustum has a box, a taper and a depth, and then a second map.
            stream_.seekg(8 * sizeof(double), std::ios::cur);
        }
        entry.grid->readTransform(stream_);
        return {file_,
                buffer_.position(),
                std::uint64_t(entry.descriptor.getBlockPos()),
                std::uint64_t(entry.descriptor.getEndPos()),
                version_,
                compression_,
                entry.is_half_grid()};
    }

    /// Reads a string that is stored as its length and its bytes.
    std::string read_text() {
        const auto length = read_plain<std::uint32_t>();
        // Seeking to its end and back throws if the length is past the file's, before any memory is taken for it.
        stream_.seekg(length, std::ios::cur).seekg(-std::streamoff(length), std::ios::cur);
        std::string text(length, 0);
        stream_.read(text.data(), length);
        return text;
    }

    /// Makes sure that the next strings are within the file, and returns the last of them. The stream stays where it
    /// is.
    std::string peek_texts(int count) {
        const auto start = stream_.tellg();
        std::string text;
        for (; count > 0; --count) text = read_text();
        stream_.seekg(start);
        return text;
    }

    /// Reads a list of metadata. It keeps only strings and integer vectors, the two types that describe a volume.
    openvdb::MetaMap read_metadata() {
        openvdb::MetaMap metadata;
        for (auto count = read_plain<std::uint32_t>(); count > 0; --count) {
            const std::string name = read_text(), type = read_text(), value = read_text();
            // The descriptor has said already whether reals are stored in 16 bits.
            if (name.empty() || name == openvdb::GridBase::META_SAVE_HALF_FLOAT) continue;
            if (type == "string") metadata.insertMeta(name, openvdb::StringMetadata(value));
            if (type == "vec3i" && value.size() == sizeof(Index3))
                metadata.insertMeta(
                    name, openvdb::Vec3IMetadata(openvdb::Vec3i(from_bytes<std::array<int, 3>>(value).data())));
        }
        return metadata;
    }

    std::shared_ptr<const File> file_;
    FileBuffer buffer_;
    std::istream stream_;
    std::uint32_t version_ = 0, compression_ = openvdb::io::COMPRESS_NONE;
    /// The descriptors say where their grids are, as they do unless the file was written to a pipe.
    bool has_offsets_ = false;
    std::vector<Entry> entries_;
    /// The file has this many more grids than there are entries.
    std::int32_t unseen_ = 0;
};

} // namespace

Volume read_vdb(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context) {
    openvdb::initialize();
    const auto file = std::make_shared<const File>(File::open(path));
    return blaming_file(*file, [&] {
        if (options.frame > 0) throw Error("there is no frame {}; choose a grid with \"grid\"", *options.frame);
        for (const std::string& warning : unused_options(path, options, {.grid = true, .frame = true}))
            context.warn(warning);
        const auto warn = [&](const std::string& text) { context.warn(path.string() + ": " + text); };
        Reader reader(file);
        if (reader.version() > newest_version)
            warn(fmt::format("its format is version {}, and is read as {}, the newest that is known; check the result",
                             reader.version(), newest_version));
        return reader.volume(reader.find(options.grid, warn));
    });
}

} // namespace voxflow::plugins::vdb
