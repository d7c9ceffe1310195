// These tests fail if a release of muparser changes what core/postfix.cpp relies on.
#include "core/arithmetic.hpp"
#include "core/postfix.hpp"
#include "support/support.hpp"

#include <muParser.h>

namespace voxflow::test {
namespace {

using core::PostfixToken;

/// Has the variables `x`, `y` and `é.z`, the constant `k`, and two functions that are never called.
core::Vocabulary small_vocabulary() {
    return {{"x", "y", "é.z"}, {{"k", 5}}, {{"three", 3, nullptr}, {"many", core::Vocabulary::any_count, nullptr}}};
}

std::string spelled_token(const PostfixToken& token) {
    constexpr std::array signs{"<=", ">=", "!=", "==", "<", ">", "&&", "||", "+", "-", "*", "/", "^"};
    switch (token.type) {
    case PostfixToken::Type::number: return fmt::format("{}", token.number);
    case PostfixToken::Type::variable: return small_vocabulary().variables.at(token.variable);
    case PostfixToken::Type::operation: return signs.at(std::size_t(token.operation));
    case PostfixToken::Type::choice: return "?:";
    case PostfixToken::Type::call: break;
    }
    return fmt::format("{}/{}", token.function.name.empty() ? "library" : token.function.name,
                       token.function.arguments);
}

/// Returns the program with spaces between its tokens. A call is written as `name/arguments`.
std::string spelled_postfix(const std::string& text) {
    std::string result;
    for (const PostfixToken& token : core::to_postfix(text, small_vocabulary()))
        result += (result.empty() ? "" : " ") + spelled_token(token);
    return result;
}

TEST_CASE("each kind of muparser's tokens becomes the expected postfix") {
    CHECK(spelled_postfix("1.5") == "1.5");
    CHECK(spelled_postfix("k") == "5");
    CHECK(spelled_postfix("é.z - x * y") == "é.z x y * -");
    for (const std::string sign : {"<=", ">=", "!=", "==", "<", ">", "&&", "||", "+", "-", "*", "/", "^"})
        CHECK(spelled_postfix("x " + sign + " y") == "x y " + sign);
    CHECK(spelled_postfix("x ? 1 : y ? 2 : 3") == "x 1 y 2 3 ?: ?:");
    CHECK(spelled_postfix("-x^2") == "x 2 ^ library/1");
    CHECK(spelled_postfix("sin \n(x)") == "x library/1");
    CHECK(spelled_postfix("atan2(y, x)") == "y x library/2");
    CHECK(spelled_postfix("sum(x, y, 1)") == "x y 1 library/3");
    CHECK(spelled_postfix("three(x, y, 1)") == "x y 1 three/3");
    CHECK(spelled_postfix("many(x, y, 1)") == "x y 1 many/2 many/2");
    CHECK(spelled_postfix("many(x)") == "x");
}

TEST_CASE("muparser neither works out nor reorders anything") {
    CHECK(spelled_postfix("1 + 2") == "1 2 +");
    CHECK(spelled_postfix("3 * x + 1") == "3 x * 1 +");
    CHECK(spelled_postfix("x * x") == "x x *");
    CHECK(spelled_postfix("sin(0)") == "0 library/1");
}

TEST_CASE("a text that is no arithmetic is refused") {
    const auto fault_of = [](const std::string& text) { return error_of([&] { spelled_postfix(text); }); };
    CHECK(fault_of("x = 3") == "has a lone =; write == to compare");
    CHECK(fault_of("1,5") == "has a comma outside a function; write decimals with a point");
    CHECK(fault_of("three(x)") == "gives three 1 arguments, but it takes 3");
    check_words(fault_of("x + wobble"), {"is not valid", "wobble", "position 4"});
    check_words(fault_of("(x"), {"is not valid at position 2"});
}

/// Returns an expression in `x` and `y` whose operations are nested `depth` deep at most.
///
/// It avoids the places where the calculator departs from muparser, which math_functions_test.cpp covers.
std::string random_expression(Random& random, int depth) {
    constexpr std::array operands{"x", "y", "x", "y", "0", "1", "0.3", "7", "_e", "(x^2)"};
    constexpr std::array forms{"(# + # * #)", "(# - # - #)", "(# / #)", "(#^3)",        "(#^y)",    "(-#)",
                               "(# < #)",     "(# <= #)",    "(# > #)", "(# >= #)",     "(# == #)", "(# != #)",
                               "(# && #)",    "(# || #)",    "sin(#)",  "(# ? # : #)",  "exp(#)",   "sqrt(#)",
                               "abs(0 + #)",  "atan2(#, #)", "cos(#)",  "sum(#, #, #)", "tanh(#)",  "avg(#, #)"};
    if (depth == 0 || random.uniform() < 0.1) return operands[random.bits() % operands.size()];
    std::string text;
    for (const char letter : std::string_view(forms[random.bits() % forms.size()]))
        text += letter == '#' ? random_expression(random, depth - 1) : std::string(1, letter);
    return text;
}

TEST_CASE("random expressions give on rows what muparser gives for each value") {
    constexpr std::array row_of_x{-2.5, -1.0, 0.0, 0.25, 1.0, 7.0};
    Random random(1);
    double x = 0, y = 0;
    mu::Parser parser;
    parser.EnableOptimizer(false);
    parser.DefineVar("x", &x);
    parser.DefineVar("y", &y);
    for (int round = 0; round < 1000; ++round) {
        const std::string text = random_expression(random, 4);
        CAPTURE(text);
        parser.SetExpr(text);
        const core::Arithmetic arithmetic(text, {{"x", "y"}});
        core::RowCalculator calculator(arithmetic, row_of_x.size());
        const std::span<double> row = calculator.row(0);
        std::copy_n(row_of_x.begin(), row.size(), row.begin());
        int wrong = 0;
        for (const double value_of_y : {0.0, 1.0, -1.5}) {
            y = value_of_y;
            calculator.set(1, y);
            const std::span<const double> found = calculator.result();
            for (std::size_t at = 0; at < row_of_x.size(); ++at) {
                x = row_of_x[at];
                const double expected = parser.Eval();
                if (found[at] != expected && !(std::isnan(found[at]) && std::isnan(expected))) ++wrong;
            }
        }
        CHECK(wrong == 0);
    }
}

} // namespace
} // namespace voxflow::test
