#pragma once

#include <voxflow/core/datum.hpp>
#include <voxflow/table/table.hpp>

/// These expressions are in muparser's syntax and are worked out in doubles. They may name a table's columns of
/// numbers, and the numbers in `constants`, which go first.
namespace voxflow {

class TableExpression {
public:
    /// Throws for a faulty text, giving the position of the fault and the columns that there are.
    TableExpression(const std::string& text, const Columns& layout, const Datum::Object& constants = {});

    /// Returns the value for each row of a chunk. Any thread may call it.
    Column::Numbers of(const Columns& rows) const;

private:
    struct Compiled;
    std::shared_ptr<const Compiled> compiled_;
};

/// Returns the rows for which a condition is not 0. It holds their numbers, and makes them on demand.
Table rows_where(const Table& table, const std::string& condition, const Datum::Object& constants = {});

/// Returns a table with a column for each member of `expressions`, which are texts. A text that is the name of a column
/// copies it. Any other gives integers if all its values are whole.
Table calculated_columns(const Table& table, const Datum::Object& expressions, const Datum::Object& constants = {});

} // namespace voxflow
