#pragma once

#include <voxflow/core/datum.hpp>

#include <functional>

/// `{"$expr": "100 * holes.voxels / part.voxels"}`.
namespace voxflow::graph {

/// The text of an expression; null for any other datum. Throws for an `$expr` that is not text or not alone.
const std::string* expression_text(const Datum& datum);

/// The text with each name, dots included, replaced by what `replace` returns. Functions are no names.
std::string replace_names(std::string_view text, const std::function<std::string(const std::string&)>& replace);

/// The datum with every expression in it replaced by its value. Throws for one that cannot be parsed.
Datum evaluated(const Datum& datum, const std::function<double(const std::string& name)>& value_of);

/// A name such as `part.min.x`, in its parts.
struct DottedName {
    std::string head, tail; ///< before and after the first dot

    explicit DottedName(std::string_view name);
};

/// A fact as an expression names it once its node has been found: the same in every file of a pipeline.
struct FactName {
    std::size_t node = 0;
    std::string fact; ///< with its axis, if any

    std::string text() const;
    /// Nothing for a name as the user wrote it.
    static std::optional<FactName> parse(std::string_view name);
};

/// The datum with `replace_names` applied to each expression in it.
Datum with_names_replaced(Datum datum, const std::function<std::string(const std::string&)>& replace);

/// The number of a flag, a number or numeric text; with `axis` "x", "y" or "z", of that part of a vector.
double numeric_value(const Datum& datum, std::string_view axis);

} // namespace voxflow::graph
