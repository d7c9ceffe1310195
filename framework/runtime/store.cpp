#include "data/account.hpp"

#include <voxflow/store.hpp>

#include <oneapi/tbb/task_arena.h>

#include <mutex>

namespace voxflow::detail {

class Slots {
public:
    using Make = std::function<std::shared_ptr<const void>(std::size_t)>;

    Slots(std::size_t count, Make make) : slots_(count), missing_(count), make_(std::move(make)) {}

    std::shared_ptr<const void> value(std::size_t index) {
        Slot& slot = slots_.at(index);
        const std::lock_guard lock(slot.mutex);
        if (!slot.value) {
            slot.value = charged(account_, [&] { return tbb::this_task_arena::isolate([&] { return make_(index); }); });
            if (--missing_ == 0) make_ = nullptr; // frees the inputs that it holds
        }
        return slot.value;
    }

private:
    struct Slot {
        std::mutex mutex;
        std::shared_ptr<const void> value;
    };

    std::vector<Slot> slots_;
    std::atomic<std::size_t> missing_;
    Make make_;
    std::shared_ptr<Account> account_ = current_account();
};

std::shared_ptr<Slots> make_slots(std::size_t count, Slots::Make make) {
    return std::make_shared<Slots>(count, std::move(make));
}

std::shared_ptr<const void> slot_value(Slots& slots, std::size_t index) { return slots.value(index); }

} // namespace voxflow::detail
