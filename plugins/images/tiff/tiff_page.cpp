#include "images/tiff/tiff_page.hpp"

#include "images/descriptions/shaped.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/lattice.hpp>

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

TiffPage::Meaning meaning_of(const TiffSession& session, const TiffPage& page, std::uint16_t photometric) {
    using Meaning = TiffPage::Meaning;
    if ((photometric == PHOTOMETRIC_RGB || page.ycbcr) && page.samples >= 3) return Meaning::colour;
    if (photometric > PHOTOMETRIC_PALETTE)
        session.fail("the photometric interpretation {} is not supported; grey, palette and RGB are", photometric);
    if (page.samples > (has_alpha_only(session) ? 2 : 1)) return Meaning::values;
    return photometric == PHOTOMETRIC_PALETTE ? Meaning::palette : Meaning::grey;
}

/// Checks that the file holds every cell, and notes in the page how the cells lie.
void survey_cells(const TiffSession& session, TiffPage& page) {
    TIFF* tiff = session.get();
    const std::uint32_t count = page.tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    const std::uint32_t strips_in_plane = (page.height + page.cell_height - 1) / page.cell_height;
    bool contiguous = page.compression == COMPRESSION_NONE && !page.tiled;
    std::uint64_t next = TIFFGetStrileOffset(tiff, 0);
    for (std::uint32_t cell = 0; cell < count; ++cell) {
        const std::uint64_t offset = TIFFGetStrileOffset(tiff, cell), size = TIFFGetStrileByteCount(tiff, cell);
        if (offset == 0 || size == 0)
            session.fail("a strip or tile has no data: the file is damaged, or sparse, which is not supported");
        if (offset > session.file_size() || size > session.file_size() - offset)
            session.fail("the file is cut short: it has {} bytes of pixels at byte {}, but ends at byte {}", size,
                         offset, session.file_size());
        page.largest_cell = std::max(page.largest_cell, size);
        const std::uint32_t rows = std::min(page.cell_height, page.height - cell % strips_in_plane * page.cell_height);
        contiguous = contiguous && offset == next && size / page.cell_row_bytes() >= rows;
        next += rows * page.cell_row_bytes();
    }
    if (contiguous) page.contiguous_from = TIFFGetStrileOffset(tiff, 0);
}

std::optional<std::uint16_t> resolution_unit_of(const TiffSession& session) {
    if (const auto unit = session.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, 0); unit != 0) return unit;
    // libtiff drops the codes that tifffile and DNG have for millimetres and micrometres.
    const bool has_resolution = session.field(TIFFTAG_XRESOLUTION, 0.0F) > 0;
    return has_resolution ? session.stored_short(TIFFTAG_RESOLUTIONUNIT) : std::nullopt;
}

} // namespace

TiffPage::TiffPage(const TiffSession& session)
    : file(session.file().name()), directory(TIFFCurrentDirOffset(session.get())),
      width(session.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0)),
      height(session.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0)),
      bits(session.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)),
      samples(session.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)),
      compression(session.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)),
      tiled(TIFFIsTiled(session.get()) != 0),
      planar(session.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE),
      lowest_bit_first(session.field<std::uint16_t>(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) != FILLORDER_MSB2LSB),
      cell_width(tiled ? session.field<std::uint32_t>(TIFFTAG_TILEWIDTH, 0) : width),
      cell_height(tiled ? session.field<std::uint32_t>(TIFFTAG_TILELENGTH, 0)
                        : std::min(height, session.field(TIFFTAG_ROWSPERSTRIP, height))),
      endian(TIFFIsBigEndian(session.get()) != 0 ? std::endian::big : std::endian::little),
      resolution{session.field(TIFFTAG_XRESOLUTION, 0.0F), session.field(TIFFTAG_YRESOLUTION, 0.0F)},
      resolution_unit(resolution_unit_of(session)),
      orientation(session.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT)) {
    if (std::min({width, height, cell_width, cell_height}) == 0 || samples == 0)
        session.fail("an image, strip or tile has no pixels");
    if (std::max({width, height, cell_width, cell_height}) > Lattice::max_size)
        session.fail("an image or its tiles are past the limit of {} pixels along an axis", Lattice::max_size);
    if (session.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) != 1)
        session.fail("the ImageDepth tag is not supported; save each slice as a page");
    if (TIFFIsCODECConfigured(compression) == 0)
        session.fail("compression {} is not supported by this libtiff; deflate and LZW are", compression);
    type = type_of(session, bits);

    const auto photometric = session.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    ycbcr = photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !planar;
    meaning = meaning_of(session, *this, photometric);
    survey_cells(session, *this);
}

std::string TiffPage::shape() const { return fmt::format("{} x {} pixels of {}", width, height, name_of(type)); }

const TiffPage& TiffDirectory::page() const {
    if (const auto* fault = std::get_if<std::string>(&page_or_fault)) throw Error("{}", *fault);
    return std::get<TiffPage>(page_or_fault);
}

std::vector<TiffDirectory> read_directories(TiffSession& session) {
    std::vector<TiffDirectory> directories;
    do {
        check_cancelled();
        TiffDirectory& directory = directories.emplace_back();
        directory.is_extra =
            (session.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
        if (may_be_shaped(session.description())) directory.shaped_description = session.description();
        try {
            directory.page_or_fault = TiffPage(session);
        } catch (const Error& error) {
            directory.page_or_fault = error.what();
        }
    } while (session.next_directory());
    return directories;
}

} // namespace voxflow::plugins::images
