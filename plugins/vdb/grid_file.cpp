#include "vdb/grid_file.hpp"

#include "vdb/file_errors.hpp"
#include "vdb/points/point_layout.hpp"
#include "vdb/stored_tree.hpp"

#include <voxflow/vdb/vdb.hpp>

#include <openvdb/io/Compression.h>
#include <openvdb/io/GridDescriptor.h>

#include <sstream>

namespace voxflow::plugins::vdb {
namespace {

/// OpenVDB 13 writes this version of the format, which adds grids of this type and changes nothing else.
constexpr std::uint32_t newest_version = 225;
constexpr std::string_view half_grid_type = "Tree_half_5_4_3";
/// A grid's type ends in this if its reals are stored in 16 bits.
constexpr std::string_view half_suffix = "_HalfFloat";

std::string value_type_of(const std::string& type) {
    if (type == half_grid_type) return "half";
    if (type == point_grid_type) return "points";
    return openvdb::GridBase::isRegistered(type) ? openvdb::GridBase::createGrid(type)->valueType() : type;
}

/// Reads a transform, and returns whether it is a frustum.
bool step_over_transform(FileStream& stream) {
    for (bool is_frustum = false;; is_frustum = true) {
        const std::uint64_t start = stream.position();
        if (stream.read_text() != openvdb::math::NonlinearFrustumMap::mapType()) {
            stream.move_to(start);
            openvdb::math::Transform().read(stream);
            return is_frustum;
        }
        // A frustum has a box, a taper and a depth, and then a second map.
        stream.skip(8 * sizeof(double));
    }
}

} // namespace

openvdb::GridBase::Ptr StoredGrid::header() const {
    const std::string known = place.half_grid ? openvdb::FloatGrid::gridType() : type;
    if (!openvdb::GridBase::isRegistered(known)) return nullptr;
    auto grid = openvdb::GridBase::createGrid(known);
    insert_entries(*grid, metadata);
    if (grid->saveFloatAsHalf() != half_floats) grid->setSaveFloatAsHalf(half_floats);
    if (is_frustum) return grid;
    std::istringstream stream(transform);
    openvdb::io::setVersion(stream, {}, place.file_version);
    grid->readTransform(stream);
    return grid;
}

openvdb::GridBase::Ptr StoredGrid::loaded() const {
    auto grid = header();
    FileStream stream(*place.file, place.topology);
    openvdb::io::setVersion(stream, {}, place.file_version);
    openvdb::io::setDataCompression(stream, place.compression);
    // The leaves of a point grid keep their place between passes in this.
    auto passes = std::make_shared<openvdb::io::StreamMetadata>(stream);
    openvdb::io::setStreamMetadataPtr(stream, passes, false);
    grid->readTopology(stream);
    grid->readBuffers(stream);
    return grid;
}

std::optional<TreePlace> StoredGrid::located() const {
    if (type == point_grid_type) return located_point_tree(place);
    const auto grid = header();
    return grid ? located_volume_tree(*grid, place) : std::nullopt;
}

GridFile::GridFile(const std::filesystem::path& path) : file_(std::make_shared<const File>(File::open(path))) {
    openvdb::initialize();
    blaming_file(*file_, [&] {
        FileStream stream(*file_, 0);
        read_header(stream);
        metadata_ = stream.read_metadata();
        unseen_ = std::max(0, stream.read_plain<std::int32_t>());
        while (unseen_ > 0) {
            descriptors_.push_back(read_descriptor(stream));
            names_.push_back(openvdb::io::GridDescriptor::stripSuffix(descriptors_.back().unique_name));
            --unseen_;
            if (unseen_ > 0 && !step_over_last(stream)) break;
        }
    });
}

void GridFile::read_header(FileStream& stream) {
    using namespace openvdb;
    if (stream.read_plain<std::int64_t>() != OPENVDB_MAGIC) throw Error("not a VDB file");
    version_ = stream.read_plain<std::uint32_t>();
    if (version_ < OPENVDB_FILE_VERSION_FLOAT_FRUSTUM_BBOX)
        throw Error(
            "its format is version {}, and 221 is the oldest that is read; have OpenVDB 12 or older save it again",
            version_);
    stream.skip(2 * sizeof(std::uint32_t)); // This is the version of the library.
    has_offsets_ = stream.read_plain<bool>();
    if (version_ < OPENVDB_FILE_VERSION_NODE_MASK_COMPRESSION)
        compression_ = stream.read_plain<bool>() ? openvdb::io::COMPRESS_ZIP : openvdb::io::COMPRESS_NONE;
    stamp_ = stream.read_bytes(36) + fmt::format(" {}", file_->size()); // The first part is the UUID.
}

GridFile::Descriptor GridFile::read_descriptor(FileStream& stream) const {
    Descriptor descriptor{stream.read_text(), stream.read_text(), stream.read_text()};
    descriptor.half_floats = descriptor.type.ends_with(half_suffix);
    if (descriptor.half_floats) descriptor.type.resize(descriptor.type.size() - half_suffix.size());
    const auto positions = stream.read_plain<std::array<std::uint64_t, 3>>();
    descriptor.start = has_offsets_ ? positions[0] : stream.position();
    if (has_offsets_) std::tie(descriptor.leaves, descriptor.end) = std::pair(positions[1], positions[2]);
    return descriptor;
}

/// Moves to the next descriptor, and returns whether that could be found. A file that was written to a pipe does not
/// say where it is, so the tree before it must be gone through.
bool GridFile::step_over_last(FileStream& stream) {
    Descriptor& last = descriptors_.back();
    if (!has_offsets_) {
        const StoredGrid own = own_part(descriptors_.size() - 1);
        if (!last.parent.empty()) {
            last.end = own.place.topology;
        } else {
            const auto place = own.located();
            if (!place) return false;
            last.leaves = place->leaves;
            last.end = place->end;
        }
    }
    if (last.end < stream.position()) throw Error("the file is damaged: a grid ends before it starts");
    stream.move_to(last.end);
    return true;
}

/// Reads all that a grid has before its tree: the compression, the metadata and the transform.
StoredGrid GridFile::own_part(std::size_t index) const {
    const Descriptor& descriptor = descriptors_.at(index);
    FileStream stream(*file_, descriptor.start);
    openvdb::io::setVersion(stream, {}, version_);
    const std::uint32_t compression = compression_ ? *compression_ : stream.read_plain<std::uint32_t>();
    StoredGrid grid;
    grid.type = descriptor.type;
    grid.metadata = stream.read_metadata();
    // This entry says where each leaf is, to a reader that skips them. Readers do without it.
    std::erase_if(grid.metadata,
                  [](const MetadataEntry& entry) { return entry.name == openvdb::GridBase::META_FILE_DELAYED_LOAD; });
    const std::uint64_t transform = stream.position();
    grid.is_frustum = step_over_transform(stream);
    const std::uint64_t topology = stream.position();
    stream.move_to(transform);
    grid.transform = stream.read_bytes(topology - transform);
    grid.owner = index;
    grid.half_floats = descriptor.half_floats;
    grid.place = {file_,    topology,    descriptor.leaves,          descriptor.end,
                  version_, compression, grid.type == half_grid_type};
    return grid;
}

StoredGrid GridFile::grid(std::size_t index) const {
    StoredGrid grid = own_part(index);
    const std::string& parent = descriptors_[index].parent;
    if (parent.empty()) return grid;
    const auto found = std::ranges::find_if(descriptors_, [&](const Descriptor& other) {
        return other.unique_name == parent && other.parent.empty() && other.type == grid.type;
    });
    if (found == descriptors_.end()) throw Error("the grid shares its voxels with a grid that the file does not hold");
    const StoredGrid owner = own_part(std::size_t(found - descriptors_.begin()));
    grid.owner = owner.owner;
    grid.half_floats = owner.half_floats;
    grid.place = owner.place;
    return grid;
}

GridFile::Content GridFile::content(std::size_t index) const {
    return descriptors_.at(index).type == point_grid_type ? Content::points : Content::volume;
}

std::string GridFile::value_type(std::size_t index) const { return value_type_of(descriptors_.at(index).type); }

std::string GridFile::listing() const {
    std::string text;
    for (std::size_t index = 0; index < names_.size(); ++index)
        text += fmt::format("{}{} \"{}\" ({})", index > 0 ? ", " : "", index, names_[index], value_type(index));
    if (unseen_ > 0)
        text += fmt::format(" and {} more, out of reach behind it as the file was written to a pipe", unseen_);
    return text;
}

std::size_t GridFile::find(const std::optional<std::string>& wanted, Content content, const Warn& warn) const {
    if (names_.empty()) throw Error("the file holds no grid");
    std::vector<std::size_t> named, suitable;
    for (std::size_t index = 0; index < names_.size(); ++index) {
        if (wanted && names_[index] != wanted) continue;
        named.push_back(index);
        if (this->content(index) == content) suitable.push_back(index);
    }
    if (suitable.size() > 1 || (!wanted && !suitable.empty() && unseen_ > 0))
        warn(fmt::format("grid {} is read; choose with \"grid\" among {}", suitable.front(), listing()));
    if (!named.empty()) return suitable.empty() ? named.front() : suitable.front();
    for (std::size_t index = 0; index < names_.size(); ++index)
        if (std::to_string(index) == wanted) return index;
    throw Error("there is no grid \"{}\"; the file has {}", *wanted, listing());
}

std::size_t GridFile::choose(const std::optional<std::string>& wanted, Content content, const Warn& warn) const {
    if (version_ > newest_version)
        warn(fmt::format("its format is version {}, and is read as {}, the newest that is known; check the result",
                         version_, newest_version));
    const std::size_t index = find(wanted, content, warn);
    if (this->content(index) != content)
        throw Error("grid {} holds {}; the file has {}", index,
                    content == Content::volume ? "points, which read_mesh reads" : "a volume, which read_volume reads",
                    listing());
    if (own_part(index).is_frustum)
        throw Error("grid {} \"{}\" has a frustum transform, and only linear ones are supported; resample it first, "
                    "as Houdini's VDB Resample and OpenVDB's resampleToMatch do",
                    index, names_[index]);
    return index;
}

} // namespace voxflow::plugins::vdb
