#pragma once

#include "images/descriptions/hyperstack.hpp"

#include <voxflow/core/vector.hpp>

#include <array>
#include <optional>
#include <string>

namespace voxflow::plugins::images {

/// A stored value stands for `offset + slope * value`.
struct Calibration {
    double offset = 0, slope = 1;
    bool clips_at_zero = false;
};

/// This is what ImageJ, OME-TIFF or tifffile say of one series of pages.
struct TiffDescription {
    enum class Dialect { none, imagej, ome, tifffile };

    Dialect dialect = Dialect::none;
    /// Each image of this stack is a page.
    Hyperstack stack = {};
    /// The description gives only the sizes of the axes, and their roles are taken from their order.
    bool roles_are_guessed = false;
    /// This is set if the description says what the several samples of a pixel are.
    std::optional<Role> role_of_samples = {};

    std::array<std::optional<double>, 3> spacing = {};
    /// The lengths along each axis have this unit, in UTF-8. It is empty if none is named.
    std::array<std::string, 3> units = {};
    /// The world's coordinates are zero at this index.
    Vec3 zero = {};
    std::optional<Calibration> calibration = {};
    std::vector<std::string> warnings = {};
};

/// Returns the text without the blanks round it.
std::string_view without_blanks(std::string_view text);
/// Returns the finite number that is the whole of the text, but for blanks.
std::optional<double> number_in(std::string_view text);
/// Returns the whole number in the text. It is at least 1, also if there is none.
double count_in(std::string_view text);
/// Returns a unit's name in UTF-8. The file may have it in Latin-1, or with Java's escapes such as `\u00B5`.
std::string unit_in(std::string_view text);

} // namespace voxflow::plugins::images
