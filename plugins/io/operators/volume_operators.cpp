#include "io/operators/operators.hpp"
#include "io/volume_formats/dense_file.hpp"
#include "io/volume_formats/slices.hpp"
#include "io/volume_formats/spaces.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {
namespace {

/// Bare samples, whose layout the user states.
Volume read_raw(const std::filesystem::path& path, DenseLayout layout, Context& context) {
    File file = File::open(path);
    layout.frames = layout.frame + 1;
    const bool gzip = has_suffix(path, ".gz");
    if (gzip) layout.encoding = Encoding::gzip;
    if (gzip) layout.skip = std::exchange(layout.offset, 0);
    const std::uint64_t needed = layout.offset + layout.byte_count(), held = file.size();
    const Index3 size = layout.lattice.bounds.size();
    const std::string sums = fmt::format("{}: {} x {} x {} samples of {} end at byte {}, but the file holds {}",
                                         path.string(), size.x, size.y, size.z, name_of(layout.type), needed, held);
    if (!gzip && held < needed) throw Error("{}", sums);
    if (!gzip && layout.nothing_follows && held > needed) context.warn(sums + "; check size, type and offset");
    return read_dense(std::move(file), layout);
}

/// Moves an anatomical volume to the wanted space, and then applies what the user says of its voxels.
Volume placed(const Volume& volume, Space wanted, const std::optional<Vec3>& spacing,
              const std::optional<Vec3>& origin) {
    Affine map = volume.lattice().map;
    const Space space = volume.lattice().space == Space::none ? Space::none : wanted;
    if (space != volume.lattice().space) map = in_other_space(map);
    for (std::size_t axis = 0; spacing && axis < 3; ++axis)
        map.axes[axis] = normalized(map.axes[axis]) * (*spacing)[int(axis)];
    map.origin = origin.value_or(map.origin);
    return volume.placed(map, space);
}

/// An sdf's values are lengths, which change with its spacing.
Volume rescaled_distances(const Volume& volume, const Affine& before) {
    const auto ratio = [&](std::size_t axis) {
        return length(volume.lattice().map.axes[axis]) / length(before.axes[axis]);
    };
    if (std::abs(ratio(1) / ratio(0) - 1) + std::abs(ratio(2) / ratio(0) - 1) > 1e-6)
        throw Error("the spacing of an sdf can only be changed alike on all axes");
    return map_bricks({volume},
                      {.kind = Kind::sdf,
                       .type = volume.type(),
                       .background = volume.background() * ratio(0),
                       .position_independent = true},
                      [factor = ratio(0)](const Box& box, std::span<const Block> in) {
                          Block scaled(box, SampleType::float64);
                          scaled.paste(in[0].converted(SampleType::float64));
                          for_each_row(box, [&](int y, int z) {
                              for (double& value : scaled.writable_row<double>(y, z)) value *= factor;
                          });
                          return scaled;
                      });
}

Volume as_kind(const Volume& volume, Kind kind) {
    if (kind == volume.kind()) return volume;
    if (kind == Kind::mask) return as_mask(volume);
    const bool real = volume.type() == SampleType::float32 || volume.type() == SampleType::float64;
    if (kind == Kind::labels && real)
        throw Error("labels are whole numbers, but the file holds {}", name_of(volume.type()));
    const SampleType type = kind == Kind::sdf && !real         ? SampleType::float32
                            : volume.type() == SampleType::bit ? SampleType::uint8
                                                               : volume.type();
    return map_bricks({volume},
                      {.kind = kind, .type = type, .background = volume.background(), .position_independent = true},
                      [](const Box&, std::span<const Block> in) { return in[0]; });
}

bool is_raw_name(const std::filesystem::path& path) { return has_suffix(path, ".raw") || has_suffix(path, ".raw.gz"); }

/// Both the samples of a NIfTI pair and bare ones go by this suffix.
bool may_be_raw(const std::filesystem::path& path) { return has_suffix(path, ".img") || has_suffix(path, ".img.gz"); }

} // namespace

