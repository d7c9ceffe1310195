#include "images/png/png_scale.hpp"

#include <cmath>
#include <span>
#include <sstream>

namespace voxflow::plugins::images {
namespace {

/// The text under this keyword has a width, a height and a unit, such as "0.5 0.5 um".
constexpr std::string_view scale_keyword = "Pixel size";

std::optional<PngScale> scale_in(const char* text) {
    std::istringstream words(text);
    words.imbue(std::locale::classic());
    PngScale scale;
    std::string name;
    words >> scale.width >> scale.height >> name;
    scale.unit = length_unit_named(name).value_or(LengthUnit::none);
    return scale.unit == LengthUnit::none ? std::nullopt : std::optional(scale);
}

bool agrees(const PngScale& named, const PngScale& in_metres) {
    const double factor = conversion_factor(named.unit, LengthUnit::m);
    return std::abs(named.width * factor / in_metres.width - 1) < 1e-6 &&
           std::abs(named.height * factor / in_metres.height - 1) < 1e-6;
}

} // namespace

PngScale read_scale(PngSession& session) {
    PngScale stored;
    png_textp texts = nullptr;
    int count = 0;
    session.run([&](png_structp png, png_infop info) {
        int unit = 0;
        png_get_sCAL(png, info, &unit, &stored.width, &stored.height);
        count = png_get_text(png, info, &texts, nullptr);
    });
    // A program that resizes the image may keep the text, so that counts only while sCAL agrees with it.
    for (const png_text& text : std::span(texts, std::size_t(count)))
        if (text.key == scale_keyword && text.text != nullptr)
            if (const auto named = scale_in(text.text); named && agrees(*named, stored)) return *named;
    return stored;
}

void write_scale(PngSession& session, const PngScale& scale) {
    if (scale.width == 1 && scale.height == 1 && scale.unit == LengthUnit::none) return;
    const auto in_metres = [&](double length) {
        if (scale.unit == LengthUnit::none) return fmt::format("{}", length);
        return fmt::format("{:.15g}", length * conversion_factor(scale.unit, LengthUnit::m));
    };
    const std::string width = in_metres(scale.width), height = in_metres(scale.height);
    std::string keyword(scale_keyword), named = fmt::format("{} {} {}", scale.width, scale.height, name_of(scale.unit));
    png_text text{};
    text.compression = PNG_TEXT_COMPRESSION_NONE;
    text.key = keyword.data();
    text.text = named.data();
    session.run([&](png_structp png, png_infop info) {
        png_set_sCAL_s(png, info, PNG_SCALE_METER, width.c_str(), height.c_str());
        if (scale.unit != LengthUnit::none) png_set_text(png, info, &text, 1);
    });
}

} // namespace voxflow::plugins::images
