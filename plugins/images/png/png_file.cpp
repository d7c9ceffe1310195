#include "images/png/png_file.hpp"

#include "images/pixels.hpp"
#include "images/png/png_session.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/brick_plan.hpp>

namespace voxflow::plugins::images {
namespace {

/// This describes the rows as libpng will hand them over. `bytes` is the length of one row.
struct Rows {
    std::size_t width = 0, height = 0, channels = 0, bytes = 0;
    int passes = 1;
    SampleType type = SampleType::uint8;
    Vec3 spacing = Vec3::all(1);
    bool animated = false;
};

/// Reads the header, and sets libpng up to give samples of 8 or 16 bits in the machine's byte order.
Rows start_reading(PngSession& session, const File& file) {
    Rows rows;
    double stored_bytes = 0;
    session.run([&](png_structp png, png_infop info) {
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, reinterpret_cast<png_const_bytep>("acTL"), 1);
        png_read_info(png, info);
        png_unknown_chunkp kept = nullptr;
        rows.animated = png_get_unknown_chunks(png, info, &kept) > 0;
        stored_bytes = double(png_get_rowbytes(png, info)) * png_get_image_height(png, info);
    });
    // Deflate cannot compress by more than this.
    constexpr double best_ratio = 1032;
    if (stored_bytes / best_ratio > double(file.size()))
        throw Error("{}: the header promises {} bytes of pixels, which a file of {} bytes cannot hold", file.name(),
                    stored_bytes, file.size());
    session.run([&](png_structp png, png_infop info) {
        png_set_expand(png);
        png_set_swap(png);
        rows.passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        rows.width = png_get_image_width(png, info);
        rows.height = png_get_image_height(png, info);
        rows.channels = png_get_channels(png, info);
        rows.bytes = png_get_rowbytes(png, info);
        rows.type = png_get_bit_depth(png, info) == 16 ? SampleType::uint16 : SampleType::uint8;
        int unit = 0;
        png_get_sCAL(png, info, &unit, &rows.spacing.x, &rows.spacing.y);
    });
    if (rows.passes > 1 && rows.bytes * rows.height > max_buffer_bytes)
        throw Error("{}: an interlaced image is past the limit of {} MiB; save it without interlacing", file.name(),
                    max_buffer_bytes >> 20);
    return rows;
}

template <class T>
void decode(const File& file, const Stretch::Sink& sink) {
    PngSession session(file, PngSession::Mode::read);
    const Rows rows = start_reading(session, file);
    // An interlaced image is held whole, since its rows are complete only in the last pass.
    const std::size_t length = rows.bytes / sizeof(T), held = rows.passes > 1 ? rows.height : 1;
    std::vector<T> buffer(length * held);
    for (int pass = 1; pass <= rows.passes; ++pass)
        for (std::size_t y = 0; y < rows.height; ++y) {
            T* row = &buffer[y % held * length];
            session.run(
                [&](png_structp png, png_infop) { png_read_row(png, reinterpret_cast<png_bytep>(row), nullptr); });
            if (pass < rows.passes) continue;
            for (std::size_t x = 0; rows.channels > 1 && x < rows.width; ++x) {
                const T* pixel = row + x * rows.channels;
                row[x] = rows.channels < 3 ? pixel[0] : grey_of(pixel[0], pixel[1], pixel[2]);
            }
            sink(std::as_bytes(std::span(row, rows.width)));
        }
    session.run([](png_structp png, png_infop) { png_read_end(png, nullptr); });
}

/// Returns the samples as the file will have them, except for their byte order. Throws if one does not fit the type.
Block pixels_of(const Block& samples, SampleType type, const std::string& name) {
    if (samples.type() == SampleType::bit) {
        Block pixels = samples.dense().converted(type);
        for (std::byte& pixel : pixels.writable_bytes()) pixel = pixel == std::byte{0} ? pixel : std::byte{255};
        return pixels;
    }
    Block pixels = samples.converted(type).dense();
    if (samples.type() != type &&
        !std::ranges::equal(pixels.converted(samples.type()).bytes(), samples.dense().bytes()))
        throw Error("{}: PNG holds values from 0 to 65535, and the volume has others; write TIFF", name);
    return pixels;
}

} // namespace

StoredSlices locate_png(const File& file, const VolumeReadOptions& options) {
    if (options.frame > 0)
        throw Error("{}: there is no frame {}; the file has 1, counted from 0", file.name(), *options.frame);
    PngSession session(file, PngSession::Mode::read);
    const Rows rows = start_reading(session, file);
    StoredSlices slices{{Box::of_size({int(rows.width), int(rows.height), 1}), Affine::scaled(rows.spacing)},
                        rows.type,
                        {{.file = file.name(),
                          .size = rows.width * rows.height * size_of(rows.type),
                          .decode = rows.type == SampleType::uint8 ? decode<std::uint8_t> : decode<std::uint16_t>}}};
    if (rows.animated) slices.warnings.emplace_back("only the first image of the animation is read");
    return slices;
}

void write_png(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& /*options*/,
               Context& context) {
    const Index3 size = volume.bounds().size();
    if (size.x != 1 && size.y != 1 && size.z != 1)
        throw Error("{}: PNG holds one slice, but the volume is {} x {} x {} voxels; crop it, or write TIFF",
                    path.string(), size.x, size.y, size.z);
    if (volume.type() == SampleType::float32 || volume.type() == SampleType::float64)
        throw Error("{}: PNG holds whole numbers, but the samples are {}; threshold them, or write TIFF", path.string(),
                    name_of(volume.type()));
    const Affine& map = volume.lattice().map;
    if (!is_upright(map) || map.to_world(to_vec3(volume.bounds().min)) != Vec3{} || size.z != 1)
        context.warn(path.string() + ": PNG keeps the size of a pixel, but not where the slice lies; NRRD keeps both");

    const int across = size.z != 1 && size.y != 1 ? 1 : 0, down = size.z != 1 ? 2 : 1;
    const Vec3 spacing = spacing_of(map);
    const std::string width = fmt::format("{}", spacing[across]), height = fmt::format("{}", spacing[down]);
    const bool bytes = volume.type() == SampleType::bit || volume.type() == SampleType::uint8;
    const SampleType type = bytes ? SampleType::uint8 : SampleType::uint16;
    PngSession session(context.create(path), PngSession::Mode::write);
    session.run([&](png_structp png, png_infop info) {
        png_set_IHDR(png, info, png_uint_32(size[across]), png_uint_32(size[down]), bytes ? 8 : 16, PNG_COLOR_TYPE_GRAY,
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        // The spacing is stored as ITK does it, for which the unit means nothing.
        if (spacing[across] != 1 || spacing[down] != 1)
            png_set_sCAL_s(png, info, PNG_SCALE_METER, width.c_str(), height.c_str());
        png_write_info(png, info);
        png_set_swap(png);
    });
    const BrickPlan slabs = BrickPlan::in_file_order(volume.bounds(), std::max(1 << 20, size[across]));
    const std::size_t row_bytes = std::size_t(size[across]) * size_of(type);
    in_order(
        slabs.size(), [&](std::size_t index) { return pixels_of(volume.read(slabs[index].box), type, path.string()); },
        [&](const Block& slab) {
            session.run([&](png_structp png, png_infop) {
                for (std::size_t first = 0; first < slab.bytes().size(); first += row_bytes)
                    png_write_row(png, reinterpret_cast<png_const_bytep>(&slab.bytes()[first]));
            });
        });
    session.run([](png_structp png, png_infop) { png_write_end(png, nullptr); });
}

} // namespace voxflow::plugins::images
