#include "io/mesh_formats/xyz_table.hpp"

#include "io/codecs/text_reader.hpp"
#include "io/mesh_formats/xyz_cells.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::io {
namespace {

using Cells = std::vector<Cell>;

bool is_blank_cell(const Cell& cell) { return cell.text.empty(); }

/// Tells whether a cell holds a number, or stands for one. A dash may only underline a heading.
bool is_numeric(const Cell& cell) {
    return cell.number || cell.is_error() || cell.is_local_number() || (cell.is_missing() && cell.text.size() > 1);
}

bool is_axis(const ColumnName& heading) {
    return same_word(heading.name, "x") || same_word(heading.name, "y") || same_word(heading.name, "z");
}

Cells filled_cells(Cells cells) {
    std::erase_if(cells, is_blank_cell);
    return cells;
}

/// Returns the place of the first of three numeric cells in a row, or the number of cells if there are no such three.
std::size_t start_of_numbers(const Cells& cells) {
    const auto matches = [](const Cell& cell, bool /*wanted*/) { return is_numeric(cell); };
    return std::size_t(std::search_n(cells.begin(), cells.end(), 3, true, matches) - cells.begin());
}

/// Tells whether a line ends within a cell that a quote has opened.
bool ends_in_quotes(std::string_view line) {
    const std::size_t last = line.rfind('"');
    if (last == std::string_view::npos || std::ranges::count(line, '"') % 2 == 0) return false;
    return !stripped(line).starts_with('#') && (last == 0 || line.find_first_of(",;\t", last - 1) == last - 1);
}

/// Returns the current line, and with it the next few if a cell in quotes goes on there.
std::string_view take_row(TextReader& text) {
    const std::string_view line = text.whole_line();
    if (line.find('"') == std::string_view::npos || !ends_in_quotes(line)) return line;
    TextReader ahead = text;
    for (int left = 20; left > 0 && ahead.next_line(); --left) {
        const std::string_view more = ahead.whole_line();
        if (std::ranges::count(more, '"') % 2 == 0) continue;
        if (more.size() > 1 && more[0] == '"' && more.find_first_of(",;\t") != 1) break;
        text = ahead;
        return {line.data(), more.data() + more.size()};
    }
    return line;
}

bool starts_row_of_sums(const Cell& cell) {
    return !cell.number && std::ranges::any_of(std::array{"total", "totals", "grand total", "sum"},
                                               [&](const char* word) { return same_word(cell.text, word); });
}

/// Holds a line above the first row.
struct Heading {
    TextReader place;
    /// These are the cells that are not empty.
    Cells cells;
    std::size_t width = 0;

    bool names_x() const {
        return std::ranges::any_of(cells, [](const Cell& cell) { return same_word(cell.text, "x"); });
    }
    /// Tells whether this may be a row with a fault, and no heading.
    bool has_numbers() const { return std::ranges::count_if(cells, is_numeric) >= 2 && !names_x(); }

    /// Throws, and shows the first cell after a number that is none.
    [[noreturn]] void refuse() const {
        const auto odd = std::find_if_not(std::ranges::find_if(cells, is_numeric), cells.end(), is_numeric);
        place.expected("a line of x, y and z", odd == cells.end() ? cells[0].text : odd->text);
    }
};

class TableReader {
public:
    TableReader(std::string_view bytes, const std::string& name)
        : bytes_(bytes), text_(bytes, name, {.comments = false}) {}

    XyzTable read() && {
        const std::string_view first_line = find_first_row();
        if (first_line.empty()) return {};
        delimiter_ = delimiter_of(first_line);
        // Several tabs may only align the columns, unless the heading has a name for each gap.
        if (delimiter_ == '\t' && cells_.size() != heading_cells_) cells_ = filled_cells(cells_);
        width_ = cells_.size();
        for (std::size_t place = 0; place < width_; ++place)
            if (is_numeric(cells_[place])) least_width_ = place + 1;
        do {
            add_row();
        } while (next_row());
        for (XyzColumn& column : table_.columns)
            if (!column.is_text()) fill_up(column, text_.line_number());
        name_columns({bytes_.data(), first_line.data()}, first_line.starts_with('"'));
        std::erase_if(table_.columns,
                      [](const XyzColumn& column) { return column.is_empty && !is_axis(column.heading); });
        return std::move(table_);
    }

private:
    /// Moves to the next line that has cells, splits it at its own delimiter, and returns it. It is empty at the end.
    static std::string_view next_cells(TextReader& text, Cells& cells) {
        while (text.next_line()) {
            const std::string_view line = take_row(text);
            split_cells(line, delimiter_of(line), cells);
            if (!cells.empty()) return line;
        }
        return {};
    }

    /// Tells the first row from a heading, which may hold numbers too.
    bool is_first_row(const Cells& cells) const {
        if (cells.size() < 3) return false;
        if (cells[0].number || cells[0].is_local_number() || (is_numeric(cells[1]) && is_numeric(cells[2])))
            return true;
        const std::size_t start = start_of_numbers(cells);
        if (start == cells.size()) return false;
        TextReader ahead = text_;
        Cells next;
        if (next_cells(ahead, next).empty()) return true;
        next = filled_cells(next);
        return start_of_numbers(next) > 0 && start_of_numbers(next) < next.size();
    }

