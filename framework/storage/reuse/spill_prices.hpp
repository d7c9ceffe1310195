#pragma once

#include "storage/spool.hpp"

namespace voxflow::storage {

/// Decides whether a brick that could be made again goes to disk instead. It measures what the scratch folder takes for
/// a byte, and leaves most of its room to the data that must be spilled. It is safe from any thread.
class SpillPrices {
public:
    explicit SpillPrices(std::int64_t memory_limit) : memory_limit_(memory_limit) {}

    /// Returns how long a byte takes to be written and read back.
    double nanoseconds_per_byte() const { return 2 * double(nanoseconds_) / double(bytes_); }

    /// Sets room aside for so many bytes. Returns false if there is none to spare.
    bool take_room(std::int64_t bytes);
    void return_room(std::int64_t bytes) { taken_ -= bytes; }

    /// Appends to a spool, and notes the time that it took.
    Span append(Spool& spool, std::string_view bytes);

private:
    std::int64_t memory_limit_;
    std::once_flag room_is_known_;
    std::int64_t room_ = 0;
    std::atomic<std::int64_t> taken_ = 0;
    /// These start as if 16 MiB had been written at a nanosecond a byte, so that the first few writes decide little.
    std::atomic<std::int64_t> nanoseconds_ = 16 << 20, bytes_ = 16 << 20;
};

} // namespace voxflow::storage
