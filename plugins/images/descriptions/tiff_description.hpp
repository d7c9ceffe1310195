#pragma once

#include <voxflow/core/vector.hpp>

#include <array>
#include <optional>
#include <string>

namespace voxflow::plugins::images {

/// This is what ImageJ, OME-TIFF or tifffile say of a stack in the description of its first image.
struct TiffDescription {
    enum class Dialect { none, imagej, ome, tifffile };

    /// Parses the description of an image that has this many pixels, and this many channels in each pixel.
    static TiffDescription parse(std::string_view text, double pixels, int channels_in_pixel);

    double images() const { return channels * slices * frames; }
    /// Returns the number of the image that holds this channel of a slice of a frame.
    std::size_t image_of(double channel, double slice, double frame) const;

    Dialect dialect = Dialect::none;
    /// These counts are whole and at least 1. They are doubles because a file may claim any size.
    double channels = 1, slices = 1, frames = 1;
    /// The images run through channels (C), slices (Z) and frames (T) in this order, the fastest first.
    std::string order = "CZT";
    std::array<std::optional<double>, 3> spacing = {};
    /// The lengths along each axis have this unit, which is empty if it is not known.
    std::array<std::string, 3> units = {};
    /// Other stacks follow this one in the file.
    bool more_series = false;
    /// The world's coordinates are zero at this index.
    Vec3 zero = {};
    /// ImageJ shows a function of the stored values, and not the values themselves.
    bool calibrated = false;
};

/// Returns the nanometres in a unit of length as ImageJ or OME spell it, or nothing if the unit is unknown.
std::optional<double> nanometres_in(std::string_view unit);

/// Returns the description that tells ImageJ that a file is a stack with these voxels.
std::string imagej_description(int slices, double slice_distance, Vec3 zero, std::string_view unit);

} // namespace voxflow::plugins::images
