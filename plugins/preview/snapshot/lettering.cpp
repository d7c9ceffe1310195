#include "preview/snapshot/lettering.hpp"

namespace voxflow::plugins::preview {
namespace {

constexpr double grid_height = 8, advance = 6.2;

/// Returns the strokes of a glyph, with spaces between them. A stroke is a line through points, and each point is two
/// digits: its x and y on a grid 4 wide and 8 high, from the top left.
std::string_view strokes_of(char character) {
    switch (character) {
    case '0': return "103041473818070110";
    case '1': return "122028";
    case '2': return "01103041430848";
    case '3': return "01103041433424 344547381807";
    case '4': return "38300646";
    case '5': return "400003334447381807";
    case '6': return "301001071838474433130404";
    case '7': return "004018";
    case '8': return "14030110304143341405071838474534";
    case '9': return "183847413010010415354444";
    case 'x': return "0348 4308";
    case 'y': return "0327 431909";
    case 'z': return "03430848";
    case 'e': return "0545443313040718 1838";
    case 'a': return "03334448 45150607183847";
    case 'c': return "431304071848";
    case 'd': return "4048 431304071848";
    case 'f': return "40302128 0343";
    case 'g': return "431304061747 43483909";
    case 'h': return "0008 03334448";
    case 'i': return "2121 2328";
    case 'k': return "0008 4306 1548";
    case 'm': return "0803334448 2328";
    case 'n': return "0803334448";
    case 'o': return "133344473818070413";
    case 'p': return "09033344463707";
    case 'r': return "0308 052343";
    case 's': return "4313041536473808";
    case 't': return "11172848 0333";
    case 'u': return "0307184843";
    case '=': return "0444 0646";
    case '+': return "0545 2327";
    case '-': return "1545";
    case '.': return "2828";
    default: return "";
    }
}

/// Returns the distance from a point of the glyph's grid to the nearest stroke.
double distance_to(std::string_view strokes, Vec3 point) {
    const auto place = [&](std::size_t at) {
        return Vec3{double(strokes[at] - '0'), double(strokes[at + 1] - '0'), 0};
    };
    double least = grid_height;
    for (std::size_t at = 0; at + 3 < strokes.size(); at += strokes[at + 2] == ' ' ? 3 : 2) {
        if (strokes[at + 2] == ' ') continue;
        const Vec3 from = place(at), along = place(at + 2) - from;
        const double share = std::clamp(dot(point - from, along) / std::max(dot(along, along), 1.0), 0.0, 1.0);
        least = std::min(least, length(point - from - along * share));
    }
    return least;
}

} // namespace

void draw_text(Image& image, std::string_view text, double left, double top, double height, Color color) {
    const double unit = height / grid_height, pen = 0.52 * unit;
    for (const char character : text) {
        for (int y = int(top - 2 * unit); y <= int(top + 11 * unit); ++y)
            for (int x = int(left - 2 * unit); x <= int(left + 6 * unit); ++x) {
                const double gap =
                    unit * distance_to(strokes_of(character), Vec3{x + 0.5 - left, y + 0.5 - top, 0} / unit);
                image.blend(x, y, color, std::clamp(pen + 0.5 - gap, 0.0, 1.0));
            }
        left += advance * unit;
    }
}

double text_width(std::string_view text, double height) {
    return (double(text.size()) * advance - 2) * height / grid_height;
}

} // namespace voxflow::plugins::preview
