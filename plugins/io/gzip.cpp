#include "gzip.hpp"

#include <voxflow/error.hpp>
#include <voxflow/work.hpp>

#include <unistd.h>

#include <array>
#include <vector>

namespace voxflow::io {
namespace {

constexpr std::size_t step_bytes = 256 << 10;

} // namespace

GzipContent::GzipContent(File file, std::uint64_t offset, Size size)
    : file_(std::move(file)), size_(size), stream_(nullptr, gzclose) {
    constexpr std::uint64_t best_ratio = 1032; // of deflate
    const std::uint64_t stored = file_.size() - std::min(offset, file_.size());
    if (size.promised / best_ratio > stored)
        throw Error("{}: the header promises {} bytes of samples, which {} bytes of gzip data cannot hold",
                    file_.name(), size.promised, stored);
    lseek(file_.descriptor(), off_t(offset), SEEK_SET);
    stream_.reset(gzdopen(dup(file_.descriptor()), "rb"));
    if (!stream_) throw Error("{}: cannot be opened for decoding", file_.name());
    gzbuffer(stream_.get(), step_bytes / 4);
    if (gzdirect(stream_.get()) != 0) throw Error("{}: there are no gzip data at byte {}", file_.name(), offset);
}

void GzipContent::read_at(std::uint64_t offset, std::span<std::byte> target) {
    while (available_ < offset + target.size()) {
        check_cancelled();
        const std::lock_guard lock(decoding_);
        if (failure_) std::rethrow_exception(failure_);
        try {
            if (available_ < offset + target.size()) decode_more();
        } catch (const Error&) {
            failure_ = std::current_exception();
            throw;
        }
    }
    decoded_.read_at(offset, target);
}

void GzipContent::decode_more() {
    std::vector<std::byte> buffer(std::min<std::uint64_t>(step_bytes, size_.wanted - available_));
    const std::size_t count = decode(buffer);
    decoded_.append(as_text(std::span(buffer).first(count)));
    if (std::uint64_t total = available_ + count;
        count < buffer.size() || total == size_.wanted) { // the checksum is at the very end
        buffer.resize(step_bytes);
        for (std::size_t more = 0; (more = decode(buffer)) > 0; total += more) check_cancelled();
        if (total < size_.promised || (size_.exact && total > size_.promised))
            throw Error("{}: the samples should end at byte {}, but the gzip data hold {}", file_.name(),
                        size_.promised, total);
    }
    available_ += count;
}

std::size_t GzipContent::decode(std::span<std::byte> target) {
    const int count = gzread(stream_.get(), target.data(), unsigned(target.size()));
    int status = Z_OK;
    gzerror(stream_.get(), &status);
    if (status == Z_BUF_ERROR) throw Error("{}: the file is cut short, in the middle of its gzip data", file_.name());
    if (count < 0) throw Error("{}: the gzip data are damaged or cannot be read ({})", file_.name(), zError(status));
    return std::size_t(count);
}

GzipWriter::Piece GzipWriter::compress(std::string_view bytes) {
    constexpr int level = 4, raw_window = -15, memory_level = 8, flush_bytes = 16;
    z_stream stream{};
    if (deflateInit2(&stream, level, Z_DEFLATED, raw_window, memory_level, Z_DEFAULT_STRATEGY) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&deflateEnd)> closer(&stream, deflateEnd);
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = uInt(bytes.size());
    Piece piece{std::string(deflateBound(&stream, bytes.size()) + flush_bytes, '\0'), bytes.size(),
                crc32_z(0, stream.next_in, bytes.size())};
    stream.next_out = reinterpret_cast<Bytef*>(piece.deflated.data());
    stream.avail_out = uInt(piece.deflated.size());
    // This flush ends on a whole byte and leaves the stream open, so the next piece can follow.
    if (deflate(&stream, Z_SYNC_FLUSH) != Z_OK || stream.avail_out == 0) throw Error("zlib could not compress");
    piece.deflated.resize(stream.total_out);
    return piece;
}

GzipWriter::GzipWriter(File& file) : file_(file) {
    // RFC 1952: the magic number, deflate, no flags, no time, no hint, an unknown system.
    constexpr std::array<unsigned char, 10> header{0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 0xff};
    file_.append(as_text(std::as_bytes(std::span(header))));
}

void GzipWriter::append(const Piece& piece) {
    file_.append(piece.deflated);
    checksum_ = crc32_combine(checksum_, piece.checksum, z_off_t(piece.size));
    size_ += piece.size;
}

void GzipWriter::finish() {
    file_.append({"\x03\x00", 2}); // an empty last block
    const std::array trailer{std::uint32_t(checksum_), std::uint32_t(size_)};
    file_.append(as_text(std::as_bytes(std::span(trailer))));
}

} // namespace voxflow::io
