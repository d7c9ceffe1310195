#include "io/volume_formats/nrrd_header.hpp"

#include <voxflow/core/error.hpp>

#include <teem/biff.h>

#include <iomanip>
#include <mutex>
#include <sstream>

namespace voxflow::plugins::io {
namespace {

constexpr std::size_t max_field_bytes = 700;

/// Returns the root cause among Teem's messages. It is the last of them, in the form "[nrrd] function: cause".
std::string teem_error() {
    const std::unique_ptr<char, decltype(&free)> pile(biffGetDone(NRRD), free);
    std::string_view text = pile.get();
    if (text.ends_with('\n')) text.remove_suffix(1);
    text.remove_prefix(text.rfind('\n') + 1);
    const std::size_t colon = text.find(": ");
    return std::string(colon == std::string_view::npos ? text : text.substr(colon + 2));
}

/// Returns a name for each axis from the value of a field. A name that holds blanks stands in quotes.
std::vector<std::string> names_in(std::string_view value) {
    std::istringstream stream{std::string(value)};
    std::vector<std::string> names;
    for (std::string name; names.size() < NRRD_DIM_MAX && stream >> std::quoted(name);) names.push_back(name);
    return names;
}

} // namespace

NrrdHeader::NrrdHeader(const File& file) {
    const std::string fields = read_fields(file);
    // Teem keeps its messages in a global variable.
    static std::mutex teem;
    const std::lock_guard lock(teem);
    state_->skipData = AIR_TRUE;
    if (nrrdStringRead(nrrd_.get(), fields.c_str(), state_.get()) != 0)
        throw Error("not a valid NRRD file: {}", teem_error());
}

std::string NrrdHeader::read_fields(const File& file) {
    HeaderLines lines(file);
    std::string magic(8, ' ');
    file.read_at(0, std::as_writable_bytes(std::span(magic).first(std::min<std::uint64_t>(magic.size(), file.size()))));
    if (magic.find("NRRD") == std::string::npos) throw Error("not a NRRD file: it does not start with \"NRRD\"");
    const bool detached = has_suffix(file.name(), ".nhdr");
    std::string fields;
    while (const std::optional<std::string> text = lines.next()) {
        const std::string_view line = *text;
        if (line.empty() && detached) continue;
        if (line.empty()) break;

        const std::size_t colon = line.find(": ");
        if (line.find('\r') != std::string_view::npos)
            throw Error("the header's lines end in CR alone, and NRRD needs LF or CRLF");
        if (line.starts_with('#') || line.find(":=") < colon ||
            (colon == std::string_view::npos && line.ends_with(':')))
            continue;
        const int field = airEnumVal(nrrdField, std::string(line.substr(0, std::min<std::size_t>(colon, 40))).c_str());
        if (field == nrrdField_data_file && colon != std::string_view::npos) {
            data_files_ = DataFiles::parse(trimmed(line.substr(colon + 1)), lines);
        } else if (field == nrrdField_units && colon != std::string_view::npos) {
            units_ = names_in(line.substr(colon + 1));
        } else if (field == nrrdField_space_units && colon != std::string_view::npos) {
            space_units_ = names_in(line.substr(colon + 1));
        } else if (field != nrrdField_content) {
            if (line.size() > max_field_bytes)
                throw Error("line {} of the header is longer than the limit of {} bytes", lines.number(),
                            max_field_bytes);
            fields.append(line).append("\n");
        }
    }
    if (detached && !data_files_) throw Error("a detached header needs a \"data file\" field");
    length_ = lines.length();
    return fields;
}

} // namespace voxflow::plugins::io
