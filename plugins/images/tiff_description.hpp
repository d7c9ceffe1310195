#pragma once

#include <voxflow/core/vector.hpp>

#include <array>
#include <optional>
#include <string>

namespace voxflow::plugins::images {

/// What ImageJ, OME-TIFF or tifffile say of a stack in the description of its first image.
struct TiffDescription {
    enum class Dialect { none, imagej, ome, tifffile };

    /// `pixels` and `channels_in_pixel` are those of that image.
    static TiffDescription parse(std::string_view text, double pixels, int channels_in_pixel);

    double images() const { return channels * slices * frames; }
    /// The number of the image that holds a slice.
    std::size_t image_of(double channel, double slice, double frame) const;

    Dialect dialect = Dialect::none;
    double channels = 1, slices = 1, frames = 1; ///< whole and at least 1, but of any size
    std::string order = "CZT";                   ///< the fastest first
    std::array<std::optional<double>, 3> spacing = {};
    std::array<std::string, 3> units = {}; ///< of the lengths along each axis; empty if not known
    bool more_series = false;              ///< other stacks follow this one
    Vec3 zero = {};                        ///< the index at which the world's coordinates are zero
    bool calibrated = false;               ///< ImageJ shows a function of the stored values
};

/// A unit of length as ImageJ or OME spell it, in nanometres.
std::optional<double> nanometres_in(std::string_view unit);

/// What tells ImageJ that a file is a stack with these voxels.
std::string imagej_description(int slices, double slice_distance, Vec3 zero, std::string_view unit);

} // namespace voxflow::plugins::images
