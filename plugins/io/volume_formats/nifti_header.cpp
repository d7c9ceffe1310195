#include "io/volume_formats/nifti_header.hpp"

#include "io/volume_formats/spaces.hpp"

#include <voxflow/core/error.hpp>

#include <nifti2_io.h>

#include <cstring>

namespace voxflow::plugins::io {
namespace {

static_assert(sizeof(nifti_2_header) == NiftiHeader::max_bytes);

struct TypeCode {
    int code;
    SampleType type;
};

constexpr std::array<TypeCode, 10> nifti_types{{{DT_UINT8, SampleType::uint8},
                                                {DT_INT8, SampleType::int8},
                                                {DT_UINT16, SampleType::uint16},
                                                {DT_INT16, SampleType::int16},
                                                {DT_UINT32, SampleType::uint32},
                                                {DT_INT32, SampleType::int32},
                                                {DT_UINT64, SampleType::uint64},
                                                {DT_INT64, SampleType::int64},
                                                {DT_FLOAT32, SampleType::float32},
                                                {DT_FLOAT64, SampleType::float64}}};

struct UnitCode {
    int code;
    LengthUnit unit;
};

constexpr std::array<UnitCode, 4> nifti_units{{{NIFTI_UNITS_UNKNOWN, LengthUnit::none},
                                               {NIFTI_UNITS_METER, LengthUnit::m},
                                               {NIFTI_UNITS_MM, LengthUnit::mm},
                                               {NIFTI_UNITS_MICRON, LengthUnit::um}}};

using Form = VolumeReadOptions::Form;

template <class Header>
constexpr int version_of = std::is_same_v<Header, nifti_1_header> ? 1 : 2;

/// Four bytes follow a header, to say whether it has extensions.
template <class Header>
constexpr std::size_t least_offset = sizeof(Header) + 4;

bool is_orthogonal(const Affine& map) {
    const auto cosine = [&](std::size_t a, std::size_t b) {
        return std::abs(dot(normalized(map.axes[a]), normalized(map.axes[b])));
    };
    return std::isnormal(map.determinant()) && std::max({cosine(0, 1), cosine(1, 2), cosine(0, 2)}) <= 1e-4;
}

/// Returns the greatest distance between the places that two maps give a corner of the box, in voxels of the first map.
double distance_between(const Affine& a, const Affine& b, const Box& box) {
    double farthest = 0;
    for_each_voxel(Box::of_size(Index3::all(2)), [&](Index3 corner) {
        const Vec3 index = to_vec3({corner.x * box.size().x, corner.y * box.size().y, corner.z * box.size().z});
        farthest = std::max(farthest, length(a.to_index(b.to_world(index)) - index));
    });
    return farthest;
}

template <class Header>
Affine sform_of(const Header& header) {
    const auto column = [&](int index) {
        return Vec3{header.srow_x[index], header.srow_y[index], header.srow_z[index]};
    };
    return {{column(0), column(1), column(2)}, column(3)};
}

template <class Header>
Affine qform_of(const Header& header, Vec3 spacing) {
    const nifti_dmat44 matrix =
        nifti_quatern_to_dmat44(header.quatern_b, header.quatern_c, header.quatern_d, header.qoffset_x,
                                header.qoffset_y, header.qoffset_z, 1, 1, 1, header.pixdim[0] < 0 ? -1 : 1);
    const auto column = [&](int index) { return Vec3{matrix.m[0][index], matrix.m[1][index], matrix.m[2][index]}; };
    return {{column(0) * spacing.x, column(1) * spacing.y, column(2) * spacing.z}, column(3)};
}

/// Chooses between the qform and the sform, of which at least one is set. It chooses as ITK does, except that it
/// accepts a sheared sform without a qform, which ITK refuses.
template <class Header>
Affine chosen_form(const Header& header, Vec3 spacing, const Box& bounds, std::vector<std::string>& warnings) {
    const Affine qform = qform_of(header, spacing), sform = sform_of(header);
    if (header.sform_code <= 0) return qform;
    if (header.qform_code > 0) {
        const double apart = distance_between(qform, sform, bounds);
        // A quaternion in floats is coarse near half a turn, so the sform is the better of two that agree.
        const bool take_sform = is_orthogonal(sform) && (header.sform_code == NIFTI_XFORM_SCANNER_ANAT || apart < 1e-3);
        if (apart > 0.5)
            warnings.push_back(
                fmt::format("the qform and the {} are up to {:.3g} voxels apart; the {} is used, as in ITK; choose "
                            "with \"form\"",
                            is_orthogonal(sform) ? "sform" : "sheared sform", apart, take_sform ? "sform" : "qform"));
        if (!take_sform) return qform;
    }
    if (!is_orthogonal(sform)) return sform;
    Affine map = sform;
    for (std::size_t axis = 0; axis < 3 && int(axis) < header.dim[0]; ++axis)
        map.axes[axis] = normalized(sform.axes[axis]) * spacing[int(axis)];
    if (distance_between(map, sform, bounds) > 0.5)
        warnings.emplace_back("the sform's spacing is not that of pixdim; pixdim is used, as in ITK; set \"form\" to "
                              "sform for the other");
    return map;
}

/// Throws if the user asks for a form that the header does not have.
template <class Header>
void require_form(const Header& header, bool analyze, Form form) {
    if (form == Form::automatic) return;
    if (analyze || (form == Form::sform ? header.sform_code : header.qform_code) <= 0)
        throw Error("the header has no {}; set \"form\" to auto", form == Form::sform ? "sform" : "qform");
}

template <class Header>
LengthUnit unit_of(const Header& header) {
    const auto* found = std::ranges::find(nifti_units, int(XYZT_TO_SPACE(header.xyzt_units)), &UnitCode::code);
    return found != nifti_units.end() ? found->unit : LengthUnit::none;
}

template <class Header>
Lattice lattice_of(const Header& header, bool analyze, Form form, std::vector<std::string>& warnings) {
    require_form(header, analyze, form);
    Vec3 size = Vec3::all(1), spacing = Vec3::all(1);
    for (int axis = 0; axis < 3 && axis < header.dim[0]; ++axis) {
        size[axis] = double(header.dim[axis + 1]);
        if (std::isnormal(header.pixdim[axis + 1])) spacing[axis] = header.pixdim[axis + 1];
    }
    Lattice lattice{checked_bounds(size), Affine::scaled(spacing)};
    if (analyze) return lattice;
    if (header.qform_code > 0 || header.sform_code > 0) {
        lattice.space = Space::ras;
        lattice.map = form == Form::sform   ? sform_of(header)
                      : form == Form::qform ? qform_of(header, spacing)
                                            : chosen_form(header, spacing, lattice.bounds, warnings);
    }
    const double millimetres = conversion_factor(unit_of(header), LengthUnit::mm);
    for (Vec3& step : lattice.map.axes) step = step * millimetres;
    lattice.map.origin = lattice.map.origin * millimetres;
    return lattice;
}

template <class Header>
void check_sizes(const Header& header) {
    if (header.dim[0] < 1 || header.dim[0] > 7)
        throw Error("the header is damaged: it gives {} axes", std::int64_t{header.dim[0]});
    for (int axis = 1; axis <= header.dim[0]; ++axis) {
        const std::int64_t size = header.dim[axis];
        if (size < (axis > 3 ? 0 : 1)) throw Error("the header is damaged: dim[{}] is {}", axis, size);
        if (axis > 4 && size > 1)
            throw Error("dim[{}] gives {} values for each voxel, but only volumes of single values can be read", axis,
                        size);
    }
}

template <class Header>
NiftiHeader parse_as(std::span<const std::byte> bytes, bool swapped, Form form) {
    Header header;
    if (bytes.size() < sizeof header) throw Error("the file is cut short, in the middle of its header");
    std::memcpy(&header, bytes.data(), sizeof header);
    if (swapped) swap_nifti_header(&header, version_of<Header>);
    const bool analyze = NIFTI_VERSION(header) == 0;
    check_sizes(header);
    const auto* type = std::ranges::find(nifti_types, int{header.datatype}, &TypeCode::code);
    if (type == nifti_types.end())
        throw Error("samples of datatype {} ({}) are not supported; single integers and floats are",
                    int{header.datatype}, nifti_datatype_string(header.datatype));

    NiftiHeader result{{}, analyze || !NIFTI_ONEFILE(header)};
    DenseLayout& layout = result.layout;
    layout.lattice = lattice_of(header, analyze, form, result.warnings);
    if (!analyze) result.stored_unit = unit_of(header);
    layout.type = type->type;
    layout.endian = swapped ? std::endian::big : std::endian::little;
    if (header.dim[0] > 3 && header.dim[4] > 1) layout.frames = std::uint64_t(header.dim[4]);
    const auto offset = double(header.vox_offset);
    if (!(offset >= 0 && offset < 0x1p53)) throw Error("the header is damaged: vox_offset is {}", offset);
    layout.skip = std::max<std::uint64_t>(std::uint64_t(offset), result.detached ? 0 : least_offset<Header>);
    if (!analyze && std::isnormal(header.scl_slope)) {
        result.slope = header.scl_slope;
        if (std::isnormal(header.scl_inter)) result.intercept = header.scl_inter;
    }
    if (analyze && std::isnormal(header.scl_slope) && header.scl_slope != 1)
        result.warnings.push_back(fmt::format("SPM's scale factor of {} is not applied", double{header.scl_slope}));
    return result;
}

/// Returns the code for a volume's unit. Anatomical coordinates that name no unit are in millimetres by custom.
int unit_code_of(const Volume& volume) {
    const bool by_custom = volume.unit() == LengthUnit::none && volume.lattice().space != Space::none;
    return std::ranges::find(nifti_units, by_custom ? LengthUnit::mm : volume.unit(), &UnitCode::unit)->code;
}

template <class Header>
Header header_as(const Volume& volume, const Affine& map, bool detached) {
    const Index3 size = volume.bounds().size();
    const SampleType type = dense_type(volume);
    Header header{};
    header.sizeof_hdr = sizeof header;
    const std::string magic = fmt::format("n{}{}{}\r\n\x1a\n", detached ? 'i' : '+', version_of<Header>, '\0');
    magic.copy(header.magic, sizeof header.magic);
    header.vox_offset = detached ? 0 : least_offset<Header>;
    header.datatype = std::int16_t(std::ranges::find(nifti_types, type, &TypeCode::type)->code);
    header.bitpix = std::int16_t(8 * size_of(type));
    header.scl_slope = 1;
    header.xyzt_units = decltype(header.xyzt_units)(unit_code_of(volume));
    header.dim[0] = 3;
    for (int axis = 0; axis < 7; ++axis) {
        header.dim[axis + 1] = axis < 3 ? size[axis] : 1;
        header.pixdim[axis + 1] = axis < 3 ? length(map.axes[std::size_t(axis)]) : 1;
    }
    nifti_dmat44 matrix{};
    for (int column = 0; column < 4; ++column) {
        const Vec3 vector = column < 3 ? map.axes[std::size_t(column)] : map.origin;
        for (int row = 0; row < 3; ++row) matrix.m[row][column] = vector[row];
        header.srow_x[column] = vector.x;
        header.srow_y[column] = vector.y;
        header.srow_z[column] = vector.z;
    }
    header.sform_code = NIFTI_XFORM_SCANNER_ANAT;
    header.qform_code = is_orthogonal(map) ? NIFTI_XFORM_SCANNER_ANAT : NIFTI_XFORM_UNKNOWN;
    Vec3 turn, origin, spacing;
    double handedness = 1;
    nifti_dmat44_to_quatern(matrix, &turn.x, &turn.y, &turn.z, &origin.x, &origin.y, &origin.z, &spacing.x, &spacing.y,
                            &spacing.z, &handedness);
    header.quatern_b = turn.x;
    header.quatern_c = turn.y;
    header.quatern_d = turn.z;
    header.qoffset_x = origin.x;
    header.qoffset_y = origin.y;
    header.qoffset_z = origin.z;
    header.pixdim[0] = handedness;
    return header;
}

template <class Header>
std::string bytes_of(const Header& header) {
    std::string bytes(least_offset<Header>, '\0');
    std::memcpy(bytes.data(), &header, sizeof header);
    return bytes;
}

} // namespace

NiftiHeader NiftiHeader::parse(std::span<const std::byte> bytes, VolumeReadOptions::Form form) {
    // A header starts with its own size, which tells both the version and the byte order.
    std::uint32_t size = 0;
    std::memcpy(&size, bytes.data(), std::min(bytes.size(), sizeof size));
    for (const bool swapped : {false, true}) {
        if (size == sizeof(nifti_1_header)) return parse_as<nifti_1_header>(bytes, swapped, form);
        if (size == sizeof(nifti_2_header)) return parse_as<nifti_2_header>(bytes, swapped, form);
        size = __builtin_bswap32(size);
    }
    throw Error("not a NIfTI or Analyze file: it does not start with the size of such a header");
}

std::string nifti_header_of(const Volume& volume, bool detached) {
    const Affine map = map_for_file(volume.lattice(), Space::ras);
    const Index3 size = volume.bounds().size();
    if (std::in_range<std::int16_t>(std::max({size.x, size.y, size.z}))) {
        const auto header = header_as<nifti_1_header>(volume, map, detached);
        if (distance_between(map, sform_of(header), volume.bounds()) <= 0.01) return bytes_of(header);
    }
    return bytes_of(header_as<nifti_2_header>(volume, map, detached));
}

} // namespace voxflow::plugins::io
