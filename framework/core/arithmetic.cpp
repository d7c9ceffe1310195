#include "core/arithmetic.hpp"

#include <voxflow/core/error.hpp>

#include <muParser.h>

#include <algorithm>
#include <bit>
#include <numbers>
#include <utility>

namespace voxflow::core {
namespace {

using Rows = std::span<const double* const>;
using Apply = Arithmetic::Apply;

template <class Function>
Apply of_one(Function function) {
    return [function](Rows in, std::span<double> out) {
        std::transform(in[0], in[0] + out.size(), out.begin(), function);
    };
}

template <class Function>
Apply of_two(Function function) {
    return [function](Rows in, std::span<double> out) {
        std::transform(in[0], in[0] + out.size(), in[1], out.begin(), function);
    };
}

template <class Test>
Apply test_of_two(Test test) {
    return of_two([test](double a, double b) { return test(a, b) ? 1.0 : 0.0; });
}

void choose(Rows in, std::span<double> out) {
    for (std::size_t at = 0; at < out.size(); ++at) {
        const double yes = in[1][at], no = in[2][at];
        out[at] = in[0][at] != 0 ? yes : no;
    }
}

Apply operation(mu::ECmdCode code) {
    switch (code) {
    case mu::cmLE: return test_of_two(std::less_equal());
    case mu::cmGE: return test_of_two(std::greater_equal());
    case mu::cmNEQ: return test_of_two(std::not_equal_to());
    case mu::cmEQ: return test_of_two(std::equal_to());
    case mu::cmLT: return test_of_two(std::less());
    case mu::cmGT: return test_of_two(std::greater());
    case mu::cmLAND: return of_two([](double a, double b) { return (a != 0 ? 1.0 : 0.0) * (b != 0 ? 1.0 : 0.0); });
    case mu::cmLOR: return test_of_two([](double a, double b) { return std::abs(a) + std::abs(b) != 0; });
    case mu::cmADD: return of_two(std::plus());
    case mu::cmSUB: return of_two(std::minus());
    case mu::cmMUL: return of_two(std::multiplies());
    case mu::cmDIV: return of_two(std::divides());
    case mu::cmPOW: return of_two([](double a, double b) { return std::pow(a, b); });
    case mu::cmASSIGN: throw Error("has a lone =; write == to compare");
    default: throw Error("holds something that is no arithmetic");
    }
}

constexpr int any_count = -1; ///< for a function of two that takes more in turn

/// Functions that muparser lacks, and those of its own that gain by running on rows.
std::vector<FormulaFunction> common_functions() {
    return {{"floor", 1, of_one([](double x) { return std::floor(x); })},
            {"ceil", 1, of_one([](double x) { return std::ceil(x); })},
            {"round", 1, of_one([](double x) { return std::round(x); })},
            {"mod", 2, of_two([](double x, double period) { return x - period * std::floor(x / period); })},
            {"sqrt", 1, of_one([](double x) { return std::sqrt(x); })},
            {"abs", 1, of_one([](double x) { return std::abs(x); })},
            {"min", any_count, of_two([](double a, double b) { return std::min(a, b); })},
            {"max", any_count, of_two([](double a, double b) { return std::max(a, b); })}};
}

/// One of muparser's own functions, a value at a time. A negative count stands for a list.
Apply callback(mu::generic_callable_type function, int count) {
    if (count == 1) return of_one([function](double x) { return function.call_fun<1>(x); });
    if (count == 2) return of_two([function](double a, double b) { return function.call_fun<2>(a, b); });
    if (count >= 0) throw Error("calls a function whose result does not follow from its arguments");
    return [function](Rows in, std::span<double> out) {
        std::vector<double> list(in.size());
        for (std::size_t at = 0; at < out.size(); ++at) {
            for (std::size_t item = 0; item < in.size(); ++item) list[item] = in[item][at];
            out[at] = function.call_multfun(list.data(), int(list.size()));
        }
    };
}

/// muparser wants a function's bracket right after its name, and no line ends. Positions stay as they are.
std::string tidied(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return std::isspace(letter) != 0; }, ' ');
    for (std::size_t at = text.find('(', 1); at != std::string::npos; at = text.find('(', at + 1))
        if (const std::size_t last = text.find_last_not_of(' ', at - 1);
            last != std::string::npos && std::isalnum(static_cast<unsigned char>(text[last])) != 0)
            std::swap(text[last + 1], text[at]);
    return text;
}

