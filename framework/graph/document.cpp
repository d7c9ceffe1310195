#include "graph/document.hpp"

#include "graph/faults.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <set>
#include <sstream>

namespace voxflow::graph {

/// Builds a document from the parser's events. The position of the stream tells the line of each event.
class Document::Builder final : public nlohmann::json_sax<nlohmann::json> {
public:
    Builder(std::string_view text, Document& document, Faults& faults)
        : text_(text), stream_(std::string(text)), document_(document), faults_(faults) {}

    void run() {
        constexpr bool strict = true, ignore_comments = true;
        nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, strict, ignore_comments);
    }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(std::int64_t value) override { return add(value); }
    bool number_unsigned(std::uint64_t value) override { return add(value > INT64_MAX ? Datum(double(value)) : value); }
    bool number_float(double value, const std::string& /*text*/) override { return add(value); }
    bool string(std::string& value) override { return add(std::move(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Datum::Object{}); }
    bool start_array(std::size_t /*size*/) override { return open(Datum::List{}); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& name) override {
        if (!open_.back().keys.insert(name).second)
            faults_.add(line(), fmt::format("the key \"{}\" stands twice in one object", excerpt(name)));
        path_.back() = name;
        if (is_line_recorded()) document_.lines_.emplace(path_, line());
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        std::string_view message = error.what();
        // The library's message starts with its own error code and position, which are cut off.
        for (const std::string_view preamble : {"] ", "column ", ": ", " - "})
            if (const auto found = message.substr(0, 80).find(preamble); found != std::string_view::npos)
                message.remove_prefix(found + preamble.size());
        faults_.add(line(), fmt::format("not valid JSON: {}", excerpt(message)));
        return false;
    }

private:
    struct Container {
        Datum value;
        std::set<std::string> keys = {};
    };

    /// Tells whether the line of the current key is worth keeping. Each record copies the whole path, so the keys under
    /// a very long one are left out.
    bool is_line_recorded() const {
        constexpr std::size_t deepest = 3, longest_outer_key = 256;
        if (path_.size() > deepest) return false;
        return path_.size() == 1 || std::max(path_[0].size(), path_[path_.size() - 2].size()) <= longest_outer_key;
    }

    /// Returns the line of the last character that the parser has read.
    int line() {
        const auto read = std::size_t(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        for (; counted_ + 1 < read; ++counted_)
            if (text_[counted_] == '\n') ++line_;
        return line_;
    }

    bool add(Datum value) {
        if (open_.empty()) document_.root_ = std::move(value);
        else if (auto* list = open_.back().value.get_if<Datum::List>()) list->push_back(std::move(value));
        else open_.back().value.get_if<Datum::Object>()->push_back({path_.back(), std::move(value)});
        return true;
    }

    bool open(Datum container) {
        if (open_.size() == max_depth) {
            faults_.add(line(), fmt::format("brackets are nested deeper than the limit of {}", max_depth));
            return false;
        }
        open_.push_back({std::move(container)});
        path_.emplace_back();
        return true;
    }

    bool close() {
        Datum value = std::move(open_.back().value);
        open_.pop_back();
        path_.pop_back();
        return add(std::move(value));
    }

    std::string_view text_;
    std::istringstream stream_;
    Document& document_;
    Faults& faults_;
    std::vector<Container> open_; ///< These lists and objects are not closed yet. The outermost comes first.
    Path path_;                   ///< Holds the current key of each open container.
    std::size_t counted_ = 0;     ///< The line ends among so many characters have been counted.
    int line_ = 1;
};

Document Document::parse(std::string_view text, const std::string& file) {
    Document document;
    Faults faults(file);
    if (text.size() > max_bytes)
        faults.add(0, fmt::format("the file is larger than the limit of {} MiB", max_bytes >> 20));
    else if (text.find('\0') != std::string_view::npos)
        faults.add(0, "the file holds zero bytes; save it as UTF-8 text");
    else Builder(text, document, faults).run();
    faults.throw_if_any();
    return document;
}

int Document::line(Path path) const {
    for (; !path.empty(); path.pop_back())
        if (const auto found = lines_.find(path); found != lines_.end()) return found->second;
    return 1;
}

} // namespace voxflow::graph
