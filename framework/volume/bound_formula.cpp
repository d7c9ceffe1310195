#include "volume/bound_formula.hpp"

#include "core/named_items.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/resample.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow {
namespace volume {
namespace {

constexpr std::size_t first_input_variable = 3; // The inputs follow x, y and z among the variables.

/// Stands for an input or, with an axis, for one of its components.
struct InputName {
    std::size_t input;
    std::optional<int> axis;

    char letter() const { return char('a' + input); }
    std::string text() const {
        return axis ? fmt::format("{}_{}", letter(), char('x' + *axis)) : std::string{letter()};
    }
};

/// The kinds of the inputs are not known when a pipeline is checked, so each gets the names of both. A constant may
/// have the name of a component, and then takes its place.
std::vector<InputName> names_of_inputs(std::size_t inputs, const FormulaOptions& options) {
    if (inputs > max_formula_inputs)
        throw Error("a formula takes at most {} volumes, not {}", max_formula_inputs, inputs);
    std::vector<InputName> names;
    for (std::size_t input = 0; input < inputs; ++input) {
        names.push_back({input, std::nullopt});
        for (int axis = 0; axis < 3; ++axis)
            if (const InputName name{input, axis}; !core::index_named(options.constants, name.text()))
                names.push_back(name);
    }
    return names;
}

core::Vocabulary vocabulary_of(Vec3 middle, const std::vector<InputName>& names, const FormulaOptions& options) {
    core::Vocabulary vocabulary{
        {"x", "y", "z"}, {{"middle_x", middle.x}, {"middle_y", middle.y}, {"middle_z", middle.z}}, options.functions};
    for (const InputName& name : names) vocabulary.variables.push_back(name.text());
    for (const Member& constant : options.constants) {
        const auto number = constant.value.number();
        if (!number) throw Error("the value \"{}\" must be a number, not {}", constant.name, constant.value.json());
        if (std::ranges::find(vocabulary.variables, constant.name) != vocabulary.variables.end())
            throw Error("the value \"{}\" has the name of a variable; choose another", constant.name);
        vocabulary.constants.emplace_back(constant.name, *number);
    }
    return vocabulary;
}

/// Returns the one expression of a text, or for a vector the three between the commas that are in no bracket.
std::vector<std::string> expressions_in(const std::string& text, Kind kind) {
    std::vector<std::string> parts(1);
    int depth = 0;
    for (const char letter : text) {
        depth += int(letter == '(') - int(letter == ')');
        if (letter == ',' && depth == 0) parts.emplace_back();
        else if (letter != ' ' || !parts.back().empty()) parts.back() += letter;
    }
    if (kind == Kind::vector && parts.size() != 3)
        throw Error("a vector takes three expressions parted by commas, such as \"-y, x, 0\", but \"{:.200}\" has {}",
                    text, parts.size());
    if (kind != Kind::vector && parts.size() == 3)
        throw Error("the expression \"{:.200}\" has commas outside a function; for a vector set \"kind\" to vector, "
                    "and write decimals with a point",
                    text);
    return kind == Kind::vector ? parts : std::vector{text};
}

Volume volume_named(const InputName& name, const std::vector<Volume>& inputs) {
    const Volume& input = inputs[name.input];
    if (input.kind() == Kind::vector && !name.axis)
        throw Error("{0} is a vector volume; name its components {0}_x, {0}_y and {0}_z", name.letter());
    if (input.kind() != Kind::vector && name.axis)
        throw Error("{} names a component of a vector, but {} is a volume of kind {}; write {} alone", name.text(),
                    name.letter(), name_of(input.kind()), name.letter());
    return name.axis ? placed_component(input, *name.axis) : input;
}

} // namespace

BoundFormula::BoundFormula(const std::string& text, const Lattice& lattice, const std::vector<Volume>& inputs,
                           const FormulaOptions& options)
    : is_staggered(options.kind == Kind::vector && !inputs.empty() && voxflow::is_staggered(inputs.front())) {
    const Vec3 middle = lattice.map.to_world((to_vec3(lattice.bounds.min) + to_vec3(lattice.bounds.max)) / 2);
    const std::vector<InputName> names = names_of_inputs(inputs.size(), options);
    const core::Vocabulary vocabulary = vocabulary_of(middle, names, options);
    SampleType type = SampleType::float32;
    for (const std::string& part : expressions_in(text, options.kind)) {
        const Lattice places = is_staggered ? face_lattice(lattice, int(expressions.size())) : lattice;
        BoundExpression expression{{{part, vocabulary}, places.map}};
        for (std::size_t index = 0; index < names.size(); ++index) {
            if (!expression.kernel.arithmetic.needed[first_input_variable + index]) continue;
            const Volume used = on_lattice(volume_named(names[index], inputs), places);
            if (size_of(used.type()) > 2 && used.type() != SampleType::float32) type = SampleType::float64;
            expression.kernel.variables.push_back(first_input_variable + index);
            expression.inputs.push_back(used.placed(lattice.map, lattice.space));
        }
        expressions.push_back(std::move(expression));
    }
    for (BoundExpression& expression : expressions)
        expression.kernel.type = options.kind == Kind::mask ? SampleType::bit : options.type.value_or(type);
}

Volume BoundFormula::volume(const std::function<Volume(const BoundExpression&)>& make) const {
    if (expressions.size() == 1) return make(expressions.front()).with_unit(LengthUnit::none);
    const Volume vector = Volume::of_components({make(expressions[0]), make(expressions[1]), make(expressions[2])})
                              .with_unit(LengthUnit::none);
    return is_staggered ? vector.described({.grid_class = GridClass::staggered}) : vector;
}

} // namespace volume

void check_formula(const std::string& text, std::size_t inputs, const FormulaOptions& options) {
    const core::Vocabulary vocabulary = volume::vocabulary_of({}, volume::names_of_inputs(inputs, options), options);
    for (const std::string& part : volume::expressions_in(text, options.kind))
        [[maybe_unused]] const core::Arithmetic compiled(part, vocabulary);
}

} // namespace voxflow
