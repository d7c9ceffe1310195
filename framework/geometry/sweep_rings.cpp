#include "geometry/rings.hpp"

#include <deque>
#include <set>
#include <utility>

namespace voxflow::detail {
namespace {

/// A line sweeps towards +x. Each stretch of it that is inside the region has a floor and a ceiling, two sides of
/// rings, and a front: the chain of passed points that still lack triangles, from the floor's start to the ceiling's.
class Sweep {
public:
    Sweep(const Rings& rings, std::vector<CornerTriangle>& triangles)
        : rings_(rings), triangles_(triangles), stretch_of_(rings.points.size()), by_height_(Lower{this}) {}

    void run() {
        std::vector<std::size_t> order = rings_.order;
        for (auto begin = order.begin(), end = begin; begin != order.end(); begin = end) {
            end = std::find_if(begin, order.end(), [&](std::size_t point) { return at(point) != at(*begin); });
            if (end - begin > 1)
                std::stable_sort(begin, end, [&](std::size_t a, std::size_t b) { return event_at(a) < event_at(b); });
        }
        for (const std::size_t point : order) pass(point);
    }

private:
    enum class Event { end, floor, ceiling, split, start }; // their order at one position

    struct Link {
        std::size_t point;
        Link *below = nullptr, *above = nullptr;
    };
    struct Stretch;
    struct Lower {
        const Sweep* sweep;
        bool operator()(const Stretch* a, const Stretch* b) const { return sweep->is_lower(a->floor, b->floor); }
    };
    using Heights = std::multiset<Stretch*, Lower>;
    struct Stretch {
        std::size_t floor, ceiling; ///< a side is named after the point that it leaves
        Link *lowest, *latest, *highest;
        Heights::iterator place = {};
    };

    Vec2 at(std::size_t point) const { return rings_.points[point]; }

    Event event_at(std::size_t point) const {
        const bool from_left = at(rings_.previous[point]) < at(point), to_left = at(rings_.next[point]) < at(point);
        if (from_left || to_left) return from_left && to_left ? Event::end : from_left ? Event::floor : Event::ceiling;
        return rings_.turn_at(point) < 0 ? Event::split : Event::start;
    }

    /// Of two floors that the line crosses.
    bool is_lower(std::size_t a, std::size_t b) const {
        const auto side_of = [&](std::size_t floor, std::size_t other) {
            const Vec2 from = at(floor), to = at(rings_.next[floor]);
            const int side = orientation(from, to, at(other));
            return side != 0 ? side : orientation(from, to, at(rings_.next[other]));
        };
        return at(a) < at(b) ? side_of(a, b) > 0 : side_of(b, a) < 0;
    }

    void pass(std::size_t point) {
        const std::size_t arriving = rings_.previous[point];
        switch (event_at(point)) {
        case Event::floor: {
            Stretch& stretch = *stretch_of_[arriving];
            extend_down(stretch, point);
            stretch_of_[stretch.floor = point] = &stretch;
            break;
        }
        case Event::ceiling: {
            Stretch& stretch = *stretch_of_[point];
            extend_up(stretch, point);
            stretch_of_[stretch.ceiling = arriving] = &stretch;
            break;
        }
        case Event::end: end(point, *stretch_of_[point], *stretch_of_[arriving]); break;
        case Event::split: split(point); break;
        case Event::start: start(point); break;
        }
    }

    Stretch& start(std::size_t point) {
        Link* link = &links_.emplace_back(Link{point});
        Stretch& stretch = stretches_.emplace_back(Stretch{point, rings_.previous[point], link, link, link});
        stretch_of_[stretch.floor] = stretch_of_[stretch.ceiling] = &stretch;
        stretch.place = by_height_.insert(&stretch);
        return stretch;
    }

    /// The point pokes into a stretch, and is joined to the latest point of its front.
    void split(std::size_t point) {
        Stretch& upper = start(point);
        if (upper.place == by_height_.begin()) return; // a hole in nothing
        Stretch& lower = **std::prev(upper.place);
        if (orientation(at(lower.ceiling), at(rings_.next[lower.ceiling]), at(point)) < 0) return;
        Link* twin = upper.lowest;
        *twin = {lower.latest->point, nullptr, std::exchange(lower.latest->above, nullptr)};
        if (twin->above != nullptr) twin->above->below = twin;
        upper.highest = twin->above != nullptr ? lower.highest : twin;
        lower.highest = lower.latest;
        std::swap(lower.ceiling, upper.ceiling);
        stretch_of_[lower.ceiling] = &lower;
        stretch_of_[upper.ceiling] = &upper;
        extend_up(lower, point);
        extend_down(upper, point);
    }

    /// The ceiling of `lower` meets the floor of `upper`: one stretch closes, or two become one.
    void end(std::size_t point, Stretch& lower, Stretch& upper) {
        by_height_.erase(upper.place);
        if (&lower == &upper) {
            for (const Link* link = lower.lowest; link->above != nullptr; link = link->above)
                triangles_.push_back({link->point, point, link->above->point});
            return;
        }
        extend_up(lower, point);
        extend_down(upper, point);
        lower.highest->above = upper.lowest->above;
        upper.lowest->above->below = lower.highest;
        lower.highest = upper.highest;
        stretch_of_[lower.ceiling = upper.ceiling] = &lower;
    }

    /// Puts a point at the low end of a front, after filling what it can see.
    void extend_down(Stretch& stretch, std::size_t point) {
        Link* link = stretch.lowest;
        while (link->above != nullptr && add_if_upright({link->point, point, link->above->point})) link = link->above;
        stretch.lowest = stretch.latest = link->below = &links_.emplace_back(Link{point, nullptr, link});
    }

    void extend_up(Stretch& stretch, std::size_t point) {
        Link* link = stretch.highest;
        while (link->below != nullptr && add_if_upright({link->below->point, point, link->point})) link = link->below;
        stretch.highest = stretch.latest = link->above = &links_.emplace_back(Link{point, link, nullptr});
    }

    bool add_if_upright(const CornerTriangle& triangle) {
        if (orientation(at(triangle[0]), at(triangle[1]), at(triangle[2])) <= 0) return false;
        triangles_.push_back(triangle);
        return true;
    }

    const Rings& rings_;
    std::vector<CornerTriangle>& triangles_;
    std::deque<Link> links_;
    std::deque<Stretch> stretches_;
    std::vector<Stretch*> stretch_of_; ///< for each side that the line crosses
    Heights by_height_;
};

} // namespace

void sweep_rings(const Rings& rings, std::vector<CornerTriangle>& triangles) { Sweep(rings, triangles).run(); }

} // namespace voxflow::detail
