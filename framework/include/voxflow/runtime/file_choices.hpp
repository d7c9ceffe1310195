#pragma once

#include <voxflow/volume/volume_format.hpp>

/// With these functions a format lists what a file holds, and follows the user's choice among it. Messages name the
/// file.
namespace voxflow {

/// Returns the choices from 0 to below `count`. There are none if there is only one, and more than a thousand stand as
/// one range, such as "0 to 4999".
FileChoices numbered_choices(std::string parameter, double count);

/// Returns the index of the choice that has the wanted value, or else has that as its index. If none is wanted it
/// returns `otherwise`, and warns if there are others. Messages call a choice by the noun, and list them.
std::size_t chosen_index(const std::filesystem::path& path, const FileChoices& choices, std::string_view noun,
                         const std::optional<std::string>& wanted, std::size_t otherwise, Context& context);

/// Returns the frame that the user wants, of so many. It warns if there was a choice and the user has not made it.
std::uint64_t chosen_frame(const std::filesystem::path& path, std::uint64_t count, const VolumeReadOptions& options,
                           Context& context);

} // namespace voxflow
