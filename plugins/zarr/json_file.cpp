#include "zarr/json_file.hpp"

namespace voxflow::plugins::zarr {
namespace {

/// Python writes NaN and Infinity bare, which JSON forbids, so this puts them in quotes. It also bounds the nesting.
std::string as_strict_json(std::string_view text) {
    constexpr int deepest = 200;
    std::string strict;
    int depth = 0;
    for (bool in_quotes = false; !text.empty();) {
        const char letter = text.front();
        std::size_t length = in_quotes && letter == '\\' ? 2 : 1;
        bool is_bare_word = false;
        if (letter == '"') in_quotes = !in_quotes;
        if (!in_quotes) {
            if (letter == '[' || letter == '{') ++depth;
            if (letter == ']' || letter == '}') --depth;
            if (depth > deepest) throw Error("it is nested more than {} deep", deepest);
            for (const std::string_view word : {"NaN", "Infinity", "-Infinity"})
                if (text.starts_with(word)) {
                    length = word.size();
                    is_bare_word = true;
                }
        }
        const std::string_view quote = is_bare_word ? "\"" : "";
        strict.append(quote).append(text.substr(0, length)).append(quote);
        text.remove_prefix(std::min(length, text.size()));
    }
    return strict;
}

} // namespace

void blaming_file(const std::filesystem::path& file, const std::function<void()>& interpret) {
    try {
        interpret();
    } catch (const Error& error) {
        throw Error("{}: {}", file.string(), error.what());
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw Error("{}: the metadata is damaged:{}", file.string(), message.substr(message.find(']') + 1));
    }
}

Json read_json(const InputFolder& store, const std::string& name) {
    Json root;
    store.read(name, [&](const File& file) {
        constexpr std::uint64_t most_bytes = 64 << 20;
        if (file.size() > most_bytes) throw Error("{}: {} bytes are too many for metadata", file.name(), file.size());
        std::string text(file.size(), 0);
        file.read_at(0, std::as_writable_bytes(std::span(text)));
        blaming_file(file.name(), [&] { root = Json::parse(as_strict_json(text)); });
        if (!root.is_object()) throw Error("{}: the metadata is damaged: it is no JSON object", file.name());
    });
    return root;
}

const Json& optional_field(const Json& object, const char* key) {
    static const Json null;
    const auto found = object.find(key);
    return found == object.end() ? null : *found;
}

const Json& field(const Json& object, const char* key) {
    const Json& value = optional_field(object, key);
    if (value.is_null()) throw Error("the metadata lacks \"{}\"", key);
    return value;
}

const Json::array_t& items_of(const Json& list) {
    static const Json::array_t none;
    if (list.is_null()) return none;
    if (!list.is_array()) throw Error("the metadata has a value of type {} where a list belongs", list.type_name());
    return list.get_ref<const Json::array_t&>();
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

Extents extents_of(const Json& object, const char* key, std::int64_t least) {
    Extents extents;
    for (const Json& item : items_of(field(object, key))) {
        if (!item.is_number_integer() || item.get<std::int64_t>() < least)
            throw Error("\"{}\" must hold whole numbers of at least {}", key, least);
        extents.push_back(item.get<std::int64_t>());
    }
    return extents;
}

Axis axis_named(const std::string& name) {
    std::string lower;
    for (const unsigned char letter : name) lower += char(std::tolower(letter));
    if (lower == "t" || lower == "time") return {lower, Axis::Role::time};
    if (lower == "c" || lower == "channel" || lower == "channels" || lower == "c^") return {lower, Axis::Role::channel};
    return {lower, lower == "x" || lower == "y" || lower == "z" ? Axis::Role::space : Axis::Role::unknown};
}

} // namespace voxflow::plugins::zarr
