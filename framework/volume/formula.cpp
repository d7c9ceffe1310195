#include "core/arithmetic.hpp"
#include "volume/portions.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/volume/formula.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow {
namespace {

using core::Arithmetic;
using core::RowCalculator;

constexpr std::size_t first_input = 3; // The inputs follow x, y and z among the variables.
// Longer rows are cut, so that the rows of all steps stay in the processor's cache.
constexpr int longest_row = 512;

Arithmetic compiled(const std::string& text, Vec3 middle, std::size_t inputs, const FormulaOptions& options) {
    if (inputs > max_formula_inputs)
        throw Error("a formula takes at most {} volumes, not {}", max_formula_inputs, inputs);
    core::Vocabulary vocabulary{
        {"x", "y", "z"}, {{"middle_x", middle.x}, {"middle_y", middle.y}, {"middle_z", middle.z}}, options.functions};
    for (std::size_t input = 0; input < inputs; ++input) vocabulary.variables.emplace_back(1, char('a' + input));
    for (const Member& constant : options.constants) {
        const auto number = constant.value.number();
        if (!number) throw Error("the value \"{}\" must be a number, not {}", constant.name, constant.value.json());
        if (std::ranges::find(vocabulary.variables, constant.name) != vocabulary.variables.end())
            throw Error("the value \"{}\" has the name of a variable; choose another", constant.name);
        vocabulary.constants.emplace_back(constant.name, *number);
    }
    return {text, vocabulary};
}

void load_row(const Block& block, Index3 first, std::span<double> target) {
    const int begin = first.x - block.box().min.x;
    if (block.type() == SampleType::bit) {
        const Word* bits = block.bits(first.y, first.z);
        for (std::size_t at = 0; at < target.size(); ++at) target[at] = bit_at(bits, begin + int(at)) ? 1 : 0;
        return;
    }
    with_sample_type(block.type(), [&]<class T>(T) {
        std::copy_n(block.row<T>(first.y, first.z).begin() + begin, target.size(), target.begin());
    });
}

/// Makes the blocks of a formula.
struct FormulaRecipe {
    Arithmetic arithmetic;
    Affine map;
    /// These are the inputs that the formula uses, each with the number of its variable.
    std::vector<std::pair<std::size_t, Volume>> inputs = {};
    SampleType type = SampleType::float32;

    /// Returns whether the position that the formula uses changes along an axis of the lattice.
    bool moves_along(std::size_t axis) const {
        return (arithmetic.needed[0] && map.axes[axis].x != 0) || (arithmetic.needed[1] && map.axes[axis].y != 0) ||
               (arithmetic.needed[2] && map.axes[axis].z != 0);
    }
    bool uses_position() const { return arithmetic.needed[0] || arithmetic.needed[1] || arithmetic.needed[2]; }

    /// Works out a formula that does not use the position, for uniform inputs. `value_of(i)` gives input i's value, if
    /// it has one.
    template <class ValueOf>
    std::optional<double> single(ValueOf value_of) const {
        RowCalculator calculator(arithmetic, 1);
        for (std::size_t input = 0; input < inputs.size(); ++input) {
            const std::optional<double> value = value_of(input);
            if (!value) return std::nullopt;
            calculator.set(inputs[input].first, *value);
        }
        return Block::filled({{}, {}}, type, calculator.result()[0]).uniform();
    }

    /// Sets x, y and z for the row that starts at `first`. A coordinate that is the same in all rows of a portion is
    /// set only for the first.
    void set_position(RowCalculator& calculator, Index3 first, bool is_first_row) const {
        const Vec3 start = map.to_world(to_vec3({0, first.y, first.z}));
        for (int axis = 0; axis < 3; ++axis) {
            const double step = map.axes[0][axis];
            if (step == 0) calculator.set(std::size_t(axis), start[axis]);
            if (step == 0 || (!is_first_row && map.axes[1][axis] == 0 && map.axes[2][axis] == 0)) continue;
            int x = first.x;
            for (double& position : calculator.row(std::size_t(axis))) position = start[axis] + step * x++;
        }
    }

