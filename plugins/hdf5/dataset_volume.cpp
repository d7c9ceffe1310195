#include "hdf5/dataset_volume.hpp"

#include "hdf5/filters.hpp"

#include <voxflow/core/files.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/storage/chunked_volume.hpp>

namespace voxflow::plugins::hdf5 {
namespace {

using Extents = std::vector<hsize_t>;

struct StoredType {
    SampleType type = SampleType::uint8;
    /// This is empty for a type that only the library can convert, such as a half float.
    std::optional<std::endian> endian;
};

/// An enumeration, which is how h5py stores booleans, counts as its integers.
StoredType stored_type_of(hid_t dataset) {
    const Handle declared(H5Dget_type(dataset));
    const Handle type(H5Tget_class(declared) == H5T_ENUM ? H5Tget_super(declared) : H5Tcopy(declared));
    const H5T_class_t sort = H5Tget_class(type);
    const std::size_t size = H5Tget_size(type);
    if ((sort != H5T_INTEGER && sort != H5T_FLOAT) || size > 16 || size == 0)
        throw Error("its samples are no integers or floats");
    const std::size_t bits = 8 * std::clamp<std::size_t>(std::bit_ceil(size), sort == H5T_FLOAT ? 4 : 1, 8);
    const char* family = sort == H5T_FLOAT ? "float" : H5Tget_sign(type) == H5T_SGN_NONE ? "uint" : "int";
    StoredType stored{sample_type_named(fmt::format("{}{}", family, bits)).value_or(SampleType::float64), std::nullopt};
    for (const std::endian endian : {std::endian::little, std::endian::big})
        if (H5Tequal(type, library_type(stored.type, endian)) > 0) stored.endian = endian;
    return stored;
}

/// Returns the filters if they are a shuffle of whole samples, a deflate, or both in that order. Throws for a filter
/// that the library does not have either.
std::optional<Filters> own_filters(hid_t properties, std::size_t sample_size) {
    Filters filters;
    bool are_own = true;
    const auto count = unsigned(checked(H5Pget_nfilters(properties)));
    for (unsigned index = 0; index < count; ++index) {
        std::array<char, 64> name{};
        unsigned flags = 0, first_value = 0;
        std::size_t values = 1;
        const H5Z_filter_t id = checked(
            H5Pget_filter2(properties, index, &flags, &values, &first_value, name.size() - 1, name.data(), nullptr));
        constexpr H5Z_filter_t lzf_filter = 32000;
        if (H5Zfilter_avail(id) <= 0)
            throw Error(
                "it needs the filter {} (\"{}\"), which the HDF5 library lacks; name the folder of that filter's "
                "plugin in HDF5_PLUGIN_PATH, or convert the file with h5repack{}",
                id, name.data(), id == lzf_filter ? ". Debian's package hdf5-plugin-lzf has the plugin" : "");
        if (id == H5Z_FILTER_SHUFFLE && index == 0 && first_value == sample_size) filters.shuffles = true;
        else if (id == H5Z_FILTER_DEFLATE && index + 1 == count) filters.deflates = true;
        else are_own = false;
    }
    return are_own && count > 0 ? std::optional(filters) : std::nullopt;
}

/// Returns the last three extents as x, y and z. Throws if they are past the limits of a lattice.
Index3 last_three(const Extents& extents) {
    Vec3 size = Vec3::all(1);
    for (std::size_t axis = 0; axis < std::min<std::size_t>(extents.size(), 3); ++axis)
        size[int(axis)] = double(extents[extents.size() - 1 - axis]);
    return checked_bounds(size).max + Index3::all(1);
}

/// Replaces the last three extents, or as many as there are.
Extents ending_in(Extents extents, Index3 last) {
    for (std::size_t axis = 0; axis < std::min<std::size_t>(extents.size(), 3); ++axis)
        extents[extents.size() - 1 - axis] = hsize_t(last[int(axis)]);
    return extents;
}

/// Fetches the chunks of one frame. A dataset without chunks is cut into slices. It is safe from any thread.
class FrameChunks {
public:
    FrameChunks(Handle dataset, std::string name, hsize_t frame)
        : dataset_(std::move(dataset)), name_(std::move(name)), shape_(shape_of(dataset_)), first_(shape_.size()),
          bounds_(Box::of_size(last_three(shape_))), stored_(stored_type_of(dataset_)) {
        for (std::size_t axis = shape_.size() - std::min<std::size_t>(shape_.size(), 3); axis-- > 0;
             frame /= shape_[axis])
            first_[axis] = frame % shape_[axis];
        const Handle properties(H5Dget_create_plist(dataset_));
        is_chunked_ = H5Pget_layout(properties) == H5D_CHUNKED;
        const Index3 slice = highest(lowest(bounds_.size(), {4096, 1024, 1}), Index3::all(1));
        chunk_ = ending_in(Extents(shape_.size(), 1), slice);
        if (!is_chunked_) return;
        if (checked(H5Pget_chunk(properties, int(chunk_.size()), chunk_.data())) != std::ssize(chunk_) ||
            std::ranges::count(chunk_, 0) > 0)
            throw Error("its chunks do not fit its axes");
        double bytes = double(size_of(stored_.type));
        for (const hsize_t length : chunk_) bytes *= double(length);
        require_memory(bytes, "one chunk");
        chunk_bytes_ = std::size_t(bytes);
        unsigned options = 0;
        checked(H5Pget_chunk_opts(properties, &options));
        filters_ = own_filters(properties, size_of(stored_.type));
        if (!stored_.endian || options != 0) filters_.reset();
        read_fill(properties);
    }

