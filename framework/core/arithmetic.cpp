#include "core/arithmetic.hpp"

#include "core/math_functions.hpp"

#include <voxflow/core/error.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace voxflow::core {
namespace {

using Rows = std::span<const double* const>;
using Apply = Arithmetic::Apply;

template <class Test>
Apply test_of_two(Test test) {
    return of_two([test](double a, double b) { return test(a, b) ? 1.0 : 0.0; });
}

void choose(Rows in, std::span<double> out) {
    for (std::size_t at = 0; at < out.size(); ++at) {
        // Both values are loaded first, so that the loop needs no branch.
        const double yes = in[1][at], no = in[2][at];
        out[at] = in[0][at] != 0 ? yes : no;
    }
}

/// Returns the operation as a function of rows. `&&` and `||` are written as arithmetic, which needs no branch.
Apply on_rows(BinaryOperation operation) {
    using enum BinaryOperation;
    switch (operation) {
    case less_equal: return test_of_two(std::less_equal());
    case greater_equal: return test_of_two(std::greater_equal());
    case not_equal: return test_of_two(std::not_equal_to());
    case equal: return test_of_two(std::equal_to());
    case less: return test_of_two(std::less());
    case greater: return test_of_two(std::greater());
    case logical_and: return of_two([](double a, double b) { return (a != 0 ? 1.0 : 0.0) * (b != 0 ? 1.0 : 0.0); });
    case logical_or: return test_of_two([](double a, double b) { return std::abs(a) + std::abs(b) != 0; });
    case add: return of_two(std::plus());
    case subtract: return of_two(std::minus());
    case multiply: return of_two(std::multiplies());
    case divide: return of_two(std::divides());
    case power: break;
    }
    // A square is a product here too, so that it has the same bits whether or not its exponent is a constant.
    return of_two([](double a, double b) { return b == 2 ? a * a : std::pow(a, b); });
}

/// Adds the names that every expression has. They come first, so that the caller's names replace them.
Vocabulary with_common_names(Vocabulary vocabulary) {
    const std::vector<FormulaFunction> functions = math_functions();
    vocabulary.functions.insert(vocabulary.functions.begin(), functions.begin(), functions.end());
    vocabulary.constants.emplace(vocabulary.constants.begin(), "pi", std::numbers::pi);
    vocabulary.constants.emplace(vocabulary.constants.begin(), "_pi", std::numbers::pi); // muparser's has 13 digits.
    return vocabulary;
}

/// Turns a postfix program into steps. It runs the program on a stack that holds the indices of steps in place of
/// values, and works out at once whatever depends on constants alone.
class StepCompiler {
public:
    /// `steps` must hold one step for each variable. The others are appended to it.
    explicit StepCompiler(std::vector<Arithmetic::Step>& steps) : steps_(steps) {}

    /// Returns the step of the result.
    std::size_t compile(const std::vector<PostfixToken>& program) {
        for (const PostfixToken& token : program) {
            switch (token.type) {
            case PostfixToken::Type::number: push({.constant = token.number}); break;
            case PostfixToken::Type::variable: stack_.push_back(token.variable); break;
            case PostfixToken::Type::operation: apply_operation(token.operation); break;
            case PostfixToken::Type::choice: apply_choice(); break;
            case PostfixToken::Type::call: apply(token.function.apply, token.function.arguments); break;
            }
        }
        return stack_.back();
    }

private:
    void apply_choice() {
        if (const std::optional<double> condition = constant_at(2)) {
            const std::vector<std::size_t> operands = pop(3);
            stack_.push_back(*condition != 0 ? operands[1] : operands[2]);
        } else {
            apply(choose, 3);
        }
    }

    void apply_operation(BinaryOperation operation) {
        if (operation == BinaryOperation::power && constant_at(0) == 2.0) {
            // A square is a product, which is much faster than `pow`.
            stack_.back() = stack_[stack_.size() - 2];
            apply(on_rows(BinaryOperation::multiply), 2);
        } else if (operation == BinaryOperation::logical_or && has_constant_operand(true)) {
            pop(2);
            push({.constant = 1.0});
        } else if (operation == BinaryOperation::logical_and && has_constant_operand(false)) {
            pop(2);
            push({.constant = 0.0});
        } else {
            apply(on_rows(operation), 2);
        }
    }

    /// Tells whether either of the two operands on top of the stack is a constant with this truth value.
    bool has_constant_operand(bool truth) const {
        const std::optional<double> left = constant_at(1), right = constant_at(0);
        return (left && (*left != 0) == truth) || (right && (*right != 0) == truth);
    }

    /// Returns the value of the operand that lies `depth` below the top of the stack, if it is a constant.
    std::optional<double> constant_at(std::size_t depth) const {
        return steps_[stack_.at(stack_.size() - 1 - depth)].constant;
    }

    std::vector<std::size_t> pop(int count) {
        std::vector<std::size_t> top(stack_.end() - count, stack_.end());
        stack_.resize(stack_.size() - top.size());
        return top;
    }

    void push(Arithmetic::Step step) {
        stack_.push_back(steps_.size());
        steps_.push_back(std::move(step));
    }

    /// Replaces `count` operands by a step that applies the function to them, or by its value if all are constants.
    void apply(const Apply& function, int count) {
        const std::vector<std::size_t> arguments = pop(count);
        std::vector<const double*> constants;
        for (const std::size_t argument : arguments)
            if (const auto& constant = steps_[argument].constant) constants.push_back(&*constant);
        if (constants.size() < arguments.size()) {
            push({function, arguments});
            return;
        }
        double value = 0;
        function(constants, {&value, 1});
        push({.constant = value});
    }

    std::vector<Arithmetic::Step>& steps_;
    std::vector<std::size_t> stack_;
};

} // namespace

Arithmetic::Arithmetic(const std::string& text, const Vocabulary& vocabulary) : steps(vocabulary.variables.size()) {
    try {
        result = StepCompiler(steps).compile(to_postfix(text, with_common_names(vocabulary)));
    } catch (const Error& error) {
        throw Error("the expression \"{:.200}\" {}", text, error.what());
    }
    needed.resize(steps.size());
    needed[result] = true;
    for (std::size_t step = steps.size(); step-- > 0;)
        for (const std::size_t argument : steps[step].arguments) needed[argument] = needed[argument] || needed[step];
}

} // namespace voxflow::core
