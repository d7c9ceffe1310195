#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace voxflow::graph {

/// Is thrown for a pipeline that cannot run. The message has one line for each fault.
class GraphError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Is thrown to give up on something whose cause is among the faults already, so that no second fault is added for it.
struct AlreadyReported {};

/// Collects what is wrong with a pipeline file and with the files that it uses.
class Faults {
public:
    explicit Faults(std::string file) : file_(std::move(file)) {}
    /// Collects the faults of another file in the same list as `others`.
    Faults(std::string file, const Faults& others) : file_(std::move(file)), faults_(others.faults_) {}

    /// Line 0 means the file as a whole.
    void add(int line, const std::string& message) { add(file_, line, message); }
    void add(const std::string& file, int line, const std::string& message) {
        faults_->push_back({file, line, message});
    }
    std::size_t count() const { return faults_->size(); }
    /// Throws a `GraphError` with the faults, if there are any. This file's come first, and each file's are in the
    /// order of their lines.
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

/// Returns "file:line: message", or "file: message" for line 0.
std::string located(std::string_view file, int line, std::string_view message);

/// Returns a text such as `; did you mean "min"?` if a candidate is close to the word, and else an empty text.
std::string suggestion(std::string_view word, std::span<const std::string> candidates);
/// Returns the suggestion if there is one. Otherwise it lists the candidates, unless they are many, in a text such as
/// `; it has "min", "max"`.
std::string suggestion_or_list(std::string_view word, std::span<const std::string> candidates);

/// Returns the text, cut short if it is too long for a message.
std::string excerpt(std::string_view text);

} // namespace voxflow::graph
