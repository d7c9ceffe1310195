#include "storage/digest.hpp"

#include "core/lockstep.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace voxflow::storage {

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest(const File& file, std::uint64_t size) {
    // Each read is small enough to stay in the processor's cache.
    constexpr std::uint64_t step_bytes = 8 << 20, read_bytes = 256 << 10;
    std::string whole;
    core::in_order_on_ranks(
        {(size + step_bytes - 1) / step_bytes},
        [&](std::size_t step) {
            std::vector<std::byte> buffer;
            std::string digests;
            for (std::uint64_t at = step * step_bytes; at < std::min(size, (step + 1) * step_bytes); at += read_bytes) {
                buffer.resize(std::min(read_bytes, size - at));
                file.read_at(at, buffer);
                digests += digest(as_text(buffer));
            }
            return digest(digests);
        },
        [&](std::string_view part) { whole = digest(whole.append(part)); });
    return digest(whole);
}

} // namespace voxflow::storage
