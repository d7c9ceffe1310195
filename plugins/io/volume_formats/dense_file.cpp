#include "io/volume_formats/dense_file.hpp"

#include "io/codecs/compressed_files.hpp"
#include "io/codecs/gzip.hpp"

#include <voxflow/core/file_errors.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/runtime/file_choices.hpp>
#include <voxflow/storage/decoded_content.hpp>
#include <voxflow/storage/sample_rows.hpp>
#include <voxflow/storage/stretches.hpp>
#include <voxflow/volume/unused_options.hpp>
#include <voxflow/volume/vectors.hpp>

#include <fstream>

namespace voxflow::plugins::io {
namespace {

static_assert(std::endian::native == std::endian::little, "the writers assume it");

/// Returns the bytes that the wanted frame takes up, together with the frames that are interleaved with it.
std::uint64_t frame_bytes(const DenseLayout& layout) {
    return layout.byte_count() / layout.frames * layout.sample_stride;
}

/// Returns how many bytes of samples come before those that `frame_bytes` counts.
std::uint64_t frame_start(const DenseLayout& layout) {
    return frame_bytes(layout) * (layout.frame / layout.sample_stride);
}

SampleStride stride_of(const DenseLayout& layout) {
    return {layout.sample_stride, layout.frame % layout.sample_stride, layout.run};
}

/// Returns the layout whose wanted frame is one component of the wanted vectors. Other layouts stay as they are.
DenseLayout component_of(DenseLayout layout, std::uint64_t axis) {
    layout.frame += axis * layout.component_step;
    return layout;
}

/// Returns the wanted frame, or the vectors of three frames. `read` returns the frame that a layout wants.
Volume wanted_volume(const DenseLayout& layout, const std::function<Volume(const DenseLayout&)>& read) {
    if (layout.component_step == 0) return read(layout);
    return Volume::of_components({read(layout), read(component_of(layout, 1)), read(component_of(layout, 2))});
}

void check_layout(const DenseLayout& layout, const std::string& name) {
    try {
        layout.lattice.validate();
        layout.byte_count();
    } catch (const Error& error) {
        throw Error("{}: {}", name, error.what());
    }
}

/// Returns the offset that follows this many lines of text from `offset` on.
std::uint64_t after_lines(const File& file, std::uint64_t offset, std::uint64_t lines) {
    if (lines == 0) return offset;
    std::ifstream stream(file.path(), std::ios::binary);
    stream.seekg(std::streamoff(offset));
    for (; lines > 0 && stream.good(); --lines)
        offset += std::uint64_t(stream.ignore(std::numeric_limits<std::streamsize>::max(), '\n').gcount());
    return offset;
}

/// Returns the offset at which the file has its `promised` bytes of raw samples. Throws if it is too short for them.
std::uint64_t raw_start(const File& file, const DenseLayout& layout, std::uint64_t promised) {
    const std::uint64_t size = file.size(), start = after_lines(file, layout.offset, layout.lines) + layout.skip;
    const std::uint64_t held = size - std::min(size, start);
    if (held < promised)
        throw Error("{}: the header promises {} bytes of samples, but the file holds {}", file.name(), promised, held);
    return layout.at_end ? size - promised : start;
}

/// Says where the encoded data of a file start, and how many of their decoded bytes come before the samples.
struct EncodedStart {
    std::uint64_t offset, skip;
};

/// Finds the `promised` bytes of samples. If they are at the end, it decodes the data to learn where that is.
EncodedStart encoded_start(const File& file, const DenseLayout& layout, std::uint64_t promised) {
    const std::uint64_t offset = after_lines(file, layout.offset, layout.lines);
    if (is_text(layout.encoding)) return {offset + layout.skip, 0};
    if (!layout.at_end) return {offset, layout.skip};
    const std::uint64_t size = decoded_size(decoder_of(file, offset, layout.encoding));
    return {offset, size - std::min(size, promised)};
}

/// Returns the layout within a data file, which may have been compressed after its header was written.
DenseLayout layout_within(const File& file, DenseLayout layout) {
    if (layout.encoding != Encoding::raw) return layout;
    layout.encoding = compression_of(file);
    if (layout.encoding == Encoding::raw) return layout;
    if (layout.lines > 0) throw Error("{}: lines cannot be skipped within compressed data; unpack it", file.name());
    layout.skip += std::exchange(layout.offset, 0);
    layout.nothing_follows = false;
    return layout;
}

/// Locates the `size` bytes of samples that one of several data files holds.
Stretch stretch_of(const File& file, const DenseLayout& layout, std::uint64_t size) {
    if (layout.encoding == Encoding::raw) return {file.name(), size, raw_start(file, layout, size), layout.endian};
    const auto decode = [layout, size](const File& open, const Stretch::Sink& sink) {
        const auto [offset, skip] = encoded_start(open, layout, size);
        CheckedDecoder decoder(open, offset, layout.encoding, layout.type, {skip + size, skip + size, false});
        std::uint64_t unwanted = skip;
        for (auto bytes = decoder.next(); !bytes.empty(); bytes = decoder.next()) {
            const std::uint64_t skipped = std::min<std::uint64_t>(unwanted, bytes.size());
            unwanted -= skipped;
            sink(bytes.subspan(skipped));
        }
    };
    return {file.name(), size, 0, layout.endian, decode};
}

Volume read_data_files(const std::filesystem::path& header, const DataFiles& files, const DenseLayout& layout,
                       Context& context) {
    check_layout(layout, header.string());
    const auto open = [&](std::uint64_t index) {
        std::filesystem::path path = header.parent_path() / files.name(index);
        if (!is_text(layout.encoding)) path = plain_or_compressed(path);
        context.depends_on(path);
        try {
            return File::open(path);
        } catch (const Error& error) {
            throw Error("{}: {}", header.string(), error.what());
        }
    };
    if (files.count == 1) {
        File file = open(0);
        const DenseLayout within = layout_within(file, layout);
        return read_dense(std::move(file), within);
    }
    std::vector<Stretch> stretches;
    for (std::uint64_t index = 0; index < files.count; ++index) {
        check_cancelled();
        const File file = open(index);
        stretches.push_back(stretch_of(file, layout_within(file, layout), layout.byte_count() / files.count));
    }
    return wanted_volume(layout, [&](const DenseLayout& one) {
        return read_stretches(one.lattice, one.type, stretches, frame_start(one), stride_of(one));
    });
}

} // namespace

std::uint64_t DenseLayout::byte_count() const {
    const auto voxels = std::uint64_t(lattice.bounds.count());
    if (double(voxels) * double(size_of(type)) * double(frames) > 0x1p62)
        throw Error("the samples would take more than 2^62 bytes");
    return voxels * size_of(type) * frames;
}

void DenseLayout::choose_frame(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context) {
    frame = chosen_frame(path, choices(), options, context);
    if (component_step > 0) frame += frame / component_step * 2 * component_step;
}

Volume read_dense(File file, const DenseLayout& layout) {
    check_layout(layout, file.name());
    const std::uint64_t promised = layout.byte_count();
    std::uint64_t start = 0;
    ReadAt source;
    if (layout.encoding == Encoding::raw) {
        start = raw_start(file, layout, promised);
        source = std::bind_front(&File::read_at, std::make_shared<File>(std::move(file)));
    } else {
        const auto [offset, skip] = encoded_start(file, layout, promised);
        start = skip;
        const std::uint64_t end = skip + frame_start(component_of(layout, 2)) + frame_bytes(layout);
        const CheckedDecoder::Size size{end, skip + promised, layout.nothing_follows};
        source = std::bind_front(
            &DecodedContent::read_at,
            std::make_shared<DecodedContent>(std::move(file), offset, layout.encoding, layout.type, size));
    }
    return wanted_volume(layout, [&](const DenseLayout& one) {
        return read_rows(one.lattice, one.type, source, start + frame_start(one), one.endian, stride_of(one));
    });
}

Volume read_with_header(const std::filesystem::path& path, DenseHeader (*parse)(const File&),
                        const VolumeReadOptions& options, Context& context) {
    File file = File::open(path);
    DenseHeader header;
    try {
        header = parse(file);
    } catch (const Error& error) {
        throw Error("{}: {}", path.string(), error.what());
    }
    for (const std::string& warning : header.warnings) context.warn(fmt::format("{}: {}", path.string(), warning));
    for (const std::string& warning : unused_options(path, options, {.frame = true})) context.warn(warning);
    header.layout.choose_frame(path, options, context);
    const Volume volume = header.data_files ? read_data_files(path, *header.data_files, header.layout, context)
                                            : read_dense(std::move(file), header.layout);
    return (volume.kind() == Kind::vector ? turned_vectors(volume, header.component_axes) : volume)
        .with_unit(header.unit);
}

std::vector<FileChoices> frames_in_header(DenseHeader (*parse)(const File&), const std::filesystem::path& path,
                                          Context& /*context*/) {
    return {
        numbered_choices("frame", double(naming_file(path, [&] { return parse(File::open(path)); }).layout.choices()))};
}

void write_dense(const Volume& volume, File& file, Encoding encoding, std::string_view head) {
    if (encoding == Encoding::raw) {
        file.append(head);
        write_samples(volume, file, file.size());
        return;
    }
    GzipWriter writer(file, encoding);
    if (!head.empty()) writer.append(writer.compress(head));
    encode_slabs(
        volume, file.name(), [&](const Block& slab) { return writer.compress(as_text(slab.bytes())); },
        [&](const GzipWriter::Segment& segment) { writer.append(segment); });
    writer.finish();
}

void require_gz_for_compression(const std::filesystem::path& path, const VolumeWriteOptions& options) {
    if (!options.compress || has_suffix(path, ".gz")) return;
    std::string suffix = path.native().substr(path.native().rfind('.'));
    for (char& letter : suffix) letter = char(std::tolower(static_cast<unsigned char>(letter)));
    throw Error("{}: for compressed samples, end the name in {}.gz", path.string(), suffix);
}

bool unless_compressed(const std::filesystem::path& /*path*/, const VolumeWriteOptions& options) {
    return !options.compress;
}

} // namespace voxflow::plugins::io
