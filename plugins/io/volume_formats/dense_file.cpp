#include "io/volume_formats/dense_file.hpp"

#include "io/codecs/decoded_content.hpp"
#include "io/codecs/gzip.hpp"
#include "io/volume_formats/sample_rows.hpp"
#include "io/volume_formats/stretches.hpp"

#include <voxflow/runtime/context.hpp>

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
    return {layout.sample_stride, layout.frame % layout.sample_stride};
}

void check_layout(const DenseLayout& layout, const std::string& name) {
    try {
        layout.lattice.validate();
        layout.byte_count();
        if (layout.sample_stride > 1) {
            // The limit on a row's length counts all of its samples. That also bounds the memory for reading one voxel.
            const Vec3 size = to_vec3(layout.lattice.bounds.size());
            checked_bounds({size.x * double(layout.sample_stride), size.y, size.z});
        }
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

/// Locates the `size` bytes of samples that one of several data files holds.
Stretch stretch_of(const File& file, const DenseLayout& layout, std::uint64_t size) {
    if (layout.encoding == Encoding::raw) return {file.name(), size, raw_start(file, layout, size), layout.endian};
    const auto decode = [offset = after_lines(file, layout.offset, layout.lines), encoding = layout.encoding,
                         type = layout.type, skip = layout.skip, size](const File& open, const Stretch::Sink& sink) {
        CheckedDecoder decoder(open, offset, encoding, type, {skip + size, skip + size, false});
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
        const std::filesystem::path path = header.parent_path() / files.name(index);
        context.depends_on(path);
        try {
            return File::open(path);
        } catch (const Error& error) {
            throw Error("{}: {}", header.string(), error.what());
        }
    };
    if (files.count == 1) return read_dense(open(0), layout);
    std::vector<Stretch> stretches;
    for (std::uint64_t index = 0; index < files.count; ++index) {
        check_cancelled();
        stretches.push_back(stretch_of(open(index), layout, layout.byte_count() / files.count));
    }
    return read_stretches(layout.lattice, layout.type, std::move(stretches), frame_start(layout), stride_of(layout));
}

} // namespace

std::uint64_t DenseLayout::byte_count() const {
    const auto voxels = std::uint64_t(lattice.bounds.count());
    if (double(voxels) * double(size_of(type)) * double(frames) > 0x1p62)
        throw Error("the samples would take more than 2^62 bytes");
    return voxels * size_of(type) * frames;
}

void DenseLayout::choose_frame(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context) {
    if (frames > 1 && !options.frame)
        context.warn(fmt::format("{}: frame 0 of {} is read; choose with \"frame\"", path.string(), frames));
    frame = std::uint64_t(options.frame.value_or(0));
    if (frame >= frames)
        throw Error("{}: there is no frame {}; the file has {}, counted from 0", path.string(), frame, frames);
}

Volume read_dense(File file, const DenseLayout& layout) {
    check_layout(layout, file.name());
    const std::uint64_t promised = layout.byte_count();
    std::uint64_t start = frame_start(layout);
    ReadAt source;
    if (layout.encoding == Encoding::raw) {
        start += raw_start(file, layout, promised);
        source = std::bind_front(&File::read_at, std::make_shared<File>(std::move(file)));
    } else {
        start += layout.skip;
        const std::uint64_t offset = after_lines(file, layout.offset, layout.lines);
        const CheckedDecoder::Size size{start + frame_bytes(layout), layout.skip + promised, layout.nothing_follows};
        source = std::bind_front(
            &DecodedContent::read_at,
            std::make_shared<DecodedContent>(std::move(file), offset, layout.encoding, layout.type, size));
    }
    const ReadAt read_at = [=](std::uint64_t offset, std::span<std::byte> target) {
        source(start + offset, target);
        if (layout.endian != std::endian::native) swap_bytes(target, layout.type);
    };
    return Volume::recipe(
        layout.lattice, Kind::scalar, layout.type,
        [=](const Box& box) { return read_box(read_at, layout.lattice.bounds, layout.type, stride_of(layout), box); },
        options_for_rows(layout.lattice.bounds));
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
    header.layout.choose_frame(path, options, context);
    if (header.data_files) return read_data_files(path, *header.data_files, header.layout, context);
    return read_dense(std::move(file), header.layout);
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
