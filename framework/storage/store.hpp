#pragma once

#include "core/lockstep.hpp"
#include "storage/run_storage.hpp"

namespace voxflow::storage {

/// A store lets go of its inputs when it has all its entries, but a rank makes only its own share of them. So after
/// each node the ranks hand round the entries of its stores, unless those take more memory than the inputs can.
void complete_stores(RunStorage& storage, core::Lockstep& lockstep);

} // namespace voxflow::storage