void declare_read_volume(Operator& op) {
    op.help("Read a volume from VDB, NRRD, NIfTI, MetaImage, TIFF, PNG or raw files. Samples are fetched when they are "
            "needed.");
    auto path = op.param<InputPath>("path", "the file, whose suffix tells the format; or a glob or folder of slices");
    auto grid = op.param<std::optional<std::string>>(
        "grid", "which grid of a VDB file, by name or index from 0; or which channel of a TIFF hyperstack");
    auto frame =
        op.param<std::optional<std::int64_t>>("frame", "which volume of a time series, from 0; by default the first")
            .at_least(0);
    auto spacing = op.param<std::optional<Vec3>>("spacing", "the size of a voxel, in place of the file's").above(0);
    auto origin = op.param<std::optional<Vec3>>("origin", "the centre of voxel 0, 0, 0, in place of the file's");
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
        const auto* format = arguments.format_of<VolumeFormat>(arguments[path]);
        if (arguments[size] && arguments[type] && may_be_raw(arguments[path])) return;
        const bool known = (format != nullptr && (format->read || format->locate)) ||
                           (!arguments[size] && names_slices(arguments[path]));
        if (known && (arguments[size] || arguments[type] || arguments[offset] != 0 || arguments[endian] != "little"))
            throw Error("{} has a header; size, type, endian and offset are for raw files", arguments[path].string());
        if (!known && !(arguments[size] && arguments[type]))
            throw Error("{}: give \"size\" and \"type\" to read raw samples; the formats with a header are {}",
                        arguments[path].string(), arguments.suffixes_of<VolumeFormat>());
    });
    op.run([=](Context& context) {
        const auto read = [&] {
            if (!context[size]) {
                const VolumeReadOptions options{context[grid], context[frame]};
                const auto* format = context.format_of<VolumeFormat>(context[path]);
                if (format != nullptr && format->read && !names_slices(context[path]))
                    return format->read(context[path], options, context);
                return read_slices(context[path], options, context[spacing].has_value(), context);
            }
            const std::string name = context[type].value();
            return read_raw(
                context[path],
                {.lattice = {checked_bounds(to_vec3(*context[size]))},
                 .type = sample_type_named(name).value_or(name == "float" ? SampleType::float32 : SampleType::float64),
                 .endian = context[endian] == "big" ? std::endian::big : std::endian::little,
                 .offset = std::uint64_t(context[offset]),
                 .frame = std::uint64_t(context[frame].value_or(0)),
                 .nothing_follows = !context[frame]},
                context);
        };
        const Volume stored = read();
        Volume volume =
            placed(stored, context[space] == "ras" ? Space::ras : Space::lps, context[spacing], context[origin]);
        if (context[spacing] && volume.kind() == Kind::sdf) volume = rescaled_distances(volume, stored.lattice().map);
        context.set(result, context[kind] ? as_kind(volume, kind_named(*context[kind]).value()) : volume);
    });
}

void declare_write_volume(Operator& op) {
    op.help("Write a volume as VDB, NRRD, NIfTI, MetaImage, TIFF, PNG or raw samples. Dense formats cover the "
            "bounds, and hold masks as 0 and 1, or in PNG as 0 and 255.");
    auto volume = op.input<Volume>("volume", "what to write");
    auto path = op.param<OutputPath>("path", "the file; its suffix tells the format");
    auto compress =
        op.param<bool>("compress", "compress the samples of a NRRD, MetaImage or TIFF file").or_default(false);
    auto grid = op.param<std::optional<std::string>>(
        "grid", "its name in a VDB file; by default density, surface, mask or labels, after its kind");
    op.check([=](const Arguments& arguments) {
        const auto* format = arguments.format_of<VolumeFormat>(arguments[path]);
        if ((format == nullptr || !format->write) && !is_raw_name(arguments[path]))
            throw Error("{}: the name must end in one of {}, .raw, .raw.gz", arguments[path].string(),
                        arguments.suffixes_of<VolumeFormat>());
        for (const std::string_view plain : {".raw", ".nii", ".hdr", ".img"})
            if (arguments[compress] && has_suffix(arguments[path], plain))
                throw Error("{}: for compressed samples, end the name in {}.gz", arguments[path].string(), plain);
    });
    op.writes_shares([=](const Arguments& arguments) {
        constexpr std::array plain{".raw", ".nrrd", ".nhdr", ".nii", ".mha", ".mhd", ".tif", ".tiff"};
        return !arguments[compress] &&
               std::ranges::any_of(plain, [&](const char* suffix) { return has_suffix(arguments[path], suffix); });
    });
    op.run([=](Context& context) {
        const OutputPath file = context[path];
        if (is_raw_name(file))
            return write_dense(context[volume], context.create(file),
                               has_suffix(file, ".gz") ? Encoding::gzip : Encoding::raw);
        context.format_of<VolumeFormat>(file)->write(context[volume], file, {context[compress], context[grid]},
                                                     context);
    });
}

} // namespace voxflow::plugins::io
