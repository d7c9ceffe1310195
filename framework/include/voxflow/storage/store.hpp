#pragma once

#include <voxflow/core/serialise.hpp>

#include <functional>
#include <memory>

namespace voxflow {

namespace detail {
class Slots;

/// Holds what the runtime must know of a type to keep its values.
struct SlotType {
    std::size_t (*size)(const void*);
    std::string (*save)(const void*);
    std::shared_ptr<const void> (*load)(std::string_view);

    template <Serialisable T>
    static constexpr SlotType of() {
        return {[](const void* value) { return serialised_size(*static_cast<const T*>(value)); },
                [](const void* value) { return to_bytes(*static_cast<const T*>(value)); },
                [](std::string_view bytes) -> std::shared_ptr<const void> {
                    return std::make_shared<T>(from_bytes<T>(bytes));
                }};
    }
};

std::shared_ptr<Slots> make_slots(std::size_t count, SlotType type,
                                  std::function<std::shared_ptr<const void>(std::size_t)> make);
std::shared_ptr<const void> slot_value(Slots& slots, std::size_t index);
} // namespace detail

/// Holds data that an operator keeps for each brick between its passes, or for the recipes that it returns.
/// `make(index)` must be pure, like a recipe: the runtime decides whether an entry stays in memory, goes to disk or is
/// made again. T must be `Serialisable`. Copies of a store share its entries.
template <class T>
class Store {
public:
    Store(std::size_t count, std::function<T(std::size_t)> make)
        : slots_(detail::make_slots(count, detail::SlotType::of<T>(), [make = std::move(make)](std::size_t index) {
              return std::make_shared<T>(make(index));
          })) {}

    /// Returns an entry, which is made on first use. Hold it only while you work on it.
    std::shared_ptr<const T> operator[](std::size_t index) const {
        return std::static_pointer_cast<const T>(detail::slot_value(*slots_, index));
    }

private:
    std::shared_ptr<detail::Slots> slots_;
};

} // namespace voxflow
