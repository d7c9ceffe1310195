#include "images/tiff/tiff_page.hpp"

#include "images/tiff/tiff_rows.hpp"

namespace voxflow::plugins::images {
namespace {

SampleType type_of(const TiffSession& session, int bits) {
    const auto format = session.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
    if (is_unsigned && bits >= 1 && bits <= 16) return bits <= 8 ? SampleType::uint8 : SampleType::uint16;
    const std::string_view family = is_unsigned                     ? "uint"
                                    : format == SAMPLEFORMAT_INT    ? "int"
                                    : format == SAMPLEFORMAT_IEEEFP ? "float"
                                                                    : "complex";
    const auto type = sample_type_named(fmt::format("{}{}", family, bits));
    if (!type) session.fail("samples of type {}{} are not supported", family, bits);
    return *type;
}

bool has_alpha_only(const TiffSession& session) {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    return TIFFGetField(session.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) != 0 && count == 1 &&
           kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

/// Checks that the file holds every cell. Returns where the cells start if they are `plain` samples and each follows
/// the one before.
std::optional<std::uint64_t> check_cells(const TiffSession& session, const TiffPage& page, bool plain) {
    TIFF* tiff = session.get();
    const std::uint32_t count = page.tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    const std::uint64_t first = TIFFGetStrileOffset(tiff, 0),
                        row_bytes = std::uint64_t{page.width} * size_of(page.type);
    for (std::uint32_t cell = 0; cell < count; ++cell) {
        const std::uint64_t offset = TIFFGetStrileOffset(tiff, cell), size = TIFFGetStrileByteCount(tiff, cell);
        const std::uint64_t row = std::uint64_t{cell} * page.cell_height;
        if (offset == 0 || size == 0)
            session.fail("a strip or tile has no data: the file is damaged, or sparse, which is not supported");
        if (offset > session.file_size() || size > session.file_size() - offset)
            session.fail("the file is cut short: it has {} bytes of pixels at byte {}, but ends at byte {}", size,
                         offset, session.file_size());
        plain = plain && offset == first + row * row_bytes &&
                size >= std::min<std::uint64_t>(page.cell_height, page.height - row) * row_bytes;
    }
    return plain ? std::optional(first) : std::nullopt;
}

} // namespace

TiffPage::TiffPage(const TiffSession& session, bool keep_indices)
    : directory(TIFFCurrentDirOffset(session.get())), width(session.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0)),
      height(session.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0)),
      bits(session.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)),
      channels(session.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)), tiled(TIFFIsTiled(session.get()) != 0),
      planar(session.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE),
      cell_width(tiled ? session.field<std::uint32_t>(TIFFTAG_TILEWIDTH, 0) : width),
      cell_height(tiled ? session.field<std::uint32_t>(TIFFTAG_TILELENGTH, 0)
                        : std::min(height, session.field(TIFFTAG_ROWSPERSTRIP, height))),
      endian(TIFFIsBigEndian(session.get()) != 0 ? std::endian::big : std::endian::little) {
    if (std::min({width, height, cell_width, cell_height}) == 0) session.fail("an image, strip or tile has no pixels");
    if (std::max({width, height, cell_width, cell_height}) > Lattice::max_size)
        session.fail("an image or its tiles are past the limit of {} pixels along an axis", Lattice::max_size);
    if (session.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) != 1)
        session.fail("the ImageDepth tag is not supported; save each slice as a page");
    const auto compression = session.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (TIFFIsCODECConfigured(compression) == 0)
        session.fail("compression {} is not supported by this libtiff; deflate and LZW are", compression);
    type = type_of(session, bits);

    const auto photometric = session.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    ycbcr = photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !planar;
    if ((photometric == PHOTOMETRIC_RGB || ycbcr) && channels >= 3) meaning = Meaning::colour;
    else if (photometric > PHOTOMETRIC_PALETTE)
        session.fail("the photometric interpretation {} is not supported; grey, palette and RGB are", photometric);
    else if (channels > (has_alpha_only(session) ? 2 : 1))
        session.fail("there are {} values for each pixel, but only single values and colours can be read", channels);
    else if (photometric == PHOTOMETRIC_PALETTE && !keep_indices) meaning = Meaning::palette;
    if (meaning == Meaning::palette && type != SampleType::uint8 && type != SampleType::uint16)
        session.fail("a palette for samples of type {} is not supported", name_of(type));

    const bool plain = compression == COMPRESSION_NONE && !tiled && channels == 1 && meaning == Meaning::grey &&
                       bits == 8 * size_of(type) &&
                       session.field<std::uint16_t>(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) == FILLORDER_MSB2LSB;
    plain_offset = check_cells(session, *this, plain);
}

void TiffPage::add_stretches(const std::string& file, std::vector<Stretch>& stretches) const {
    if (plain_offset) {
        stretches.push_back({file, byte_count(), *plain_offset, endian});
        return;
    }
    // A stretch is long enough to pay for reading the directory again, and short enough for threads to share a large
    // image.
    constexpr std::uint64_t stretch_bytes = 4 << 20;
    const std::uint64_t row_bytes = byte_count() / height;
    const auto rows = std::uint32_t(std::max<std::uint64_t>(stretch_bytes / row_bytes / cell_height, 1) * cell_height);
    for (std::uint32_t first = 0; first < height; first += rows) {
        const std::uint32_t end = std::min(first + rows, height);
        stretches.push_back({.file = file,
                             .size = (end - first) * row_bytes,
                             .decode = [page = *this, first, end](const File& open, const Stretch::Sink& sink) {
                                 decode_rows(open, page, first, end, sink);
                             }});
    }
}

} // namespace voxflow::plugins::images
