#include "mesh/duplicates.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/inside_test.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>

#include <deque>
#include <numeric>

namespace voxflow::plugins::mesh {
namespace {

/// Tells how often a face is there. One face of each set stands for it, and the others have a count of zero.
struct Copies {
    std::uint32_t count = 0;
    bool cancel = false; ///< As many of the copies run one way as the other.
};

/// Rewrites a face so that it starts at its lowest vertex and goes on to the lower neighbour of that. Returns whether
/// this has reversed it.
bool standardise(std::span<VertexIndex> face) {
    std::rotate(face.begin(), std::ranges::min_element(face), face.end());
    const auto rest = face.subspan(1);
    const bool reverses = std::lexicographical_compare(rest.rbegin(), rest.rend(), rest.begin(), rest.end());
    if (reverses) std::ranges::reverse(rest);
    return reverses;
}

/// Returns the copies of each face. The first of those that run the way of the majority stands for its set.
std::vector<Copies> count_copies(const MeshData& mesh) {
    MeshData standard{{}, mesh.corners, mesh.face_starts, {}, {}};
    std::vector<bool> reversed(mesh.face_count());
    for (std::size_t face = 0; face < reversed.size(); ++face)
        reversed[face] = standardise({&standard.corners[mesh.first_corner(face)], mesh.face(face).size()});
    std::vector<std::size_t> order(mesh.face_count());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
        return std::ranges::lexicographical_compare(standard.face(a), standard.face(b));
    });
    std::vector<Copies> copies(order.size());
    for (auto first = order.begin(); first != order.end();) {
        const auto end = std::find_if_not(first + 1, order.end(), [&](std::size_t face) {
            return std::ranges::equal(standard.face(face), standard.face(*first));
        });
        const auto opposes = [&](std::size_t face) { return reversed[face] != reversed[*first]; };
        const auto count = end - first, opposing = std::count_if(first, end, opposes);
        const std::size_t chosen = 2 * opposing > count ? *std::find_if(first, end, opposes) : *first;
        copies[chosen] = {std::uint32_t(count), 2 * opposing == count};
        first = end;
    }
    return copies;
}

/// Decides which of the faces that have copies stay. They are taken in sheets, which are joined by edges that have no
/// third face. Each other edge of a sheet is a junction, which wants an even number of faces. A junction decides its
/// last open sheet, and a guess is made only where no junction can.
class SheetJudge {
public:
    SheetJudge(const MeshData& mesh, std::vector<Copies> copies)
        : mesh_(mesh), edges_(mesh), copies_(std::move(copies)), sheet_of_(mesh.face_count()),
          part_of_(mesh.face_count()), balanced_(unmatched_sides(mesh).empty()) {
        find_sheets();
        find_junctions();
        follow_junctions();
        guess_the_rest();
        close_parts();
    }

    DistinctFaces result() const {
        DistinctFaces distinct{std::vector<bool>(copies_.size())};
        for (std::size_t face = 0; face < copies_.size(); ++face) {
            distinct.kept[face] = copies_[face].count == 1 || (is_doubled(face) && sheets_[sheet_of_[face]].kept);
            if (is_doubled(face) && !distinct.kept[face] && sheets_[sheet_of_[face]].is_thin)
                distinct.without_thickness += copies_[face].count;
        }
        return distinct;
    }

private:
    struct Sheet {
        std::size_t face;                        ///< This is the face with the fewest copies.
        std::vector<std::size_t> junctions = {}; ///< A junction is listed once for each side that lies on it.
        bool cancels = true;
        bool is_thin = false; ///< No solid lies on either side.
        bool decided = false, kept = false;
    };
    struct Junction {
        std::vector<std::size_t> sheets = {};
        std::size_t undecided = 0, kept = 0; ///< These count sides, and `kept` includes those of single faces.
    };
    /// A part is a set of faces that are joined by any edges.
    struct Part {
        std::uint32_t fewest_copies = UINT32_MAX;
        bool is_even = true; ///< Each edge has an even number of faces, if all copies count.
        bool is_open = false;
    };