    hid_t dataset() const { return dataset_; }
    const Box& bounds() const { return bounds_; }
    const StoredType& stored() const { return stored_; }
    Index3 chunk_shape() const { return last_three(chunk_); }
    /// Returns the value of missing chunks, or nothing if only the library can fill them in.
    std::optional<double> fill() const { return fill_; }

    std::optional<Block> decode(const Box& chunk) const {
        try {
            if (filters_)
                if (const std::optional<RawChunk> raw = read_raw(chunk.min)) return decoded(chunk, *raw);
            if (fill_ && stored_size(chunk.min) == 0) return std::nullopt;
            return read_by_library(chunk & bounds_);
        } catch (const Error& error) {
            throw Error("{}: the samples from voxel {}, {}, {} on cannot be read: {}", name_, chunk.min.x, chunk.min.y,
                        chunk.min.z, error.what());
        }
    }

    bool has(Index3 cell) const {
        try {
            return stored_size(Tiling{chunk_shape()}.voxels_of(cell).min) > 0;
        } catch (const Error& error) {
            throw Error("{}: the index of its chunks cannot be read: {}", name_, error.what());
        }
    }

    /// The library walks its whole index for each chunk that it lists, so only a few can be listed.
    std::optional<std::vector<Index3>> list() const {
        constexpr hsize_t most_listed = 4096;
        const LibraryLock lock;
        const Handle space(H5Dget_space(dataset_));
        hsize_t count = 0;
        if (H5Dget_num_chunks(dataset_, space, &count) < 0 || count > most_listed) return std::nullopt;
        std::vector<Index3> cells;
        for (hsize_t index = 0; index < count; ++index) {
            Extents start(shape_.size());
            if (H5Dget_chunk_info(dataset_, space, index, start.data(), nullptr, nullptr, nullptr) < 0)
                return std::nullopt;
            // Some versions list wrong places for a dataset that can grow, so each is checked.
            const Index3 voxel = last_three(start);
            if (!std::ranges::equal(start, shape_, std::less()) || size_at(start) == 0) return std::nullopt;
            if (start == chunk_start(voxel)) cells.push_back(Tiling{chunk_shape()}.cell_of(voxel));
        }
        return cells;
    }

private:
    struct RawChunk {
        std::vector<std::byte> bytes;
        Filters filters;
    };

    void read_fill(hid_t properties) {
        H5D_fill_value_t state = H5D_FILL_VALUE_UNDEFINED;
        checked(H5Pfill_value_defined(properties, &state));
        double value = 0;
        if (state == H5D_FILL_VALUE_USER_DEFINED && H5Pget_fill_value(properties, H5T_NATIVE_DOUBLE, &value) < 0)
            return;
        const bool is_wide = stored_.type == SampleType::int64 || stored_.type == SampleType::uint64;
        if (!is_wide || std::abs(value) < 0x1p53) fill_ = value;
    }

    Extents chunk_start(Index3 voxel) const {
        Extents start = ending_in(first_, voxel);
        for (std::size_t axis = 0; axis < start.size(); ++axis) start[axis] -= start[axis] % chunk_[axis];
        return start;
    }

    /// Returns 0 for a missing chunk, which some versions of the library report as an error.
    hsize_t size_at(const Extents& start) const {
        const LibraryLock lock;
        hsize_t size = 0;
        if (H5Dget_chunk_storage_size(dataset_, start.data(), &size) >= 0) return size;
        const std::string cause = last_cause();
        if (cause == "chunk storage is not allocated" || cause == "chunk address isn't defined") return 0;
        throw Error("{}", cause);
    }
    hsize_t stored_size(Index3 voxel) const { return size_at(chunk_start(voxel)); }

    std::optional<RawChunk> read_raw(Index3 voxel) const {
        const hsize_t size = stored_size(voxel);
        if (size == 0) return std::nullopt;
        if (size > 2 * chunk_bytes_ + 1024) throw Error("{} bytes are too many for a chunk", size);
        RawChunk raw{std::vector<std::byte>(size), filters_.value_or(Filters())};
        std::uint32_t skipped = 0;
        const LibraryLock lock;
        checked(H5Dread_chunk(dataset_, H5P_DEFAULT, chunk_start(voxel).data(), &skipped, raw.bytes.data()));
        // Each filter has a bit, which says that the writer has left it out for this chunk.
        if ((skipped & (raw.filters.shuffles ? 2 : 1)) != 0) raw.filters.deflates = false;
        if ((skipped & 1) != 0) raw.filters.shuffles = false;
        return raw;
    }

