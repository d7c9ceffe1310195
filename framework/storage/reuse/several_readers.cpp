#include "core/running_node.hpp"
#include "storage/reuse/shared_volume.hpp"

#include <voxflow/storage/several_readers.hpp>

namespace voxflow {

Volume for_several_readers(const Volume& volume) {
    // Outside a run there is no budget to keep bricks within.
    return core::current_node() ? storage::shared_volume(volume) : volume;
}

} // namespace voxflow
