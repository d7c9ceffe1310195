#pragma once

#include "images/png/png_session.hpp"

#include <voxflow/core/length_unit.hpp>

namespace voxflow::plugins::images {

/// This is the size of a pixel. PNG's sCAL chunk holds it in metres, but ITK and others put numbers of any unit there.
/// So sCAL counts as metres only where a text chunk beside it gives the same size with a unit.
struct PngScale {
    double width = 1, height = 1;
    LengthUnit unit = LengthUnit::none;
};

/// The session must have read the header.
PngScale read_scale(PngSession& session);
/// The session must not have written the header yet.
void write_scale(PngSession& session, const PngScale& scale);

} // namespace voxflow::plugins::images
