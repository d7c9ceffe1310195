#include "storage/unpacked_slots.hpp"

#include "core/running_node.hpp"
#include "core/threads.hpp"
#include "storage/run_storage.hpp"
#include "storage/spool.hpp"

namespace voxflow::detail {
namespace {

/// Smaller entries are never evicted, since that would free next to nothing.
constexpr std::size_t least_evicted_bytes = 512;

} // namespace

/// Holds the entries of a `Store`. An evicted entry goes to disk: it is a small summary of a brick, so reading it back
/// is cheaper than making it again, and its inputs can be let go. Slots that do not spill make an evicted entry again.
class Slots : public storage::MemoryPool::Holder, public std::enable_shared_from_this<Slots> {
public:
    using Make = std::function<std::shared_ptr<const void>(std::size_t)>;

    Slots(std::size_t count, SlotType type, Make make, bool spills)
        : slots_(count), missing_(count), type_(type), make_(std::move(make)), spills_(spills) {
        if (node_) pool_ = spills ? &node_->run->storage->stores : &node_->run->storage->unpacked;
    }
    ~Slots() override {
        for (const Slot& slot : slots_)
            if (slot.value && pool_ != nullptr) pool_->release(slot.bytes);
    }

    std::shared_ptr<const void> value(std::size_t index) {
        Slot& slot = slots_.at(index);
        std::unique_lock lock(slot.mutex);
        slot.used = slot.value != nullptr;
        if (slot.value) return slot.value;
        auto value = core::compute_as(
            node_, [&] { return slot.spilled.size > 0 ? type_.load(spool_.read(slot.spilled)) : made(index); });
        const std::size_t size = type_.size(value.get());
        const std::int64_t bytes = size < least_evicted_bytes ? 0 : std::int64_t(size);
        slot.bytes = bytes;
        slot.value = value;
        lock.unlock();
        if (pool_ != nullptr && bytes > 0) core::run_as(node_, [&] { pool_->admit(weak_from_this(), index, bytes); });
        return value;
    }

    bool evict(std::size_t index) override {
        Slot& slot = slots_[index];
        const std::lock_guard lock(slot.mutex);
        if (std::exchange(slot.used, false)) return false;
        if (spills_ && slot.spilled.size == 0) {
            slot.spilled = spool_.append(type_.save(slot.value.get()));
            node_->run->storage->spilled_bytes += std::int64_t(slot.spilled.size);
        }
        slot.value = nullptr;
        pool_->release(slot.bytes);
        return true;
    }

private:
    struct Slot {
        std::mutex mutex;
        std::shared_ptr<const void> value;
        storage::Span spilled;
        std::int64_t bytes = 0; ///< The pool counts so many bytes while the value is in memory.
        bool used = false;      ///< This says that the value was read since it came or was last spared.
    };

    std::shared_ptr<const void> made(std::size_t index) {
        auto value = core::compute_isolated([&] { return make_(index); });
        // Once all entries are made, dropping the function frees the inputs that it holds.
        if (spills_ && --missing_ == 0) make_ = nullptr;
        return value;
    }

    std::vector<Slot> slots_;
    std::atomic<std::size_t> missing_;
    SlotType type_;
    Make make_;
    bool spills_;
    std::shared_ptr<core::RunningNode> node_ = core::current_node();
    /// The node keeps the pool alive. Outside a run there is neither, and all entries stay in memory.
    storage::MemoryPool* pool_ = nullptr;
    storage::Spool spool_;
};

std::shared_ptr<Slots> make_slots(std::size_t count, SlotType type, Slots::Make make) {
    return std::make_shared<Slots>(count, type, std::move(make), true);
}

std::shared_ptr<const void> slot_value(Slots& slots, std::size_t index) { return slots.value(index); }

} // namespace voxflow::detail

namespace voxflow::storage {

std::shared_ptr<detail::Slots> make_unpacked_slots(std::size_t count, detail::SlotType type, detail::Slots::Make make) {
    return std::make_shared<detail::Slots>(count, type, std::move(make), false);
}

} // namespace voxflow::storage
