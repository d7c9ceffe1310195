#include "io/volume_formats/nrrd.hpp"

#include "io/volume_formats/dense_file.hpp"
#include "io/volume_formats/nrrd_header.hpp"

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

Vec3 space_vector(const double* components, unsigned dimension) {
    Vec3 vector;
    for (unsigned axis = 0; axis < std::min(dimension, 3U); ++axis) vector[int(axis)] = components[axis];
    return vector;
}

/// Returns how many frames each voxel holds together, as in 3D Slicer's sequences and layered segmentations, or else 1.
std::size_t interleaved_frames(const Nrrd& nrrd) {
    const NrrdAxisInfo& first = nrrd.axis[0];
    const bool series = first.kind == nrrdKindTime || first.kind == nrrdKindList;
    return nrrd.dim == 4 && series && std::isnan(first.spaceDirection[0]) ? first.size : 1;
}

/// Returns the axes that hold space, in order. Any other axis must have size one, or hold frames and come first or
/// last. If the last axis holds frames, `frames` is set to its size.
std::vector<const NrrdAxisInfo*> spatial_axes(const Nrrd& nrrd, std::uint64_t& frames) {
    const auto axes = std::span(nrrd.axis, nrrd.dim).subspan(interleaved_frames(nrrd) > 1 ? 1 : 0);
    const auto has_direction = [](const NrrdAxisInfo& axis) { return !std::isnan(axis.spaceDirection[0]); };
    const bool oriented = std::ranges::any_of(axes, has_direction);
    std::vector<const NrrdAxisInfo*> spatial;
    for (const NrrdAxisInfo& axis : axes) {
        const bool plain = axis.kind == nrrdKindUnknown || axis.kind == nrrdKindDomain || axis.kind == nrrdKindSpace;
        const bool series = plain || axis.kind == nrrdKindTime || axis.kind == nrrdKindList;
        const bool single_channel = !oriented && axis.size == 1 && axes.size() > 3 && &axis == axes.data() &&
                                    std::isnan(axis.spacing) && !std::isnan(axes.back().spacing);
        if (single_channel) continue;
        if (spatial.size() < 3 && (oriented ? has_direction(axis) : plain)) spatial.push_back(&axis);
        else if (&axis == &axes.back() && !spatial.empty() && series && axes.size() == nrrd.dim) frames = axis.size;
        else if (axis.size > 1)
            throw Error("axis {} holds {} values for each voxel, but only volumes of single values can be read",
                        &axis - nrrd.axis, axis.size);
    }
    return spatial;
}

Lattice lattice_of(const Nrrd& nrrd, const std::vector<const NrrdAxisInfo*>& axes) {
    Affine map;
    Vec3 size = Vec3::all(1);
    for (int index = 0; index < int(axes.size()); ++index) {
        const NrrdAxisInfo& axis = *axes[std::size_t(index)];
        Vec3& step = map.axes[std::size_t(index)];
        size[index] = double(axis.size);
        if (!std::isnan(axis.spaceDirection[0])) {
            step = space_vector(axis.spaceDirection, nrrd.spaceDim);
            continue;
        }
        const bool on_nodes = axis.center == nrrdCenterNode;
        const double spanned = (axis.max - axis.min) / (size[index] - (on_nodes ? 1 : 0));
        step[index] = !std::isnan(axis.spacing) ? axis.spacing : std::isnormal(spanned) ? spanned : 1;
        if (!std::isnan(axis.min)) map.origin[index] = axis.min + (on_nodes ? 0 : step[index] / 2);
    }
    if (axes.size() == 2) map.axes[2] = nrrd.spaceDim > 2 ? normalized(cross(map.axes[0], map.axes[1])) : Vec3{0, 0, 1};
    if (nrrd.spaceDim > 0 && !std::isnan(nrrd.spaceOrigin[0]))
        map.origin = space_vector(nrrd.spaceOrigin, nrrd.spaceDim);

    const auto in = [&](int space, int with_time) { return nrrd.space == space || nrrd.space == with_time; };
    // A lattice knows only LPS and RAS, so LAS is turned into LPS.
    const bool las = in(nrrdSpaceLeftAnteriorSuperior, nrrdSpaceLeftAnteriorSuperiorTime);
    if (las)
        for (Vec3* vector : {map.axes.data(), &map.axes[1], &map.axes[2], &map.origin}) vector->y = 0 - vector->y;
    const bool lps = las || in(nrrdSpaceLeftPosteriorSuperior, nrrdSpaceLeftPosteriorSuperiorTime);
    const bool ras = in(nrrdSpaceRightAnteriorSuperior, nrrdSpaceRightAnteriorSuperiorTime);
    return {checked_bounds(size), map, lps ? Space::lps : ras ? Space::ras : Space::none};
}