    Block decoded(const Box& chunk, const RawChunk& raw) const {
        const std::size_t sample_size = size_of(stored_.type);
        Block block(chunk, stored_.type);
        const std::span<std::byte> target = block.writable_bytes();
        if (chunk_bytes_ == target.size()) {
            undo_filters(raw.filters, raw.bytes, sample_size, target);
        } else {
            std::vector<std::byte> frames(chunk_bytes_);
            undo_filters(raw.filters, raw.bytes, sample_size, frames);
            std::size_t frame = 0;
            for (std::size_t axis = 0; axis + 3 < chunk_.size(); ++axis)
                frame = frame * chunk_[axis] + first_[axis] % chunk_[axis];
            std::copy_n(&frames[frame * target.size()], target.size(), target.begin());
        }
        to_native_order(target, sample_size, stored_.endian.value_or(std::endian::native));
        return block;
    }

    Block read_by_library(const Box& box) const {
        Block block(box, stored_.type);
        // The library leaves samples alone that were never written and have no fill value.
        block.fill(box, 0);
        const Extents start = ending_in(first_, box.min), counts = ending_in(Extents(shape_.size(), 1), box.size());
        const LibraryLock lock;
        const Handle in_file(H5Dget_space(dataset_)),
            in_memory(H5Screate_simple(int(counts.size()), counts.data(), nullptr));
        checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, counts.data(), nullptr));
        checked(H5Dread(dataset_, library_type(stored_.type), in_memory, in_file, H5P_DEFAULT,
                        block.writable_bytes().data()));
        return block;
    }

    Handle dataset_;
    std::string name_;
    /// The frame starts at the sample `first_`.
    Extents shape_, first_, chunk_;
    Box bounds_;
    StoredType stored_;
    bool is_chunked_ = false;
    std::size_t chunk_bytes_ = 0;
    /// This is set if the chunks are decoded here, and not by the library.
    std::optional<Filters> filters_;
    std::optional<double> fill_;
};

/// Returns samples that follow one another in a file, and are read without the library.
Volume contiguous_volume(const std::string& path, std::uint64_t offset, const Lattice& lattice, SampleType type,
                         std::endian endian) {
    const auto file = std::make_shared<const File>(File::open(path));
    const Index3 size = lattice.bounds.size();
    const std::size_t sample_size = size_of(type);
    const auto read = [=](const Box& box) {
        // Whole rows are read where that takes fewer calls and little more copying.
        const bool widens = std::size_t(size.x - box.size().x) * sample_size <= 2048;
        const Box span = widens ? Box{{0, box.min.y, box.min.z}, {size.x - 1, box.max.y, box.max.z}} : box;
        const int rows = widens ? box.size().y : 1;
        Block block(box, type);
        for (int z = box.min.z; z <= box.max.z; ++z)
            for (int y = box.min.y; y <= box.max.y; y += rows) {
                const auto before = std::uint64_t((std::int64_t{z} * size.y + y) * size.x + span.min.x);
                Block part({{span.min.x, y, z}, {span.max.x, y + rows - 1, z}}, type);
                file->read_at(offset + before * sample_size, part.writable_bytes());
                block.paste(part);
            }
        to_native_order(block.writable_bytes(), sample_size, endian);
        return block;
    };
    return Volume::recipe(lattice, Kind::scalar, type, read, {.brick_shape = {1024, 32, 32}, .margin = {}});
}

} // namespace

std::string file_of(hid_t object) {
    return name_from([&](char* name, std::size_t size) { return H5Fget_name(object, name, size); });
}

Volume dataset_volume(Handle dataset, const std::string& name, hsize_t frame, const Placement& placement) {
    const auto chunks = std::make_shared<const FrameChunks>(std::move(dataset), name, frame);
    const Lattice lattice{chunks->bounds(), placement.map, placement.space};
    const auto [type, endian] = chunks->stored();
    const haddr_t offset = H5Dget_offset(chunks->dataset());
    if (offset != HADDR_UNDEF && endian && H5Dget_storage_size(chunks->dataset()) > 0) {
        const std::uint64_t frame_bytes = std::uint64_t(lattice.bounds.count()) * size_of(type);
        return contiguous_volume(file_of(chunks->dataset()), offset + frame * frame_bytes, lattice, type, *endian);
    }
    ChunkedSamples samples{lattice, type, chunks->chunk_shape(),
                           [chunks](const Box& chunk) { return chunks->decode(chunk); }};
    if (const std::optional<double> fill = chunks->fill()) {
        samples.fill = *fill;
        samples.parts = {samples.chunk_shape, [chunks](Index3 cell) { return chunks->has(cell); },
                         [chunks] { return chunks->list(); }};
    }
    return chunked_volume(std::move(samples));
}

} // namespace voxflow::plugins::hdf5
