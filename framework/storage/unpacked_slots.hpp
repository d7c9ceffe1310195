#pragma once

#include <voxflow/storage/store.hpp>

namespace voxflow::storage {

/// Makes slots for data that is on disk already. Only the entries that were used last stay in memory, and none is
/// spilled.
std::shared_ptr<detail::Slots> make_unpacked_slots(std::size_t count, detail::SlotType type,
                                                   std::function<std::shared_ptr<const void>(std::size_t)> make);

} // namespace voxflow::storage
