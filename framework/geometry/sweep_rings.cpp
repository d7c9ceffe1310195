#include "geometry/rings.hpp"

#include <deque>
#include <set>

namespace voxflow::geometry {
namespace {

/// Triangulates rings with a line that sweeps towards +x.
///
/// Each interval of the line that is inside the region lies between two sides of rings, its floor and its ceiling. It
/// also has a front: the chain of passed points that still lack triangles, from the floor's left end to the ceiling's.
/// Each point that the line passes is joined to as much of a front as it can see.
class Sweep {
public:
    Sweep(const Rings& rings, std::vector<CornerTriangle>& triangles)
        : rings_(rings), triangles_(triangles), interval_of_(rings.points.size()), by_height_(Lower{this}) {}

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
    /// An event is what the line meets at a point. Events at one position are handled in this order.
    enum class Event {
        end,     ///< Both neighbours are behind the line, so an interval closes or two become one.
        floor,   ///< A floor goes on with its next side.
        ceiling, ///< A ceiling goes on with its next side.
        split,   ///< Both neighbours are ahead, and the point divides an interval.
        start,   ///< Both neighbours are ahead, and the point opens an interval.
    };

    /// A link is one point of a front.
    struct Link {
        std::size_t point;
        Link *below = nullptr, *above = nullptr;
    };
    struct Interval;
    struct Lower {
        const Sweep* sweep;
        bool operator()(const Interval* a, const Interval* b) const { return sweep->is_lower(a->floor, b->floor); }
    };
    using Heights = std::multiset<Interval*, Lower>;
    struct Interval {
        /// A side has the number of the point that it leaves.
        std::size_t floor, ceiling;
        /// These are the two ends of the front, and the point that was added to it last.
        Link *lowest, *latest, *highest;
        Heights::iterator place = {};
    };

    Vec2 at(std::size_t point) const { return rings_.points[point]; }

    Event event_at(std::size_t point) const {
        const bool from_left = at(rings_.previous[point]) < at(point), to_left = at(rings_.next[point]) < at(point);
        if (from_left && to_left) return Event::end;
        if (from_left) return Event::floor;
        if (to_left) return Event::ceiling;
        return rings_.turn_at(point) < 0 ? Event::split : Event::start;
    }

    /// Returns whether floor `a` lies below floor `b`. The line must cross both.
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
            Interval& interval = *interval_of_[arriving];
            extend_down(interval, point);
            interval.floor = point;
            interval_of_[point] = &interval;
            break;
        }
        case Event::ceiling: {
            Interval& interval = *interval_of_[point];
            extend_up(interval, point);
            interval.ceiling = arriving;
            interval_of_[arriving] = &interval;
            break;
        }
        case Event::end: end(point, *interval_of_[point], *interval_of_[arriving]); break;
        case Event::split: split(point); break;
        case Event::start: start(point); break;
        }
    }

    Interval& start(std::size_t point) {
        Link* link = &links_.emplace_back(Link{point});
        Interval& interval = intervals_.emplace_back(Interval{point, rings_.previous[point], link, link, link});
        interval_of_[interval.floor] = &interval;
        interval_of_[interval.ceiling] = &interval;
        interval.place = by_height_.insert(&interval);
        return interval;
    }

    /// Divides the interval that the point pokes into, by joining the point to the latest point of its front.
    void split(std::size_t point) {
        Interval& upper = start(point);
        // A hole that lies in no interval has nothing to divide.
        if (upper.place == by_height_.begin()) return;
        Interval& lower = **std::prev(upper.place);
        if (orientation(at(lower.ceiling), at(rings_.next[lower.ceiling]), at(point)) < 0) return;
        // The front is cut at its latest point. The part above goes to the upper interval, with a twin of that point.
        Link* twin = upper.lowest;
        *twin = {lower.latest->point, nullptr, lower.latest->above};
        lower.latest->above = nullptr;
        if (twin->above != nullptr) twin->above->below = twin;
        upper.highest = twin->above != nullptr ? lower.highest : twin;
        lower.highest = lower.latest;
        std::swap(lower.ceiling, upper.ceiling);
        interval_of_[lower.ceiling] = &lower;
        interval_of_[upper.ceiling] = &upper;
        extend_up(lower, point);
        extend_down(upper, point);
    }

    /// Handles a point where the ceiling of `lower` meets the floor of `upper`: one interval closes, or two become one.
    void end(std::size_t point, Interval& lower, Interval& upper) {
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
        lower.ceiling = upper.ceiling;
        interval_of_[lower.ceiling] = &lower;
    }

    /// Puts a point at the low end of a front, after filling what it can see.
    void extend_down(Interval& interval, std::size_t point) {
        Link* link = interval.lowest;
        while (link->above != nullptr && add_if_upright({link->point, point, link->above->point})) link = link->above;
        link->below = &links_.emplace_back(Link{point, nullptr, link});
        interval.lowest = link->below;
        interval.latest = link->below;
    }

    /// Does the same at the high end.
    void extend_up(Interval& interval, std::size_t point) {
        Link* link = interval.highest;
        while (link->below != nullptr && add_if_upright({link->below->point, point, link->point})) link = link->below;
        link->above = &links_.emplace_back(Link{point, link, nullptr});
        interval.highest = link->above;
        interval.latest = link->above;
    }

    /// Adds a triangle if it runs counter-clockwise, and returns whether it did.
    bool add_if_upright(const CornerTriangle& triangle) {
        if (orientation(at(triangle[0]), at(triangle[1]), at(triangle[2])) <= 0) return false;
        triangles_.push_back(triangle);
        return true;
    }

    const Rings& rings_;
    std::vector<CornerTriangle>& triangles_;
    std::deque<Link> links_;
    std::deque<Interval> intervals_;
    /// Each side that the line crosses bounds one interval.
    std::vector<Interval*> interval_of_;
    Heights by_height_;
};

} // namespace

void sweep_rings(const Rings& rings, std::vector<CornerTriangle>& triangles) { Sweep(rings, triangles).run(); }

} // namespace voxflow::geometry
