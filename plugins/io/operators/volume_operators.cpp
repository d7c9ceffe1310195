#include "io/operators/described_volume.hpp"
#include "io/operators/folder_formats.hpp"
#include "io/operators/operators.hpp"
#include "io/operators/reinterpret.hpp"
#include "io/operators/required_format.hpp"
#include "io/volume_formats/raw.hpp"

#include <voxflow/mesh/mesh_format.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/storage/many_files.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/level_set.hpp>
#include <voxflow/volume/unused_options.hpp>

namespace voxflow::plugins::io {

void declare_read_volume(Operator& op) {
    op.help("Read a volume from VDB, DICOM, NRRD, NIfTI, MetaImage, MRC, VTK, TIFF, PNG, Zarr, HDF5 or raw files. "
            "Samples are fetched when they are needed.");
    auto path = op.param<InputPath>("path", "the file, whose suffix tells the format; or a glob or folder of slices");
    auto grid = op.param<std::optional<std::string>>(
        "grid", "which grid of a VDB file, by name or index from 0; which channel "
                "of a TIFF or Zarr image; which dataset of an HDF5 file, array of a VTK file or series of DICOM");
    auto frame =
        op.param<std::optional<std::int64_t>>("frame", "which volume of a time series, from 0; by default the first")
            .at_least(0);
    auto series =
        op.param<std::optional<std::int64_t>>("series", "which image of a TIFF file or Zarr store with several, or "
                                                        "which DICOM series, from 0; by default the first")
            .at_least(0);
    auto level = op.param<std::int64_t>("level", "which resolution of an OME-Zarr store; 0 is the finest")
                     .at_least(0)
                     .or_default(0);
    auto planes = op.param<std::string>("planes", "what the planes of a TIFF page are: as the file says, or slices")
                      .one_of({"auto", "slices"})
                      .or_default("auto");
    auto form = op.param<std::string>("form", "which transform of a NIfTI file places the voxels")
                    .one_of({"auto", "sform", "qform"})
                    .or_default("auto");
    auto spacing = op.param<std::optional<Vec3>>("spacing", "the size of a voxel, in place of the file's").above(0);
    auto origin = op.param<std::optional<Vec3>>("origin", "the centre of voxel 0, 0, 0, in place of the file's");
    auto unit =
        op.param<std::string>("unit", "the unit of length, such as um or mm, in place of the file's; no number changes")
            .or_default("");
    auto space = op.param<std::string>("space", "the coordinates for a file that has anatomical ones")
                     .one_of({"lps", "ras"})
                     .or_default("lps");
    auto kind = op.param<std::optional<std::string>>("kind", "what the samples mean; scalar unless the file says")
                    .one_of({"scalar", "sdf", "mask", "labels"});
    auto size = op.param<std::optional<Index3>>("size", "raw: voxels along each axis, x fastest")
                    .at_least(1)
                    .at_most(Lattice::max_size);
    auto type = op.param<std::optional<std::string>>("type", "raw: the type of a sample")
                    .one_of({"uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32",
                             "float64", "float", "double"});
    auto endian = op.param<std::string>("endian", "raw: the order of a sample's bytes")
                      .one_of({"little", "big"})
                      .or_default("little");
    auto offset = op.param<std::int64_t>("offset", "raw: bytes to skip").at_least(0).at_most(0x1p60).or_default(0);
    auto result = op.output<Volume>("volume", "the samples, in the file's type");

    op.check([=](const Arguments& arguments) {
        if (!arguments[unit].empty()) checked_length_unit(arguments[unit]);
        const auto* format = format_to_read(arguments, arguments[path]);
        if (arguments[level] > 0 && (format == nullptr || !format->has_levels))
            throw Error("{}: there is no level {}; only one resolution is read from this format",
                        arguments[path].string(), arguments[level]);
        if (arguments[size] && arguments[type] && format != nullptr && format->may_be_raw) return;
        const bool known = format != nullptr || (!arguments[size] && names_many_files(arguments[path]));
        if (known && (arguments[size] || arguments[type] || arguments[offset] != 0 || arguments[endian] != "little"))
            throw Error("{} has a header; size, type, endian and offset are for raw files", arguments[path].string());
        if (known || (arguments[size] && arguments[type])) return;
        if (arguments.format_of(arguments[path], &MeshFormat::can_read) != nullptr)
            throw Error("{} is a mesh file, but a volume is needed here; read_mesh reads it, and voxelize makes a "
                        "volume of a mesh",
                        arguments[path].string());
        throw Error("{}: give \"size\" and \"type\" to read raw samples; the formats with a header are {}",
                    arguments[path].string(), arguments.suffixes_of(&VolumeFormat::can_read));
    });
    const auto options_of = [=](const Arguments& arguments) {
        using Form = VolumeReadOptions::Form;
        return VolumeReadOptions{.grid = arguments[grid],
                                 .frame = arguments[frame],
                                 .series = arguments[series],
                                 .kind = arguments[kind] ? kind_named(*arguments[kind]) : std::nullopt,
                                 .form = arguments[form] == "sform"   ? Form::sform
                                         : arguments[form] == "qform" ? Form::qform
                                                                      : Form::automatic,
                                 .planes_are_slices = arguments[planes] == "slices",
                                 .level = arguments[level]};
    };
    const auto raw_layout_of = [=](const Arguments& arguments) {
        const std::string name = arguments[type].value();
        return DenseLayout{
            .lattice = {checked_bounds(to_vec3(arguments[size].value()))},
            .type = sample_type_named(name).value_or(name == "float" ? SampleType::float32 : SampleType::float64),
            .endian = arguments[endian] == "big" ? std::endian::big : std::endian::little,
            .offset = std::uint64_t(arguments[offset]),
            .frame = std::uint64_t(arguments[frame].value_or(0)),
            .nothing_follows = !arguments[frame]};
    };
    const auto read = [=](Context& context) {
        const VolumeReadOptions options = options_of(context);
        if (context[size]) {
            for (const std::string& warning : unused_options(context[path], options, {.frame = true}))
                context.warn(warning);
            return read_raw(context[path], raw_layout_of(context), context);
        }
        return read_described(context[path], options, context[spacing].has_value(), context);
    };
    op.run([=](Context& context) {
        const Volume stored = read(context);
        Volume volume =
            placed(stored, context[space] == "ras" ? Space::ras : Space::lps, context[spacing], context[origin]);
        if (context[spacing] && volume.kind() == Kind::sdf) volume = rescaled_distances(volume, stored.lattice().map);
        if (context[kind]) volume = as_kind(volume, kind_named(*context[kind]).value());
        const auto given = context[unit].empty() ? std::nullopt : std::optional(checked_length_unit(context[unit]));
        const ChosenUnit chosen = chosen_unit(stored, given, context[spacing]);
        if (!chosen.warning.empty()) context.warn(fmt::format("{}: {}", context[path].string(), chosen.warning));
        context.set(result, volume.with_unit(chosen.unit));
    });
}

void declare_write_volume(Operator& op) {
    op.help("Write a volume as VDB, NRRD, NIfTI, MetaImage, MRC, VTI, TIFF, PNG, Zarr, HDF5 or raw samples. Dense "
            "formats cover the bounds, and hold masks as 0 and 1, or in PNG as 0 and 255.");
    auto volume = op.input<Volume>("volume", "what to write").or_vector();
    auto path = op.param<OutputPath>("path", "the file; its suffix tells the format");
    auto compress = op.param<bool>("compress", "compress the samples of a NRRD, MetaImage, VTI, TIFF or HDF5 file")
                        .or_default(false);
    auto grid = op.param<std::optional<std::string>>(
        "grid", "its name in a VDB file; by default its own, or density, surface, vel, mask or "
                "labels, after its kind. In HDF5 the dataset, by default data, and in VTI the array");
    auto levels = op.param<std::int64_t>("levels", "how many resolutions a Zarr store gets, each half the last")
                      .at_least(1)
                      .at_most(25)
                      .or_default(1);
    const auto format_of = [=](const Arguments& arguments) -> const VolumeFormat& {
        if (const auto* format = format_of_folder(arguments, arguments[path], &VolumeFormat::can_write)) return *format;
        return required_format(arguments, arguments[path], &VolumeFormat::can_write);
    };
    const auto options_of = [=](const Arguments& arguments) {
        return VolumeWriteOptions{arguments[compress], arguments[grid], arguments[levels]};
    };
    op.check([=](const Arguments& arguments) {
        const VolumeFormat& format = format_of(arguments);
        if (arguments[levels] > 1 && !format.has_levels)
            throw Error("{}: this format holds one resolution; leave out \"levels\"", arguments[path].string());
        if (format.check_writing) format.check_writing(arguments[path], options_of(arguments));
    });
    op.writes_shares([=](const Arguments& arguments) {
        const VolumeFormat& format = format_of(arguments);
        return format.writes_shares && format.writes_shares(arguments[path], options_of(arguments));
    });
    op.run([=](Context& context) {
        const VolumeFormat& format = format_of(context);
        if (context[volume].kind() == Kind::vector && !format.writes_vectors)
            throw Error(
                "{}: this format holds no vectors; write one of {}, or make a scalar with calculate, such as a_x",
                context[path].string(), context.suffixes_of(&VolumeFormat::can_write_vectors));
        format.write(context[volume], context[path], options_of(context), context);
    });
}

void declare_active(Operator& op) {
    op.help("Mark the active voxels of a grid. Of any other volume, mark those that a VDB file would have as active.");
    auto volume = op.input<Volume>("volume", "any volume").or_vector();
    auto mask = op.output<Volume>("mask", "on at the active voxels");
    op.run([=](Context& context) {
        const Volume& source = context[volume];
        context.set(mask, active_voxels(source.description().active ? source : with_band(source)));
    });
}

} // namespace voxflow::plugins::io
