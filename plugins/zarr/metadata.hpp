#pragma once

#include "zarr/codecs.hpp"

#include <voxflow/core/sample_type.hpp>
#include <voxflow/storage/input_folder.hpp>
#include <voxflow/volume/lattice.hpp>

#include <bit>

/// This is what the JSON files of a store say, in one form for both versions of Zarr. The *members* of a store are its
/// groups and arrays. Each is named by its folder within the store, which is empty or ends in a slash.
namespace voxflow::plugins::zarr {

/// This has a number for each axis of an array.
using Extents = std::vector<std::int64_t>;

/// Says how the samples of a chunk, or the entries of a shard's index, become bytes.
struct Encoding {
    /// These are the array's axes as they are stored, from the slowest to the fastest.
    std::vector<std::size_t> order = {};
    std::endian endian = std::endian::little;
    std::vector<Codec> codecs = {};
};

struct Axis {
    enum class Role { unknown, space, time, channel };

    std::string name = {};
    Role role = Role::unknown;
    std::string unit = {};
};

struct Array {
    /// Booleans are read as bytes, and half floats as floats.
    enum class Stored { as_type, boolean, half };

    /// A file holds one chunk or, as a shard, several.
    Extents shape, chunk_shape, file_shape;
    std::vector<Axis> axes;
    SampleType type = SampleType::uint8;
    Stored stored = Stored::as_type;
    double fill = 0;
    /// This has the bits of a 64-bit fill value that no double equals.
    std::optional<std::uint64_t> wide_fill;
    Encoding encoding;
    /// xarray packs numbers into integers with these attributes.
    double scale_factor = 1, add_offset = 0;

    bool has_shards = false, has_index_first = false;
    Encoding index;

    /// A file's key is the prefix, if there is one, and its indices, joined by the separator.
    std::string key_prefix;
    char separator = '.';
};

/// This is one resolution of an image. The scale and the translation include those of the whole image.
struct Level {
    std::string array;
    std::vector<double> scale = {}, translation = {};
};

/// This is one of OME's multiscales.
struct Image {
    std::string group, name;
    std::vector<Axis> axes;
    std::vector<Level> levels;
    /// This is the translation of the finest level, about which a turned lattice turns.
    std::vector<double> pivot;
    std::vector<std::string> channel_names;
    /// These are the steps between the voxels of a lattice that OME cannot express, as `write_store` records them.
    std::optional<std::array<Vec3, 3>> steps;
    Space space = Space::none;
};

struct Contents {
    struct Entry {
        std::string array;
        Extents shape;
    };

    std::vector<Image> images;
    /// These arrays belong to no image.
    std::vector<Entry> arrays;
    /// A store that is one level of an image is described by this file above it.
    std::optional<std::filesystem::path> outer_metadata;
    std::vector<std::string> warnings;
};

/// Throws for metadata that is missing, damaged or not supported, and names its file.
Array read_array(const InputFolder& store, const std::string& member);
/// Finds the images and arrays of a store, which may itself be one. Throws if the folder is no store. An array
/// that is a level of an image above it counts as an image of that one level.
Contents read_contents(const InputFolder& store);

} // namespace voxflow::plugins::zarr
