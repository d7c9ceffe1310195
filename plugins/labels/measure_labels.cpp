#include "labels/measure_labels.hpp"

#include "labels/label_tables.hpp"
#include "labels/survey.hpp"

#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::labels {

Measures measure_labels(const Volume& labels, const MeasureOptions& options) {
    const Lattice& lattice = labels.lattice();
    const SweepRules rules{lattice.bounds, CellTables(lattice), options.zero, options.contacts, options.outside};
    std::optional<Volume> values;
    if (options.values) values = on_lattice(*options.values, lattice);

    SortedTallies<LabelTally> of_labels(options.most_bytes);
    SortedTallies<ContactTally> of_contacts(options.most_bytes);
    survey(rules, as_labels(labels), values, options.most_bytes / 2, [&](BrickTallies tallies) {
        of_labels.add(std::move(tallies.labels));
        of_contacts.add(std::move(tallies.contacts));
    });
    const TableOptions table{lattice, rules.tables.area_unit, values.has_value(), options.most_bytes};
    return {label_table(std::move(of_labels), table), contact_table(std::move(of_contacts), table)};
}

} // namespace voxflow::plugins::labels