    bool is_doubled(std::size_t face) const { return copies_[face].count > 1; }
    Part& part_at(std::size_t face) { return parts_[part_of_[face]]; }

    /// Calls `visit(faces)` for each edge, with the faces at it that stand for their copies.
    template <class Visit>
    void for_each_distinct_edge(Visit visit) const {
        std::vector<std::size_t> faces;
        for_each_edge(mesh_, [&](std::span<const std::size_t> sides) {
            faces.clear();
            for (const std::size_t side : sides)
                if (copies_[edges_.face(side)].count > 0) faces.push_back(edges_.face(side));
            visit(faces);
        });
    }

    bool is_within_sheet(const std::vector<std::size_t>& faces) const {
        return faces.size() == 2 && is_doubled(faces[0]) && is_doubled(faces[1]);
    }

    void find_sheets() {
        DisjointSets<std::size_t> sheets(copies_.size()), parts(copies_.size());
        for_each_distinct_edge([&](const std::vector<std::size_t>& faces) {
            if (is_within_sheet(faces)) sheets.join(faces[0], faces[1]);
            for (const std::size_t face : faces) parts.join(face, faces.front());
        });
        auto numbering = std::move(parts).numbered();
        part_of_ = std::move(numbering.set_of);
        parts_.resize(numbering.count);
        for (std::size_t face = 0; face < copies_.size(); ++face) {
            if (copies_[face].count > 0)
                part_at(face).fewest_copies = std::min(part_at(face).fewest_copies, copies_[face].count);
            if (!is_doubled(face)) continue;
            if (sheets.root(face) == face) sheets_.push_back({face});
            sheet_of_[face] = sheets.root(face) == face ? sheets_.size() - 1 : sheet_of_[sheets.root(face)];
            Sheet& sheet = sheets_[sheet_of_[face]];
            if (copies_[face].count < copies_[sheet.face].count) sheet.face = face;
            sheet.cancels = sheet.cancels && copies_[face].cancel;
        }
    }

    void find_junctions() {
        for_each_distinct_edge([&](const std::vector<std::size_t>& faces) {
            std::size_t all_copies = 0;
            for (const std::size_t face : faces) all_copies += copies_[face].count;
            if (all_copies % 2 != 0) part_at(faces.front()).is_even = false;
            if (is_within_sheet(faces)) return;
            Junction junction;
            for (const std::size_t face : faces) {
                if (is_doubled(face)) junction.sheets.push_back(sheet_of_[face]);
                else ++junction.kept;
            }
            junction.undecided = junction.sheets.size();
            if (junction.undecided == 0 && junction.kept % 2 != 0) part_at(faces.front()).is_open = true;
            if (junction.undecided == 0) return;
            for (const std::size_t sheet : junction.sheets) sheets_[sheet].junctions.push_back(junctions_.size());
            if (faces.size() == 1) sheets_[junction.sheets.front()].is_thin = true;
            if (junction.undecided == 1) enqueue(junctions_.size(), junction);
            junctions_.push_back(std::move(junction));
        });
    }

    /// A junction that needs its last sheet goes first, since in an open mesh another may lie on the rim of a hole.
    void enqueue(std::size_t index, const Junction& junction) {
        if (junction.kept % 2 != 0) ready_.push_front(index);
        else ready_.push_back(index);
    }

    void decide(Sheet& sheet, bool kept) {
        sheet.decided = true;
        sheet.kept = kept;
        for (const std::size_t index : sheet.junctions) {
            Junction& junction = junctions_[index];
            junction.kept += kept ? 1 : 0;
            if (--junction.undecided == 1) enqueue(index, junction);
        }
    }

    void follow_junctions() {
        while (!ready_.empty()) {
            const Junction& junction = junctions_[ready_.front()];
            ready_.pop_front();
            for (const std::size_t sheet : junction.sheets)
                if (!sheets_[sheet].decided) decide(sheets_[sheet], junction.kept % 2 != 0);
        }
    }

