#include "images/tiff/tiff_rows.hpp"

#include "images/pixels.hpp"

namespace voxflow::plugins::images {
namespace {

/// A strip of more bytes than this is decoded row by row, which is slower.
constexpr std::uint64_t max_whole_strip_bytes = 32 << 20;

/// Unpacks samples of `bits` bits each, which are stored with the highest bit first.
template <class T>
void unpack(const std::byte* packed, int bits, std::span<T> samples) {
    std::uint32_t window = 0;
    int held = 0;
    for (T& sample : samples) {
        for (; held < bits; held += 8) window = window << 8 | std::uint32_t(*packed++);
        held -= bits;
        sample = T(window >> held & ((1U << bits) - 1));
    }
}

/// Turns a page's cells into rows with one sample for each pixel. It makes one slab at a time, which is a strip, a row
/// of TIFF tiles, or one row of a long strip.
template <class T>
class SlabDecoder {
public:
    SlabDecoder(const File& file, const TiffPage& page) : session_(file, page.directory), page_(page) {
        TIFF* tiff = session_.get();
        if (page.ycbcr) session_.require(TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0);
        row_bytes_ = page.tiled ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff);
        if (row_bytes_ != (std::uint64_t{page.cell_width} * stride() * page.bits + 7) / 8)
            session_.fail("the layout of its rows is not supported");
        const std::size_t planes = page.planar && page.meaning == TiffPage::Meaning::colour ? 3 : 1;
        by_row_ = !page.tiled && planes == 1 && double(row_bytes_) * page.cell_height > max_whole_strip_bytes;
        const double widest = std::max(double(page.cell_width) * double(stride() * planes), double(page.width));
        if (widest * sizeof(T) * slab_height() > max_buffer_bytes)
            session_.fail("a strip or a row of tiles is past the limit of {} MiB", max_buffer_bytes >> 20);
        cells_.resize(planes, std::vector<std::byte>(row_bytes_ * slab_height()));
        unpacked_.resize(planes);
        if (page.meaning == TiffPage::Meaning::palette) read_palette();
    }

    std::uint32_t slab_height() const { return by_row_ ? 1 : page_.cell_height; }

    /// Returns the samples of the slab that starts at row `y`. They are valid until the next call.
    std::span<const std::byte> slab(std::uint32_t y, std::uint32_t rows) {
        if (!page_.tiled && stride() == 1 && !packed() && page_.meaning == TiffPage::Meaning::grey) {
            read_cell(0, y, rows);
            return std::span(cells_.front()).first(rows * row_bytes_);
        }
        slab_.resize(std::size_t{page_.width} * rows);
        for (std::uint32_t x = 0; x < page_.width; x += page_.cell_width) {
            read_cell(x, y, rows);
            for (std::size_t row = 0; row < rows; ++row)
                convert(row, {&slab_[row * page_.width + x], std::min(page_.cell_width, page_.width - x)});
        }
        return std::as_bytes(std::span(slab_));
    }

private:
    std::size_t stride() const { return page_.planar ? 1 : page_.channels; }
    bool packed() const { return page_.bits != 8 * sizeof(T); }

    void read_palette() {
        const std::uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
        session_.require(TIFFGetField(session_.get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
        for (std::size_t index = 0; index < std::size_t{1} << page_.bits; ++index) {
            const auto narrowed = [&](const std::uint16_t* values) {
                return T(values[index] >> (sizeof(T) == 1 ? 8 : 0));
            };
            palette_.push_back(grey_of(narrowed(red), narrowed(green), narrowed(blue)));
        }
    }

    void read_cell(std::uint32_t x, std::uint32_t y, std::uint32_t rows) {
        TIFF* tiff = session_.get();
        for (std::size_t index = 0; index < cells_.size(); ++index) {
            const auto plane = std::uint16_t(index);
            std::byte* cell = cells_[index].data();
            const auto size = tmsize_t(page_.tiled ? cells_[index].size() : rows * row_bytes_);
            if (by_row_) session_.require(TIFFReadScanline(tiff, cell, y, plane) == 1);
            else if (page_.tiled)
                session_.require(TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane), cell, size) == size);
            else session_.require(TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), cell, size) == size);
        }
    }

    const T* samples_of(std::size_t plane, std::size_t row) {
        const std::byte* stored = &cells_[plane][row * row_bytes_];
        if (!packed()) return reinterpret_cast<const T*>(stored);
        unpacked_[plane].resize(page_.cell_width * stride());
        unpack(stored, page_.bits, std::span(unpacked_[plane]));
        return unpacked_[plane].data();
    }

    /// Turns a row of the current cell into one grey sample for each pixel.
    void convert(std::size_t row, std::span<T> target) {
        const T* first = samples_of(0, row);
        const std::size_t step = stride();
        if (page_.meaning == TiffPage::Meaning::colour) {
            const T *green = page_.planar ? samples_of(1, row) : first + 1,
                    *blue = page_.planar ? samples_of(2, row) : first + 2;
            for (std::size_t x = 0; x < target.size(); ++x)
                target[x] = grey_of(first[x * step], green[x * step], blue[x * step]);
        } else if (page_.meaning == TiffPage::Meaning::palette) {
            for (std::size_t x = 0; x < target.size(); ++x) target[x] = palette_[std::uint16_t(first[x * step])];
        } else if (step > 1) {
            for (std::size_t x = 0; x < target.size(); ++x) target[x] = first[x * step];
        } else {
            std::copy_n(first, target.size(), target.begin());
        }
    }

    TiffSession session_;
    const TiffPage& page_;
    std::size_t row_bytes_ = 0;
    bool by_row_ = false;
    /// This holds the current cell, once for each colour plane that is read.
    std::vector<std::vector<std::byte>> cells_;
    std::vector<std::vector<T>> unpacked_;
    std::vector<T> slab_, palette_;
};

} // namespace

void decode_rows(const File& file, const TiffPage& page, std::uint32_t first, std::uint32_t end,
                 const Stretch::Sink& sink) {
    with_sample_type(page.type, [&]<class T>(T) {
        SlabDecoder<T> decoder(file, page);
        for (std::uint32_t y = first; y < end; y += decoder.slab_height())
            sink(decoder.slab(y, std::min(decoder.slab_height(), end - y)));
    });
}

} // namespace voxflow::plugins::images
