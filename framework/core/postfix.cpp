// This is the only file that includes muparser. The library evaluates one value at a time and documents no way to get
// at what it has parsed, so this file reads its byte code, whose layout may change with any release.
// tests/framework/core/postfix_test.cpp pins all that is relied on here.
#include "core/postfix.hpp"

#include <voxflow/core/error.hpp>

#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace voxflow::core {
namespace {

using TokenType = PostfixToken::Type;

/// Moves each bracket that follows a name right up to it, and turns line ends into spaces, as muparser demands. All
/// other characters keep their positions, which messages give.
std::string tidied(std::string text) {
    for (char& letter : text)
        if (std::isspace(static_cast<unsigned char>(letter)) != 0) letter = ' ';
    for (std::size_t at = text.find('(', 1); at != std::string::npos; at = text.find('(', at + 1)) {
        const std::size_t last = text.find_last_not_of(' ', at - 1);
        if (last != std::string::npos && std::isalnum(static_cast<unsigned char>(text[last])) != 0)
            std::swap(text[last + 1], text[at]);
    }
    return text;
}

BinaryOperation operation_of(mu::ECmdCode code) {
    switch (code) {
    case mu::cmLE: return BinaryOperation::less_equal;
    case mu::cmGE: return BinaryOperation::greater_equal;
    case mu::cmNEQ: return BinaryOperation::not_equal;
    case mu::cmEQ: return BinaryOperation::equal;
    case mu::cmLT: return BinaryOperation::less;
    case mu::cmGT: return BinaryOperation::greater;
    case mu::cmLAND: return BinaryOperation::logical_and;
    case mu::cmLOR: return BinaryOperation::logical_or;
    case mu::cmADD: return BinaryOperation::add;
    case mu::cmSUB: return BinaryOperation::subtract;
    case mu::cmMUL: return BinaryOperation::multiply;
    case mu::cmDIV: return BinaryOperation::divide;
    case mu::cmPOW: return BinaryOperation::power;
    case mu::cmASSIGN: throw Error("has a lone =; write == to compare");
    default: throw Error("holds something that is no arithmetic");
    }
}

/// Wraps one of muparser's own functions, which take one value at a time, so that it runs on rows. muparser negates the
/// `count` of arguments of a function that takes a list.
FormulaFunction library_function(mu::generic_callable_type callable, int count) {
    FormulaFunction function{"", std::abs(count), nullptr};
    if (count == 1) {
        function.apply = [callable](std::span<const double* const> in, std::span<double> out) {
            std::transform(in[0], in[0] + out.size(), out.begin(),
                           [callable](double x) { return callable.call_fun<1>(x); });
        };
    } else if (count == 2) {
        function.apply = [callable](std::span<const double* const> in, std::span<double> out) {
            std::transform(in[0], in[0] + out.size(), in[1], out.begin(),
                           [callable](double a, double b) { return callable.call_fun<2>(a, b); });
        };
    } else if (count < 0) {
        function.apply = [callable](std::span<const double* const> in, std::span<double> out) {
            std::vector<double> list(in.size());
            for (std::size_t at = 0; at < out.size(); ++at) {
                for (std::size_t item = 0; item < in.size(); ++item) list[item] = in[item][at];
                out[at] = callable.call_multfun(list.data(), int(list.size()));
            }
        };
    } else {
        throw Error("calls a function whose result does not follow from its arguments");
    }
    return function;
}

/// Appends a call. A function of the vocabulary is known by the user data that it was defined with, which muparser's
/// own functions lack.
void append_call(std::vector<PostfixToken>& program, mu::generic_callable_type callable, int count) {
    const auto* own = static_cast<const FormulaFunction*>(callable._pUserData);
    const int given = std::abs(count);
    if (own == nullptr) {
        program.push_back({.type = TokenType::call, .function = library_function(callable, count)});
    } else if (own->arguments == given) {
        program.push_back({.type = TokenType::call, .function = *own});
    } else if (own->arguments == Vocabulary::any_count) {
        for (int left = given; left > 1; --left)
            program.push_back({.type = TokenType::call, .function = {own->name, 2, own->apply}});
    } else {
        throw Error("gives {} {} arguments, but it takes {}", own->name, given, own->arguments);
    }
}

/// Translates the byte code. It names a variable by its address, which lies in `variables`.
std::vector<PostfixToken> translated(const mu::ParserByteCode& code, const std::vector<double>& variables) {
    std::vector<PostfixToken> program;
    for (const mu::SToken* token = code.GetBase(); token->Cmd != mu::cmEND; ++token) {
        switch (token->Cmd) {
        case mu::cmVAL: program.push_back({.type = TokenType::number, .number = token->Val.data2}); break;
        case mu::cmVAR:
            program.push_back(
                {.type = TokenType::variable, .variable = std::size_t(token->Val.ptr - variables.data())});
            break;
        case mu::cmIF:
        case mu::cmELSE: break; // These jumps are dropped, since a row needs both branches.
        case mu::cmENDIF: program.push_back({.type = TokenType::choice}); break;
        case mu::cmFUNC: append_call(program, token->Fun.cb, token->Fun.argc); break;
        default: program.push_back({.type = TokenType::operation, .operation = operation_of(token->Cmd)});
        }
    }
    return program;
}

/// Stands in for each function of the vocabulary while muparser evaluates the expression once.
double placeholder(void* /*function*/, const double* /*arguments*/, int /*count*/) { return 0; }

/// Takes the place of muparser's `avg`, whose sum can overflow although the mean cannot.
double mean_of_list(const double* first, int count) {
    if (count == 0) throw mu::ParserError("too few arguments for function avg.");
    const double sum = std::accumulate(first, first + count, 0.0);
    if (std::isfinite(sum)) return sum / count;
    return std::accumulate(first, first + count, 0.0, [&](double mean, double x) { return mean + x / count; });
}

std::vector<PostfixToken> parsed(const std::string& text, const Vocabulary& vocabulary) {
    mu::Parser parser;
    std::string name_letters = std::string(parser.ValidNameChars()) + '.';
    for (int byte = 0x80; byte <= 0xff; ++byte) name_letters += char(byte);
    parser.DefineNameChars(name_letters.c_str());
    parser.EnableOptimizer(false); // The optimiser would reorder floating-point arithmetic.
    parser.DefineFun("avg", mean_of_list);

    for (const auto& [name, value] : vocabulary.constants) parser.DefineConst(name, value);
    std::vector<double> variables(vocabulary.variables.size());
    for (std::size_t index = 0; index < variables.size(); ++index)
        parser.DefineVar(vocabulary.variables[index], &variables[index]);
    std::vector<FormulaFunction> functions = vocabulary.functions; // muparser takes no pointer to a constant.
    for (FormulaFunction& function : functions) parser.DefineFunUserData(function.name, placeholder, &function);

    parser.SetExpr(tidied(text));
    parser.Eval(); // The first evaluation makes the byte code.
    if (parser.GetNumResults() != 1) throw Error("has a comma outside a function; write decimals with a point");
    return translated(parser.GetByteCode(), variables);
}

} // namespace

std::vector<PostfixToken> to_postfix(const std::string& text, const Vocabulary& vocabulary) {
    try {
        return parsed(text, vocabulary);
    } catch (const mu::ParserError& error) {
        const std::string& message = error.GetMsg();
        if (message.find("position") != std::string::npos) throw Error("is not valid: {:.200}", message);
        const auto position = std::clamp<std::int64_t>(error.GetPos(), 0, std::int64_t(text.size()));
        throw Error("is not valid at position {}: {:.200}", position, message);
    }
}

} // namespace voxflow::core
