#include "hdf5/filters.hpp"

#include <voxflow/core/error.hpp>

#include <libdeflate.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace voxflow::plugins::hdf5 {
namespace {

/// Shuffled samples are all their first bytes, then all their second bytes, and so on. The size is a constant so that
/// the compiler can use SIMD.
template <std::size_t Size>
void move_bytes_of(const std::byte* __restrict from, std::byte* __restrict to, std::size_t count, bool shuffles) {
    if (shuffles) {
        for (std::size_t sample = 0; sample < count; ++sample)
            for (std::size_t byte = 0; byte < Size; ++byte) to[byte * count + sample] = from[sample * Size + byte];
        return;
    }
    for (std::size_t sample = 0; sample < count; ++sample)
        for (std::size_t byte = 0; byte < Size; ++byte) to[sample * Size + byte] = from[byte * count + sample];
}

void move_bytes(std::span<const std::byte> from, std::span<std::byte> to, std::size_t sample_size, bool shuffles) {
    const auto move = sample_size == 8   ? move_bytes_of<8>
                      : sample_size == 4 ? move_bytes_of<4>
                      : sample_size == 2 ? move_bytes_of<2>
                                         : move_bytes_of<1>;
    move(from.data(), to.data(), from.size() / sample_size, shuffles);
}

void inflate_exactly(std::span<const std::byte> stored, std::span<std::byte> target) {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> state(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!state) throw std::bad_alloc();
    if (libdeflate_zlib_decompress(state.get(), stored.data(), stored.size(), target.data(), target.size(), nullptr) !=
        LIBDEFLATE_SUCCESS)
        throw Error("it does not inflate to its {} bytes", target.size());
}

} // namespace

void undo_filters(Filters filters, std::span<const std::byte> stored, std::size_t sample_size,
                  std::span<std::byte> target) {
    const bool is_shuffled = filters.shuffles && sample_size > 1;
    if (filters.deflates && !is_shuffled) {
        inflate_exactly(stored, target);
        return;
    }
    std::vector<std::byte> inflated(filters.deflates ? target.size() : 0);
    if (filters.deflates) {
        inflate_exactly(stored, inflated);
        stored = inflated;
    }
    if (stored.size() != target.size())
        throw Error("it holds {} bytes, but should hold {}", stored.size(), target.size());
    move_bytes(stored, target, is_shuffled ? sample_size : 1, false);
}

std::string apply_filters(std::span<const std::byte> samples, std::size_t sample_size) {
    std::vector<std::byte> shuffled(samples.size());
    move_bytes(samples, shuffled, sample_size, true);
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> state(
        libdeflate_alloc_compressor(deflate_level), libdeflate_free_compressor);
    if (!state) throw std::bad_alloc();
    std::string stored(libdeflate_zlib_compress_bound(state.get(), shuffled.size()), 0);
    stored.resize(
        libdeflate_zlib_compress(state.get(), shuffled.data(), shuffled.size(), stored.data(), stored.size()));
    return stored;
}

} // namespace voxflow::plugins::hdf5