    /// Skips the lines above the first row, and returns that. It is empty if the file has at most a heading.
    std::string_view find_first_row() {
        constexpr std::size_t most_headings = 20;
        std::vector<Heading> headings;
        for (std::string_view line = next_cells(text_, cells_); !line.empty(); line = next_cells(text_, cells_)) {
            const Heading heading{text_, filled_cells(cells_), cells_.size()};
            const Cells& filled = heading.cells;
            if (is_first_row(filled)) {
                // Where rows start with a name, a row with a fault would pass for a heading.
                for (const Heading& earlier : headings)
                    if (!is_numeric(filled[0]) && earlier.width == heading.width && earlier.has_numbers())
                        earlier.refuse();
                return line;
            }
            if ((filled.size() == 2 && filled[0].number) || filled[0].is_error()) heading.refuse();
            table_.has_heading = table_.has_heading || filled.size() > 1;
            // The heading of a column of row numbers may be empty.
            heading_cells_ = filled.size() + (is_blank_cell(cells_[0]) ? 1 : 0);
            headings.push_back(heading);
            if (headings.size() > most_headings) break;
        }
        if (headings.empty() ||
            (headings.size() <= most_headings && headings.back().cells.size() >= 3 && headings.back().names_x()))
            return {};
        const auto faulty = std::ranges::find_if(headings, &Heading::has_numbers);
        (faulty == headings.end() ? headings.front() : *faulty).refuse();
    }

    bool next_row() {
        for (cells_.clear(); cells_.empty();) {
            if (!text_.next_line()) return false;
            const std::string_view line = take_row(text_);
            char delimiter = delimiter_;
            split_cells(line, delimiter, cells_);
            if (cells_.size() < least_width_) {
                delimiter = delimiter_of(line);
                split_cells(line, delimiter, cells_);
            }
            if (delimiter == '\t' && cells_.size() > width_) drop_aligning_tabs();
        }
        return true;
    }

    void drop_aligning_tabs() {
        while (cells_.size() > width_ && is_blank_cell(cells_.back())) cells_.pop_back();
        if (cells_.size() > width_) std::erase_if(cells_, is_blank_cell);
    }

    /// Throws unless the row has the numbers that the first one has. Texts at its end may have any number of words.
    void check_width() const {
        const auto refuse = [&](std::string_view found) {
            text_.expected(fmt::format("{} cells as in the first row", width_), found);
        };
        if (cells_.size() < least_width_) refuse("");
        if (cells_.size() > width_ && width_ == least_width_ && is_numeric(cells_[width_])) refuse(cells_[width_].text);
    }

    /// Gives a column NaN for the rows that had no number in it.
    void fill_up(XyzColumn& column, std::size_t line) const {
        if (column.values.size() == table_.rows) return;
        if (!column.not_finite) column.not_finite = {line, ""};
        require_memory(double(table_.rows * table_.columns.size() * sizeof(double)), "the table of an XYZ file");
        column.values.resize(table_.rows, NAN);
    }

    void add_cell(const Cell& cell, XyzColumn& column) const {
        const XyzColumn::Sighting here{text_.line_number(), cell.text};
        if (cell.is_local_number()) text_.expected("a number with a point for decimals", cell.text);
        if (!column.not_finite && !(cell.number && std::isfinite(*cell.number))) column.not_finite = here;
        if (!column.unreadable && !cell.number && !cell.is_missing()) column.unreadable = here;
        column.is_empty = column.is_empty && cell.text.empty();
        if (!cell.number && !cell.is_error() && column.is_text()) return;
        fill_up(column, here.line);
        column.values.push_back(cell.number.value_or(NAN));
    }

    void add_row() {
        check_width();
        if (starts_row_of_sums(cells_[0])) text_.fail("this row holds sums, and no point; remove it");
        // Any cells beyond those of the first row are taken as one more column, of text.
        const std::size_t count = std::min(cells_.size(), width_);
        while (table_.columns.size() <= width_) table_.columns.push_back({table_.columns.size()});
        for (std::size_t place = 0; place < count; ++place) add_cell(cells_[place], table_.columns[place]);
        XyzColumn& surplus = table_.columns.back();
        for (std::size_t place = count; place < cells_.size() && surplus.is_empty; ++place) {
            surplus.is_empty = is_blank_cell(cells_[place]);
            if (!surplus.is_empty) surplus.unreadable = surplus.not_finite = {text_.line_number(), cells_[place].text};
        }
        ++table_.rows;
    }

    /// Names the columns after a heading that has a name for each, or for each that is not empty. R gives the quoted
    /// names of its rows no heading.
    void name_columns(std::string_view headings, bool may_have_row_names) {
        using Choice = std::vector<XyzColumn*>;
        Choice all, filled;
        for (XyzColumn& column : table_.columns) {
            all.push_back(&column);
            if (!column.is_empty) filled.push_back(&column);
        }
        std::vector<Choice> choices{{all.begin(), all.end() - 1}, filled};
        choices.emplace_back(all.begin(), all.begin() + std::ptrdiff_t(least_width_));
        if (may_have_row_names) choices.emplace_back(all.begin() + 1, all.end() - 1);
        for (const bool needs_axes : {true, false})
            for (const Choice& choice : choices) {
                const std::vector<ColumnName> names = column_names(headings, choice.size());
                if (names.empty() || (needs_axes && !names_all_axes(names))) continue;
                for (std::size_t index = 0; index < names.size(); ++index) choice[index]->heading = names[index];
                return;
            }
    }

    std::string_view bytes_;
    TextReader text_;
    char delimiter_ = ' ';
    Cells cells_;
    /// The first row has `width_` cells, and its last number is in cell `least_width_`, counted from 1.
    std::size_t width_ = 0, least_width_ = 0, heading_cells_ = 0;
    XyzTable table_;
};

} // namespace

XyzTable read_xyz_table(std::string_view bytes, const std::string& name) { return TableReader(bytes, name).read(); }

} // namespace voxflow::plugins::io
