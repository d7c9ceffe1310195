#pragma once

#include "io/mesh_formats/xyz_heading.hpp"

namespace voxflow::plugins::io {

/// Holds one column of an XYZ file, with NaN for each cell that is no number.
struct XyzColumn {
    /// This is the first cell of some kind. Its line is 0 if the column has none.
    struct Sighting {
        std::size_t line = 0;
        std::string_view text = {};

        explicit operator bool() const { return line != 0; }
    };

    /// The column has this place in the file, from 0.
    std::size_t place = 0;
    /// The name is empty if the file has no heading.
    ColumnName heading = {};
    /// A column gets its values only once it has a number or a spreadsheet's error.
    std::vector<double> values = {};
    /// No coordinate can be made of this cell.
    Sighting not_finite = {};
    /// This cell holds a text or a spreadsheet's error.
    Sighting unreadable = {};
    bool is_empty = true;

    bool is_text() const { return values.empty(); }
};

struct XyzTable {
    /// These are the columns that are not wholly empty, and those named x, y or z.
    std::vector<XyzColumn> columns;
    std::size_t rows = 0;
    /// Some line above the rows has several cells.
    bool has_heading = false;
};

/// Reads the headings and the rows of a text, which must outlive the result. `name` is for messages.
XyzTable read_xyz_table(std::string_view bytes, const std::string& name);

} // namespace voxflow::plugins::io