class Compiler {
public:
    Compiler(std::vector<Arithmetic::Step>& steps, const Vocabulary& vocabulary)
        : steps_(steps), variables_(vocabulary.variables.size()), functions_(common_functions()) {
        std::string letters = std::string(parser_.ValidNameChars()) + '.';
        for (int byte = 0x80; byte <= 0xff; ++byte) letters += char(byte);
        parser_.DefineNameChars(letters.c_str());
        parser_.EnableOptimizer(false); // it reorders floating-point arithmetic
        parser_.DefineConst("pi", std::numbers::pi);
        for (const auto& [name, value] : vocabulary.constants) parser_.DefineConst(name, value);
        for (std::size_t index = 0; index < variables_.size(); ++index)
            parser_.DefineVar(vocabulary.variables[index], &variables_[index]);
        functions_.insert(functions_.end(), vocabulary.functions.begin(), vocabulary.functions.end());
        for (FormulaFunction& function : functions_)
            parser_.DefineFunUserData(
                function.name, +[](void*, const double*, int) { return 0.0; }, &function);
        steps_.resize(variables_.size());
    }

    /// Returns the step of the result.
    std::size_t compile(const std::string& text) {
        parser_.SetExpr(tidied(text));
        parser_.Eval();
        if (parser_.GetNumResults() != 1) throw Error("has a comma outside a function; write decimals with a point");
        for (const mu::SToken* token = parser_.GetByteCode().GetBase(); token->Cmd != mu::cmEND; ++token) take(*token);
        return stack_.back();
    }

private:
    void take(const mu::SToken& token) {
        switch (token.Cmd) {
        case mu::cmVAL: return push({.constant = token.Val.data2});
        case mu::cmVAR: return stack_.push_back(std::size_t(token.Val.ptr - variables_.data()));
        case mu::cmIF:
        case mu::cmELSE: return; // both branches are worked out
        case mu::cmENDIF: return take_choice();
        case mu::cmFUNC: return take_call(token.Fun.cb, token.Fun.argc);
        default: return take_operation(token.Cmd);
        }
    }

    void take_choice() {
        const std::optional<double> condition = constant_at(2);
        if (!condition) return apply(choose, 3);
        const std::size_t chosen = popped(3)[*condition != 0 ? 1 : 2];
        stack_.push_back(chosen);
    }

    void take_call(mu::generic_callable_type function, int count) {
        const auto* own = static_cast<const FormulaFunction*>(function._pUserData);
        const int given = std::abs(count);
        if (own == nullptr) return apply(callback(function, count), given);
        if (own->arguments == given) return apply(own->apply, given);
        if (own->arguments != any_count)
            throw Error("gives {} {} arguments, but it takes {}", own->name, given, own->arguments);
        for (int left = given; left > 1; --left) apply(own->apply, 2);
    }

    void take_operation(mu::ECmdCode code) {
        const Apply function = operation(code);
        if (code == mu::cmPOW && constant_at(0) == 2.0) {
            stack_.back() = stack_[stack_.size() - 2];
            return apply(operation(mu::cmMUL), 2);
        }
        const bool logical = code == mu::cmLOR || code == mu::cmLAND;
        for (const std::size_t depth : {0U, 1U})
            if (const auto value = constant_at(depth); logical && value && (*value != 0) == (code == mu::cmLOR)) {
                popped(2);
                return push({.constant = *value != 0 ? 1.0 : 0.0});
            }
        apply(function, 2);
    }

    std::optional<double> constant_at(std::size_t depth) const {
        return steps_[stack_.at(stack_.size() - 1 - depth)].constant;
    }

