#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// Returns the format that reads a glob or a folder as one volume, if more of its files are of that format than are
/// images to stack. Otherwise it returns null.
const VolumeFormat* format_of_many_files(const std::filesystem::path& path, const Context& context);

/// Reads an image file, or stacks the files of a glob or a folder along z, in natural order. With `spacing_given`, it
/// does not warn of spacing that the files lack or disagree on.
Volume read_slices(const std::filesystem::path& path, const VolumeReadOptions& options, bool spacing_given,
                   Context& context);

/// Some scanners give DICOM files the suffix .img, which is NIfTI's. Returns the format of such a file, or else null.
const VolumeFormat* format_of_dicom_image(const std::filesystem::path& path, const Context& context);

} // namespace voxflow::plugins::io
