#pragma once

#include <voxflow/core/formula_function.hpp>

#include <utility>
#include <vector>

namespace voxflow::core {

/// Holds the names that an expression may use, beside muparser's own functions and constants.
struct Vocabulary {
    /// A function with this number of `arguments` is one of two arguments that accepts any number of them:
    /// `min(a, b, c)` means `min(a, min(b, c))`.
    static constexpr int any_count = -1;

    std::vector<std::string> variables = {}; ///< Their names may hold dots.
    std::vector<std::pair<std::string, double>> constants = {};
    std::vector<FormulaFunction> functions = {};
};

enum class BinaryOperation {
    less_equal,
    greater_equal,
    not_equal,
    equal,
    less,
    greater,
    logical_and,
    logical_or,
    add,
    subtract,
    multiply,
    divide,
    power,
};

/// Is one instruction of a postfix program. It takes its operands from the top of a stack and pushes one result.
struct PostfixToken {
    enum class Type {
        number,    ///< Pushes `number`.
        variable,  ///< Pushes the variable whose index in the vocabulary is `variable`.
        operation, ///< Applies `operation` to two operands.
        choice,    ///< Takes a condition and two values, and pushes the second value if the condition is 0.
        call,      ///< Applies `function` to `function.arguments` operands. A minus sign before a value is a call too.
    };

    Type type = Type::number;
    double number = 0;
    std::size_t variable = 0;
    BinaryOperation operation = BinaryOperation::add;
    FormulaFunction function = {}; ///< Its name is empty if it is one of muparser's own.
};

/// Parses an expression with muparser, and returns its operations in postfix order. None is reordered or worked out.
/// Throws an `Error` whose message completes the sentence `the expression "…" …`.
std::vector<PostfixToken> to_postfix(const std::string& text, const Vocabulary& vocabulary);

} // namespace voxflow::core
