#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace voxflow::graph {

/// A pipeline that cannot run. The message has one line for each fault.
class GraphError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What is wrong with a pipeline file and those that it uses.
class Faults {
public:
    explicit Faults(std::string file) : file_(std::move(file)) {}
    /// Another file's share of the same list.
    Faults(std::string file, const Faults& others) : file_(std::move(file)), faults_(others.faults_) {}

    /// Line 0 means the file as a whole.
    void add(int line, const std::string& message) { add(file_, line, message); }
    void add(const std::string& file, int line, const std::string& message) {
        faults_->push_back({file, line, message});
    }
    std::size_t count() const { return faults_->size(); }
    /// Throws a `GraphError` with the faults, if there are any: this file's first, and in the order of their lines.
    void throw_if_any();

private:
    struct Fault {
        std::string file;
        int line;
        std::string message;
    };

    std::string file_;
    std::shared_ptr<std::vector<Fault>> faults_ = std::make_shared<std::vector<Fault>>();
};

/// "file:line: message".
std::string located(std::string_view file, int line, std::string_view message);

/// `; did you mean "min"?` if a candidate is close to the word, else nothing.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);
/// The same, or else all candidates: `; it has "min", "max"`.
std::string suggestion_or_list(std::string_view word, std::span<const std::string> candidates);

/// The start of a text that may be too long for a message.
std::string excerpt(std::string_view text);

} // namespace voxflow::graph
