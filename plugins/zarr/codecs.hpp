#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

/// These are the codecs that turn bytes into bytes. Their errors name the cause, but no file.
namespace voxflow::plugins::zarr {

enum class Codec { blosc, gzip, zlib, zstd, crc32c };

/// Returns the codec that metadata means by a name, or nothing.
std::optional<Codec> codec_named(std::string_view name);

/// Undoes the codecs, which are given in the order of encoding. Throws unless that fills the target exactly.
void decode(std::span<const Codec> codecs, std::span<const std::byte> encoded, std::span<std::byte> target);
/// Returns a size that no sound encoding of so many bytes exceeds.
inline std::uint64_t most_encoded_bytes(std::uint64_t size) { return size + size / 4 + 65536; }

/// Compresses samples with Blosc, by its shuffle and zstd at `written_level`, and appends their CRC-32C.
std::string encode(std::span<const std::byte> samples, std::size_t sample_size);
constexpr int written_level = 1;

/// Returns the number that the bits of a half float stand for.
float float_of_half(std::uint16_t bits);

/// Returns the checksum of RFC 3720.
std::uint32_t crc32c(std::span<const std::byte> bytes);

} // namespace voxflow::plugins::zarr
