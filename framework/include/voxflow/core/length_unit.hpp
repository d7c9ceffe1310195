#pragma once

#include <optional>
#include <string_view>

namespace voxflow {

/// Says how long 1 is in the world of a volume or a mesh. With `none`, nothing has said so.
enum class LengthUnit { none, pm, angstrom, nm, um, mm, cm, dm, m, km, inch, foot };

/// Returns the unit's name in ASCII, such as "um". That of `none` is empty.
std::string_view name_of(LengthUnit unit);
/// Returns the unit that a file or a user means by "um", "µm", "Microns", "micrometer" and the like. The text is UTF-8.
/// Returns nothing for any other text, such as "pixel".
std::optional<LengthUnit> length_unit_named(std::string_view text);
/// Does the same for a parameter, which may also be "none". Throws for any other text, and lists the units.
LengthUnit checked_length_unit(std::string_view text);

/// Returns the factor that turns a number in one unit into a number in another. It is 1 if either is `none`.
double conversion_factor(LengthUnit from, LengthUnit to);

} // namespace voxflow
