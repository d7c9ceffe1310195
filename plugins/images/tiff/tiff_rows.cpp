#include "images/tiff/tiff_rows.hpp"

#include "images/decoder_memory.hpp"
#include "images/pixels.hpp"
#include "images/tiff/stored_rows.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::images {
namespace {

/// Rows go to the sink in batches of about this many bytes.
constexpr std::size_t batch_bytes = 256 << 10;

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

/// Says what is decoded of a page.
struct Decoding {
    /// Returns how many planes are read side by side.
    std::size_t planes() const { return page.planar && !range && page.meaning == TiffPage::Meaning::colour ? 3 : 1; }

    TiffPage page;
    /// If this is missing, colours become grey. It has one sample if the page is planar.
    std::optional<SampleRange> range;
    DecodingPlan plan = {};
    /// These rows lie at the edges of cells.
    std::uint32_t first_row = 0, end_row = 0;
};

/// Turns the stored rows of a page into rows with one sample for each pixel.
template <class T>
class RowDecoder {
public:
    RowDecoder(const File& file, const Decoding& decoding)
        : decoding_(decoding), page_(decoding.page), range_(decoding.range.value_or(SampleRange{})),
          meaning_(decoding.range ? TiffPage::Meaning::grey : page_.meaning),
          stored_(file, page_, decoding.plan, page_.planar ? range_.first : 0, decoding.planes()),
          unpacked_(decoding.planes()) {
        if (meaning_ == TiffPage::Meaning::palette) read_palette();
    }

    void decode(const Stretch::Sink& sink) {
        if (range_.count > 1) {
            decode_interleaved(sink);
            return;
        }
        for (std::uint32_t y = decoding_.first_row; y < decoding_.end_row;) {
            const std::uint32_t rows = stored_.read_slab(y);
            hand_over(rows, page_.planar ? 0 : range_.first, sink);
            y += rows;
        }
    }

private:
    /// Gives a slice for each of several samples that lie side by side. They are sorted in a scratch file, so that the
    /// page is decoded only once.
    void decode_interleaved(const Stretch::Sink& sink) {
        const File sorted = File::scratch();
        const std::uint64_t row_bytes = page_.width * sizeof(T), slice_bytes = row_bytes * page_.height;
        for (std::uint32_t y = 0; y < page_.height;) {
            check_cancelled();
            const std::uint32_t rows = stored_.read_slab(y);
            for (std::size_t slice = 0; slice < range_.count; ++slice) {
                std::uint64_t offset = slice * slice_bytes + y * row_bytes;
                hand_over(rows, range_.first + slice, [&](std::span<const std::byte> bytes) {
                    sorted.write_at(offset, as_text(bytes));
                    offset += bytes.size();
                });
            }
            y += rows;
        }
        std::vector<std::byte> batch;
        for (std::uint64_t offset = 0; offset < range_.count * slice_bytes; offset += batch.size()) {
            batch.resize(std::min<std::uint64_t>(batch_bytes, range_.count * slice_bytes - offset));
            sorted.read_at(offset, batch);
            sink(batch);
        }
    }

    /// Hands the rows of the current slab to the sink. `sample` counts among those that lie side by side.
    void hand_over(std::uint32_t rows, std::size_t sample, const Stretch::Sink& sink) {
        const std::size_t width = page_.width;
        if (!page_.tiled && page_.stride() == 1 && !page_.is_packed() && meaning_ == TiffPage::Meaning::grey) {
            sink({stored_.row(0, 0, 0), rows * width * sizeof(T)});
            return;
        }
        const auto batch_rows = std::uint32_t(std::max<std::size_t>(batch_bytes / (width * sizeof(T)), 1));
        for (std::uint32_t first = 0; first < rows; first += batch_rows) {
            const std::uint32_t count = std::min(batch_rows, rows - first);
            batch_.resize(count * width);
            for (std::uint32_t column = 0; column < page_.columns(); ++column) {
                const std::uint32_t x = column * page_.cell_width;
                for (std::uint32_t row = 0; row < count; ++row)
                    convert(column, first + row, sample,
                            {&batch_[row * width + x], std::min(page_.cell_width, page_.width - x)});
            }
            sink(std::as_bytes(std::span(batch_)));
        }
    }

