#pragma once

#include "graph/document.hpp"
#include "graph/faults.hpp"

#include <filesystem>

namespace voxflow::detail {

/// `--set NAME=VALUE`.
struct Setting {
    std::string name, value;
};

/// A pipeline's `params`, and what `${name}` stands for.
class GraphParameters {
public:
    /// The most that the substitutions in one file may add, in bytes. A value counts as its text and 32 more.
    static constexpr std::size_t max_growth = 64 << 20;

    /// Thrown for a value that depends on a fault which has been reported already.
    struct Unknown {};

    GraphParameters(const Document& document, const std::vector<Setting>& settings, const std::filesystem::path& folder,
                    Faults& faults);

    /// The datum with all parameters put in, in `$expr` too. Text or an expression with a null in it becomes null.
    Datum substituted(const Datum& datum);

private:
    struct Entry {
        enum class State { written, resolving, resolved, faulty };
        Datum value;
        State state = State::written;
        std::size_t weight = 0;
    };

    void declare(const Member& parameter, int line, Faults& faults);
    /// Null if there is no such parameter.
    const Datum* find(const std::string& name);
    Datum value_of(const std::string& name);
    Datum substituted_text(const std::string& text, bool in_expression = false);
    /// Replaces each `given(name)` by 1, or by 0 if the parameter is null.
    std::string with_given_settled(std::string_view text);
    Datum substituted_expression(const std::string& text);

    std::map<std::string, Entry> entries_;
    std::vector<std::string> names_;
    std::size_t growth_ = 0, depth_ = 0;
};

} // namespace voxflow::detail
