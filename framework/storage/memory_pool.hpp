#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

namespace voxflow::storage {

/// Budgets the memory of data that could also be on disk, or be made again. Past the budget, the pool evicts the items
/// that came first, but gives a second chance to those that were used since it last looked at them. It is safe from any
/// thread.
class MemoryPool {
public:
    class Holder {
    public:
        /// Frees an item, calls `release` and returns true. Returns false instead if the item is to have a second
        /// chance.
        virtual bool evict(std::size_t item) = 0;
        virtual ~Holder() = default;
    };

    /// With a `process_limit`, the budget shrinks while the rest of the process needs the room.
    explicit MemoryPool(std::int64_t budget, std::int64_t process_limit = 0)
        : full_budget_(budget), process_limit_(process_limit), budget_(budget) {}

    /// Counts a new item. This may evict any item, so the caller must hold the lock of none that is in memory.
    void admit(std::weak_ptr<Holder> holder, std::size_t item, std::int64_t bytes);
    /// Counts more bytes for an item that the pool knows. This too may evict any item.
    void grow(std::int64_t bytes);
    void release(std::int64_t bytes) { held_ -= bytes; }
    /// Evicts what stands in the way of a large allocation.
    void make_room(std::int64_t bytes);

private:
    void evict_to_budget();

    std::int64_t full_budget_, process_limit_;
    std::atomic<std::int64_t> budget_, held_ = 0, admitted_since_check_ = 0;
    std::mutex mutex_;
    std::deque<std::pair<std::weak_ptr<Holder>, std::size_t>> queue_;
};

} // namespace voxflow::storage
