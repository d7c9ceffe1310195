#include "mrc/mrc_reader.hpp"

#include "mrc/mrc_header.hpp"

#include <voxflow/core/file_errors.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/runtime/file_choices.hpp>
#include <voxflow/storage/decoded_content.hpp>
#include <voxflow/storage/sample_rows.hpp>
#include <voxflow/volume/unused_options.hpp>

namespace voxflow::plugins::mrc {
namespace {

Encoding encoding_of(const File& file) { return has_suffix(file.name(), ".gz") ? Encoding::gzip : Encoding::raw; }

std::pair<MrcHeader, std::endian> header_in(const File& file) {
    MrcHeader header;
    const std::size_t count = decoder_of(file, 0, encoding_of(file))(std::as_writable_bytes(std::span(&header, 1)));
    if (count < sizeof header) throw Error("the file is cut short: it holds {} of its header's 1024 bytes", count);
    const std::endian endian = header.settle();
    return {header, endian};
}

SampleType stored_type(const MrcHeader& header) {
    switch (header.mode) {
    case Mode::bytes: return header.has_signed_bytes() ? SampleType::int8 : SampleType::uint8;
    case Mode::int16: return SampleType::int16;
    case Mode::float32: return SampleType::float32;
    case Mode::nibbles: return SampleType::uint8;
    default: return SampleType::uint16;
    }
}

/// Returns the samples of one frame as they are stored.
Volume stored_frame(File file, const MrcHeader& header, std::endian endian, const Lattice& lattice,
                    std::uint64_t frame) {
    const SampleType type = stored_type(header);
    if (double(lattice.bounds.count()) * header.frames() > 0x1p58) throw Error("its size is past all limits");
    const std::uint64_t first = sizeof header + std::uint64_t(header.extended_bytes);
    const std::uint64_t frame_bytes = std::uint64_t(lattice.bounds.count()) * size_of(type);
    const std::uint64_t start = first + frame * frame_bytes, promised = frame_bytes * std::uint64_t(header.frames());
    ReadAt source;
    if (encoding_of(file) == Encoding::gzip) {
        const CheckedDecoder::Size size{start + frame_bytes, first + promised, false};
        source = std::bind_front(&DecodedContent::read_at,
                                 std::make_shared<DecodedContent>(std::move(file), 0, Encoding::gzip, type, size));
    } else {
        if (const std::uint64_t held = file.size() - std::min(first, file.size()); held < promised)
            throw Error("the header promises {} bytes of samples, but the file holds {}", promised, held);
        source = std::bind_front(&File::read_at, std::make_shared<File>(std::move(file)));
    }
    return read_rows(lattice, type, std::move(source), start, endian);
}

float from_half(std::uint16_t half) {
    // In the place of a float's, the exponent and the fraction give a number that is too small by 2^112.
    const std::uint32_t magnitude = (half & 0x7fffU) << 13, sign = (half & 0x8000U) << 16;
    if ((half & 0x7c00) == 0x7c00) return std::bit_cast<float>(sign | magnitude | 0x7f80'0000U);
    return std::bit_cast<float>(sign | magnitude) * 0x1p112F;
}

Volume from_halves(const Volume& stored) {
    const auto make = [stored](const Box& box) {
        const Block halves = stored.read(box);
        Block block(box, SampleType::float32);
        for_each_row(box, [&](int y, int z) {
            std::ranges::transform(halves.row<std::uint16_t>(y, z), block.writable_row<float>(y, z).begin(), from_half);
        });
        return block;
    };
    return Volume::recipe(stored.lattice(), Kind::scalar, SampleType::float32, make, stored.options());
}

/// Each stored byte has two voxels, the first in its low bits.
Volume from_nibbles(const Volume& stored, const Lattice& lattice) {
    const auto make = [stored](const Box& box) {
        const Block pairs = stored.read({{box.min.x / 2, box.min.y, box.min.z}, {box.max.x / 2, box.max.y, box.max.z}});
        Block block(box, SampleType::uint8);
        for_each_row(box, [&](int y, int z) {
            const auto from = pairs.row<std::uint8_t>(y, z);
            const auto to = block.writable_row<std::uint8_t>(y, z);
            for (int x = box.min.x; x <= box.max.x; ++x)
                to[std::size_t(x - box.min.x)] = from[std::size_t(x / 2 - box.min.x / 2)] >> x % 2 * 4 & 15;
        });
        return block;
    };
    return Volume::recipe(lattice, Kind::scalar, SampleType::uint8, make, options_for_rows(lattice.bounds));
}

} // namespace

Volume read_mrc(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context) {
    return naming_file(path, [&] {
        File file = File::open(path);
        const auto [header, endian] = header_in(file);
        std::vector<std::string> warnings;
        const Lattice lattice = header.lattice(warnings);
        for (const std::string& warning : warnings) context.warn(fmt::format("{}: {}", path.string(), warning));
        for (const std::string& warning : unused_options(path, options, {.frame = true})) context.warn(warning);
        const std::uint64_t frame = chosen_frame(path, std::uint64_t(header.frames()), options, context);

        Lattice packed = lattice;
        if (header.mode == Mode::nibbles) packed.bounds.max.x /= 2;
        Volume volume = stored_frame(std::move(file), header, endian, packed, frame);
        if (header.mode == Mode::float16) volume = from_halves(volume);
        if (header.mode == Mode::nibbles) volume = from_nibbles(volume, lattice);
        return volume.with_unit(header.has_scale() ? LengthUnit::angstrom : LengthUnit::none);
    });
}

std::vector<FileChoices> list_mrc_choices(const std::filesystem::path& path, Context& /*context*/) {
    return {numbered_choices("frame", naming_file(path, [&] { return header_in(File::open(path)).first.frames(); }))};
}

} // namespace voxflow::plugins::mrc
