#include "preview/snapshot/studio.hpp"

#include <voxflow/geometry/triangulation.hpp>

#include <algorithm>

namespace voxflow::plugins::preview {
namespace {

constexpr double far_away = 1e3;
/// A ray starts this far off a surface, which is well above the rounding of floats at the eye's distance.
constexpr double clearance = 2e-5;

Vec3 times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
/// Turns a screen's values into linear light. The response is taken to be the square, whose inverse rounds alike on
/// every machine.
Vec3 linear(Vec3 channels) { return times(channels, channels); }

double squared(double value) { return value * value; }
double smooth_step(double share) {
    share = std::clamp(share, 0.0, 1.0);
    return share * share * (3 - 2 * share);
}

/// Returns points of a golden-angle spiral on the unit disc, raised onto the half sphere over it.
std::vector<Vec3> spiral(std::size_t count) {
    constexpr double cosine = -0.7373688780783197, sine = 0.6754902942615238;
    std::vector<Vec3> points;
    Vec3 turn{1, 0, 0};
    for (std::size_t index = 0; index < count; ++index) {
        const double area = (double(index) + 0.5) / double(count);
        points.push_back(turn * std::sqrt(area) + Vec3{0, 0, std::sqrt(1 - area)});
        turn = {turn.x * cosine - turn.y * sine, turn.x * sine + turn.y * cosine, 0};
    }
    return points;
}

/// Turns a direction that is given about z into the same direction about `axis`.
Vec3 about(Vec3 axis, Vec3 direction) {
    const auto tangents = tangents_of(axis);
    return tangents[0] * direction.x + tangents[1] * direction.y + axis * direction.z;
}

/// Returns how much the wireframe covers a point of a triangle, from 0 to 1. A polygon's diagonals are faint.
double ink_at(const Hit& hit, std::uint32_t diagonals, double pixel) {
    double ink = 0;
    for (int corner = 0; corner < 3; ++corner) {
        const double cover = smooth_step(1.1 - hit.weights[corner] * hit.heights[corner] / pixel);
        ink = std::max(ink, cover * ((diagonals >> corner & 1) != 0 ? 0.2 : 0.85));
    }
    return ink;
}

} // namespace

void Sample::add(const Sample& other) {
    fixed += other.fixed;
    sky += other.sky;
    lamp += other.lamp;
    landed += other.landed;
    sky_seen += other.sky_seen;
    lamp_seen += other.lamp_seen;
    normal += other.normal;
    point += other.point;
}

Studio::Studio(const Scene& scene, ImageSize size, std::size_t directions)
    : scene_(scene), size_(size), coloring_(coloring_of(scene, chosen_coloring(scene))), frame_(extent_of(scene)),
      camera_(scene, frame_, size), solid_(scene, frame_, Tracer::Layer::solid),
      glass_(scene, frame_, Tracer::Layer::glass),
      lamp_(normalized(scene.bearing.back * 0.75 + scene.bearing.up * 0.8 - scene.bearing.right * 0.5)),
      to_sky_(spiral(directions)) {
    for (const Figure& figure : scene.figures) normals_.push_back(corner_normals(figure));
    constexpr double lamp_width = 0.3;
    for (const Vec3& way : to_sky_)
        to_lamp_.push_back(normalized(about(lamp_, {way.x * lamp_width, way.y * lamp_width, 1})));
}

Studio::Surface Studio::surface_at(const Ray& ray, const Hit& hit) const {
    const Figure& figure = scene_.figures[hit.figure];
    const Paint& paint = coloring_.paints[hit.figure];
    if (hit.is_dot) return {linear(channels_of(paint.at_dot(figure, VertexIndex(hit.element)))), hit.normal};
    Vec3 color, normal;
    for (int which = 0; which < 3; ++which) {
        const std::size_t corner = 3 * hit.element + std::size_t(which);
        color += channels_of(paint.at_corner(figure, corner)) * hit.weights[which];
        normal += to_doubles(normals_[hit.figure][corner]) * hit.weights[which];
    }
    if (scene_.wireframe) {
        const double slant = std::max(-dot(hit.normal, ray.direction), 0.3);
        color = color * (1 - 0.75 * ink_at(hit, figure.diagonals[hit.element], camera_.pixel_at(hit.distance) / slant));
    }
    // Dividing by the agreement turns the shading normal to the side that the ray comes from.
    const double agreement = dot(normal, hit.normal);
    return {linear(color), std::abs(agreement) < 1e-3 ? hit.normal : normalized(normal / agreement)};
}

Sample Studio::lit(const Ray& ray, const Surface& surface) const {
    constexpr Vec3 cool{0.46, 0.49, 0.55}, warm{0.62, 0.58, 0.51};
    const double skyward = 0.8 + 0.2 * dot(surface.normal, scene_.bearing.up);
    const double facing = std::max(0.0, -dot(surface.normal, ray.direction));
    const double lampward = std::max(0.0, dot(surface.normal, lamp_));
    double gloss = std::max(0.0, dot(surface.normal, normalized(lamp_ - ray.direction)));
    // Six squarings raise the gloss to the 64th power.
    for (int doubling = 0; doubling < 6; ++doubling) gloss *= gloss;
    Sample sample;
    // The fixed light stands for light that has bounced, so that no hollow is black.
    sample.fixed = surface.color * (0.09 + 0.14 * facing);
    sample.sky = times(surface.color, cool) * skyward + Vec3::all(0.1 * squared(squared(1 - facing)));
    sample.lamp = times(surface.color, warm) * lampward + Vec3::all(0.16 * gloss);
    sample.normal = surface.normal;
    return sample;
}

void Studio::test_light(Sample& sample, Vec3 lift, double reach, std::size_t direction) const {
    const Vec3 from = sample.point + lift * clearance;
    const auto is_free = [&](Vec3 way, double far) {
        // A shading normal can send a ray under the true surface; it is bent back over it.
        const double rise = dot(way, lift);
        return !solid_.is_blocked({from, rise > 0.05 ? way : normalized(way + lift * (0.05 - rise))}, far);
    };
    sample.landed = 1;
    sample.sky_seen = is_free(about(sample.normal, to_sky_[direction]), reach) ? 1 : 0;
    sample.lamp_seen = dot(sample.normal, lamp_) <= 0 || is_free(to_lamp_[direction], reach) ? 1 : 0;
}

Sample Studio::on_floor(const Ray& ray, double x, double y, std::size_t direction) const {
    const Vec3 paper = linear(backdrop(std::floor(y) / size_.height + 0.5 / size_.height));
    const Vec3 zenith = scene_.bearing.zenith;
    Sample sample;
    sample.fixed = paper;
    const double descent = -dot(ray.direction, zenith);
    if (descent < 1e-3) return sample;
    const Vec3 point = ray.at((dot(ray.from, zenith) - camera_.floor() + 0.002) / descent);
    // The shadow fades before it reaches the picture's border.
    const double inset = std::min({x - 1, y - 1, size_.width - 1 - x, size_.height - 1 - y});
    const double strength = smooth_step(inset / (0.12 * std::min(size_.width, size_.height))) *
                            smooth_step(2.6 - length(point - zenith * dot(point, zenith)));
    if (strength == 0) return sample;
    sample.sky = times(paper, {0.62, 0.6, 0.55}) * strength;
    sample.lamp = times(paper, {0.16, 0.15, 0.13}) * strength;
    sample.fixed = paper - sample.sky - sample.lamp;
    sample.normal = zenith;
    sample.point = point;
    // Rays of all lengths make a shadow that thins with the height of what casts it.
    const double turns = 0.5 + double(direction) * (std::numbers::sqrt2 - 1);
    test_light(sample, zenith, 0.15 + 0.9 * (turns - std::floor(turns)), direction);
    return sample;
}

void Studio::put_behind_glass(Sample& sample, const Ray& ray, double far) const {
    // Each layer costs a ray. A porous container has so many that they would also hide all that it holds.
    const int most_layers = std::ranges::any_of(scene_.figures, &Figure::container) ? 6 : 24;
    Vec3 in_front;
    double passing = 1, near = 0;
    for (int layer = 0; layer < most_layers && passing > 0.01 && near < far; ++layer) {
        const std::optional<Hit> hit = glass_.first_hit(ray, near, far);
        if (!hit) break;
        const Surface surface = surface_at(ray, *hit);
        const Sample light = lit(ray, surface);
        // Glass is denser where it is seen at a slant, which draws its outline.
        const double slant = 1 - std::abs(dot(surface.normal, ray.direction));
        const double cover = scene_.opacity * (1 + (1 - scene_.opacity) * (2.2 * slant * slant - 0.45));
        in_front += (light.fixed + light.sky + light.lamp) * (passing * std::min(cover, 1.0));
        passing *= 1 - std::min(cover, 1.0);
        near = std::max(near, hit->distance) + clearance;
    }
    sample.fixed = in_front + sample.fixed * passing;
    sample.sky = sample.sky * passing;
    sample.lamp = sample.lamp * passing;
}

Sample Studio::look(double x, double y, std::size_t direction) const {
    const Ray ray = camera_.ray(x, y);
    const std::optional<Hit> hit = solid_.first_hit(ray, 0, far_away);
    Sample sample = hit ? lit(ray, surface_at(ray, *hit)) : on_floor(ray, x, y, direction);
    if (hit) {
        sample.point = ray.at(hit->distance);
        test_light(sample, hit->normal, 0.5, direction);
    }
    put_behind_glass(sample, ray, hit ? hit->distance - clearance : far_away);
    return sample;
}

} // namespace voxflow::plugins::preview
