#include "zarr/store_writer.hpp"

#include "zarr/codecs.hpp"
#include "zarr/halve.hpp"
#include "zarr/store_kind.hpp"
#include "zarr/store_reader.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/storage/chunked_volume.hpp>
#include <voxflow/storage/dense_samples.hpp>

#include <fmt/format.h>

namespace voxflow::plugins::zarr {
namespace {

std::string key_of_chunk(std::int64_t level, Index3 shape, const Box& chunk) {
    const Index3 cell = Tiling{shape}.cell_of(chunk.min);
    return fmt::format("{}/c/{}/{}/{}", level, cell.z, cell.y, cell.x);
}

template <class T>
std::string z_first(Vector3<T> vector) {
    return fmt::format("[{}, {}, {}]", vector.z, vector.y, vector.x);
}

std::string fill_as_json(double fill, SampleType type) {
    if (std::isnan(fill)) return R"("NaN")";
    if (std::isinf(fill)) return fill > 0 ? R"("Infinity")" : R"("-Infinity")";
    if (type == SampleType::float32 || type == SampleType::float64) return fmt::format("{:.17e}", fill);
    const Block one = Block::filled(Box::of_size({1, 1, 1}), type, fill);
    return type == SampleType::uint64
               ? std::to_string(one.row<std::uint64_t>(0, 0).front())
               : std::to_string(one.converted(SampleType::int64).row<std::int64_t>(0, 0).front());
}

std::string array_metadata(Index3 size, SampleType type, const ChunkGroups& groups) {
    return fmt::format(R"({{
  "zarr_format": 3,
  "node_type": "array",
  "shape": {},
  "dimension_names": ["z", "y", "x"],
  "data_type": "{}",
  "fill_value": {},
  "chunk_grid": {{"name": "regular", "configuration": {{"chunk_shape": {}}}}},
  "chunk_key_encoding": {{"name": "default", "configuration": {{"separator": "/"}}}},
  "codecs": [
    {{"name": "bytes", "configuration": {{"endian": "little"}}}},
    {{"name": "blosc",
     "configuration": {{"cname": "zstd", "clevel": {}, "shuffle": "shuffle", "typesize": {}, "blocksize": 0}}}},
    {{"name": "crc32c"}}
  ]
}}
)",
                       z_first(size), name_of(type), fill_as_json(groups.fill(), type), z_first(groups.chunk_shape()),
                       written_level, size_of(type));
}

std::string axes_as_json(LengthUnit unit) {
    // These stand in the order of `LengthUnit`.
    constexpr std::array<std::string_view, 12> names{"",           "picometer",  "angstrom",   "nanometer",
                                                     "micrometer", "millimeter", "centimeter", "decimeter",
                                                     "meter",      "kilometer",  "inch",       "foot"};
    const std::string ending =
        unit == LengthUnit::none ? "" : fmt::format(R"(, "unit": "{}")", names.at(std::size_t(unit)));
    std::vector<std::string> axes;
    for (const char name : {'z', 'y', 'x'})
        axes.push_back(fmt::format(R"({{"name": "{}", "type": "space"{}}})", name, ending));
    return fmt::to_string(fmt::join(axes, ",\n          "));
}

Vec3 spacing_of(const Affine& map) { return {length(map.axes[0]), length(map.axes[1]), length(map.axes[2])}; }
bool is_upright(const Affine& map) { return map.axes == Affine::scaled(spacing_of(map)).axes; }

std::string datasets_as_json(const Lattice& lattice, std::int64_t levels) {
    Vec3 scale = spacing_of(lattice.map), origin = lattice.map.to_world(to_vec3(lattice.bounds.min));
    Index3 size = lattice.bounds.size();
    std::vector<std::string> datasets;
    for (std::int64_t level = 0; level < levels; ++level) {
        datasets.push_back(fmt::format(R"({{"path": "{}", "coordinateTransformations": [
            {{"type": "scale", "scale": {}}},
            {{"type": "translation", "translation": {}}}]}})",
                                       level, z_first(scale), z_first(origin)));
        const Index3 factors = halving_factors(size);
        for (int axis = 0; axis < 3; ++axis) {
            origin[axis] += scale[axis] * (factors[axis] - 1) / 2;
            scale[axis] *= factors[axis];
        }
        size = (size + Index3::all(1)) / 2;
    }
    return fmt::to_string(fmt::join(datasets, ",\n          "));
}

