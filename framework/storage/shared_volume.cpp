#include "storage/shared_volume.hpp"

#include "core/running_node.hpp"
#include "core/threads.hpp"
#include "storage/run_storage.hpp"
#include "storage/spool.hpp"

#include <chrono>
#include <map>
#include <mutex>

namespace voxflow::storage {
namespace {

/// Bricks are kept once making a byte of them takes this long. Fresh memory costs about a tenth of that; the difference
/// favours a small process over a slightly faster one.
constexpr std::int64_t keep_from_nanoseconds_per_byte = 5;

/// When the budget is used up, bricks go to disk if making a byte takes this long. A disk may take a fifth of that, and
/// has to hold them all.
constexpr std::int64_t spill_from_nanoseconds_per_byte = 25;

class SharedBricks {
public:
    SharedBricks(Volume source, std::shared_ptr<RunStorage> storage)
        : source_(std::move(source)), storage_(std::move(storage)), tiling_{source_.brick_shape()},
          cells_(tiling_.cells_of(source_.bounds())) {}
    SharedBricks(const SharedBricks&) = delete;
    SharedBricks& operator=(const SharedBricks&) = delete;
    ~SharedBricks() { storage_->keep_budget += kept_bytes_; }

    Block read(const Box& box) {
        if (!keeping_) return read_and_time(box);
        const Box cells = tiling_.cells_of(box);
        if (cells.count() == 1) return part_of(cells.min, box).reframed(box);
        Block result(box, source_.type());
        for_each_voxel(cells, [&](Index3 cell) { result.paste(part_of(cell, box)); });
        return result;
    }

private:
    struct Slot {
        std::mutex mutex;
        std::optional<Block> block;
        bool spills = false;
        Span spilled;

        bool made() const { return block || spilled.size > 0; }
    };

    std::int64_t bytes_of(const Box& box) const {
        return source_.type() == SampleType::bit ? box.count() / 8 + 1
                                                 : box.count() * std::int64_t(size_of(source_.type()));
    }
    Box voxels_of(Index3 cell) const { return tiling_.voxels_of(cell) & source_.bounds(); }

    Block read_and_time(const Box& box) {
        const auto start = std::chrono::steady_clock::now();
        Block block = source_.read(box);
        nanoseconds_ += (std::chrono::steady_clock::now() - start) / std::chrono::nanoseconds(1);
        bytes_made_ += bytes_of(box);
        // The added millisecond forgives a cold start. It is still short enough for a chain of diamonds, where each
        // level would double the work if no brick were kept.
        if (nanoseconds_ > 1'000'000 + keep_from_nanoseconds_per_byte * bytes_made_) keeping_ = true;
        return block;
    }

    /// Returns the slot of a cell, which is added if the brick is worth keeping. Returns null if making the brick again
    /// is cheapest.
    Slot* slot_of(Index3 cell) {
        const std::lock_guard lock(slots_mutex_);
        const auto key = std::tuple(cell.z, cell.y, cell.x);
        if (const auto found = slots_.find(key); found != slots_.end()) return &found->second;
        const std::int64_t bytes = bytes_of(voxels_of(cell));
        if (storage_->keep_budget < bytes) {
            if (nanoseconds_ < spill_from_nanoseconds_per_byte * bytes_made_) return nullptr;
            slots_[key].spills = true;
            return &slots_[key];
        }
        storage_->keep_budget -= bytes;
        kept_bytes_ += bytes;
        return &slots_[key];
    }

    /// Returns the slot's brick, from memory, from disk or newly made. The caller holds the slot's lock.
    Block filled(Slot& slot, Index3 cell) {
        if (slot.block) return *slot.block;
        if (slot.made()) {
            Block block(voxels_of(cell), source_.type());
            spool_.read(slot.spilled, block.writable_bytes());
            return block;
        }
        Block block = core::compute_isolated([&] { return source_.read(voxels_of(cell)); });
        if (!slot.spills || block.uniform()) {
            slot.block = block;
            return block;
        }
        slot.spilled = spool_.append(as_text(block.bytes()));
        storage_->spilled_bytes += std::int64_t(slot.spilled.size);
        return block;
    }

    /// Moves on to the next cell in file order. Returns false after the last one.
    bool advance(Index3& cell) const {
        for (int axis = 0; axis < 3; ++axis) {
            ++cell[axis];
            if (cell[axis] <= cells_.max[axis]) return true;
            cell[axis] = cells_.min[axis];
        }
        return false;
    }

    /// Makes the first of the next few bricks that nobody has begun. Two readers that go through the volume in step
    /// would otherwise take turns at waiting for each other.
    void work_ahead(Index3 cell) {
        for (int step = 0; step < core::arena_size(); ++step) {
            Slot* slot = advance(cell) ? slot_of(cell) : nullptr;
            if (slot == nullptr) return;
            const std::unique_lock lock(slot->mutex, std::try_to_lock);
            if (lock && !slot->made()) {
                filled(*slot, cell);
                return;
            }
        }
    }

    /// Returns a block that covers what `box` has of the cell.
    Block part_of(Index3 cell, const Box& box) {
        Slot* slot = slot_of(cell);
        if (slot == nullptr) return source_.read(voxels_of(cell) & box);
        std::unique_lock lock(slot->mutex, std::try_to_lock);
        if (!lock) {
            work_ahead(cell);
            core::run_untimed([&] { lock.lock(); });
        }
        return filled(*slot, cell);
    }

    Volume source_;
    std::shared_ptr<RunStorage> storage_;
    Tiling tiling_;
    Box cells_;

    std::atomic<std::int64_t> nanoseconds_ = 0, bytes_made_ = 0;
    std::atomic<bool> keeping_ = false;

    std::mutex slots_mutex_;
    std::map<std::tuple<int, int, int>, Slot> slots_;
    std::int64_t kept_bytes_ = 0;
    Spool spool_;
};

} // namespace

Volume shared_volume(const Volume& volume) {
    const auto bricks = std::make_shared<SharedBricks>(volume, core::current_node()->run->storage);
    return Volume::recipe(
               volume.lattice(), volume.kind(), volume.type(), [bricks](const Box& box) { return bricks->read(box); },
               volume.options())
        .with_unit(volume.unit());
}

} // namespace voxflow::storage
