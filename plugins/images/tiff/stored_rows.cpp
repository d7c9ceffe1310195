#include "images/tiff/stored_rows.hpp"

#include "images/decoder_memory.hpp"

namespace voxflow::plugins::images {
namespace {

using Way = DecodingPlan::Way;

/// Returns the bytes that a codec holds while it decodes one of the page's cells.
double codec_bytes(const TiffPage& page) {
    const double decoded = double(page.cell_row_bytes()) * page.cell_height;
    // These two look back over a window, whose size the writer has chosen. This is what their highest usual levels
    // take.
    const double window = page.compression == COMPRESSION_ZSTD   ? 8 << 20
                          : page.compression == COMPRESSION_LZMA ? 64 << 20
                                                                 : 0;
    const bool holds_whole_cell = page.compression == COMPRESSION_LERC || page.compression == COMPRESSION_WEBP;
    return double(page.largest_cell) + (holds_whole_cell ? 2 * decoded : std::min(decoded, window));
}

} // namespace

DecodingPlan DecodingPlan::for_page(const TiffPage& page, std::size_t planes) {
    constexpr double thin_slab_bytes = 1 << 20;
    const double cells = double(planes) * page.columns(), row_bytes = cells * double(page.cell_row_bytes());
    const auto thin = std::uint32_t(std::clamp(thin_slab_bytes / row_bytes, 1.0, double(page.cell_height)));
    // A row is also held as it is unpacked, and with one sample for each pixel.
    const double spare_bytes = 2 * row_bytes * double(8 * size_of(page.type)) / page.bits;

    DecodingPlan plan{Way::whole_cells, page.cell_height, row_bytes * page.cell_height + codec_bytes(page)};
    const DecodingPlan scanlines{Way::scanlines, thin, row_bytes * thin + cells * codec_bytes(page)};
    const DecodingPlan streams{Way::streams, thin, row_bytes * thin + cells * CellStream::own_bytes};
    if (page.shift > 0) {
        plan = streams;
    } else if (!is_little_memory(plan.memory)) {
        if (!page.tiled && scanlines.memory < plan.memory) plan = scanlines;
        if (CellStream::can_read(page) && streams.memory < plan.memory) plan = streams;
    }
    plan.memory += spare_bytes;
    if (row_bytes * plan.slab_height > max_buffer_bytes)
        throw Error("{}: a row of its pixels or tiles is past the limit of {} MiB; save it with deflate or in strips",
                    page.file, max_buffer_bytes >> 20);
    require_decoder_memory(plan.memory, page.file);
    return plan;
}

StoredRows::StoredRows(const File& file, const TiffPage& page, DecodingPlan plan, std::uint16_t first_plane,
                       std::size_t planes)
    : page_(page), plan_(plan), first_plane_(first_plane), planes_(planes), row_bytes_(page.cell_row_bytes()),
      streams_(plan.way == Way::streams ? planes * page.columns() : 0) {
    while (sessions_.size() < (plan.way == Way::scanlines ? planes : 1)) {
        TiffSession& session = *sessions_.emplace_back(std::make_unique<TiffSession>(file, page.directory));
        TIFF* tiff = session.get();
        if (page.ycbcr) session.require(TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0);
        if (row_bytes_ != (page.tiled ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff)))
            session.fail("the layout of its rows is not supported");
    }
    slab_.resize(planes * page.columns() * plan.slab_height * row_bytes_);
}

std::uint32_t StoredRows::read_slab(std::uint32_t y) {
    const std::uint32_t rows =
        std::min({plan_.slab_height, page_.cell_height - y % page_.cell_height, page_.height - y});
    for (std::size_t plane = 0; plane < planes_; ++plane)
        for (std::uint32_t column = 0; column < page_.columns(); ++column) read_cell(plane, column, y, rows);
    return rows;
}

const std::byte* StoredRows::row(std::size_t plane, std::uint32_t column, std::uint32_t row) const {
    return &slab_[(slot_of(plane, column) * plan_.slab_height + row) * row_bytes_];
}

void StoredRows::read_cell(std::size_t plane, std::uint32_t column, std::uint32_t y, std::uint32_t rows) {
    TiffSession& session = *sessions_[plan_.way == Way::scanlines ? plane : 0];
    TIFF* tiff = session.get();
    const auto sample = std::uint16_t(first_plane_ + plane);
    const std::uint32_t cell = page_.tiled ? TIFFComputeTile(tiff, column * page_.cell_width, y, 0, sample)
                                           : TIFFComputeStrip(tiff, y, sample);
    const std::size_t slot = slot_of(plane, column);
    std::byte* target = &slab_[slot * plan_.slab_height * row_bytes_];

    if (plan_.way == Way::streams) {
        if (y % page_.cell_height == 0) streams_[slot] = std::make_unique<CellStream>(session, page_, cell);
        streams_[slot]->read({target, rows * row_bytes_});
        if ((y + rows) % page_.cell_height == 0 || y + rows == page_.height) streams_[slot]->finish();
    } else if (plan_.way == Way::scanlines) {
        for (std::uint32_t row = 0; row < rows; ++row)
            session.require(TIFFReadScanline(tiff, target + row * row_bytes_, y + row, sample) == 1);
    } else if (page_.tiled) {
        const auto size = tmsize_t(page_.cell_height * row_bytes_);
        session.require(TIFFReadEncodedTile(tiff, cell, target, size) == size);
    } else {
        const auto size = tmsize_t(rows * row_bytes_);
        session.require(TIFFReadEncodedStrip(tiff, cell, target, size) == size);
    }
}

} // namespace voxflow::plugins::images
