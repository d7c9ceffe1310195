#include "io/mesh_formats/obj/mtl.hpp"

#include "io/codecs/text.hpp"
#include "io/codecs/text_reader.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>

namespace voxflow::plugins::io {
namespace {

constexpr std::string_view own_first_line = "# Materials, written by voxflow";

/// Reads the numbers of a statement as fractions. Those of a form such as `Kd spectral FILE` are none. Throws for
/// a decimal comma.
std::vector<double> fractions_in(TextReader& text) {
    std::vector<double> numbers;
    while (true) {
        const std::string_view word = text.word();
        if (word.find(',') != std::string_view::npos) text.expected("a number with a point for decimals", word);
        const std::optional<double> number = parse_number(word);
        if (!number) return numbers;
        if (!std::isfinite(*number)) return {};
        numbers.push_back(std::clamp(*number, 0.0, 1.0));
    }
}

bool needs_numbers(std::string_view keyword) {
    constexpr std::array<std::string_view, 5> known{"Kd", "Ke", "d", "Pm", "Pr"};
    return std::ranges::any_of(known, [&](std::string_view one) { return same_word(keyword, one); });
}

void apply_statement(std::string_view keyword, const std::vector<double>& numbers,
                     MeshDescription::Material& material) {
    if (numbers.empty()) return;
    MeshDescription::Color color = material.color.value_or(MeshDescription::Color{1, 1, 1, 1});
    // One number is a grey.
    if (same_word(keyword, "Kd"))
        material.color = numbers.size() < 3 ? MeshDescription::Color{numbers[0], numbers[0], numbers[0], color[3]}
                                            : MeshDescription::Color{numbers[0], numbers[1], numbers[2], color[3]};
    // Programs disagree on which way round `Tr` is meant, so only `d` gives the opacity.
    if (same_word(keyword, "d")) {
        color[3] = numbers[0];
        material.color = color;
    }
    if (same_word(keyword, "Pm")) material.metallic = numbers[0];
    if (same_word(keyword, "Pr")) material.roughness = numbers[0];
}

bool names_a_texture(std::string_view keyword) {
    constexpr std::array<std::string_view, 5> others{"bump", "decal", "disp", "norm", "refl"};
    return same_word(keyword.substr(0, 4), "map_") ||
           std::ranges::any_of(others, [&](std::string_view other) { return same_word(keyword, other); });
}

/// Adds the file's materials, and puts into `lost` the names of what they have and a mesh cannot keep.
void read_mtl(const File& file, MaterialsByName& materials, std::set<std::string>& lost) {
    const std::string bytes = read_bytes(file);
    MeshDescription::Material* material = nullptr;
    for (TextReader text(bytes, file.name(), {}); text.next_line();) {
        const std::string_view keyword = text.word();
        if (same_word(keyword, "newmtl")) {
            const std::string name(text.rest_as_name());
            const auto [place, is_new] = materials.try_emplace(name, MeshDescription::Material{name, ""});
            material = is_new ? &place->second : nullptr;
        } else if (material != nullptr) {
            const std::vector<double> numbers = needs_numbers(keyword) ? fractions_in(text) : std::vector<double>{};
            apply_statement(keyword, numbers, *material);
            if (names_a_texture(keyword)) lost.emplace("textures");
            if (same_word(keyword, "Ke") && std::ranges::any_of(numbers, [](double part) { return part > 0; }))
                lost.emplace("emissive colours");
        }
    }
}

/// Exporters often write the path that the file had on their own machine, so its last part is tried too.
std::optional<std::filesystem::path> find_mtl(std::string name, const std::filesystem::path& folder) {
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path given(stripped(name, "\""));
    std::error_code ignored;
    for (const std::filesystem::path& path : {folder / given.relative_path(), folder / given.filename()})
        if (is_regular_file(path, ignored)) return path;
    return std::nullopt;
}

bool is_of_another_program(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!is_regular_file(path, ignored)) return exists(path, ignored);
    std::string start(own_first_line.size(), '\0');
    std::ifstream(path).read(start.data(), std::ssize(start));
    return start != own_first_line;
}

} // namespace

void read_mtl_files(std::string_view names, const MeshSource& source, MaterialsByName& materials) {
    const std::filesystem::path folder = std::filesystem::path(source.file.name()).parent_path();
    std::set<std::string> lost;
    const auto read = [&](std::string_view name) {
        const std::optional<std::filesystem::path> path = find_mtl(std::string(name), folder);
        if (!path) return false;
        source.depends_on(*path);
        try {
            read_mtl(File::open(*path), materials, lost);
        } catch (const Error& error) {
            source.warn(fmt::format("{}; the colours that were not yet read are left out", error.what()));
        }
        return true;
    };
    // The format parts names by blanks, but programs also write one name that has blanks.
    bool found = read(names);
    if (!found) {
        TextReader words(names, "", {.comments = false});
        while (words.has_more()) found = read(words.word()) || found;
    }
    if (!found)
        source.warn(fmt::format("{}: its materials have no colours, since \"{}\" is missing; put that file beside it",
                                source.file.name(), printable(names)));
    if (!lost.empty()) source.warn_of_lost_looks(fmt::format("{}", fmt::join(lost, ", ")));
}

std::optional<std::string> write_mtl_file(const MaterialsByName& materials, const File& obj,
                                          const MeshEncoding& encoding) {
    const auto has_color = [](const auto& entry) { return entry.second.color.has_value(); };
    if (std::ranges::none_of(materials, has_color)) return std::nullopt;
    std::filesystem::path path = obj.name();
    path.replace_filename(as_word(path.stem()) + ".mtl");
    if (is_of_another_program(path)) path.replace_extension(".voxflow.mtl");

    std::string text = fmt::format("{}\n", own_first_line);
    for (const auto& [name, material] : materials) {
        text += fmt::format("\nnewmtl {}\n", name);
        if (const auto& color = material.color)
            text +=
                fmt::format("Kd {:.7g} {:.7g} {:.7g}\nd {:.7g}\n", (*color)[0], (*color)[1], (*color)[2], (*color)[3]);
        if (material.metallic != 0 || material.roughness != 1)
            text += fmt::format("Pm {:.7g}\nPr {:.7g}\n", material.metallic, material.roughness);
    }
    encoding.write_beside(path, text);
    return path.filename();
}

} // namespace voxflow::plugins::io
