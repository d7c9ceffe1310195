#include "images/tiff/tiff_writer.hpp"

#include "images/descriptions/imagej.hpp"
#include "images/numbered_slices.hpp"
#include "images/pixels.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/storage/dense_samples.hpp>

#include <tiff.h>
#include <zlib.h>

namespace voxflow::plugins::images {
namespace {

static_assert(std::endian::native == std::endian::little, "the header says so");

/// The header gets the room that BigTIFF needs, since the variant is chosen only when the pixels have been written.
constexpr std::size_t header_bytes = 16;

/// Returns the lowest `count` bytes of a number, little-endian.
std::string bytes_of(std::uint64_t number, std::size_t count) {
    return {reinterpret_cast<const char*>(&number), count};
}

/// Collects the fields of one page, which must be added in the order of their tags.
class Directory {
public:
    explicit Directory(bool big) : word_(big ? 8 : 4) {}

    void add_short(int tag, int value) { fields_.push_back({tag, TIFF_SHORT, 1, bytes_of(std::uint64_t(value), 2)}); }
    void add_long(int tag, int value) { fields_.push_back({tag, TIFF_LONG, 1, bytes_of(std::uint64_t(value), 4)}); }
    void add_text(int tag, const std::string& text) {
        fields_.push_back({tag, TIFF_ASCII, text.size() + 1, text + '\0'});
    }

    void add_offsets(int tag, std::span<const std::uint64_t> values) {
        fields_.push_back({tag, word_ == 8 ? TIFF_LONG8 : TIFF_LONG, values.size(), {}});
        for (const std::uint64_t value : values) fields_.back().bytes += bytes_of(value, word_);
    }

    /// Adds the value as a fraction. That is the last convergent of its continued fraction whose numerator and
    /// denominator fit.
    void add_rational(int tag, double value) {
        std::array<double, 2> fraction{1, 0}, before{0, 1};
        for (double rest = value; fraction[0] / fraction[1] != value; rest = 1 / (rest - std::floor(rest))) {
            const std::array next{std::floor(rest) * fraction[0] + before[0],
                                  std::floor(rest) * fraction[1] + before[1]};
            // ImageJ reads the numerator and the denominator as signed.
            if (!(std::max(next[0], next[1]) < 0x1p31)) break;
            before = std::exchange(fraction, next);
        }
        fields_.push_back(
            {tag, TIFF_RATIONAL, 1, bytes_of(std::uint64_t(fraction[0]), 4) + bytes_of(std::uint64_t(fraction[1]), 4)});
    }

    /// Returns the directory's bytes for this offset in the file: the table of fields, and then the values that are too
    /// long for it. The next directory must follow directly.
    std::string bytes_at(std::uint64_t offset, bool last) const {
        std::string table = bytes_of(fields_.size(), word_ == 8 ? 8 : 2), values;
        const std::uint64_t values_offset = offset + table.size() + fields_.size() * (4 + 2 * word_) + word_;
        for (const Field& field : fields_) {
            table += bytes_of(std::uint64_t(field.tag), 2) + bytes_of(field.type, 2) + bytes_of(field.count, word_);
            if (field.bytes.size() <= word_) {
                table.append(field.bytes).append(word_ - field.bytes.size(), '\0');
            } else {
                table += bytes_of(values_offset + values.size(), word_);
                values.append(field.bytes).append(field.bytes.size() % 2, '\0');
            }
        }
        return table + bytes_of(last ? 0 : values_offset + values.size(), word_) + values;
    }

private:
    struct Field {
        int tag;
        TIFFDataType type;
        std::uint64_t count;
        std::string bytes;
    };

    /// An offset or a count takes this many bytes.
    std::size_t word_;
    std::vector<Field> fields_;
};

struct Strips {
    int rows = 0;
    std::vector<std::uint64_t> offsets = {}, sizes = {};
    std::uint64_t end = header_bytes;

