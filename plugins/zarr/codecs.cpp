#include "zarr/codecs.hpp"

#include <voxflow/core/error.hpp>

#include <blosc.h>
#include <libdeflate.h>
#include <zstd.h>

#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>

namespace voxflow::plugins::zarr {
namespace {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const std::byte>;

/// Table n gives what a byte adds to the checksum when n more bytes follow it, so that eight are taken at a time.
constexpr auto crc_tables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        std::uint32_t sum = byte;
        for (auto& table : tables) {
            for (int bit = 0; bit < 8; ++bit) sum = (sum >> 1) ^ ((sum & 1) != 0 ? 0x82f63b78 : 0);
            table[byte] = sum;
        }
    }
    return tables;
}();

Bytes without_checksum(Bytes encoded) {
    std::uint32_t stated = 0;
    if (encoded.size() < sizeof stated) throw Error("it is too short to hold its checksum");
    const Bytes content = encoded.first(encoded.size() - sizeof stated);
    std::memcpy(&stated, &encoded[content.size()], sizeof stated);
    if (stated != crc32c(content)) throw Error("its checksum does not match");
    return content;
}

// Each of these returns how much of the target it has filled.

std::size_t undo_blosc(Bytes encoded, std::span<std::byte> target) {
    std::size_t size = 0;
    if (blosc_cbuffer_validate(encoded.data(), encoded.size(), &size) != 0)
        throw Error("its Blosc header does not fit its {} bytes", encoded.size());
    if (size > target.size()) throw Error("it holds {} bytes, which is too many", size);
    const int result = blosc_decompress_ctx(encoded.data(), target.data(), size, 1);
    if (result < 0 || std::size_t(result) != size) throw Error("Blosc cannot decompress it (code {})", result);
    return size;
}

std::size_t undo_zstd(Bytes encoded, std::span<std::byte> target) {
    const std::size_t size = ZSTD_decompress(target.data(), target.size(), encoded.data(), encoded.size());
    if (ZSTD_isError(size) != 0) throw Error("zstd cannot decompress it: {}", ZSTD_getErrorName(size));
    return size;
}

std::size_t undo_deflate(Codec codec, Bytes encoded, std::span<std::byte> target) {
    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> state(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!state) throw std::bad_alloc();
    const auto inflate = codec == Codec::gzip ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex;
    std::size_t filled = 0;
    // A gzip stream may have several members.
    while (!encoded.empty()) {
        std::size_t taken = 0, made = 0;
        if (inflate(state.get(), encoded.data(), encoded.size(), target.data() + filled, target.size() - filled, &taken,
                    &made) != LIBDEFLATE_SUCCESS)
            throw Error("it is no whole {} stream of the chunk's size", codec == Codec::gzip ? "gzip" : "zlib");
        encoded = encoded.subspan(taken);
        filled += made;
    }
    return filled;
}

} // namespace

std::uint32_t crc32c(Bytes bytes) {
    std::uint32_t sum = ~0U;
    for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, bytes.data(), 8);
        eight ^= std::exchange(sum, 0);
#pragma GCC unroll 8
        for (std::size_t byte = 0; byte < 8; ++byte) sum ^= crc_tables[7 - byte][(eight >> (8 * byte)) & 255];
    }
    for (const std::byte byte : bytes) sum = (sum >> 8) ^ crc_tables[0][(sum ^ std::uint32_t(byte)) & 255];
    return ~sum;
}

float float_of_half(std::uint16_t bits) {
    const std::uint32_t sign = (bits & 0x8000U) << 16, rest = (bits & 0x7fffU) << 13;
    if ((bits & 0x7c00) == 0x7c00) return std::bit_cast<float>(sign | rest | 0x7f800000);
    // The factor makes up for the exponents' different biases, and is right for subnormal numbers too.
    return std::bit_cast<float>(sign | rest) * 0x1p112F;
}

std::optional<Codec> codec_named(std::string_view name) {
    if (name == "crc32c") return Codec::crc32c;
    if (constexpr std::string_view prefix = "numcodecs."; name.starts_with(prefix)) name.remove_prefix(prefix.size());
    if (name == "blosc") return Codec::blosc;
    if (name == "gzip") return Codec::gzip;
    if (name == "zlib") return Codec::zlib;
    if (name == "zstd") return Codec::zstd;
    return std::nullopt;
}

void decode(std::span<const Codec> codecs, Bytes encoded, std::span<std::byte> target) {
    std::vector<std::byte> between;
    for (std::size_t step = codecs.size(); step-- > 0;) {
        const Codec codec = codecs[step];
        if (codec == Codec::crc32c) {
            encoded = without_checksum(encoded);
            continue;
        }
        std::vector<std::byte> next(step == 0 ? 0 : most_encoded_bytes(target.size()));
        const std::span<std::byte> room = step == 0 ? target : next;
        encoded = room.first(codec == Codec::blosc  ? undo_blosc(encoded, room)
                             : codec == Codec::zstd ? undo_zstd(encoded, room)
                                                    : undo_deflate(codec, encoded, room));
        between.swap(next);
    }
    if (encoded.size() != target.size())
        throw Error("it holds {} bytes, but should hold {}", encoded.size(), target.size());
    if (encoded.data() != target.data()) std::memcpy(target.data(), encoded.data(), target.size());
}

std::string encode(Bytes samples, std::size_t sample_size) {
    std::string encoded(samples.size() + BLOSC_MAX_OVERHEAD, 0);
    const int size = blosc_compress_ctx(written_level, BLOSC_SHUFFLE, sample_size, samples.size(), samples.data(),
                                        encoded.data(), encoded.size(), BLOSC_ZSTD_COMPNAME, 0, 1);
    if (size <= 0) throw Error("Blosc cannot compress with zstd (code {})", size);
    encoded.resize(std::size_t(size));
    const auto sum = std::bit_cast<std::array<char, 4>>(crc32c(std::as_bytes(std::span(encoded))));
    encoded.append(sum.data(), sum.size());
    return encoded;
}

} // namespace voxflow::plugins::zarr
