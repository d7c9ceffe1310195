#include "storage/chunks/kept_chunks.hpp"

#include "core/memory_limit.hpp"
#include "core/threads.hpp"
#include "storage/run_storage.hpp"

namespace voxflow::storage {

struct KeptChunks::Chunk {
    Chunk(KeptChunks& chunks, std::list<std::size_t>::iterator position) : owner(chunks), last_use(position) {}
    Chunk(const Chunk&) = delete;
    Chunk& operator=(const Chunk&) = delete;
    ~Chunk() {
        if (counted_bytes > 0) owner.pool_->release(counted_bytes);
        const std::lock_guard lock(owner.scratch_mutex_);
        if (place) owner.free_places_.push_back(*place);
    }

    KeptChunks& owner;
    std::list<std::size_t>::iterator last_use;
    /// The pool counts so many bytes. They are zero while the chunk is being decoded, so that evicting never waits.
    std::atomic<std::int64_t> counted_bytes = 0;

    std::mutex mutex; ///< This guards the members below. Once the chunk has a place, they never change.
    std::optional<Block> block;
    Box box;
    SampleType type = SampleType::uint8;
    std::optional<std::uint64_t> place;
};

KeptChunks::KeptChunks(std::uint64_t chunk_bytes) : chunk_bytes_(chunk_bytes) {
    if (node_) pool_ = &node_->run->storage->stores;
}

void KeptChunks::keep_at_least(std::size_t count) {
    const std::lock_guard lock(mutex_);
    capacity_ = std::max(capacity_, count);
}

bool KeptChunks::has(std::size_t key) {
    const std::lock_guard lock(mutex_);
    return chunks_.contains(key);
}

std::shared_ptr<KeptChunks::Chunk> KeptChunks::use(std::size_t key) {
    const std::lock_guard lock(mutex_);
    if (const auto found = chunks_.find(key); found != chunks_.end()) {
        by_last_use_.splice(by_last_use_.end(), by_last_use_, found->second->last_use);
        return found->second;
    }
    if (chunks_.size() >= capacity_) {
        chunks_.erase(by_last_use_.front());
        by_last_use_.pop_front();
    }
    // The table may grow here, which must not have the pool evict while this lock is held.
    const core::UncheckedAllocations unchecked;
    auto chunk = std::make_shared<Chunk>(*this, by_last_use_.insert(by_last_use_.end(), key));
    chunks_.emplace(key, chunk);
    return chunk;
}

std::optional<Block> KeptChunks::get(std::size_t key, const Box& wanted, const Decode& decode, bool waits) {
    const std::shared_ptr<Chunk> chunk = use(key);
    std::unique_lock lock(chunk->mutex, std::try_to_lock);
    if (!lock && !waits) return std::nullopt;
    if (!lock) core::run_untimed([&] { lock.lock(); });
    if (chunk->block) return chunk->block;
    if (chunk->place) {
        lock.unlock();
        return read_spilled(*chunk, wanted);
    }
    Block block = core::compute_isolated(decode);
    chunk->block = block;
    if (pool_ == nullptr || block.uniform()) return block;
    chunk->counted_bytes = std::ssize(block.bytes());
    lock.unlock();
    pool_->admit(weak_from_this(), key, std::ssize(block.bytes()));
    return block;
}

bool KeptChunks::evict(std::size_t key) {
    std::shared_ptr<Chunk> chunk;
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = chunks_.find(key); found != chunks_.end()) chunk = found->second;
    }
    if (!chunk || chunk->counted_bytes == 0) return true;
    const std::lock_guard lock(chunk->mutex);
    std::optional<Block>& block = chunk->block;
    if (!block) return true;
    const std::uint64_t place = take_place();
    try {
        scratch_->write_at(place, as_text(block->bytes()));
    } catch (const Error& error) {
        throw Error("{}; name a folder with more room with --scratch, or raise --memory", error.what());
    }
    node_->run->storage->spilled_bytes += std::ssize(block->bytes());
    chunk->box = block->box();
    chunk->type = block->type();
    chunk->place = place;
    block.reset();
    pool_->release(chunk->counted_bytes.exchange(0));
    return true;
}

std::uint64_t KeptChunks::take_place() {
    const std::lock_guard lock(scratch_mutex_);
    if (!scratch_) scratch_ = std::make_unique<File>(File::scratch());
    if (free_places_.empty()) return std::exchange(scratch_end_, scratch_end_ + chunk_bytes_);
    const std::uint64_t place = free_places_.back();
    free_places_.pop_back();
    return place;
}

/// Reads the whole rows that a box needs, with one call for each slice unless those are whole too.
Block KeptChunks::read_spilled(const Chunk& chunk, const Box& wanted) {
    const Box& whole = chunk.box;
    Block rows({{whole.min.x, wanted.min.y, wanted.min.z}, {whole.max.x, wanted.max.y, wanted.max.z}}, chunk.type);
    const std::size_t row_bytes = size_of(chunk.type) * std::size_t(whole.size().x);
    const int reads = wanted.size().y == whole.size().y ? 1 : wanted.size().z;
    const std::size_t length = rows.bytes().size() / std::size_t(reads);
    const Index3 first = wanted.min - whole.min;
    for (int slice = 0; slice < reads; ++slice) {
        const auto rows_before = std::uint64_t(std::int64_t{first.z + slice} * whole.size().y + first.y);
        scratch_->read_at(chunk.place.value_or(0) + rows_before * row_bytes,
                          rows.writable_bytes().subspan(std::size_t(slice) * length, length));
    }
    return rows;
}

} // namespace voxflow::storage