Encoding encoding_of(const NrrdIoState& state) {
    if (state.encoding == nrrdEncodingRaw) return Encoding::raw;
    if (state.encoding == nrrdEncodingGzip) return Encoding::gzip;
    if (state.encoding == nrrdEncodingBzip2) return Encoding::bzip2;
    if (state.encoding == nrrdEncodingHex) return Encoding::hex;
    if (state.encoding == nrrdEncodingAscii) return Encoding::text;
    throw Error("the encoding {} is not supported; raw, gzip, bzip2, hex and ascii are", state.encoding->name);
}

DenseLayout layout_of(const NrrdHeader& header) {
    const NrrdIoState& state = header.state();
    const auto* type = std::ranges::find(types, header.nrrd().type, &TypeName::teem);
    if (type == types.end()) throw Error("samples of type block are not supported");
    DenseLayout layout{.lattice = {}, .type = type->ours, .encoding = encoding_of(state)};
    layout.lattice = lattice_of(header.nrrd(), spatial_axes(header.nrrd(), layout.frames));
    layout.sample_stride = interleaved_frames(header.nrrd());
    layout.frames *= layout.sample_stride;

    if (state.endian == airEndianBig && layout.encoding != Encoding::text) layout.endian = std::endian::big;
    layout.offset = header.data_files() ? 0 : header.length();
    layout.lines = state.lineSkip;
    layout.at_end = state.byteSkip == -1 && layout.encoding == Encoding::raw;
    layout.nothing_follows = layout.encoding == Encoding::hex || layout.encoding == Encoding::text;
    if (!layout.at_end && (state.byteSkip < 0 || (state.byteSkip > 0 && layout.nothing_follows)))
        throw Error("a byte skip of {} is not supported with this encoding", state.byteSkip);
    layout.skip = std::uint64_t(std::max(state.byteSkip, 0L));
    return layout;
}

DenseHeader parse_nrrd(const File& file) {
    const NrrdHeader header(file);
    const DenseLayout layout = layout_of(header);
    std::vector<std::uint64_t> sizes;
    for (const NrrdAxisInfo& axis : std::span(header.nrrd().axis, header.nrrd().dim)) sizes.push_back(axis.size);
    if (header.data_files()) header.data_files()->check_count(sizes);
    return {layout, header.data_files()};
}

Volume read_nrrd(const fs::path& path, const VolumeReadOptions& options, Context& context) {
    return read_with_header(path, parse_nrrd, options, context);
}

std::string header_of(const Volume& volume, bool gzip) {
    const Lattice& lattice = volume.lattice();
    const auto text = [](Vec3 vector) { return fmt::format("({},{},{})", vector.x, vector.y, vector.z); };
    const SampleType type = dense_type(volume);
    const Index3 size = lattice.bounds.size();
    const std::string_view space = lattice.space == Space::lps   ? "space: left-posterior-superior"
                                   : lattice.space == Space::ras ? "space: right-anterior-superior"
                                                                 : "space dimension: 3";
    return fmt::format("NRRD0004\ntype: {}\ndimension: 3\n{}\nsizes: {} {} {}\nspace directions: {} {} {}\n"
                       "kinds: domain domain domain\nendian: little\nencoding: {}\nspace origin: {}\n",
                       type == SampleType::float32   ? "float"
                       : type == SampleType::float64 ? "double"
                                                     : name_of(type),
                       space, size.x, size.y, size.z, text(lattice.map.axes[0]), text(lattice.map.axes[1]),
                       text(lattice.map.axes[2]), gzip ? "gzip" : "raw",
                       text(lattice.map.to_world(to_vec3(lattice.bounds.min))));
}

void write_nrrd(const Volume& volume, const fs::path& path, const VolumeWriteOptions& options, Context& context) {
    if (volume.bounds().empty()) throw Error("{}: NRRD cannot hold a volume without voxels; VDB can", path.string());
    const Encoding encoding = options.compress ? Encoding::gzip : Encoding::raw;
    File& file = context.create(path);
    file.append(header_of(volume, options.compress));
    if (!has_suffix(path, ".nhdr")) {
        file.append("\n");
        write_dense(volume, file, encoding);
        return;
    }
    const fs::path data_path = fs::path(path).replace_extension(options.compress ? ".raw.gz" : ".raw");
    const std::string name = data_path.filename();
    if (name.find_first_of("%\r\n") != std::string::npos)
        throw Error("{}: a NRRD header cannot name a data file with a % or a line break in its name", path.string());
    file.append(fmt::format("data file: ./{}\n", name));
    write_dense(volume, context.create(data_path), encoding);
}

} // namespace

VolumeFormat nrrd_format() { return {.read = read_nrrd, .write = write_nrrd, .writes_shares = unless_compressed}; }

} // namespace voxflow::plugins::io
