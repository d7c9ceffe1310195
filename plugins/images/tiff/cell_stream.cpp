#include "images/tiff/cell_stream.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::images {
namespace {

constexpr std::size_t input_bytes = 64 << 10;

/// Turns differences back into values. Each is from the value that stands `stride` places before it.
template <class T>
void add_up(std::span<std::byte> row, std::size_t stride) {
    const std::span values(reinterpret_cast<T*>(row.data()), row.size() / sizeof(T));
    for (std::size_t index = stride; index < values.size(); ++index) values[index] += values[index - stride];
}

void to_native_order(std::span<std::byte> row, int bits) {
    const auto count = tmsize_t(row.size() * 8) / bits;
    if (bits == 16) TIFFSwabArrayOfShort(reinterpret_cast<std::uint16_t*>(row.data()), count);
    if (bits == 32) TIFFSwabArrayOfLong(reinterpret_cast<std::uint32_t*>(row.data()), count);
    if (bits == 64) TIFFSwabArrayOfLong8(reinterpret_cast<std::uint64_t*>(row.data()), count);
}

} // namespace

bool CellStream::can_read(const TiffPage& page) {
    return page.compression == COMPRESSION_NONE || page.compression == COMPRESSION_ADOBE_DEFLATE ||
           page.compression == COMPRESSION_DEFLATE;
}

CellStream::CellStream(const TiffSession& session, const TiffPage& page, std::uint32_t cell)
    : session_(session), page_(page), offset_(TIFFGetStrileOffset(session.get(), cell) + page.shift),
      bytes_left_(TIFFGetStrileByteCount(session.get(), cell)) {
    if (page.compression == COMPRESSION_NONE) return;
    predictor_ = session.field<std::uint16_t>(TIFFTAG_PREDICTOR, PREDICTOR_NONE);
    if (predictor_ != PREDICTOR_NONE &&
        (page.is_packed() || (predictor_ != PREDICTOR_HORIZONTAL && predictor_ != PREDICTOR_FLOATINGPOINT)))
        session.fail("the predictor {} is not supported for samples of {} bits", predictor_, page.bits);
    if (inflateInit(&zlib_) != Z_OK) throw std::bad_alloc();
}

CellStream::~CellStream() {
    if (page_.compression != COMPRESSION_NONE) inflateEnd(&zlib_);
}

void CellStream::read(std::span<std::byte> rows) {
    if (page_.compression == COMPRESSION_NONE) read_stored(rows);
    else if (inflate_into(rows) != rows.size()) session_.fail("not a valid TIFF file: a strip or tile ends early");
    for (std::size_t first = 0; first < rows.size(); first += page_.cell_row_bytes())
        restore_samples(rows.subspan(first, page_.cell_row_bytes()));
}

void CellStream::finish() {
    if (page_.compression == COMPRESSION_NONE) return;
    std::vector<std::byte> rest(input_bytes);
    while (inflate_into(rest) == rest.size()) check_cancelled();
}

void CellStream::read_stored(std::span<std::byte> target) {
    if (target.size() > bytes_left_) session_.fail("not a valid TIFF file: a strip or tile ends early");
    session_.file().read_at(offset_, target);
    offset_ += target.size();
    bytes_left_ -= target.size();
    if (page_.lowest_bit_first)
        TIFFReverseBits(reinterpret_cast<std::uint8_t*>(target.data()), tmsize_t(target.size()));
}

std::size_t CellStream::inflate_into(std::span<std::byte> target) {
    zlib_.next_out = reinterpret_cast<Bytef*>(target.data());
    zlib_.avail_out = uInt(target.size());
    while (zlib_.avail_out > 0 && !has_ended_) {
        if (zlib_.avail_in == 0) {
            input_.resize(std::min<std::uint64_t>(input_bytes, bytes_left_));
            read_stored(input_);
            zlib_.next_in = reinterpret_cast<Bytef*>(input_.data());
            zlib_.avail_in = uInt(input_.size());
        }
        // zlib gives a buffer error when it has run out of input.
        const int status = inflate(&zlib_, Z_NO_FLUSH);
        has_ended_ = status == Z_STREAM_END || status == Z_BUF_ERROR;
        if (status != Z_OK && !has_ended_)
            session_.fail("not a valid TIFF file: a strip or tile is damaged ({})",
                          zlib_.msg != nullptr ? zlib_.msg : zError(status));
    }
    return target.size() - zlib_.avail_out;
}

void CellStream::restore_samples(std::span<std::byte> row) {
    const std::size_t size = size_of(page_.type);
    if (predictor_ == PREDICTOR_FLOATINGPOINT) {
        // The row has the highest bytes of all its samples, then their next bytes, and so on, as differences.
        static_assert(std::endian::native == std::endian::little);
        add_up<std::uint8_t>(row, page_.stride());
        shuffled_.assign(row.begin(), row.end());
        const std::size_t count = row.size() / size;
        for (std::size_t byte = 0; byte < size; ++byte)
            for (std::size_t index = 0; index < count; ++index)
                row[index * size + byte] = shuffled_[(size - 1 - byte) * count + index];
        return;
    }
    if (page_.endian != std::endian::native) to_native_order(row, page_.bits);
    if (predictor_ != PREDICTOR_HORIZONTAL) return;
    if (size == 1) add_up<std::uint8_t>(row, page_.stride());
    if (size == 2) add_up<std::uint16_t>(row, page_.stride());
    if (size == 4) add_up<std::uint32_t>(row, page_.stride());
    if (size == 8) add_up<std::uint64_t>(row, page_.stride());
}

} // namespace voxflow::plugins::images
