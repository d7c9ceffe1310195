#include "core/arithmetic.hpp"
#include "support/pipelines.hpp"

#include <voxflow/volume/formula.hpp>

#include <bit>
#include <numbers>

namespace voxflow::test {
namespace {

using RealLimits = std::numeric_limits<double>;

/// Holds an expression in `a` and `b`, and what the C library makes of it.
struct Reference {
    std::string text;
    double (*value)(double a, double b);
};

/// Returns the remainder with the sign of `b`. Both zeros count as 0.
double reference_mod(double a, double b) {
    const double rest = std::fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest + 0.0;
}

double reference_sign(double a) {
    if (std::isnan(a)) return a;
    return a == 0 ? 0 : std::copysign(1.0, a);
}

#define REFERENCE(text, expression)                                                                                    \
    Reference {                                                                                                        \
        text, []([[maybe_unused]] double a, [[maybe_unused]] double b) { return double(expression); }                  \
    }
#define AS_IN_C(function) REFERENCE(#function "(a)", std::function(a))

/// Where C leaves the sign of a zero open, the expression adds 0, which makes it positive.
std::vector<Reference> references() {
    return {AS_IN_C(sin), AS_IN_C(cos), AS_IN_C(tan), AS_IN_C(asin), AS_IN_C(acos), AS_IN_C(atan), AS_IN_C(sinh),
            AS_IN_C(cosh), AS_IN_C(tanh), AS_IN_C(asinh), AS_IN_C(acosh), AS_IN_C(atanh), AS_IN_C(exp), AS_IN_C(log),
            AS_IN_C(log2), AS_IN_C(log10), AS_IN_C(sqrt), AS_IN_C(abs), AS_IN_C(floor), AS_IN_C(ceil), AS_IN_C(round),
            AS_IN_C(rint), REFERENCE("ln(a)", std::log(a)), REFERENCE("sign(a)", reference_sign(a)),
            REFERENCE("atan2(a, b)", std::atan2(a, b)), REFERENCE("mod(a, b) + 0", reference_mod(a, b)),
            REFERENCE("min(a, b) + 0", std::fmin(a, b) + 0.0), REFERENCE("max(a, b) + 0", std::fmax(a, b) + 0.0),
            REFERENCE("min(a, 1, b) + 0", std::fmin(std::fmin(a, 1), b) + 0.0), REFERENCE("sum(a, b, 1)", a + b + 1),
            REFERENCE("avg(a, a) + 0", a + 0.0), REFERENCE("a + b", a + b), REFERENCE("a - b", a - b),
            REFERENCE("a * b", (a * b)), REFERENCE("a / b", a / b), REFERENCE("-a", -a),
            REFERENCE("a ^ b", b == 2 ? a * a : std::pow(a, b)), REFERENCE("-a ^ 2", -(a * a)),
            REFERENCE("a ^ 3", std::pow(a, 3)), REFERENCE("2 ^ -a * b", std::pow(2, -a) * b), REFERENCE("a < b", a < b),
            REFERENCE("a <= b", a <= b), REFERENCE("a > b", a > b), REFERENCE("a >= b", a >= b),
            REFERENCE("a == b", a == b), REFERENCE("a != b", a != b), REFERENCE("a && b", a != 0 && b != 0),
            REFERENCE("a || b", a != 0 || b != 0), REFERENCE("a ? b : 7", a != 0 ? b : 7),
            // An optimiser that gathered the constants would change these.
            REFERENCE("a + 1e16 - 1e16", a + 1e16 - 1e16), REFERENCE("a * 1e200 * 1e-200", a * 1e200 * 1e-200),
            REFERENCE("0 * a + (b - b)", 0 * a + (b + -b)), REFERENCE("(a + 0.1) * 3 / 7", (a + 0.1) * 3 / 7)};
}

#undef AS_IN_C
#undef REFERENCE

/// Returns the values at which functions go wrong, with both signs, and as many drawn from all doubles and from near 0.
std::vector<double> awkward_values() {
    std::vector<double> values{RealLimits::quiet_NaN()};
    for (const double size : {0.0,
                              RealLimits::denorm_min(),
                              RealLimits::min(),
                              1e-200,
                              1e-12,
                              0.1,
                              0.5 - 0x1p-54,
                              0.5,
                              1 - 0x1p-53,
                              1.0,
                              1 + 0x1p-52,
                              2.0,
                              2.5,
                              3.0,
                              710.0,
                              0x1p29,
                              1e8,
                              0x1p52 + 1,
                              1e17,
                              1e200,
                              RealLimits::max(),
                              RealLimits::infinity()})
        values.insert(values.end(), {size, -size});
    Random random(8);
    for (int round = 0; round < 40; ++round)
        values.insert(values.end(), {std::bit_cast<double>(random.bits()), 20 * random.uniform() - 10});
    return values;
}

bool same_number(double a, double b) {
    return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b) || (std::isnan(a) && std::isnan(b));
}

TEST_CASE("each function and operator gives on rows what the C library gives") {
    const std::vector<double> values = awkward_values();
    for (const Reference& reference : references()) {
        const core::Arithmetic arithmetic(reference.text, {{"a", "b"}});
        core::RowCalculator calculator(arithmetic, values.size());
        const std::span<double> row = calculator.row(0);
        std::copy_n(values.begin(), row.size(), row.begin());
        std::string wrong;
        for (const double b : values) {
            calculator.set(1, b);
            const std::span<const double> found = calculator.result();
            for (std::size_t at = 0; at < values.size(); ++at)
                if (!same_number(found[at], reference.value(values[at], b)))
                    wrong = fmt::format("{} is {} for {} and {}", reference.text, found[at], values[at], b);
        }
        CHECK(wrong == std::string());
    }
}

TEST_CASE("working out constants in advance changes no result") {
    const std::vector<double> values = awkward_values();
    Random random(9);
    for (const Reference& reference : references())
        for (int round = 0; round < 30; ++round) {
            const double a = values[random.bits() % values.size()], b = values[random.bits() % values.size()];
            const core::Arithmetic both(reference.text, {.constants = {{"a", a}, {"b", b}}});
            const core::Arithmetic one(reference.text, {{"a"}, {{"b", b}}});
            core::RowCalculator of_both(both, 1), of_one(one, 1);
            of_one.set(0, a);
            INFO(reference.text, " for ", a, " and ", b);
            CHECK(same_number(of_both.result()[0], reference.value(a, b)));
            CHECK(same_number(of_one.result()[0], reference.value(a, b)));
        }
}

TEST_CASE("a pipeline's expressions have the same functions and constants") {
    const auto value_of = [](const std::string& text) {
        return number(run(graph("'p': {'op': 'print', 'values': {'v': {'$expr': '" + text + "'}}}", "'a': -1e8")),
                      "p.v");
    };
    CHECK(value_of("asinh(a)") == std::asinh(-1e8));
    CHECK(value_of("log2(2^29)") == 29);
    CHECK(value_of("mod(1e17, 7)") == 5);
    CHECK(value_of("rint(2.5) + round(2.5)") == 5);
    CHECK(value_of("_pi") == std::numbers::pi);
    CHECK(value_of("_e") == std::numbers::e);
}

TEST_CASE("a result of an integer type is cut towards zero and clamped, and NaN becomes 0") {
    std::vector<double> values = awkward_values();
    for (const double limit : {0x1p7, 0x1p8, 0x1p15, 0x1p16, 0x1p31, 0x1p32})
        values.insert(values.end(), {limit - 1.5, limit - 0.5, limit, 0.5 - limit, -limit, -limit - 1});
    const auto value_at = [&](Index3 voxel) { return values[std::size_t(voxel.x)]; };
    const Box box = Box::of_size({int(values.size()), 1, 1});
    const Volume input = Volume::resident(block_of(box, SampleType::float64, value_at), Kind::scalar);
    using enum SampleType;
    for (const auto& [type, least, greatest] :
         {std::tuple(uint8, 0.0, 255.0), std::tuple(int8, -128.0, 127.0), std::tuple(uint16, 0.0, 65535.0),
          std::tuple(int16, -32768.0, 32767.0), std::tuple(uint32, 0.0, 0x1p32 - 1),
          std::tuple(int32, -0x1p31, 0x1p31 - 1)}) {
        const Block rows = from_formula("a", input.lattice(), {input}, {.type = type}).read(box);
        for (int x = 0; x <= box.max.x; ++x) {
            const double value = value_at({x, 0, 0});
            const double expected = std::isnan(value) ? 0 : std::clamp(std::trunc(value), least, greatest);
            const Volume constant = from_formula("k", input.lattice(), {}, {.constants = {{"k", value}}, .type = type});
            CHECK(rows.at({x, 0, 0}) == expected);
            CHECK(constant.read(box).at({}) == expected);
        }
    }
}

} // namespace
} // namespace voxflow::test
