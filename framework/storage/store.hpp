#pragma once

#include <voxflow/storage/store.hpp>

namespace voxflow::detail {

/// Slots for data that is on disk already: only those used last stay in memory, and none is spilled.
std::shared_ptr<Slots> make_passing_slots(std::size_t count, SlotType type,
                                          std::function<std::shared_ptr<const void>(std::size_t)> make);

} // namespace voxflow::detail
