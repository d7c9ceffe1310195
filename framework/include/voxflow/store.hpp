#pragma once

#include <voxflow/serialise.hpp>

#include <functional>
#include <memory>

namespace voxflow {

namespace detail {
class Slots;
std::shared_ptr<Slots> make_slots(std::size_t count, std::function<std::shared_ptr<const void>(std::size_t)> make);
std::shared_ptr<const void> slot_value(Slots& slots, std::size_t index);
} // namespace detail

/// Data that an operator keeps for each brick between its passes, or for the recipes that it returns.
/// `make(index)` must be pure, like a recipe: the runtime decides whether an entry stays in memory or is made again.
/// Copies share the entries.
template <Serialisable T>
class Store {
public:
    Store(std::size_t count, std::function<T(std::size_t)> make)
        : slots_(detail::make_slots(
              count, [make = std::move(make)](std::size_t index) { return std::make_shared<T>(make(index)); })) {}

    /// The entry, made on first use. Hold it only while you work on it.
    std::shared_ptr<const T> operator[](std::size_t index) const {
        return std::static_pointer_cast<const T>(detail::slot_value(*slots_, index));
    }

private:
    std::shared_ptr<detail::Slots> slots_;
};

} // namespace voxflow
