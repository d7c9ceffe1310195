#include "storage/store.hpp"

#include "core/lockstep.hpp"
#include "core/threads.hpp"
#include "storage/run_storage.hpp"
#include "storage/spool.hpp"
#include "storage/unpacked_slots.hpp"

#include <malloc.h>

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
        const bool is_new = slot.spilled.size == 0;
        auto value = core::compute_as(node_, [&] {
            if (is_new) return core::compute_isolated([&] { return make_(index); });
            return type_.load(spool_.read(slot.spilled));
        });
        keep(index, value, is_new, std::move(lock));
        return value;
    }

    /// Says for each entry whether it is here, in memory or on disk.
    std::vector<char> entries_here() {
        std::vector<char> here;
        for (Slot& slot : slots_) {
            const std::lock_guard lock(slot.mutex);
            here.push_back(slot.is_filled() ? 1 : 0);
        }
        return here;
    }
    std::int64_t bytes_here() const { return bytes_here_; }

    std::string saved(std::size_t index) { return type_.save(value(index).get()); }
    /// Takes an entry that another rank has made.
    void adopt(std::size_t index, std::string_view saved) {
        Slot& slot = slots_.at(index);
        std::unique_lock lock(slot.mutex);
        if (!slot.is_filled()) keep(index, type_.load(saved), true, std::move(lock));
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

        bool is_filled() const { return value || spilled.size > 0; }
    };

    /// Puts a value into its slot, and gives up the slot's lock before the pool counts it.
    void keep(std::size_t index, const std::shared_ptr<const void>& value, bool is_new,
              std::unique_lock<std::mutex> lock) {
        const std::size_t size = type_.size(value.get());
        const std::int64_t bytes = size < least_evicted_bytes ? 0 : std::int64_t(size);
        slots_[index].bytes = bytes;
        slots_[index].value = value;
        if (is_new) bytes_here_ += std::int64_t(size);
        // Once all entries are here, dropping the function frees the inputs that it holds.
        if (is_new && spills_ && --missing_ == 0) make_ = nullptr;
        lock.unlock();
        if (pool_ != nullptr && bytes > 0) core::run_as(node_, [&] { pool_->admit(weak_from_this(), index, bytes); });
    }

    std::vector<Slot> slots_;
    std::atomic<std::size_t> missing_;
    std::atomic<std::int64_t> bytes_here_ = 0;
    SlotType type_;
    Make make_;
    bool spills_;
    std::shared_ptr<core::RunningNode> node_ = core::current_node();
    /// The node keeps the pool alive. Outside a run there is neither, and all entries stay in memory.
    storage::MemoryPool* pool_ = nullptr;
    storage::Spool spool_;
};

std::shared_ptr<Slots> make_slots(std::size_t count, SlotType type, Slots::Make make) {
    auto slots = std::make_shared<Slots>(count, type, std::move(make), true);
    if (core::current_lockstep() != nullptr) core::current_node()->run->storage->new_stores.push_back(slots);
    return slots;
}

std::shared_ptr<const void> slot_value(Slots& slots, std::size_t index) { return slots.value(index); }

} // namespace voxflow::detail

namespace voxflow::storage {
namespace {

/// Tells the other ranks how much of a store one rank has.
struct StoreShare {
    bool is_alive = false;
    std::int64_t bytes = 0;
    /// The rank's heap holds so many bytes beside the store, so the inputs cannot take more.
    std::int64_t other_bytes = 0;
};

StoreShare share_of(const detail::Slots* store) {
    if (store == nullptr) return {};
    const auto heap = mallinfo2();
    return {true, store->bytes_here(), std::int64_t(heap.uordblks + heap.hblkhd) - store->bytes_here()};
}

bool is_worth_completing(const std::vector<std::string>& shares) {
    constexpr std::int64_t always_worth = 1 << 20;
    std::int64_t bytes = 0, most_freed = always_worth;
    for (const std::string& text : shares) {
        const auto share = from_bytes<StoreShare>(text);
        if (!share.is_alive) return false;
        bytes += share.bytes;
        most_freed = std::max(most_freed, share.other_bytes);
    }
    return bytes <= most_freed;
}

/// Returns a rank for each entry that has it, in rising order. The list ends early if there is none.
std::vector<std::size_t> senders_of_entries(const std::vector<std::string>& entries_of_ranks) {
    std::vector<std::size_t> senders;
    for (std::size_t rank = 0; rank < entries_of_ranks.size(); ++rank) {
        const std::string& has = entries_of_ranks[rank];
        while (senders.size() < has.size() && has[senders.size()] != 0) senders.push_back(rank);
    }
    return senders;
}

void complete_store(detail::Slots& store, core::Lockstep& lockstep) {
    const std::vector<char> here = store.entries_here();
    const std::vector<std::string> entries_of_ranks = lockstep.texts_of_all({here.begin(), here.end()});
    const std::vector<std::size_t> senders = senders_of_entries(entries_of_ranks);
    if (!lockstep.agree(std::int64_t(here.size())) || senders.size() < here.size()) return;
    const auto place = [&](std::size_t index) {
        return (double(senders[index]) + 0.5) / double(entries_of_ranks.size());
    };
    std::size_t taken = 0;
    lockstep.share(
        {senders.size(), place}, [&](std::size_t index) { return store.saved(index); },
        [&](std::string_view saved) { store.adopt(taken++, saved); });
}

} // namespace

void complete_stores(RunStorage& storage, core::Lockstep& lockstep) {
    for (const auto& made : std::exchange(storage.new_stores, {})) {
        const std::shared_ptr<detail::Slots> store = made.lock();
        if (is_worth_completing(lockstep.texts_of_all(to_bytes(share_of(store.get())))))
            complete_store(*store, lockstep);
    }
}

std::shared_ptr<detail::Slots> make_unpacked_slots(std::size_t count, detail::SlotType type, detail::Slots::Make make) {
    return std::make_shared<detail::Slots>(count, type, std::move(make), false);
}

} // namespace voxflow::storage
