#pragma once

#include "graph/document.hpp"
#include "graph/expression.hpp"
#include "graph/faults.hpp"

#include <voxflow/graph/pipeline_parameter.hpp>

#include <filesystem>
#include <functional>
#include <set>

namespace voxflow::graph {

/// Holds one `--set NAME=VALUE`.
struct Setting {
    std::string name, value;
    /// If this is set, not even `${name_stem}` or `${name_parent}` is put into the value. That suits the name of a file
    /// that a glob found.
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

    /// Tells whether a name such as `size.y`, which could be an axis of a parameter, stands for the fact of a node.
    using MeansFact = std::function<bool(const DottedName& name, bool parameter_is_vector)>;

    /// All files of a pipeline share one `expanded_bytes`, which counts towards that limit.
    GraphParameters(const Document& document, const GivenParameters& given, const std::filesystem::path& folder,
                    MeansFact means_fact, std::size_t& expanded_bytes, Faults& faults);

    /// Returns the names of the nodes whose facts a default would have used, had its parameter not been set.
    const std::set<std::string>& nodes_of_replaced_defaults() const { return nodes_of_replaced_defaults_; }

    /// Returns the declared parameters, in the order of the file.
    const std::vector<std::string>& names() const { return names_; }
    /// Returns the settings that name none of them.
    const std::vector<Setting>& other_settings() const { return other_settings_; }
    /// Returns the declared parameters with their final values, and then those other settings.
    std::vector<PipelineParameter> listed() const;
    /// Returns the value of a setting as it would be written in the file.
    Datum as_written(const Setting& setting) const;

    /// Returns the datum with all parameters put in, in `$expr` too. A text or an expression that uses a null parameter
    /// becomes null. `node` names the node that the datum is written in, which cannot use its own facts.
    Datum substituted(const Datum& datum, std::string_view node = {});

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
    /// Gives the value of a parameter that has `choices` their spelling. Throws if it is none of them.
    void choose(const std::string& name, const Datum& choices);
    /// Resolves a parameter, and throws if it is outside its declared limits. An expression is not checked.
    void check_limits(const Member& parameter);
    void set(Entry& entry, const Setting& setting);
    void replace(Entry& entry, Datum value);
    /// Puts the other parameters into a value as it was written.
    void resolve(Entry& entry);
    /// Returns the final value of a parameter, or a null pointer if there is no such parameter.
    const Datum* find(const std::string& name);
    /// Returns what `${name}` stands for, which may also be a parameter's stem or parent.
    Datum value_of(const std::string& name);
    /// A text that is one `${name}` and nothing else becomes that value, of whatever type. In an expression a negative
    /// number gets brackets, so that `${a}^2` squares its sign too.
    Datum substituted_text(const std::string& text, bool in_expression = false);
    /// Tells whether a name in an expression of `node` stands for a fact, and not for a parameter or its axis.
    bool is_fact(const DottedName& name, std::string_view node) const;
    /// Replaces the parameters in an expression, with or without `${}`, by their numbers. The names of facts stay.
    Datum substituted_expression(const std::string& text, std::string_view node);

    std::map<std::string, Entry> entries_;
    std::vector<std::string> names_;
    std::map<std::string, std::string> helps_;
    std::set<std::string> vectors_; ///< The default or the given value of these parameters has several numbers.
    std::set<std::string> set_from_outside_;
    std::vector<Setting> other_settings_;
    MeansFact means_fact_;
    std::set<std::string> nodes_of_replaced_defaults_;
    std::size_t& expanded_bytes_;
    std::size_t depth_ = 0; ///< So many entries are being resolved.
};

} // namespace voxflow::graph
