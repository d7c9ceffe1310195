#include "storage/reuse/spill_prices.hpp"

#include "core/files.hpp"

#include <linux/magic.h>
#include <sys/vfs.h>

#include <chrono>

namespace voxflow::storage {

bool SpillPrices::take_room(std::int64_t bytes) {
    std::call_once(room_is_known_, [this] {
        struct statfs folder {};
        if (statfs(core::scratch_folder().c_str(), &folder) != 0) return;
        room_ = std::int64_t(folder.f_bavail) * folder.f_bsize / 4;
        // What is spilled to such a folder stays in memory.
        if (folder.f_type == TMPFS_MAGIC) room_ = std::min(room_, memory_limit_ / 10);
    });
    if ((taken_ += bytes) <= room_) return true;
    return_room(bytes);
    return false;
}

Span SpillPrices::append(Spool& spool, std::string_view bytes) {
    const auto start = std::chrono::steady_clock::now();
    const Span span = spool.append(bytes);
    nanoseconds_ += (std::chrono::steady_clock::now() - start) / std::chrono::nanoseconds(1);
    bytes_ += std::int64_t(bytes.size());
    return span;
}

} // namespace voxflow::storage