    std::vector<std::size_t> popped(int count) {
        std::vector<std::size_t> top(stack_.end() - count, stack_.end());
        stack_.resize(stack_.size() - top.size());
        return top;
    }

    void push(Arithmetic::Step step) {
        stack_.push_back(steps_.size());
        steps_.push_back(std::move(step));
    }

    void apply(const Apply& function, int count) {
        const std::vector<std::size_t> arguments = popped(count);
        std::vector<const double*> constants;
        for (const std::size_t argument : arguments)
            if (const auto& constant = steps_[argument].constant) constants.push_back(&*constant);
        if (constants.size() < arguments.size()) return push({function, arguments});
        double value = 0;
        function(constants, {&value, 1});
        push({.constant = value});
    }

    std::vector<Arithmetic::Step>& steps_;
    std::vector<double> variables_;
    std::vector<FormulaFunction> functions_;
    mu::Parser parser_;
    std::vector<std::size_t> stack_;
};

std::string fault_in(const mu::ParserError& error, const std::string& text) {
    const auto position = std::clamp<std::int64_t>(error.GetPos(), 0, std::int64_t(text.size()));
    const std::string& message = error.GetMsg();
    if (message.find("position") != std::string::npos) return fmt::format("is not valid: {:.200}", message);
    return fmt::format("is not valid at position {}: {:.200}", position, message);
}

} // namespace

Arithmetic::Arithmetic(const std::string& text, const Vocabulary& vocabulary) {
    try {
        result = Compiler(steps, vocabulary).compile(text);
    } catch (const mu::ParserError& error) {
        throw Error("the expression \"{:.200}\" {}", text, fault_in(error, text));
    } catch (const Error& error) {
        throw Error("the expression \"{:.200}\" {}", text, error.what());
    }
    needed.resize(steps.size());
    needed[result] = true;
    for (std::size_t step = steps.size(); step-- > 0;)
        for (const std::size_t argument : steps[step].arguments) needed[argument] = needed[argument] || needed[step];
}

RowCalculator::RowCalculator(const Arithmetic& arithmetic, std::size_t length)
    : arithmetic_(arithmetic), length_(length), slots_(arithmetic.steps.size()) {
    for (std::size_t step = 0; step < slots_.size(); ++step)
        if (arithmetic.needed[step]) slots_[step].values.resize(length, arithmetic.steps[step].constant.value_or(0));
}

void RowCalculator::set(std::size_t variable, double value) {
    Slot& slot = slots_[variable];
    if (slot.values.empty() ||
        (slot.single && std::bit_cast<std::uint64_t>(slot.values[0]) == std::bit_cast<std::uint64_t>(value)))
        return;
    slot.values[0] = value;
    slot.single = slot.fresh = true;
    slot.spread = false;
}

std::span<double> RowCalculator::row(std::size_t variable) {
    Slot& slot = slots_[variable];
    slot.single = false;
    slot.fresh = true;
    return slot.values;
}

const double* RowCalculator::spread(Slot& slot) const {
    if (slot.single && !std::exchange(slot.spread, true)) std::fill_n(slot.values.begin(), length_, slot.values[0]);
    return slot.values.data();
}

std::span<const double> RowCalculator::result() {
    for (std::size_t index = 0; index < slots_.size(); ++index) {
        const auto& from = arithmetic_.steps[index].arguments;
        Slot& slot = slots_[index];
        if (slot.values.empty() || std::ranges::none_of(from, [&](std::size_t one) { return slots_[one].fresh; }))
            continue;
        slot.single = std::ranges::all_of(from, [&](std::size_t one) { return slots_[one].single; });
        slot.spread = false;
        slot.fresh = true;
        arguments_.clear();
        for (const std::size_t one : from)
            arguments_.push_back(slot.single ? slots_[one].values.data() : spread(slots_[one]));
        arithmetic_.steps[index].apply(arguments_, {slot.values.data(), slot.single ? 1 : length_});
    }
    for (Slot& slot : slots_) slot.fresh = false;
    return {spread(slots_[arithmetic_.result]), length_};
}

} // namespace voxflow::core
