#include "vtk/legacy_reader.hpp"

#include "vtk/text_cursor.hpp"

#include <voxflow/core/error.hpp>

#include <charconv>
#include <map>

namespace voxflow::plugins::vtk {
namespace {

std::string in_lower_case(std::string text) {
    for (char& letter : text) letter = char(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

/// Turns each %XX of a name into its byte.
std::string unescaped(std::string name) {
    for (std::size_t place = 0; place + 2 < name.size(); ++place) {
        unsigned byte = 0;
        const char* const digits = &name[place + 1];
        if (name[place] == '%' && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2)
            name.replace(place, 3, 1, char(byte));
    }
    return name;
}

std::optional<SampleType> legacy_type(const std::string& name) {
    using enum SampleType;
    static const std::map<std::string, SampleType> types{{"unsigned_char", uint8},
                                                         {"char", int8},
                                                         {"signed_char", int8},
                                                         {"unsigned_short", uint16},
                                                         {"short", int16},
                                                         {"unsigned_int", uint32},
                                                         {"int", int32},
                                                         {"vtkidtype", int32},
                                                         {"unsigned_long", uint64},
                                                         {"long", int64},
                                                         {"vtktypeuint64", uint64},
                                                         {"vtktypeint64", int64},
                                                         {"float", float32},
                                                         {"double", float64}};
    const auto found = types.find(name);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

/// VTK writes bytes as colours, which in text are fractions of 255.
Stretch fractions_as_bytes(Stretch fractions) {
    fractions.size /= sizeof(float);
    fractions.decode = [decode = fractions.decode](const File& file, const Stretch::Sink& sink) {
        decode(file, [&](std::span<const std::byte> part) {
            const std::span values(reinterpret_cast<const float*>(part.data()), part.size() / sizeof(float));
            std::vector<std::byte> bytes;
            for (const float value : values)
                bytes.push_back(std::byte(std::lround(255 * std::min(std::max(0.0F, value), 1.0F))));
            sink(bytes);
        });
    };
    return fractions;
}

class LegacyParser {
public:
    explicit LegacyParser(const File& file) : cursor_(file) {}

    ImageData parse() {
        if (!in_lower_case(cursor_.line()).starts_with("# vtk datafile"))
            throw Error("it is no VTK file, since it does not start with \"# vtk DataFile\"");
        cursor_.line();
        const std::string form = keyword();
        if ((form != "ascii" && form != "binary") || keyword() != "dataset")
            throw Error("the file is damaged or cut short: ASCII or BINARY, and then DATASET, should follow its title");
        is_binary_ = form == "binary";
        if (keyword() != "structured_points")
            throw Error("its data set is not STRUCTURED_POINTS, and only those are a volume");
        for (std::string word = keyword(); !word.empty(); word = keyword())
            if (!read_geometry(word) && !read_attribute(word))
                throw Error("the file is damaged or cut short: the word before byte {} is no keyword",
                            cursor_.offset());
        return image_;
    }

private:
    /// Returns the next word, after the metadata that may follow an array and end in an empty line.
    std::string next_word() {
        std::string word = cursor_.word();
        while (word == "METADATA") {
            cursor_.line();
            for (std::string line = cursor_.line(); !line.empty(); line = cursor_.line())
                if (line.starts_with("COMPONENT_NAMES")) skip_component_names();
            word = cursor_.word();
        }
        return word;
    }
    /// Each component has a line, which is empty if it has no name.
    void skip_component_names() {
        for (std::uint64_t left = components_; left > 0 && !cursor_.at_end(); --left) cursor_.line();
    }
    std::string keyword() { return in_lower_case(next_word()); }
    std::uint64_t count(std::string_view meaning) { return count_in(cursor_.word(), meaning); }
    std::vector<double> numbers(std::size_t wanted, std::string_view meaning) {
        std::string text;
        for (std::size_t index = 0; index < wanted; ++index) text += cursor_.word() + ' ';
        return numbers_in(text, wanted, meaning);
    }
    Vec3 vector(std::string_view meaning) {
        const std::vector<double> three = numbers(3, meaning);
        return {three[0], three[1], three[2]};
    }

    bool read_geometry(const std::string& word) {
        if (word == "dimensions") image_.points = checked_bounds(vector("DIMENSIONS"));
        else if (word == "extent") image_.points = box_of_extent(std::span<const double, 6>(numbers(6, "EXTENT")));
        else if (word == "spacing" || word == "aspect_ratio") image_.spacing = vector("SPACING");
        else if (word == "origin") image_.origin = vector("ORIGIN");
        else if (word == "direction") std::ranges::copy(numbers(9, "DIRECTION"), image_.direction.begin());
        else if (word == "point_data" || word == "cell_data") start_attributes(word == "cell_data");
        else return false;
        return true;
    }

    void start_attributes(bool on_cells) {
        on_cells_ = on_cells;
        tuples_ = count("the number of points or cells");
        const std::int64_t expected = (on_cells ? cells_between(image_.points) : image_.points).count();
        if (tuples_ != std::uint64_t(expected))
            throw Error("its dimensions make {} {}, but it has data for {}", expected, on_cells ? "cells" : "points",
                        tuples_);
    }

    bool read_attribute(const std::string& word) {
        static const std::map<std::string, std::uint64_t> widths{
            {"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
            {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
        const std::string name = unescaped(cursor_.word());
        if (word == "scalars") {
            read_scalars(name);
        } else if (word == "color_scalars") {
            add_array(name, "color", count("the number of colours"), tuples_, true);
        } else if (word == "lookup_table") {
            const std::uint64_t entries = count("the size of a table");
            cursor_.line();
            skip_values("color", 4 * entries);
        } else if (word == "texture_coordinates") {
            const std::uint64_t components = count("the number of components");
            add_array(name, keyword(), components, tuples_);
        } else if (word == "field") {
            read_field();
        } else if (const auto width = widths.find(word); width != widths.end()) {
            add_array(name, keyword(), width->second, tuples_);
        } else {
            return false;
        }
        return true;
    }

    void read_scalars(const std::string& name) {
        const std::string type = keyword();
        std::string word = keyword();
        std::uint64_t components = 1;
        if (word != "lookup_table") {
            components = count_in(word, "the number of components");
            word = keyword();
        }
        if (word != "lookup_table") throw Error("the file is damaged or cut short: LOOKUP_TABLE should follow SCALARS");
        add_array(name, type, components, tuples_, true);
    }

    void read_field() {
        for (std::uint64_t left = count("the number of arrays"); left > 0; --left) {
            const std::string name = next_word();
            if (name == "NULL_ARRAY") continue;
            const std::uint64_t components = count("the number of components"), tuples = count("the number of tuples");
            add_array(unescaped(name), keyword(), components, tuples);
        }
    }

    /// Steps over the values that start on the next line. They become an array if there are some for each point or
    /// cell.
    void add_array(const std::string& name, const std::string& type_name, std::uint64_t components,
                   std::uint64_t tuples, bool is_active = false) {
        if (double(components) * double(tuples) > 0x1p58) throw Error("the size of an array is past all limits");
        components_ = components;
        cursor_.line();
        const std::uint64_t offset = cursor_.offset();
        skip_values(type_name, components * tuples);
        if (tuples != tuples_ || tuples == 0) return;
        const bool is_colour = type_name == "color";
        const std::optional<SampleType> type = is_colour ? SampleType::uint8 : legacy_type(type_name);
        const auto locate = [=, is_binary = is_binary_](const File& file, std::uint64_t size) -> std::vector<Stretch> {
            if (is_binary) return {{file.name(), size, offset, std::endian::big}};
            if (is_colour)
                return {fractions_as_bytes(text_stretch(file, offset, SampleType::float32, size * sizeof(float)))};
            return {text_stretch(file, offset, type.value_or(SampleType::uint8), size)};
        };
        image_.arrays.push_back(
            {name, on_cells_, type, std::int64_t(components), is_active, {{image_.points, locate}}});
    }

    void skip_values(const std::string& type_name, std::uint64_t values) {
        const std::optional<SampleType> type = type_name == "color" ? SampleType::uint8 : legacy_type(type_name);
        if (type_name == "string" || type_name == "utf8_string") {
            for (; values > 0; --values) skip_string();
        } else if (!type && type_name != "bit") {
            throw Error("the file is damaged or cut short: the type of the array before byte {} is not known",
                        cursor_.offset());
        } else if (is_binary_) {
            cursor_.skip(type ? values * size_of(*type) : (values + 7) / 8);
        } else {
            for (std::uint64_t left = values; left > 0; --left) {
                const std::string word = cursor_.word();
                if (word.empty())
                    throw Error("the file is cut short: an array has {} of its {} values", values - left, values);
                // The decoder would part the word at the comma, and so shift all later values.
                if (word.find(',') < word.size() - 1)
                    throw Error("the value before byte {} has a comma; write decimals with a point, and part values by "
                                "blanks",
                                cursor_.offset());
            }
        }
    }

    /// In binary, the top two bits of a string's length say whether that takes 8, 4, 2 or 1 bytes.
    void skip_string() {
        if (!is_binary_) {
            cursor_.skip_to('\n');
            cursor_.skip(1);
            return;
        }
        const auto first = std::uint8_t(cursor_.take());
        std::uint64_t length = first & 63U;
        for (int more = (8 >> (first >> 6)) - 1; more > 0; --more) length = length << 8 | std::uint8_t(cursor_.take());
        cursor_.skip(length);
    }

    TextCursor cursor_;
    ImageData image_{};
    bool is_binary_ = false, on_cells_ = false;
    /// An array of the present section has so many tuples. It is 0 before the first section.
    std::uint64_t tuples_ = 0;
    /// The last array has so many components.
    std::uint64_t components_ = 0;
};

} // namespace

ImageData parse_legacy(const File& file) { return LegacyParser(file).parse(); }

} // namespace voxflow::plugins::vtk
