#include "vdb/points/point_layout.hpp"

#include "vdb/stored_tree.hpp"

#include <openvdb/points/AttributeArray.h>

/// A file has the leaves of a point grid in several passes, each of which goes through all of them. For n attributes:
///
///     1 pass       has the length of each leaf's offsets, which say where the points of each voxel end.
///     1 pass       has the names and types of the attributes, once or for each leaf, and the size of each array.
///     n passes     have the sizes of the pages into which the arrays of one attribute are packed.
///     1 pass       has the offsets.
///     n passes     have the pages, or the arrays if they are not packed.
namespace voxflow::plugins::vdb {
namespace {

using openvdb::points::AttributeArray;

class PointLayout {
public:
    PointLayout(const File& file, const PointTopology& topology) : stream_(file, topology.end) {
        const int passes = stream_.read_plain<std::uint16_t>();
        if (topology.leaf_count == 0) return;
        require(passes >= 6);
        stream_.skip(std::int64_t(topology.leaf_count * sizeof(std::uint16_t)));
        arrays_.resize(std::size_t(passes - 4) / 2);
        for (std::uint64_t leaf = 0; leaf < topology.leaf_count; ++leaf) read_array_sizes();
        for (auto& arrays : arrays_) read_page_sizes(arrays);
        for (std::uint64_t leaf = 0; leaf < topology.leaf_count; ++leaf) skip_offsets();
        for (const auto& arrays : arrays_)
            for (const Array& array : arrays) skip_data(array);
    }

    std::uint64_t end() const { return stream_.position(); }

private:
    struct Array {
        std::int64_t bytes = 0;
        bool is_uniform = false, is_paged = false;
        /// The first array of a page has its length in the file, which is negative if it is not compressed.
        std::int32_t page_length = 0;
    };

    void require(bool holds) const {
        if (!holds)
            throw Error("the file is damaged: the points before byte {} do not fit together", stream_.position());
    }

    /// Reads the types of the attributes, their names, the groups and the metadata.
    void read_descriptor() {
        const auto count = stream_.read_plain<std::uint64_t>();
        require(count <= arrays_.size());
        value_sizes_.clear();
        for (std::uint64_t index = 0; index < count; ++index) {
            const openvdb::NamePair type{stream_.read_text(), stream_.read_text()};
            if (!AttributeArray::isRegistered(type))
                throw Error("the points have an attribute of type {} with the codec {}, which OpenVDB does not know",
                            type.first, type.second);
            value_sizes_.push_back(AttributeArray::create(type, 1)->storageTypeSize());
        }
        for (std::uint64_t index = 0; index < count; ++index) {
            stream_.read_text();
            require(stream_.read_plain<std::uint64_t>() < count);
        }
        for (auto groups = stream_.read_plain<std::uint64_t>(); groups > 0; --groups) {
            stream_.read_text();
            stream_.skip(sizeof(std::uint64_t));
        }
        for (const MetadataEntry& entry : stream_.read_metadata())
            require(entry.type == "string" || !openvdb::Metadata::isRegisteredType(entry.type) ||
                    openvdb::Metadata::createMetadata(entry.type)->size() == entry.bytes.size());
    }

    void read_array_sizes() {
        if (!shares_descriptor_) {
            const auto flags = stream_.read_plain<std::uint8_t>();
            shares_descriptor_ = (flags & 1) != 0;
            read_descriptor();
            // This flag announces bytes for later versions of OpenVDB.
            if ((flags & 2) != 0) stream_.skip(stream_.read_plain<std::int64_t>() & INT64_MAX);
        }
        for (std::size_t attribute = 0; attribute < value_sizes_.size(); ++attribute) {
            // The stated length counts the next three fields too.
            const std::uint64_t bytes = stream_.read_plain<std::uint64_t>() - 6;
            const auto flags = stream_.read_plain<std::uint8_t>(), form = stream_.read_plain<std::uint8_t>();
            const std::uint64_t size = stream_.read_plain<std::uint32_t>();
            const std::uint64_t stride =
                (form & AttributeArray::WRITESTRIDED) != 0 ? stream_.read_plain<std::uint32_t>() : 1;
            const bool is_uniform = (form & AttributeArray::WRITEUNIFORM) != 0;
            // Where the stride varies, its field has the number of all values.
            const std::uint64_t values = (flags & AttributeArray::CONSTANTSTRIDE) != 0 ? size * stride : stride;
            require(values > 0 && values <= INT32_MAX && bytes <= INT32_MAX &&
                    bytes == (is_uniform ? 1 : values) * value_sizes_[attribute]);
            arrays_[attribute].push_back({std::int64_t(bytes), is_uniform, (form & AttributeArray::WRITEPAGED) != 0});
        }
    }

    void read_page_sizes(std::vector<Array>& arrays) {
        std::int64_t room = 0;
        for (Array& array : arrays) {
            if (!array.is_paged) continue;
            if (room == 0) {
                array.page_length = stream_.read_plain<std::int32_t>();
                room = array.page_length > 0 ? stream_.read_plain<std::int32_t>() : -std::int64_t{array.page_length};
            }
            room -= array.bytes;
            require(room >= 0);
        }
        require(room == 0);
    }

    void skip_offsets() {
        stream_.skip(SparseBlock::leaf_voxels / 8); // These are the active states.
        const auto length = stream_.read_plain<std::uint16_t>();
        if (length == UINT16_MAX) stream_.skip(SparseBlock::leaf_voxels * sizeof(std::uint32_t));
        else require(stream_.skip_blosc(length));
    }

    void skip_data(const Array& array) {
        if (!array.is_paged) {
            // A flag says whether Blosc has compressed the array, which it does only in pages.
            require(array.is_uniform || !stream_.read_plain<bool>());
            stream_.skip(array.bytes);
        } else if (array.page_length > 0) {
            require(stream_.skip_blosc(array.page_length));
        } else {
            stream_.skip(-std::int64_t{array.page_length});
        }
    }

    FileStream stream_;
    bool shares_descriptor_ = false;
    /// A value of each attribute of the latest descriptor takes this many bytes.
    std::vector<std::uint64_t> value_sizes_;
    /// This has a list for each attribute, with its array in each leaf.
    std::vector<std::vector<Array>> arrays_;
};

} // namespace

TreePlace located_point_tree(TreePlace place) {
    if (place.file_version < openvdb::OPENVDB_FILE_VERSION_MULTIPASS_IO)
        throw Error("its points are in version {} of the format, and 224 is the oldest that is read",
                    place.file_version);
    const PointTopology topology = point_topology(place);
    const std::uint64_t end = PointLayout(*place.file, topology).end();
    if (place.end != 0 && place.end != end) throw Error("the file is damaged: a grid does not end where it should");
    place.leaves = topology.end;
    place.end = end;
    return place;
}

} // namespace voxflow::plugins::vdb
