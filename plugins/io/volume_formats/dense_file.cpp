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

/// Interleaved frames, seen as one volume with longer rows.
DenseLayout as_one_frame(DenseLayout layout) {
    const Vec3 size = to_vec3(layout.lattice.bounds.size());
    layout.lattice.bounds = checked_bounds({size.x * double(layout.frames), size.y, size.z});
    layout.frames = 1;
    layout.frame = 0;
    layout.interleaved = false;
    return layout;
}

/// Picks the wanted frame out of those longer rows.
Volume frame_of(const Volume& rows, const DenseLayout& layout) {
    const auto make = [rows, frames = int(layout.frames), frame = int(layout.frame)](const Box& box) {
        Block block(box, rows.type());
        const std::size_t size = size_of(rows.type());
        std::byte* target = block.writable_bytes().data();
        for_each_row(box, [&](int y, int z) {
            const Block row = rows.read({{box.min.x * frames + frame, y, z}, {box.max.x * frames + frame, y, z}});
            for (std::size_t at = 0; at < row.bytes().size(); at += size * std::size_t(frames))
                target = std::copy_n(&row.bytes()[at], size, target);
        });
        return block;
    };
    return Volume::recipe(layout.lattice, Kind::scalar, rows.type(), make, options_for_rows(layout.lattice.bounds));
}

void check_layout(const DenseLayout& layout, const std::string& name) {
    try {
        layout.lattice.validate();
        layout.byte_count();
        if (layout.interleaved) as_one_frame(layout);
    } catch (const Error& error) {
        throw Error("{}: {}", name, error.what());
    }
}

std::uint64_t after_lines(const File& file, std::uint64_t offset, std::uint64_t lines) {
    if (lines == 0) return offset;
    std::ifstream stream(file.path(), std::ios::binary);
    stream.seekg(std::streamoff(offset));
    for (; lines > 0 && stream.good(); --lines)
        offset += std::uint64_t(stream.ignore(std::numeric_limits<std::streamsize>::max(), '\n').gcount());
    return offset;
}

/// Where the file has `promised` bytes of raw samples. Throws if it is too short for them.
std::uint64_t raw_start(const File& file, const DenseLayout& layout, std::uint64_t promised) {
    const std::uint64_t size = file.size(), start = after_lines(file, layout.offset, layout.lines) + layout.skip;
    const std::uint64_t held = size - std::min(size, start);
    if (held < promised)
        throw Error("{}: the header promises {} bytes of samples, but the file holds {}", file.name(), promised, held);
    return layout.at_end ? size - promised : start;
}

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
    if (layout.interleaved) return frame_of(read_dense(std::move(file), as_one_frame(layout)), layout);

    const std::uint64_t promised = layout.byte_count(), frame_bytes = promised / layout.frames;
    std::uint64_t start = frame_bytes * layout.frame;
    ReadAt source;
    if (layout.encoding == Encoding::raw) {
        start += raw_start(file, layout, promised);
        source = std::bind_front(&File::read_at, std::make_shared<File>(std::move(file)));
    } else {
        start += layout.skip;
        const std::uint64_t offset = after_lines(file, layout.offset, layout.lines);
        const CheckedDecoder::Size size{start + frame_bytes, layout.skip + promised, layout.nothing_follows};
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
        [=](const Box& box) { return read_box(read_at, layout.lattice.bounds, layout.type, box); },
        options_for_rows(layout.lattice.bounds));
}

Volume read_dense(const std::filesystem::path& header, const DataFiles& files, const DenseLayout& layout,
                  Context& context) {
    check_layout(layout, header.string());
    if (layout.interleaved) return frame_of(read_dense(header, files, as_one_frame(layout), context), layout);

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
    return read_stretches(layout.lattice, layout.type, std::move(stretches),
                          layout.byte_count() / layout.frames * layout.frame);
}

void write_dense(const Volume& volume, File& file, Encoding encoding, std::string_view head) {
    if (encoding == Encoding::raw) {
        file.append(head);
        return write_samples(volume, file, file.size());
    }
    GzipWriter writer(file, encoding);
    if (!head.empty()) writer.append(writer.compress(head));
    encode_slabs(
        volume, file.name(), [&](const Block& slab) { return writer.compress(as_text(slab.bytes())); },
        [&](const GzipWriter::Piece& piece) { writer.append(piece); });
    writer.finish();
}

} // namespace voxflow::plugins::io
