#pragma once

#include "core/running_node.hpp"
#include "storage/memory_pool.hpp"

#include <voxflow/core/files.hpp>
#include <voxflow/volume/block.hpp>

#include <list>
#include <unordered_map>

namespace voxflow::storage {

/// Keeps the decoded chunks that were used last. Those for which the memory pool has no room wait in a scratch file. It
/// is safe from any thread.
class KeptChunks : public MemoryPool::Holder, public std::enable_shared_from_this<KeptChunks> {
public:
    using Decode = std::function<Block()>;

    /// No chunk takes more than `chunk_bytes`.
    explicit KeptChunks(std::uint64_t chunk_bytes);

    /// Raises the number of chunks that are kept, if it is lower.
    void keep_at_least(std::size_t count);
    bool has(std::size_t key);
    /// Returns a block that covers the part `wanted` of a chunk, which is decoded unless it is kept. If another thread
    /// is decoding it, this waits or, unless `waits` is set, returns nothing.
    std::optional<Block> get(std::size_t key, const Box& wanted, const Decode& decode, bool waits);

    bool evict(std::size_t key) override;

private:
    struct Chunk;

    std::shared_ptr<Chunk> use(std::size_t key);
    /// Returns the offset of a free place in the scratch file.
    std::uint64_t take_place();
    Block read_spilled(const Chunk& chunk, const Box& wanted);

    std::shared_ptr<core::RunningNode> node_ = core::current_node();
    /// Outside a run there is no pool, and nothing is spilled.
    MemoryPool* pool_ = nullptr;
    std::uint64_t chunk_bytes_;

    std::mutex scratch_mutex_;
    std::unique_ptr<File> scratch_;
    std::uint64_t scratch_end_ = 0;
    std::vector<std::uint64_t> free_places_;

    /// The chunks come last, since they give their room back as they end.
    std::mutex mutex_;
    std::size_t capacity_ = 1;
    std::list<std::size_t> by_last_use_;
    std::unordered_map<std::size_t, std::shared_ptr<Chunk>> chunks_;
};

} // namespace voxflow::storage
