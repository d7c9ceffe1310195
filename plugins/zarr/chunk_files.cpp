#include "zarr/chunk_files.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/storage/chunked_volume.hpp>

#include <charconv>

namespace voxflow::plugins::zarr {
namespace {

constexpr std::size_t index_entry_bytes = 16, most_kept_index_bytes = 16 << 20;

/// Reads a range of a file and decodes it. Errors call it `what`.
void decode_range(const File& file, std::uint64_t offset, std::uint64_t size, const Encoding& encoding,
                  std::string_view what, std::span<std::byte> target) {
    const auto refuse = [&](std::string_view cause) {
        throw Error("{}: {} is damaged or cut short: {}", file.name(), what, cause);
    };
    if (offset > file.size() || size > file.size() - offset) refuse("it would reach beyond the end of the file");
    if (size > most_encoded_bytes(target.size())) refuse(fmt::format("{} bytes are too many for it", size));
    if (encoding.codecs.empty() && size == target.size()) {
        file.read_at(offset, target);
        return;
    }
    const auto buffer = std::make_unique_for_overwrite<std::byte[]>(size); // NOLINT(modernize-avoid-c-arrays)
    const std::span<std::byte> encoded(buffer.get(), size);
    file.read_at(offset, encoded);
    try {
        decode(encoding.codecs, encoded, target);
    } catch (const Error& error) {
        refuse(error.what());
    }
}

/// Appends the indices that a name such as "3.0.12" has. Returns false for any other name.
bool append_indices(std::string_view name, Extents& indices) {
    for (const char *next = name.data(), *end = next + name.size();; ++next) {
        std::int64_t index = -1;
        next = std::from_chars(next, end, index).ptr;
        if (index < 0) return false;
        indices.push_back(index);
        if (next == end || *next != '.') return next == end;
    }
}

} // namespace

ChunkFiles::ChunkFiles(InputFolder store, std::string member, Array array)
    : store_(std::move(store)), member_(std::move(member)), array_(std::move(array)) {
    double bytes = double(stored_sample_size()), chunks = 1;
    for (std::size_t axis = 0; axis < array_.shape.size(); ++axis) {
        const std::int64_t along_axis = array_.file_shape[axis] / array_.chunk_shape[axis];
        bytes *= double(array_.chunk_shape[axis]);
        chunks *= double(along_axis);
    }
    require_memory(bytes, "one chunk");
    require_memory(chunks * index_entry_bytes, "the index of one shard");
    chunk_bytes_ = std::size_t(bytes);
    chunks_per_file_ = std::size_t(chunks);
}

std::size_t ChunkFiles::stored_sample_size() const {
    return array_.stored == Array::Stored::half ? 2 : size_of(array_.type);
}

std::string ChunkFiles::key_of(const Extents& sample) const {
    std::string key = array_.key_prefix;
    for (std::size_t axis = 0; axis < sample.size(); ++axis) {
        if (!key.empty()) key += array_.separator;
        key += std::to_string(sample[axis] / array_.file_shape[axis]);
    }
    return member_ + key;
}

std::shared_ptr<const ChunkFiles::ShardIndex> ChunkFiles::index_of(const File& shard) const {
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = indices_.find(shard.name()); found != indices_.end()) return found->second;
    }
    const auto index = std::make_shared<ShardIndex>(2 * chunks_per_file_);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(*index));
    const std::uint64_t size = bytes.size() + sizeof(std::uint32_t) * array_.index.codecs.size();
    const std::uint64_t offset = array_.has_index_first ? 0 : shard.size() - std::min(size, shard.size());
    decode_range(shard, offset, size, array_.index, "the shard's index", bytes);
    to_native_order(bytes, sizeof(std::uint64_t), array_.index.endian);
    const std::lock_guard lock(mutex_);
    if (indices_.size() * (bytes.size() + 256) > most_kept_index_bytes) indices_.clear();
    return indices_[shard.name()] = index;
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> ChunkFiles::locate(const File& file,
                                                                          const Extents& sample) const {
    if (!array_.has_shards) return std::pair(std::uint64_t{0}, file.size());
    std::int64_t entry = 0;
    for (const std::size_t axis : array_.index.order) {
        const std::int64_t length = array_.file_shape[axis], step = array_.chunk_shape[axis];
        entry = entry * (length / step) + sample[axis] % length / step;
    }
    const std::shared_ptr<const ShardIndex> index = index_of(file);
    const std::uint64_t offset = (*index)[2 * std::size_t(entry)], size = (*index)[2 * std::size_t(entry) + 1];
    if ((offset & size) == ~std::uint64_t{0}) return std::nullopt;
    return std::pair(offset, size);
}

bool ChunkFiles::read(const Extents& sample, const std::function<std::span<std::byte>()>& room) const {
    bool is_stored = false;
    store_.read(key_of(sample), [&](const File& file) {
        const auto range = locate(file, sample);
        if (!range) return;
        const std::span<std::byte> target = room();
        decode_range(file, range->first, range->second, array_.encoding,
                     array_.has_shards ? "a chunk of the shard" : "the chunk", target);
        to_native_order(target, stored_sample_size(), array_.encoding.endian);
        is_stored = true;
    });
    return is_stored;
}

void ChunkFiles::for_each_file(const std::function<bool(std::size_t, std::int64_t)>& wanted,
                               const std::function<void(const Extents&)>& visit) const {
    const std::string prefix = array_.key_prefix.empty() ? "" : array_.key_prefix + array_.separator;
    const bool is_nested = array_.separator == '/';
    const std::string_view name_prefix = is_nested ? std::string_view() : std::string_view(prefix);
    std::vector<std::pair<std::string, Extents>> folders{{is_nested ? member_ + prefix : member_, {}}};
    while (!folders.empty()) {
        check_cancelled();
        const auto [folder, before] = std::move(folders.back());
        folders.pop_back();
        for (const std::string& name : store_.list(folder)) {
            Extents indices = before;
            bool is_wanted = name.starts_with(name_prefix) &&
                             append_indices(std::string_view(name).substr(name_prefix.size()), indices) &&
                             indices.size() <= array_.shape.size();
            for (std::size_t axis = before.size(); is_wanted && axis < indices.size(); ++axis)
                is_wanted = wanted(axis, indices[axis]);
            if (!is_wanted) continue;
            if (indices.size() == array_.shape.size()) visit(indices);
            else if (is_nested) folders.emplace_back(folder + name + '/', std::move(indices));
        }
    }
}

} // namespace voxflow::plugins::zarr
