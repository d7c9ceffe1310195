#include "core/math_functions.hpp"

#include "core/postfix.hpp"

#include <cmath>

namespace voxflow::core {
namespace {

/// Returns the remainder that has the sign of the period. It is exact but for one rounding, however large `x` is.
double floored_remainder(double x, double period) {
    // `fmod` is slow, so it serves only where the quotient is too large to be exact or was rounded up to a whole
    // number.
    const double quotient = std::floor(x / period);
    const double quick = std::fma(-quotient, period, x);
    if (std::abs(quotient) < 0x1p52 && (period > 0 ? quick >= 0 : quick <= 0)) return quick;
    const double rest = std::fmod(x, period);
    if (rest == 0) return 0;
    return (rest < 0) == (period < 0) ? rest : rest + period;
}

double sign_or_nan(double x) {
    if (std::isnan(x)) return x;
    return (x > 0 ? 1 : 0) - (x < 0 ? 1 : 0);
}

// These two pass over a NaN as `fmin` and `fmax` do, but the compiler can apply them to several values at once.
double lesser_number(double a, double b) { return std::isnan(a) ? b : std::min(a, b); }
double greater_number(double a, double b) { return std::isnan(a) ? b : std::max(a, b); }

} // namespace

std::vector<FormulaFunction> math_functions() {
    return {{"floor", 1, of_one([](double x) { return std::floor(x); })},
            {"ceil", 1, of_one([](double x) { return std::ceil(x); })},
            {"round", 1, of_one([](double x) { return std::round(x); })},
            {"rint", 1, of_one([](double x) { return std::rint(x); })},
            {"sign", 1, of_one([](double x) { return sign_or_nan(x); })},
            {"abs", 1, of_one([](double x) { return std::abs(x); })},
            {"sqrt", 1, of_one([](double x) { return std::sqrt(x); })},
            {"log2", 1, of_one([](double x) { return std::log2(x); })},
            {"asinh", 1, of_one([](double x) { return std::asinh(x); })},
            {"acosh", 1, of_one([](double x) { return std::acosh(x); })},
            {"atanh", 1, of_one([](double x) { return std::atanh(x); })},
            {"mod", 2, of_two([](double x, double period) { return floored_remainder(x, period); })},
            {"min", Vocabulary::any_count, of_two([](double a, double b) { return lesser_number(a, b); })},
            {"max", Vocabulary::any_count, of_two([](double a, double b) { return greater_number(a, b); })}};
}

} // namespace voxflow::core
