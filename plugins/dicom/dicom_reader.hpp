#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::dicom {

/// Reads one series of a file, a folder or a glob. Of the files' attributes only numbers reach the result or a message.
Volume read_dicom(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context);

/// Lists the series, and the frames of the largest.
std::vector<FileChoices> list_dicom_choices(const std::filesystem::path& path, Context& context);

} // namespace voxflow::plugins::dicom