    void read_palette() {
        TiffSession& session = stored_.session();
        if (page_.type != SampleType::uint8 && page_.type != SampleType::uint16)
            session.fail("a palette for samples of type {} is not supported", name_of(page_.type));
        const std::uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
        session.require(TIFFGetField(session.get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
        for (std::size_t index = 0; index < std::size_t{1} << page_.bits; ++index) {
            const auto narrowed = [&](const std::uint16_t* values) {
                return T(values[index] >> (sizeof(T) == 1 ? 8 : 0));
            };
            palette_.push_back(grey_of(narrowed(red), narrowed(green), narrowed(blue)));
        }
    }

    const T* samples_of(std::size_t plane, std::uint32_t column, std::uint32_t row) {
        const std::byte* stored = stored_.row(plane, column, row);
        if (!page_.is_packed()) return reinterpret_cast<const T*>(stored);
        unpacked_[plane].resize(page_.cell_width * page_.stride());
        unpack(stored, page_.bits, std::span(unpacked_[plane]));
        return unpacked_[plane].data();
    }

    /// Turns a row of a cell into one sample for each pixel.
    void convert(std::uint32_t column, std::uint32_t row, std::size_t sample, std::span<T> target) {
        const T* first = samples_of(0, column, row) + sample;
        const std::size_t step = page_.stride();
        if (meaning_ == TiffPage::Meaning::colour) {
            const T* green = page_.planar ? samples_of(1, column, row) : first + 1;
            const T* blue = page_.planar ? samples_of(2, column, row) : first + 2;
            for (std::size_t x = 0; x < target.size(); ++x)
                target[x] = grey_of(first[x * step], green[x * step], blue[x * step]);
        } else if (meaning_ == TiffPage::Meaning::palette) {
            for (std::size_t x = 0; x < target.size(); ++x) target[x] = palette_[std::uint16_t(first[x * step])];
        } else if (step > 1) {
            for (std::size_t x = 0; x < target.size(); ++x) target[x] = first[x * step];
        } else {
            std::copy_n(first, target.size(), target.begin());
        }
    }

    const Decoding& decoding_;
    const TiffPage& page_;
    SampleRange range_;
    TiffPage::Meaning meaning_;
    StoredRows stored_;
    /// This holds a row for each plane.
    std::vector<std::vector<T>> unpacked_;
    std::vector<T> batch_, palette_;
};

Stretch decoded_stretch(const Decoding& decoding) {
    const TiffPage& page = decoding.page;
    const std::uint64_t rows =
        std::uint64_t{decoding.end_row - decoding.first_row} * decoding.range.value_or(SampleRange{}).count;
    return {.file = page.file,
            .size = rows * page.width * size_of(page.type),
            .decode = [decoding](const File& file, const Stretch::Sink& sink) {
                const DecoderTurn turn(decoding.plan.memory);
                with_sample_type(decoding.page.type, [&]<class T>(T) { RowDecoder<T>(file, decoding).decode(sink); });
            }};
}

} // namespace

void add_stretches(const TiffPage& page, std::optional<SampleRange> range, std::vector<Stretch>& stretches) {
    const auto [first, count] = range.value_or(SampleRange{});
    const std::uint64_t row_bytes = page.width * size_of(page.type), slice_bytes = row_bytes * page.height;
    if (page.contiguous_from && page.stride() == 1 && !page.is_packed() && !page.lowest_bit_first &&
        (range || page.meaning == TiffPage::Meaning::grey)) {
        stretches.push_back(
            {page.file, count * slice_bytes, *page.contiguous_from + page.shift + first * slice_bytes, page.endian});
        return;
    }
    if (page.planar && count > 1) {
        for (int sample = first; sample < first + count; ++sample)
            add_stretches(page, SampleRange{std::uint16_t(sample)}, stretches);
        return;
    }
    Decoding decoding{page, range};
    decoding.plan = DecodingPlan::for_page(page, decoding.planes());
    // A stretch is long enough to pay for reading the directory again, and short enough for threads to share a large
    // image.
    constexpr std::uint64_t stretch_bytes = 4 << 20;
    const auto cells = std::uint32_t(std::max<std::uint64_t>(stretch_bytes / row_bytes / page.cell_height, 1));
    const std::uint32_t rows = count > 1 ? page.height : cells * page.cell_height;
    for (; decoding.first_row < page.height; decoding.first_row += rows) {
        decoding.end_row = std::min(decoding.first_row + rows, page.height);
        stretches.push_back(decoded_stretch(decoding));
    }
}

} // namespace voxflow::plugins::images