    /// Returns whether a sheet lies within the solid of those faces whose copies do not cancel.
    bool is_buried(const Sheet& sheet) {
        if (!solid_) {
            std::vector<bool> counts(copies_.size());
            for (std::size_t face = 0; face < counts.size(); ++face)
                counts[face] = copies_[face].count > 0 && !copies_[face].cancel;
            solid_faces_ = with_faces({mesh_.points, mesh_.corners, mesh_.face_starts, {}, {}}, counts);
            solid_.emplace(solid_faces_);
        }
        const auto face = mesh_.face(sheet.face);
        return !solid_faces_.corners.empty() &&
               solid_->contains((mesh_.points[face[0]] + mesh_.points[face[1]] + mesh_.points[face[2]]) / 3);
    }

    /// Returns whether a sheet seems to have a solid on both sides. It then has the copies of both solids, and they
    /// cancel if the directions of the faces can be trusted.
    bool seems_a_wall(const Sheet& sheet) {
        if (copies_[sheet.face].count > part_at(sheet.face).fewest_copies) return sheet.cancels || !balanced_;
        return sheet.cancels && balanced_ && is_buried(sheet);
    }

    /// The sheets with the fewest copies go first, since they are the likeliest to be the skin of a solid.
    void guess_the_rest() {
        std::vector<Sheet*> order;
        for (Sheet& sheet : sheets_) order.push_back(&sheet);
        std::ranges::stable_sort(order, {}, [&](const Sheet* sheet) { return copies_[sheet->face].count; });
        for (Sheet* sheet : order) {
            if (sheet->decided) continue;
            check_cancelled();
            decide(*sheet, !seems_a_wall(*sheet));
            follow_junctions();
        }
    }

    /// Mends what the junctions and guesses have left wrong in whole parts.
    void close_parts() {
        for (const Junction& junction : junctions_)
            if (junction.kept % 2 != 0) part_at(sheets_[junction.sheets.front()].face).is_open = true;
        // Where all edges are even, so are those of the faces that are there an odd number of times.
        for (Sheet& sheet : sheets_)
            if (const Part& part = part_at(sheet.face); part.is_open && part.is_even) {
                sheet.kept = copies_[sheet.face].count % 2 != 0;
                sheet.is_thin = !sheet.kept;
            }
        // A part that has vanished was a loose sheet. It keeps one side unless that would be all that opens the mesh.
        std::vector<bool> survives(parts_.size());
        const std::vector<bool> kept = result().kept;
        for (std::size_t face = 0; face < kept.size(); ++face)
            if (kept[face]) survives[part_of_[face]] = true;
        const bool any_survives = std::find(survives.begin(), survives.end(), true) != survives.end();
        const bool any_open =
            std::ranges::any_of(parts_, [](const Part& part) { return part.is_open && !part.is_even; });
        if (any_survives ? !any_open : is_closed(mesh_)) return;
        for (Sheet& sheet : sheets_)
            if (!survives[part_of_[sheet.face]]) sheet.kept = true;
    }

    const MeshData& mesh_;
    HalfEdges edges_;
    std::vector<Copies> copies_;
    std::vector<std::size_t> sheet_of_, part_of_;
    bool balanced_; ///< The sides cancel at each edge.
    std::vector<Sheet> sheets_;
    std::vector<Junction> junctions_;
    std::vector<Part> parts_;
    std::deque<std::size_t> ready_; ///< These junctions had one open sheet when they were added.
    MeshData solid_faces_;
    std::optional<InsideTest> solid_;
};

} // namespace

DistinctFaces distinct_faces(const MeshData& mesh) {
    std::vector<Copies> copies = count_copies(mesh);
    if (std::ranges::all_of(copies, [](Copies one) { return one.count == 1; }))
        return {std::vector<bool>(copies.size(), true)};
    return SheetJudge(mesh, std::move(copies)).result();
}

} // namespace voxflow::plugins::mesh