/// Returns what the lattice has beyond OME's scale and translation.
std::string own_attributes(const Lattice& lattice) {
    std::vector<std::string> fields, steps;
    for (const Vec3& step : lattice.map.axes) steps.push_back(fmt::format("[{}, {}, {}]", step.x, step.y, step.z));
    if (!is_upright(lattice.map)) fields.push_back(fmt::format(R"("steps": [{}])", fmt::join(steps, ", ")));
    if (lattice.space != Space::none)
        fields.push_back(fmt::format(R"("space": "{}")", lattice.space == Space::lps ? "lps" : "ras"));
    return fields.empty() ? "" : fmt::format(",\n    \"voxflow\": {{{}}}", fmt::join(fields, ", "));
}

std::string image_metadata(const Volume& volume, std::int64_t levels, Merge merge) {
    return fmt::format(R"({{
  "zarr_format": 3,
  "node_type": "group",
  "attributes": {{
    "ome": {{
      "version": "0.5",
      "multiscales": [{{
        "type": "{}",
        "axes": [
          {}],
        "datasets": [
          {}]
      }}]
    }}{}
  }}
}}
)",
                       merge == Merge::mean ? "mean" : "mode", axes_as_json(volume.unit()),
                       datasets_as_json(volume.lattice(), levels), own_attributes(volume.lattice()));
}

/// Returns a level as its files hold it. It is uniform wherever its source is.
Volume written_volume(const OutputFolder& folder, std::int64_t level, const Volume& source, const ChunkGroups& groups) {
    const SampleType type = dense_type(source);
    const Index3 shape = groups.chunk_shape();
    const auto decode_chunk = [=](const Box& chunk) -> std::optional<Block> {
        const std::optional<std::string> encoded = folder.read(key_of_chunk(level, shape, chunk));
        if (!encoded) return std::nullopt;
        Block block(chunk, type);
        decode(std::array{Codec::blosc, Codec::crc32c}, std::as_bytes(std::span(*encoded)), block.writable_bytes());
        return block;
    };
    const Lattice lattice{Box::of_size(source.bounds().size())};
    const Volume stored = chunked_volume({lattice, type, shape, decode_chunk, groups.fill()});
    RecipeOptions options{.background = groups.fill()};
    if (source.sparse())
        options.uniform = [source, first = source.bounds().min](const Box& box) {
            return source.uniform({box.min + first, box.max + first});
        };
    return Volume::recipe(
        lattice, Kind::scalar, type, [stored](const Box& box) { return stored.read(box); }, options);
}

/// A store of several volumes is replaced by one. That is an error if the pipeline reads it, and else gets a warning.
void check_lost_volumes(const std::filesystem::path& path, Context& context) {
    StoredVolumes earlier;
    try {
        earlier = volumes_in_store(path);
    } catch (const Error&) {
        return;
    }
    if (earlier.count <= 1) return;
    const std::string held = fmt::format("{} volumes, as channels, frames, labels or arrays", earlier.count);
    if (std::ranges::any_of(earlier.paths, [&](const auto& part) { return context.pipeline_reads(part); }))
        throw Error("{}: is not replaced, since the pipeline reads it, and it holds {}, of which one would be left; "
                    "write to another store",
                    path.string(), held);
    context.warn(fmt::format("{}: the earlier store holds {}, and all are replaced by this one; write to another "
                             "store to keep such volumes",
                             path.string(), held));
}

} // namespace

void write_store(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
                 Context& context) {
    const OutputFolder folder(path, store_kind());
    check_lost_volumes(path, context);
    if (!is_upright(volume.lattice().map))
        context.warn(
            fmt::format("{}: OME-Zarr cannot say that the axes are turned or mirrored. voxflow reads that back "
                        "from an attribute of its own, but other programs will show the volume upright; write "
                        "NRRD for them, or resample it",
                        path.string()));
    if (options.grid)
        context.warn(fmt::format("{}: \"grid\" has no effect on a Zarr store; leave it out", path.string()));
    const Merge merge = volume.kind() == Kind::mask || volume.kind() == Kind::labels ? Merge::mode : Merge::mean;
    const auto write_metadata = [&](const std::string& name, const std::string& text) {
        folder.write_shares(1, nullptr, [&](std::size_t) { folder.write(name, text); });
    };
    write_metadata("zarr.json", image_metadata(volume, options.levels, merge));
    Volume source = volume;
    for (std::int64_t level = 0; level < options.levels; ++level) {
        const ChunkGroups groups(source);
        write_metadata(fmt::format("{}/zarr.json", level),
                       array_metadata(source.bounds().size(), dense_type(source), groups));
        const auto write_group = [&](std::size_t index) {
            for (const Block& chunk : groups.make(index))
                folder.write(key_of_chunk(level, groups.chunk_shape(), chunk.box()),
                             encode(chunk.bytes(), size_of(chunk.type())));
        };
        folder.write_shares(
            groups.size(), [&](std::size_t index) { return groups.place(index); }, write_group);
        source = halved(written_volume(folder, level, source, groups), merge);
    }
}

} // namespace voxflow::plugins::zarr
