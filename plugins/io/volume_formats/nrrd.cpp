#include "io/volume_formats/nrrd.hpp"

#include "io/volume_formats/dense_file.hpp"
#include "io/volume_formats/nrrd_axes.hpp"
#include "io/volume_formats/nrrd_header.hpp"
#include "io/volume_formats/vector_samples.hpp"

#include <voxflow/runtime/context.hpp>

namespace fs = std::filesystem;

namespace voxflow::plugins::io {
namespace {

struct TypeName {
    int teem;
    SampleType ours;
};

constexpr std::array<TypeName, 10> types{{{nrrdTypeUChar, SampleType::uint8},
                                          {nrrdTypeChar, SampleType::int8},
                                          {nrrdTypeUShort, SampleType::uint16},
                                          {nrrdTypeShort, SampleType::int16},
                                          {nrrdTypeUInt, SampleType::uint32},
                                          {nrrdTypeInt, SampleType::int32},
                                          {nrrdTypeULLong, SampleType::uint64},
                                          {nrrdTypeLLong, SampleType::int64},
                                          {nrrdTypeFloat, SampleType::float32},
                                          {nrrdTypeDouble, SampleType::float64}}};

Encoding encoding_of(const NrrdIoState& state) {
    if (state.encoding == nrrdEncodingRaw) return Encoding::raw;
    if (state.encoding == nrrdEncodingGzip) return Encoding::gzip;
    if (state.encoding == nrrdEncodingBzip2) return Encoding::bzip2;
    if (state.encoding == nrrdEncodingHex) return Encoding::hex;
    if (state.encoding == nrrdEncodingAscii) return Encoding::text;
    throw Error("the encoding {} is not supported; raw, gzip, bzip2, hex and ascii are", state.encoding->name);
}

/// Enters in the layout how the samples are stored.
void describe_samples(const NrrdHeader& header, DenseLayout& layout) {
    const NrrdIoState& state = header.state();
    const auto* type = std::ranges::find(types, header.nrrd().type, &TypeName::teem);
    if (type == types.end()) throw Error("samples of type block are not supported");
    layout.type = type->ours;
    layout.encoding = encoding_of(state);
    if (state.endian == airEndianBig && layout.encoding != Encoding::text) layout.endian = std::endian::big;
    layout.offset = header.data_files() ? 0 : header.length();
    layout.lines = state.lineSkip;
    layout.nothing_follows = is_text(layout.encoding);
    layout.at_end = state.byteSkip == -1 && !is_text(layout.encoding);
    if (!layout.at_end && state.byteSkip < 0)
        throw Error("a byte skip of {} is not supported with this encoding", state.byteSkip);
    layout.skip = std::uint64_t(std::max(state.byteSkip, 0L));
}

DenseHeader parse_nrrd(const File& file) {
    const NrrdHeader header(file);
    DenseHeader result = axes_of(header);
    describe_samples(header, result.layout);
    std::vector<std::uint64_t> sizes;
    for (const NrrdAxisInfo& axis : std::span(header.nrrd().axis, header.nrrd().dim)) sizes.push_back(axis.size);
    result.data_files = header.data_files();
    if (result.data_files) result.data_files->check_count(sizes);
    return result;
}

Volume read_nrrd(const fs::path& path, const VolumeReadOptions& options, Context& context) {
    return read_with_header(path, parse_nrrd, options, context);
}

std::string header_of(const Volume& volume, SampleType type, bool gzip) {
    const Lattice& lattice = volume.lattice();
    const auto text = [](Vec3 vector) { return fmt::format("({},{},{})", vector.x, vector.y, vector.z); };
    const Index3 size = lattice.bounds.size();
    const std::string_view space = lattice.space == Space::lps   ? "space: left-posterior-superior"
                                   : lattice.space == Space::ras ? "space: right-anterior-superior"
                                                                 : "space dimension: 3";
    // The components of vectors are a first axis, and their measurement frame needs version 5 of the format.
    const auto if_vectors = [&](std::string_view words) { return volume.kind() == Kind::vector ? words : ""; };
    const int extra = volume.kind() == Kind::vector ? 1 : 0;
    return fmt::format("NRRD000{}\ntype: {}\ndimension: {}\n{}\nsizes: {}{} {} {}\nspace directions: {}{} {} {}\n"
                       "kinds: {}domain domain domain\nendian: little\nencoding: {}\nspace origin: {}\n{}",
                       4 + extra,
                       type == SampleType::float32   ? "float"
                       : type == SampleType::float64 ? "double"
                                                     : name_of(type),
                       3 + extra, space, if_vectors("3 "), size.x, size.y, size.z, if_vectors("none "),
                       text(lattice.map.axes[0]), text(lattice.map.axes[1]), text(lattice.map.axes[2]),
                       if_vectors("vector "), gzip ? "gzip" : "raw",
                       text(lattice.map.to_world(to_vec3(lattice.bounds.min))),
                       if_vectors("measurement frame: (1,0,0) (0,1,0) (0,0,1)\n"));
}

void write_nrrd(const Volume& volume, const fs::path& path, const VolumeWriteOptions& options, Context& context) {
    if (volume.bounds().empty()) throw Error("{}: NRRD cannot hold a volume without voxels; VDB can", path.string());
    const Encoding encoding = options.compress ? Encoding::gzip : Encoding::raw;
    const Volume samples = interleaved_samples(volume, path, context);
    File& file = context.create(path);
    file.append(header_of(volume, dense_type(samples), options.compress));
    if (volume.unit() != LengthUnit::none)
        file.append(fmt::format("space units: \"{0}\" \"{0}\" \"{0}\"\n", name_of(volume.unit())));
    if (!has_suffix(path, ".nhdr")) {
        file.append("\n");
        write_dense(samples, file, encoding);
        return;
    }
    const fs::path data_path = fs::path(path).replace_extension(options.compress ? ".raw.gz" : ".raw");
    const std::string name = data_path.filename();
    if (name.find_first_of("%\r\n") != std::string::npos)
        throw Error("{}: a NRRD header cannot name a data file with a % or a line break in its name", path.string());
    file.append(fmt::format("data file: ./{}\n", name));
    write_dense(samples, context.create(data_path), encoding);
}

} // namespace

VolumeFormat nrrd_format() {
    return {.read = read_nrrd,
            .write = write_nrrd,
            .writes_shares = unless_compressed,
            .writes_vectors = true,
            .list_choices = std::bind_front(frames_in_header, parse_nrrd)};
}

} // namespace voxflow::plugins::io