    void add(std::uint64_t size) {
        offsets.push_back(end);
        sizes.push_back(size);
        end += size;
    }
};

std::string deflated(std::string_view bytes) {
    constexpr int level = 4;
    uLongf size = compressBound(bytes.size());
    std::string result(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(result.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                  bytes.size(), level) != Z_OK)
        throw std::bad_alloc();
    return result.substr(0, size);
}

/// Writes the slices end to end, and divides them into strips that other programs can read one at a time.
Strips write_plain_strips(const Volume& volume, const File& file) {
    constexpr std::uint64_t strip_bytes = 4 << 20;
    write_samples(volume, file, header_bytes);
    const Index3 size = volume.bounds().size();
    const std::uint64_t row_bytes = std::uint64_t(size.x) * size_of(volume.type());
    Strips strips{std::clamp(int(strip_bytes / row_bytes), 1, size.y)};
    for (int z = 0; z < size.z; ++z)
        for (int y = 0; y < size.y; y += strips.rows)
            strips.add(std::uint64_t(std::min(strips.rows, size.y - y)) * row_bytes);
    return strips;
}

/// Writes compressed strips. Each slab of the volume gives one strip for each slice that it touches.
Strips write_deflated_strips(const Volume& volume, const File& file) {
    struct Slab {
        int rows;
        std::vector<std::string> strips = {};
    };
    const auto encode = [](const Block& block) {
        Slab slab{block.box().size().y};
        const std::size_t length = block.bytes().size() / std::size_t(block.box().size().z);
        for (std::size_t first = 0; first < block.bytes().size(); first += length)
            slab.strips.push_back(deflated(as_text(block.bytes().subspan(first, length))));
        return slab;
    };
    Strips strips;
    encode_slabs(volume, file.name(), encode, [&](const Slab& slab) {
        strips.rows = std::max(strips.rows, slab.rows);
        for (const std::string& strip : slab.strips) {
            file.write_at(strips.end, strip);
            strips.add(strip.size());
        }
    });
    return strips;
}

std::string description_of(const Volume& volume) {
    const Lattice& lattice = volume.lattice();
    const Vec3 spacing = spacing_of(lattice.map);
    const Vec3 zero = Affine::scaled(spacing, lattice.map.to_world(to_vec3(lattice.bounds.min))).to_index({});
    // ImageJ ignores the spacing of a file without a unit.
    const std::string_view unit = volume.unit() != LengthUnit::none ? name_of(volume.unit())
                                  : lattice.space != Space::none    ? "mm"
                                                                    : "unit";
    return imagej_description(lattice.bounds.size().z, spacing.z, zero, unit);
}

std::string directories_at(std::uint64_t offset, const Volume& volume, const Strips& strips, bool compress, bool big) {
    const Index3 size = volume.bounds().size();
    const Vec3 spacing = spacing_of(volume.lattice().map);
    const int format = with_sample_type(volume.type(), []<class T>(T) {
        return std::is_floating_point_v<T> ? SAMPLEFORMAT_IEEEFP
               : std::is_signed_v<T>       ? SAMPLEFORMAT_INT
                                           : SAMPLEFORMAT_UINT;
    });
    const std::size_t pages = std::size_t(size.z), count = strips.offsets.size() / pages;
    std::string bytes;
    for (std::size_t page = 0; page < pages; ++page) {
        check_cancelled();
        Directory directory(big);
        directory.add_long(TIFFTAG_IMAGEWIDTH, size.x);
        directory.add_long(TIFFTAG_IMAGELENGTH, size.y);
        directory.add_short(TIFFTAG_BITSPERSAMPLE, 8 * int(size_of(volume.type())));
        directory.add_short(TIFFTAG_COMPRESSION, compress ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
        directory.add_short(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        if (page == 0) directory.add_text(TIFFTAG_IMAGEDESCRIPTION, description_of(volume));
        directory.add_offsets(TIFFTAG_STRIPOFFSETS, std::span(strips.offsets).subspan(page * count, count));
        directory.add_short(TIFFTAG_SAMPLESPERPIXEL, 1);
        directory.add_long(TIFFTAG_ROWSPERSTRIP, strips.rows);
        directory.add_offsets(TIFFTAG_STRIPBYTECOUNTS, std::span(strips.sizes).subspan(page * count, count));
        directory.add_rational(TIFFTAG_XRESOLUTION, 1 / spacing.x);
        directory.add_rational(TIFFTAG_YRESOLUTION, 1 / spacing.y);
        directory.add_short(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
        directory.add_short(TIFFTAG_SAMPLEFORMAT, format);
        bytes += directory.bytes_at(offset + bytes.size(), page + 1 == pages);
    }
    return bytes;
}

} // namespace

void write_tiff_stack(const Volume& volume, const File& file, const TiffOptions& options) {
    if (volume.bounds().empty()) throw Error("{}: TIFF cannot hold a volume without voxels; VDB can", file.name());
    const Vec3 spacing = spacing_of(volume.lattice().map);
    if (std::min(spacing.x, spacing.y) < 1e-9 || std::max(spacing.x, spacing.y) > 1e9)
        throw Error("{}: TIFF holds pixel sizes from 1e-9 to 1e9; give \"spacing\" in another unit, or write NRRD",
                    file.name());
    const Strips strips = options.compress ? write_deflated_strips(volume, file) : write_plain_strips(volume, file);
    // A directory must start at an even offset.
    const std::uint64_t offset = strips.end + strips.end % 2;
    const std::string classic = directories_at(offset, volume, strips, options.compress, false);
    const bool big = offset + classic.size() >= options.big_from;
    file.write_at(offset, big ? directories_at(offset, volume, strips, options.compress, true) : classic);
    file.write_at(0, big ? "II" + bytes_of(TIFF_VERSION_BIG, 2) + bytes_of(sizeof offset, 4) + bytes_of(offset, 8)
                         : "II" + bytes_of(TIFF_VERSION_CLASSIC, 2) + bytes_of(offset, 4));
}

void write_tiff(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
                Context& context) {
    if (!is_upright(volume.lattice().map))
        context.warn(path.string() + ": TIFF keeps spacing and origin, but not that the axes are turned, mirrored or "
                                     "sheared; NRRD and NIfTI do");
    TiffOptions tiff{options.compress};
    if (has_suffix(path, ".btf") || has_suffix(path, ".tf2") || has_suffix(path, ".tf8")) tiff.big_from = 0;
    const auto write = [&](const Volume& stack, const File& file) { write_tiff_stack(stack, file, tiff); };
    if (is_numbered(path)) write_numbered_slices(volume, path, context, write);
    else write(volume, context.create(path));
}

} // namespace voxflow::plugins::images
