#pragma once

#include "io/volume_formats/dense_file.hpp"

/// nifti_clib supplies the layout of the headers, their byte swapping and the quaternions. Its own readers are not
/// used, because they print their complaints and fill a short file up with zeros.
namespace voxflow::plugins::io {

struct NiftiHeader {
    /// The layout gives the samples' offset as `skip`, since the header may be compressed along with them.
    DenseLayout layout;
    /// The samples are in a separate .img file.
    bool detached = false;
    /// A voxel's value is its sample times `slope`, plus `intercept`.
    double slope = 1, intercept = 0;
    std::vector<std::string> warnings = {};
    /// The file has its lengths in this unit. Those of the layout have been converted from it to millimetres.
    LengthUnit stored_unit = LengthUnit::none;

    /// A header of either version fits in this many bytes.
    static constexpr std::size_t max_bytes = 540;

    /// Parses the first bytes of a file. Errors do not name the file.
    static NiftiHeader parse(std::span<const std::byte> bytes, VolumeReadOptions::Form form);
};

/// Returns all bytes that come before the samples. The header is NIfTI-1, unless that cannot hold the volume's size, or
/// its place to a hundredth of a voxel. The volume's unit must be m, mm, um or none.
std::string nifti_header_of(const Volume& volume, bool detached);

} // namespace voxflow::plugins::io
