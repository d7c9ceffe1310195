#pragma once

#include "zarr/metadata.hpp"

#include <map>
#include <memory>
#include <mutex>

namespace voxflow::plugins::zarr {

/// Fetches the chunks of one array from its files, be they shards or not. It is safe from any thread.
class ChunkFiles {
public:
    /// Throws if a chunk, or a shard's index, would not fit in memory.
    ChunkFiles(InputFolder store, std::string member, Array array);

    const Array& array() const { return array_; }
    std::size_t stored_sample_size() const;
    std::size_t chunk_bytes() const { return chunk_bytes_; }

    /// Decodes the chunk that has this sample, to its stored order and the machine's bytes. Returns false if it is
    /// missing. `room` is called first, for the target of `chunk_bytes`.
    bool read(const Extents& sample, const std::function<std::span<std::byte>()>& room) const;
    /// Returns whether the file for this sample exists.
    bool has_file(const Extents& sample) const { return store_.has(key_of(sample)); }
    /// Gives the indices of each file that exists. Only those that `wanted(axis, index)` accepts are looked into.
    void for_each_file(const std::function<bool(std::size_t, std::int64_t)>& wanted,
                       const std::function<void(const Extents&)>& visit) const;

private:
    /// This has an offset and a size for each chunk of a shard.
    using ShardIndex = std::vector<std::uint64_t>;

    std::string key_of(const Extents& sample) const;
    std::shared_ptr<const ShardIndex> index_of(const File& shard) const;
    /// Returns the offset and the size of a chunk in its file, or nothing if it is missing.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> locate(const File& file, const Extents& sample) const;

    InputFolder store_;
    std::string member_;
    Array array_;
    std::size_t chunk_bytes_ = 0, chunks_per_file_ = 0;

    mutable std::mutex mutex_;
    mutable std::map<std::string, std::shared_ptr<const ShardIndex>> indices_;
};

} // namespace voxflow::plugins::zarr
