#pragma once

#include <optional>
#include <string_view>
#include <vector>

/// These functions cut the lines of an XYZ file into cells, as scanners, scripts and spreadsheets write them.
namespace voxflow::plugins::io {

struct Cell {
    /// This has neither quotes nor blanks round it.
    std::string_view text;
    std::optional<double> number = {};

    /// Tells whether the cell stands for a number that is not known: it is empty, or says NA, null or the like.
    bool is_missing() const;
    /// Tells whether the cell holds what a spreadsheet shows for a failed formula, such as #DIV/0! or #N/A.
    bool is_error() const;
    /// Tells whether the cell is a number with a comma for decimals, or with something between its thousands.
    bool is_local_number() const;
};

/// Returns what parts the cells of a line: a semicolon, a comma, a tab, or else a space, which stands for any blanks.
char delimiter_of(std::string_view line);

/// Replaces `cells` with those of a line. A # starts a comment, unless it is within quotes or a word, or starts a
/// spreadsheet's error. A comment alone has no cells, and neither has a line of nothing but delimiters.
void split_cells(std::string_view line, char delimiter, std::vector<Cell>& cells);

} // namespace voxflow::plugins::io
