#pragma once

#include "graph/document.hpp"
#include "graph/faults.hpp"

#include <filesystem>
#include <functional>
#include <set>

namespace voxflow::graph {

/// `--set NAME=VALUE`.
struct Setting {
    std::string name, value;
    bool literal = false; ///< not even `${name_stem}` is put in, as for the name of a file that was found
};

/// What a pipeline's parameters are set to from outside.
struct Given {
    std::vector<Setting> settings = {};
    Datum::Object values = {}; ///< by a node or a program. Null leaves the default.
    /// Reports a wrong or a missing one of those, in words that follow the pipeline's name.
    std::function<void(const std::string& name, const std::string& message)> refuse = nullptr;
    bool may_lack = false; ///< required parameters may stay unknown
};

/// A pipeline's `params`, and what `${name}` stands for.
class GraphParameters {
public:
    /// The most that the substitutions in a pipeline may add, in bytes. A value counts as its text and 32 more.
    static constexpr std::size_t max_growth = 64 << 20;

    /// Thrown for a value that depends on a fault which has been reported already.
    struct Unknown {};

    /// `growth` counts towards the limit, for all files of a pipeline.
    GraphParameters(const Document& document, const Given& given, const std::filesystem::path& folder,
                    std::size_t& growth, Faults& faults);

    /// The nodes whose facts a default would have used, had its parameter not been set.
    const std::set<std::string>& spared_nodes() const { return spared_nodes_; }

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
    void take(const Given& given, Faults& faults);
    void set(Entry& entry, const Setting& setting);
    void replace(Entry& entry, Datum value);
    /// Null if there is no such parameter.
    const Datum* find(const std::string& name);
    Datum value_of(const std::string& name);
    Datum substituted_text(const std::string& text, bool in_expression = false);
    /// Replaces each `given(name)` by 1, or by 0 if the parameter is null.
    std::string with_given_settled(std::string_view text);
    Datum substituted_expression(const std::string& text);

    std::map<std::string, Entry> entries_;
    std::vector<std::string> names_;
    std::set<std::string> spared_nodes_;
    std::size_t& growth_;
    std::size_t depth_ = 0;
};

} // namespace voxflow::graph
