#pragma once

#include "storage/fields/shared_blocks.hpp"

#include <voxflow/storage/field.hpp>

namespace voxflow::storage {

/// Holds the pieces of a field. A piece lives on the rank that wrote it last, and all ranks know which that is.
///
/// With a halo, each piece also has a copy of its outermost voxels on each side: its *rims*. Halos are filled from
/// those, so a neighbour that is being changed, or is on disk or on another rank, need not be touched. A pass writes
/// new rims beside the old ones, which are dropped when it ends.
class Pieces {
public:
    /// Says where the samples of a piece are.
    struct Entry {
        /// If this is set, all samples have this value and none is stored.
        std::optional<double> value;
        int rank = 0;
        /// This says which of the two sets of rims is the piece's.
        int rims = 0;
    };
    struct Change {
        std::size_t piece = 0;
        Entry entry;
    };

    Pieces(const Lattice& lattice, const BrickPlan& plan, const FieldOptions& options);

    const Lattice& lattice() const { return lattice_; }
    const BrickPlan& plan() const { return plan_; }
    const FieldOptions& options() const { return options_; }
    bool has_halo() const { return options_.halo.voxels != Index3{}; }
    core::Lockstep* lockstep() const { return blocks_.lockstep(); }

    std::optional<double> uniform(const Box& box) const;
    bool has_uniform_pieces() const;
    /// Returns the samples of a box. Unless the field is frozen, they are a copy.
    Block read(const Box& box, SampleType type);
    /// Returns the block of a piece with its halo filled, for reading.
    Block piece(const Brick& brick);
    void freeze() { is_frozen_ = true; }

    /// Throws if the field may not be changed.
    void begin_pass();
    /// These two lend a piece's block to a step, and take it back.
    Block take(const Brick& brick);
    void put(const Brick& brick, Block block);
    /// Returns the entries of the pieces that this rank has put since the pass began.
    std::vector<Change> own_changes() const;
    /// Takes over the changes of all ranks.
    void end_pass(const std::vector<Change>& changes);

private:
    Box with_halo(const Brick& brick) const { return brick.box.grown(options_.halo.voxels); }
    std::size_t rim_slot(std::size_t piece, int rims, int side) const;
    /// Returns the piece's block, whose halo is not filled, unless the block is uniform.
    Block stored(const Brick& brick, const Entry& entry) const;
    void fill_halo(const Brick& brick, Block& block) const;
    void put_rims(const Brick& brick, const Block& block, int rims);
    void require_no_pass() const;

    Lattice lattice_;
    BrickPlan plan_;
    FieldOptions options_;
    SharedBlocks blocks_;
    /// The first are the entries as they were before the pass that is under way, and the second as they are now.
    std::vector<Entry> entries_, latest_;
    std::vector<char> is_changed_;
    /// These say of each piece whether `piece` has filled the halo of its block since the last pass, and guard that.
    std::vector<char> has_fresh_halo_;
    std::vector<std::mutex> halo_mutexes_;
    bool is_frozen_ = false, is_in_pass_ = false;
};

/// Returns the shape that the pieces of a plan have where the bounds do not cut them, or a smaller one.
Index3 shape_of_pieces(const BrickPlan& plan);
bool has_tiles(const BrickPlan& plan);

} // namespace voxflow::storage

struct voxflow::Field::State : storage::Pieces {
    using Pieces::Pieces;
};

struct voxflow::detail::FieldAccess {
    static storage::Pieces& pieces_of(const Field& field) { return *field.state_; }
};
