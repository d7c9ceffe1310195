#pragma once

#include "core/postfix.hpp"

#include <optional>
#include <vector>

/// An expression is compiled once, into an `Arithmetic`. A `RowCalculator` then runs it on whole rows of values.
namespace voxflow::core {

/// Holds an expression as a list of steps, in which each step comes after those whose results it takes. Whatever does
/// not depend on a variable has been worked out.
struct Arithmetic {
    using Apply = decltype(FormulaFunction::apply);

    struct Step {
        Apply apply = nullptr;                   ///< It is null for a variable or a constant.
        std::vector<std::size_t> arguments = {}; ///< These are the indices of earlier steps.
        std::optional<double> constant = {};
    };

    std::vector<Step> steps;  ///< The variables come first, in the order of the vocabulary.
    std::vector<bool> needed; ///< Tells for each step whether the result depends on it.
    std::size_t result = 0;   ///< This step gives the value of the whole expression.

    /// Compiles a text, which may use `pi`, `floor`, `ceil`, `round` and `mod` beside the vocabulary. Throws an `Error`
    /// that quotes the text and gives the position of its fault.
    Arithmetic(const std::string& text, const Vocabulary& vocabulary);
};

/// Works out an expression on rows of one length. A step runs again only when a variable that it depends on has
/// changed. If each of its arguments has a single value for the whole row, it is worked out for that value alone.
class RowCalculator {
public:
    /// The arithmetic must outlive the calculator.
    RowCalculator(const Arithmetic& arithmetic, std::size_t length);

    /// Gives a variable a single value for the whole row.
    void set(std::size_t variable, double value);
    /// Returns the row of a variable, for the caller to fill. It is empty if the result does not need the variable.
    std::span<double> row(std::size_t variable);

    std::span<const double> result();

private:
    /// Holds the values of one step.
    struct Slot {
        std::vector<double> values; ///< It is empty if the step is not needed.
        bool single = true;         ///< The first value holds for the whole row.
        bool spread = false;        ///< The single value has been copied to the rest of the row.
        bool changed = true;        ///< The values are newer than the last result.
    };

    /// Returns the slot's row, after copying a single value all over it.
    const double* whole_row(Slot& slot) const;

    const Arithmetic& arithmetic_;
    std::size_t length_;
    std::vector<Slot> slots_;
    std::vector<const double*> arguments_; ///< This is a member so that a step allocates nothing.
};

} // namespace voxflow::core
