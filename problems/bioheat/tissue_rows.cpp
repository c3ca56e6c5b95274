#include "problems/bioheat/tissue_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "problems/bioheat/bioheat.hpp"
#include "problems/bioheat/domain.hpp"

namespace bioheat {
namespace {

using ladder::Array;
using ladder::InputError;
using ladder::Instance;

/// Within these, every coefficient is an ordinary float32.
constexpr double kSmallestCapacity = 1e-9, kLargestProperty = 1e9;

/// What is wrong with a row, or nothing.
std::string fault_of(const double* row) {
  if (row[kLabel] != std::trunc(row[kLabel]) || std::abs(row[kLabel]) > INT32_MAX) {
    return fmt::format("label is {}, not a 32-bit whole number", row[kLabel]);
  }
  if (row[kFixed] != 0 && row[kFixed] != 1) {
    return fmt::format("fixed is {}, not 0 or 1", row[kFixed]);
  }
  for (const Column column : {kDensity, kSpecificHeat, kConductivity, kPerfusion}) {
    const double value = row[column];
    const bool holds_heat = row[kFixed] == 0 && (column == kDensity || column == kSpecificHeat);
    const double least = holds_heat ? kSmallestCapacity : 0;
    if (value >= least && value <= kLargestProperty) continue;
    const std::string cause =
        value < 0 ? "negative" : fmt::format("outside {:g} to {:g}", least, kLargestProperty);
    return fmt::format("{} of label {} is {}, which is {}", kColumnNames[column], row[kLabel],
                       value, cause);
  }
  return {};
}

std::vector<std::string> names_of(std::vector<std::string> given, const std::map<int, int>& rows) {
  given.resize(rows.size());
  std::vector<std::string> names(rows.size());
  for (const auto& [label, row] : rows) {
    names[row] =
        given[row].empty() ? fmt::to_string(label) : fmt::format("{} ({})", label, given[row]);
  }
  return names;
}

/// Calls visit(first, end, row of the table) for each run of equal labels.
template <class Visit>
void for_each_run(const Instance& instance, const std::map<int, int>& rows, const Visit& visit) {
  // With the first voxel of each.
  std::map<int, std::int64_t> missing;
  const auto walk = [&](auto labels) {
    for (std::int64_t first = 0, end = 0; first < labels.size; first = end) {
      while (end < labels.size && labels[end] == labels[first]) ++end;
      const auto found = rows.find(labels[first]);
      if (found != rows.end()) visit(first, end, found->second);
      if (found == rows.end() && missing.size() <= kMaxTissues)
        missing.emplace(labels[first], first);
    }
  };
  const Array& labels = instance.inputs.at("labels");
  if (labels.type() == ladder::type_of<int>) {
    walk(labels.view<const int>());
  } else {
    walk(labels.view<const std::uint8_t>());
  }
  if (missing.empty()) return;
  const auto [label, voxel] = *missing.begin();
  std::string message = fmt::format("label {}, at {}, is missing from {}", label,
                                    voxel_name(instance, voxel), origin_of(instance, "tissues"));
  for (const auto& other : missing) {
    if (other.first == label) continue;
    message += fmt::format(
        "{}{}", other.first == std::next(missing.begin())->first ? ", and so are " : ", ",
        other.first);
  }
  throw InputError(message + (missing.size() > kMaxTissues ? " and more" : ""));
}

bool indexes_rows_already(const Array& labels, const std::map<int, int>& rows) {
  if (labels.type() != ladder::type_of<std::uint8_t> || rows.size() > kMaxTissues) return false;
  std::uint8_t largest = 0;
  for (const std::uint8_t label : labels.view<const std::uint8_t>()) {
    largest = std::max(largest, label);
  }
  return largest < rows.size() &&
         std::ranges::all_of(rows, [](const auto& entry) { return entry.first == entry.second; });
}

}  // namespace

std::vector<Tissue> tissues_in(ladder::View<const double> table) {
  std::vector<Tissue> tissues;
  for (const double* row = table.begin(); row != table.end(); row += kColumns) {
    tissues.push_back(
        {row[kDensity], row[kSpecificHeat], row[kConductivity], row[kPerfusion], row[kFixed] != 0});
  }
  return tissues;
}

Array table_of(const std::vector<Tissue>& tissues) {
  std::vector<double> table;
  double label = 0;
  for (const Tissue& tissue : tissues) {
    table.insert(table.end(), {label++, tissue.density, tissue.specific_heat, tissue.conductivity,
                               tissue.perfusion, tissue.fixed ? 1.0 : 0.0});
  }
  return Array::from(std::move(table), {std::ssize(tissues), kColumns});
}

std::map<int, int> check_rows(ladder::View<const double> table,
                              const std::function<std::string(int)>& place) {
  std::map<int, int> rows;
  for (int row = 0; row < table.size / kColumns; ++row) {
    const double* values = &table[std::int64_t{row} * kColumns];
    std::string fault = fault_of(values);
    if (fault.empty() && !rows.emplace(static_cast<int>(values[kLabel]), row).second) {
      fault = fmt::format("label {} is in the table twice", values[kLabel]);
    }
    if (!fault.empty()) throw InputError(place(row) + ": " + fault);
  }
  return rows;
}

std::vector<std::string> settle_tissues(Instance& instance,
                                        const std::vector<std::string>& given_names) {
  const auto table = instance.inputs.at("tissues").view<const double>();
  const std::map<int, int> rows = check_rows(table, [&](int row) {
    return fmt::format("{}, row {}", origin_of(instance, "tissues"), row);
  });
  std::vector<std::string> names = names_of(given_names, rows);
  if (indexes_rows_already(instance.inputs.at("labels"), rows)) return names;

  // Only the tissues that occur are kept, so the table may be a whole atlas.
  const std::vector<Tissue> all = tissues_in(table);
  std::vector<Tissue> kept;
  std::vector<std::string> kept_names;
  std::vector<int> new_label(all.size(), -1);
  const Array labels(ladder::type_of<std::uint8_t>, instance.inputs.at("labels").shape());
  std::uint8_t* const bytes = labels.view<std::uint8_t>().data;
  for_each_run(instance, rows, [&](std::int64_t first, std::int64_t end, int row) {
    if (new_label[row] < 0) {
      new_label[row] = static_cast<int>(kept.size());
      kept.push_back(all[row]);
      kept_names.push_back(names[row]);
    }
    std::fill(bytes + first, bytes + end, static_cast<std::uint8_t>(new_label[row]));
  });
  if (kept.size() > kMaxTissues) {
    throw InputError(fmt::format("{} has {} different labels; the limit is {}",
                                 origin_of(instance, "labels"), kept.size(), kMaxTissues));
  }
  instance.inputs["labels"] = labels;
  instance.inputs["tissues"] = table_of(kept);
  instance.parameters.set("media", std::ssize(kept));
  return kept_names;
}

}  // namespace bioheat