    /// Fills one portion of `result`.
    void fill(const Box& portion, const std::vector<Block>& blocks, Block& result) const {
        RowCalculator calculator(arithmetic, std::size_t(portion.size().x));
        for (int z = portion.min.z; z <= portion.max.z; ++z) {
            Block slice({{portion.min.x, portion.min.y, z}, {portion.max.x, portion.max.y, z}}, SampleType::float64);
            for (int y = portion.min.y; y <= portion.max.y; ++y) {
                const Index3 first{portion.min.x, y, z};
                check_cancelled();
                set_position(calculator, first, first == portion.min);
                for (std::size_t input = 0; input < inputs.size(); ++input)
                    if (const auto value = blocks[input].uniform()) calculator.set(inputs[input].first, *value);
                    else load_row(blocks[input], first, calculator.row(inputs[input].first));
                const std::span<const double> values = calculator.result();
                std::copy(values.begin(), values.end(), slice.writable_row<double>(y, z).begin());
            }
            const Block stored = slice.converted(type);
            result.paste(stored);
            if (!inputs.empty() || moves_along(2)) continue;
            // Nothing changes along z, so all other slices are copies of this one.
            for (int copy = z + 1; copy <= portion.max.z; ++copy)
                result.paste(stored.moved_to({portion.min.x, portion.min.y, copy}));
            return;
        }
    }

    Block make(const Box& box) const {
        std::vector<Block> blocks;
        for (const auto& input : inputs) blocks.push_back(input.second.read(box));
        if (!uses_position())
            if (const auto value = single([&](std::size_t input) { return blocks[input].uniform(); }))
                return Block::filled(box, type, *value);
        Block result(box, type);
        for (int x = box.min.x; x <= box.max.x; x += longest_row)
            fill(box & Box{{x, box.min.y, box.min.z}, {x + longest_row - 1, box.max.y, box.max.z}}, blocks, result);
        return result;
    }
};

} // namespace

void check_formula(const std::string& text, std::size_t inputs, const FormulaOptions& options) {
    compiled(text, {}, inputs, options);
}

Volume from_formula(const std::string& text, const Lattice& lattice, const std::vector<Volume>& inputs,
                    const FormulaOptions& options) {
    const Vec3 middle = lattice.map.to_world((to_vec3(lattice.bounds.min) + to_vec3(lattice.bounds.max)) / 2);
    const auto formula =
        std::make_shared<FormulaRecipe>(FormulaRecipe{compiled(text, middle, inputs.size(), options), lattice.map});
    bool sparse = !formula->uses_position();
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        if (!formula->arithmetic.needed[first_input + input]) continue;
        const Volume& used =
            formula->inputs.emplace_back(first_input + input, on_lattice(inputs[input], lattice)).second;
        sparse = sparse && used.sparse();
        if (size_of(used.type()) > 2 && used.type() != SampleType::float32) formula->type = SampleType::float64;
    }
    formula->type = options.kind == Kind::mask ? SampleType::bit : options.type.value_or(formula->type);

    std::vector<Volume> sources;
    RecipeOptions recipe{.margin = {}};
    for (const auto& input : formula->inputs) {
        sources.push_back(input.second);
        recipe.margin = highest(recipe.margin, input.second.margin());
    }
    if (!inputs.empty()) recipe.brick_shape = inputs.front().brick_shape();
    if (!formula->uses_position() && options.kind != Kind::mask) {
        const double background =
            *formula->single([&](std::size_t input) { return formula->inputs[input].second.background(); });
        if (std::isfinite(background) && (options.kind != Kind::sdf || background > 0)) recipe.background = background;
    }
    if (sparse)
        recipe.uniform = [formula](const Box& box) {
            return formula->single([&](std::size_t input) { return formula->inputs[input].second.uniform(box); });
        };
    const auto make = [formula, portions = volume::Portions(sources, {})](const Box& box) {
        return portions.make(box, formula->type, [&](const Box& portion) { return formula->make(portion); });
    };
    return Volume::recipe(lattice, options.kind, formula->type, make, recipe);
}

} // namespace voxflow
