#pragma once

#include <voxflow/core/formula_function.hpp>

#include <optional>
#include <vector>

/// muparser reads an expression; its byte code is then run here, on whole rows of values at a time.
namespace voxflow::core {

struct Vocabulary {
    std::vector<std::string> variables = {}; ///< names may hold dots
    std::vector<std::pair<std::string, double>> constants = {};
    std::vector<FormulaFunction> functions = {};
};

/// An expression as steps, each after those that it takes. What is constant has been worked out.
struct Arithmetic {
    using Apply = decltype(FormulaFunction::apply);

    struct Step {
        Apply apply = nullptr; ///< null for a variable or a constant
        std::vector<std::size_t> arguments = {};
        std::optional<double> constant = {};
    };

    std::vector<Step> steps; ///< the variables come first
    std::vector<bool> needed;
    std::size_t result = 0;

    /// Throws an `Error` that quotes the text and gives the position of its fault.
    Arithmetic(const std::string& text, const Vocabulary& vocabulary);
};

/// Works out an expression on rows of one length. A step runs again only when a variable that it depends on has been
/// set, and runs on one value if those are all single.
class RowCalculator {
public:
    /// The arithmetic must outlive this.
    RowCalculator(const Arithmetic& arithmetic, std::size_t length);

    void set(std::size_t variable, double value);
    /// The row to fill for a variable.
    std::span<double> row(std::size_t variable);

    std::span<const double> result();

private:
    struct Slot {
        std::vector<double> values;
        bool single = true, spread = false; ///< a single value is spread over the row when a step needs that
        bool fresh = true;
    };

    const double* spread(Slot& slot) const;

    const Arithmetic& arithmetic_;
    std::size_t length_;
    std::vector<Slot> slots_;
    std::vector<const double*> arguments_;
};

} // namespace voxflow::core
