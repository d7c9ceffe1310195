#pragma once

#include "io/volume_formats/dense_file.hpp"

/// nifti_clib gives the headers' layout, their byte swapping and the quaternions. Its own readers are not used:
/// they print their complaints, and fill a short file up with zeros.
namespace voxflow::plugins::io {

struct NiftiHeader {
    DenseLayout layout;    ///< with the samples' place as `skip`
    bool detached = false; ///< the samples are in an .img file
    double slope = 1, intercept = 0;
    std::vector<std::string> warnings = {};

    /// Enough for either version.
    static constexpr std::size_t max_bytes = 540;

    /// From the first bytes of a file. Errors do not name it.
    static NiftiHeader parse(std::span<const std::byte> bytes);
};

/// All that comes before the samples. It is NIfTI-1 unless that cannot hold the volume's size, or its place to
/// a hundredth of a voxel.
std::string nifti_header_of(const Volume& volume, bool detached);

} // namespace voxflow::plugins::io
