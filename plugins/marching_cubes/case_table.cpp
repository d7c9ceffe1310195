#include "marching_cubes/case_table.hpp"

#include <voxflow/core/vector.hpp>

#include <bit>
#include <utility>
#include <vector>

namespace voxflow::plugins::marching_cubes {
namespace {

/// Returns the edge that joins two neighbouring corners.
int edge_between(int a, int b) {
    int edge = 4 * std::countr_zero(unsigned(a ^ b));
    while (edge_start(edge) != (a & b)) ++edge;
    return edge;
}

Vec3 middle_of(int edge) {
    const int corner = edge_start(edge);
    Vec3 middle{double(corner & 1), double(corner >> 1 & 1), double(corner >> 2)};
    middle[edge_axis(edge)] = 0.5;
    return middle;
}

bool share_a_face(int a, int b) {
    const Vec3 one = middle_of(a), other = middle_of(b);
    for (int axis = 0; axis < 3; ++axis)
        if (one[axis] == other[axis] && one[axis] != 0.5) return true;
    return false;
}

/// The surface meets the faces of a cell in closed loops. Returns the next edge round the loop for each crossed edge,
/// and -1 for the others. Each face is walked counter-clockwise as seen from outside the cell, and the loop leads from
/// the edge where a run of inside corners begins to the edge where it ends.
std::array<int, 12> successors(unsigned inside) {
    std::array<int, 12> next{};
    next.fill(-1);
    const auto is_inside = [&](int corner) { return (inside >> corner & 1) != 0; };
    for (int axis = 0; axis < 3; ++axis)
        for (const int base : {0, 1 << axis}) {
            int u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3;
            if (base == 0) std::swap(u, v);
            const std::array ring{base, base | u, base | u | v, base | v};
            for (std::size_t from = 0; from < 4; ++from) {
                if (is_inside(ring[from]) || !is_inside(ring[(from + 1) % 4])) continue;
                std::size_t to = from + 1;
                while (is_inside(ring[(to + 1) % 4])) ++to;
                next[std::size_t(edge_between(ring[from], ring[(from + 1) % 4]))] =
                    edge_between(ring[to % 4], ring[(to + 1) % 4]);
            }
        }
    return next;
}

/// Finds the triangulation of a loop that has the shortest diagonals, none of them in a face of the cell. It works by
/// dynamic programming: `best_[first][last]` is the cheapest way to fill the polygon of the points from `first` to
/// `last`.
class LoopTriangulation {
public:
    explicit LoopTriangulation(std::vector<int> loop) : loop_(std::move(loop)) {
        for (std::size_t span = 2; span < loop_.size(); ++span)
            for (std::size_t first = 0, last = span; last < loop_.size(); ++first, ++last) {
                Choice& best = best_[first][last];
                best.cost = std::numeric_limits<double>::infinity();
                for (std::size_t apex = first + 1; apex < last; ++apex)
                    if (const double cost = best_[first][apex].cost + best_[apex][last].cost; cost < best.cost)
                        best = {cost, apex};
                if (span + 1 < loop_.size()) best.cost += diagonal_cost(loop_[first], loop_[last]);
            }
    }

    void add_to(CellCase& cell) const { add(0, loop_.size() - 1, cell); }

private:
    struct Choice {
        double cost = 0;
        std::size_t apex = 0;
    };

    /// Returns a cost that is exact in floating point, so that ties are broken alike on every machine.
    static double diagonal_cost(int a, int b) {
        const Vec3 step = middle_of(a) - middle_of(b);
        return share_a_face(a, b) ? 1000 : dot(step, step);
    }

    void add(std::size_t first, std::size_t last, CellCase& cell) const {
        if (last - first < 2) return;
        const std::size_t apex = best_[first][last].apex;
        std::size_t slot = std::size_t{3} * cell.triangles;
        ++cell.triangles;
        for (const std::size_t corner : {first, apex, last}) cell.edges.at(slot++) = std::uint8_t(loop_[corner]);
        add(first, apex, cell);
        add(apex, last, cell);
    }

    std::vector<int> loop_;
    std::array<std::array<Choice, 12>, 12> best_{};
};

CellCase derive_case(unsigned inside) {
    CellCase cell;
    std::array<int, 12> next = successors(inside);
    for (int start = 0; start < 12; ++start) {
        std::vector<int> loop;
        // An edge's successor is wiped once it has been followed, so that each loop is found only once.
        for (int edge = start; next[std::size_t(edge)] >= 0;) {
            loop.push_back(edge);
            edge = std::exchange(next[std::size_t(edge)], -1);
        }
        if (!loop.empty()) LoopTriangulation(std::move(loop)).add_to(cell);
    }
    return cell;
}

} // namespace

const std::array<CellCase, 256>& case_table() {
    static const auto table = [] {
        std::array<CellCase, 256> cases;
        for (unsigned inside = 0; inside < cases.size(); ++inside) cases[inside] = derive_case(inside);
        return cases;
    }();
    return table;
}

} // namespace voxflow::plugins::marching_cubes
