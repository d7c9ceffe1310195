#include "zarr/codecs.hpp"

#include "support/volume_files.hpp"

#include <libdeflate.h>
#include <zstd.h>

namespace voxflow::test {
namespace {

using namespace plugins::zarr;

std::span<const std::byte> bytes_in(const std::string& text) { return std::as_bytes(std::span(text)); }

std::string decoded(const std::vector<Codec>& codecs, const std::string& encoded, std::size_t size) {
    std::string samples(size, 0);
    decode(codecs, bytes_in(encoded), std::as_writable_bytes(std::span(samples)));
    return samples;
}

std::string compressed(Codec codec, const std::string& text) {
    std::string out(text.size() + 100, 0);
    libdeflate_compressor* state = libdeflate_alloc_compressor(6);
    const auto deflate = codec == Codec::gzip ? libdeflate_gzip_compress : libdeflate_zlib_compress;
    out.resize(codec == Codec::zstd ? ZSTD_compress(out.data(), out.size(), text.data(), text.size(), 3)
                                    : deflate(state, text.data(), text.size(), out.data(), out.size()));
    libdeflate_free_compressor(state);
    return out;
}

TEST_CASE("the checksum and half floats have their known values") {
    CHECK(crc32c(bytes_in("123456789")) == 0xe3069283);
    CHECK(crc32c(bytes_in(std::string(32, 0))) == 0x8a9136aa);
    CHECK(float_of_half(0xc100) == -2.5F);
    CHECK(float_of_half(0x7bff) == 65504);
    CHECK(float_of_half(1) == 0x1p-24F);
    CHECK(std::isinf(float_of_half(0x7c00)));
    CHECK(std::isnan(float_of_half(0x7e00)));
}

TEST_CASE("each codec is undone, and a chunk of any other length is refused") {
    const std::string samples = arbitrary_bytes(100) + std::string(400, 'a'), own = encode(bytes_in(samples), 2);
    const std::vector<std::pair<std::vector<Codec>, std::string>> cases{
        {{}, samples},
        {{Codec::blosc, Codec::crc32c}, own},
        {{Codec::blosc}, own.substr(0, own.size() - 4)},
        {{Codec::zstd}, compressed(Codec::zstd, samples)},
        {{Codec::zlib}, compressed(Codec::zlib, samples)},
        {{Codec::gzip}, compressed(Codec::gzip, samples.substr(0, 7)) + compressed(Codec::gzip, samples.substr(7))},
        {{Codec::gzip, Codec::zstd}, compressed(Codec::zstd, compressed(Codec::gzip, samples))}};
    for (const auto& one : cases) {
        CHECK(decoded(one.first, one.second, samples.size()) == samples);
        for (const std::size_t size : {samples.size() - 2, samples.size() + 2})
            CHECK(error_of([&] { decoded(one.first, one.second, size); }) != "");
        for (std::size_t length = 0; length < one.second.size(); ++length)
            CHECK(error_of([&] { decoded(one.first, one.second.substr(0, length), samples.size()); }) != "");
    }
}

} // namespace
} // namespace voxflow::test
