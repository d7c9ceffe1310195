#include "io/codecs/gzip.hpp"

#include <voxflow/core/error.hpp>

#include <zlib.h>

#include <array>
#include <memory>

namespace voxflow::plugins::io {

GzipWriter::GzipWriter(File& file, Encoding encoding)
    : file_(file), zlib_(encoding == Encoding::zlib), checksum_(zlib_ ? 1 : 0) {
    // By RFC 1952, these bytes are the magic number, deflate, no flags, no time, no hint and an unknown system.
    constexpr std::array<unsigned char, 10> header{0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 0xff};
    // By RFC 1950, these bytes announce deflate with the largest window, at a fast level.
    constexpr std::array<unsigned char, 2> zlib_header{0x78, 0x5e};
    file_.append(zlib_ ? as_text(std::as_bytes(std::span(zlib_header))) : as_text(std::as_bytes(std::span(header))));
}

GzipWriter::Segment GzipWriter::compress(std::string_view bytes) const {
    constexpr int level = 4, raw_window = -15, memory_level = 8, flush_bytes = 16;
    z_stream stream{};
    if (deflateInit2(&stream, level, Z_DEFLATED, raw_window, memory_level, Z_DEFAULT_STRATEGY) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&deflateEnd)> closer(&stream, deflateEnd);
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = uInt(bytes.size());
    Segment segment{std::string(deflateBound(&stream, bytes.size()) + flush_bytes, '\0'), bytes.size(),
                    zlib_ ? adler32_z(1, stream.next_in, bytes.size()) : crc32_z(0, stream.next_in, bytes.size())};
    stream.next_out = reinterpret_cast<Bytef*>(segment.deflated.data());
    stream.avail_out = uInt(segment.deflated.size());
    // This flush ends on a whole byte and leaves the stream open, so the next segment can follow.
    if (deflate(&stream, Z_SYNC_FLUSH) != Z_OK || stream.avail_out == 0) throw Error("zlib could not compress");
    segment.deflated.resize(stream.total_out);
    return segment;
}

void GzipWriter::append(const Segment& segment) {
    file_.append(segment.deflated);
    checksum_ = (zlib_ ? adler32_combine : crc32_combine)(checksum_, segment.checksum, z_off_t(segment.size));
    size_ += segment.size;
}

void GzipWriter::finish() {
    // These bytes are an empty deflate block that is marked as the last.
    file_.append({"\x03\x00", 2});
    // A zlib stream ends in its checksum, big-endian. A gzip stream ends in its checksum and size, little-endian.
    const auto checksum = std::uint32_t(checksum_);
    const std::array trailer{zlib_ ? __builtin_bswap32(checksum) : checksum, std::uint32_t(size_)};
    file_.append(as_text(std::as_bytes(std::span(trailer).first(zlib_ ? 1 : 2))));
}

} // namespace voxflow::plugins::io
