#pragma once

#include "graph/document.hpp"
#include "graph/faults.hpp"

#include <filesystem>
#include <functional>
#include <set>

namespace voxflow::graph {

/// Holds one `--set NAME=VALUE`.
struct Setting {
    std::string name, value;
    /// If this is set, not even `${name_stem}` is put into the value. That suits the name of a file that a glob found.
    bool literal = false;
};

/// Holds what a pipeline's parameters are set to from outside.
struct GivenParameters {
    std::vector<Setting> settings = {};
    /// These come from the node or the program that uses the pipeline. A null leaves the default in place.
    Datum::Object values = {};
    /// Reports that one of `values` is unknown or missing. The message is worded to follow the pipeline's name.
    std::function<void(const std::string& name, const std::string& message)> refuse = nullptr;
    bool may_lack = false; ///< It is no fault if a required parameter is not given.
};

/// Holds a pipeline file's `params`, and knows what `${name}` stands for. Its methods throw `AlreadyReported` for a
/// value that depends on a faulty parameter.
class GraphParameters {
public:
    /// The substitutions in a pipeline may add at most so many bytes. A value counts as its text and 32 bytes more.
    static constexpr std::size_t max_expanded_bytes = 64 << 20;

    /// All files of a pipeline share one `expanded_bytes`, which counts towards that limit.
    GraphParameters(const Document& document, const GivenParameters& given, const std::filesystem::path& folder,
                    std::size_t& expanded_bytes, Faults& faults);

    /// Returns the names of the nodes whose facts a default would have used, had its parameter not been set.
    const std::set<std::string>& nodes_of_replaced_defaults() const { return nodes_of_replaced_defaults_; }

    /// Returns the datum with all parameters put in, in `$expr` too. A text or an expression that uses a null parameter
    /// becomes null.
    Datum substituted(const Datum& datum);

private:
    struct Entry {
        enum class State {
            written,   ///< The value may still name other parameters.
            resolving, ///< They are being put in, so meeting this entry again means a cycle.
            resolved,  ///< The value is final.
            faulty,    ///< The value is required but not given, or could not be resolved.
        };

        Datum value;
        State state = State::written;
        std::size_t bytes = 0; ///< Each use of the value adds this to the expanded bytes.
    };

    void declare(const Member& parameter, int line, Faults& faults);
    void take(const GivenParameters& given, Faults& faults);
    void set(Entry& entry, const Setting& setting);
    void replace(Entry& entry, Datum value);
    /// Puts the other parameters into a value as it was written.
    void resolve(Entry& entry);
    /// Returns the final value of a parameter, or a null pointer if there is no such parameter.
    const Datum* find(const std::string& name);
    /// Returns what `${name}` stands for, which may also be a parameter's stem.
    Datum value_of(const std::string& name);
    /// A text that is one `${name}` and nothing else becomes that value, of whatever type. In an expression a negative
    /// number gets brackets, so that `${a}^2` squares its sign too.
    Datum substituted_text(const std::string& text, bool in_expression = false);
    /// Replaces each `given(name)` by 1, or by 0 if the parameter is null.
    std::string with_given_settled(std::string_view text);
    /// Replaces the parameters in an expression, with or without `${}`, by their numbers. The names of facts stay.
    Datum substituted_expression(const std::string& text);

    std::map<std::string, Entry> entries_;
    std::vector<std::string> names_; ///< These are the declared parameters, in the order of the file.
    std::set<std::string> nodes_of_replaced_defaults_;
    std::size_t& expanded_bytes_;
    std::size_t depth_ = 0; ///< So many entries are being resolved.
};

} // namespace voxflow::graph
