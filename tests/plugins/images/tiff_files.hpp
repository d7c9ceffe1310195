#pragma once

#include "images/tiff/tiff_reader.hpp"
#include "support/volume_files.hpp"

#include <tiffio.h>

namespace voxflow::test {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

/// This describes a file for libtiff to write.
struct TiffFile {
    const char* mode = "w";
    int width = 2, height = 1, bits = 8, channels = 1;
    int photometric = PHOTOMETRIC_MINISBLACK, compression = COMPRESSION_NONE;
    bool planar = false;
    /// TIFF tiles have this edge. With zero, the file has strips instead.
    int tile = 0, strip_rows = 3;
    std::string description = {};
    std::function<void(TIFF*, int page)> more_fields = nullptr;

    /// Writes as many pages as the samples fill.
    void write(const std::string& path, const std::string& samples) const {
        const Tiff tiff(TIFFOpen(path.c_str(), mode), TIFFClose);
        const int planes = planar ? channels : 1, row = (width * channels / planes * bits + 7) / 8;
        for (int page = 0; page * planes * row * height < int(samples.size()); ++page) {
            set_fields(tiff.get(), page);
            for (int plane = 0; plane < planes; ++plane) {
                std::string pixels = samples.substr((page * planes + plane) * row * height, row * height);
                for (int y = 0; y < height && tile == 0; ++y)
                    REQUIRE(TIFFWriteScanline(tiff.get(), &pixels[y * row], y, plane) == 1);
                if (tile > 0) write_tiles(tiff.get(), pixels, plane);
            }
            REQUIRE(TIFFWriteDirectory(tiff.get()) == 1);
        }
    }

    void set_fields(TIFF* tiff, int page) const {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, channels);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
        TIFFSetField(tiff, tile > 0 ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, tile > 0 ? tile : strip_rows);
        if (tile > 0) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, tile);
        if (page == 0 && !description.empty()) TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
        if (more_fields) more_fields(tiff, page);
    }

    void write_tiles(TIFF* tiff, const std::string& pixels, int plane) const {
        const int pixel = (planar ? 1 : channels) * bits / 8;
        for (int y = 0; y < height; y += tile)
            for (int x = 0; x < width; x += tile) {
                std::string cell(tile * tile * pixel, '\0');
                for (int row = 0; row < std::min(tile, height - y); ++row)
                    pixels.copy(&cell[row * tile * pixel], std::min(tile, width - x) * pixel,
                                ((y + row) * width + x) * pixel);
                REQUIRE(TIFFWriteTile(tiff, cell.data(), x, y, 0, plane) > 0);
            }
    }
};

inline StoredSlices located_tiff(const std::string& path) { return plugins::images::locate_tiff(File::open(path), {}); }

/// Returns a function for `more_fields` that sets the resolution along x and y.
inline auto with_resolution(double resolution, int unit) {
    return [=](TIFF* tiff, int) {
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, resolution);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, resolution);
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, unit);
    };
}

/// Gives a file of one page in one strip these pixels at its end, where libtiff has put them first.
inline void move_pixels_to_end(const std::string& path, const std::string& pixels) {
    std::string content = read_file(path);
    const std::string strip_offsets = packed<std::uint16_t>({TIFFTAG_STRIPOFFSETS, TIFF_LONG, 1, 0});
    content.replace(content.find(strip_offsets) + 8, 4, packed(std::vector{std::uint32_t(content.size())}));
    write_file(path, content + pixels);
}

} // namespace voxflow::test
