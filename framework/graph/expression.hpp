#pragma once

#include <voxflow/core/datum.hpp>

#include <functional>

/// These functions handle a pipeline's expressions, such as `{"$expr": "100 * holes.voxels / part.voxels"}`.
namespace voxflow::graph {

/// Returns the text of an expression, or null for any other datum. Throws if `$expr` is not text or not the only key.
const std::string* expression_text(const Datum& datum);

/// Tells whether a name is that of a constant which every expression has, such as `pi`.
bool is_constant(std::string_view name);

/// Returns the text with each call of a function replaced by what `replace` returns for the word between its brackets.
std::string replace_calls(std::string_view text, std::string_view function,
                          const std::function<std::string(const std::string&)>& replace);

/// Returns the text with each name replaced by what `replace` returns for it. A name includes its dots. The names of
/// functions stay as they are.
std::string replace_names(std::string_view text, const std::function<std::string(const std::string&)>& replace);

/// Returns the datum with `replace_names` applied to each expression in it.
Datum with_names_replaced(Datum datum, const std::function<std::string(const std::string&)>& replace);

/// Returns the datum with each expression in it replaced by its value. Throws for one that cannot be parsed.
Datum evaluated(const Datum& datum, const std::function<double(const std::string& name)>& value_of);

/// Splits a name at its first dot: `part.min.x` has the head `part` and the tail `min.x`.
struct DottedName {
    std::string head, tail;

    explicit DottedName(std::string_view name);
};

/// Names a fact by the index of its node. Unlike the name that the user wrote, it means the same in every file of a
/// pipeline, so an expression that holds it can be passed on to a nested one.
struct FactName {
    std::size_t node = 0;
    std::string fact; ///< It includes the axis, if there is one: `min.x`.

    /// Returns the name to put into an expression. It cannot be mistaken for one that a user wrote.
    std::string text() const;
    /// Reads what `text` returns. Returns nothing for a name as the user wrote it.
    static std::optional<FactName> parse(std::string_view name);
};

/// Returns the number that a flag, a number or a numeric text stands for. If `axis` is "x", "y" or "z", returns that
/// coordinate of a vector.
double numeric_value(const Datum& datum, std::string_view axis);

} // namespace voxflow::graph
