#include <fmt/format.h>

#include <iostream>

#include "cli/selection.hpp"
#include "core/registry.hpp"
#include "core/shapes.hpp"
#include "core/text.hpp"
#include "report/formats.hpp"
#include "results/json.hpp"

namespace ladder {
namespace {

std::vector<std::string> type_names(const Input& input) {
  std::vector<std::string> names;
  names.reserve(input.types.size());
  for (const Type type : input.types) names.push_back(type.name());
  return names;
}

Json describe(const std::vector<Parameter>& parameters) {
  Json list = Json::array();
  for (const Parameter& parameter : parameters) {
    list.push_back({{"name", parameter.name},
                    {"default", value_to_json(parameter.value)},
                    {"help", parameter.help},
                    {"choices", parameter.choices}});
    for (const Value& value : parameter.values)
      list.back()["values"].push_back(value_to_json(value));
  }
  return list;
}

Json describe(const Problem& problem) {
  Json json = {{"name", problem.name},
               {"summary", problem.summary},
               {"parameters", describe(problem.parameters)},
               {"inputs", Json::array()},
               {"variants", Json::array()}};
  for (const Input& input : problem.inputs) {
    json["inputs"].push_back({{"name", input.name},
                              {"types", type_names(input)},
                              {"shape", to_string(input.shape)},
                              {"fixed", input.fixed},
                              {"optional", input.optional}});
  }
  for (const Output& output : problem.outputs) {
    json["outputs"].push_back({{"name", output.name},
                               {"type", output.type.name()},
                               {"shape", to_string(output.shape)},
                               {"in_place", output.in_place}});
  }
  for (const Case& c : problem.cases) {
    json["cases"].push_back({{"name", c.name},
                             {"parameters", c.parameters},
                             {"quick", c.quick || &c == &problem.cases.front()},
                             {"clock", to_string(c.clock)}});
  }
  for (const Variant* variant : variants_of(problem)) {
    const VariantInfo& info = variant->info;
    json["variants"].push_back({{"name", info.name},
                                {"file", file_name(*variant)},
                                {"sources", info.sources},
                                {"parent", info.parent},
                                {"change", info.change},
                                {"techniques", info.techniques},
                                {"role", role_of(info)},
                                {"knobs", describe(info.knobs)}});
  }
  return json;
}

Table words_table(std::string caption, const std::vector<std::string>& headings) {
  Table table{.caption = std::move(caption)};
  for (const std::string& heading : headings) table.columns.push_back({heading, ColumnKind::name});
  return table;
}

Table interface_table(const Problem& problem) {
  Table table =
      words_table(typed_name(problem) + ": " + problem.summary, {"", "name", "value", "meaning"});
  for (const Input& input : problem.inputs) {
    table.rows.push_back({"input", input.name,
                          join(type_names(input), " or ") + " " + to_string(input.shape),
                          input.optional ? "optional" : ""});
  }
  for (const Bundle& bundle : problem.bundles) {
    table.rows.push_back(
        {"input", bundle.name, bundle.extension + " file", "holds several of the above"});
  }
  for (const Output& output : problem.outputs) {
    table.rows.push_back({"output", output.name, output.type.name() + " " + to_string(output.shape),
                          output.in_place ? "in place" : ""});
  }
  for (const Parameter& parameter : problem.parameters) {
    const std::string choices = parameter.choices.empty() ? "" : ": " + join(parameter.choices);
    table.rows.push_back(
        {"parameter", parameter.name, to_string(parameter.value), parameter.help + choices});
  }
  for (const Case& c : problem.cases) {
    std::vector<std::string> settings;
    for (const auto& [key, value] : to_settings(c.parameters))
      settings.push_back(fmt::format("{}={}", key, value));
    table.rows.push_back({"case", c.name, "", join(settings, " ")});
  }
  return table;
}

Table variant_table(const Problem& problem) {
  Table table = words_table(typed_name(problem) + ": variants",
                            {"variant", "role", "parent", "change", "techniques", "knobs"});
  for (const Variant* variant : variants_of(problem)) {
    const VariantInfo& info = variant->info;
    table.rows.push_back({info.name, role_of(info), info.parent, info.change, join(info.techniques),
                          join(names_of(info.knobs))});
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace

int list_command(const Options& options) {
  Json json = {{"problems", Json::array()}};
  Document document;
  for (const Selection& selection : select(options)) {
    json["problems"].push_back(describe(*selection.problem));
    document.tables.push_back(interface_table(*selection.problem));
    document.tables.push_back(variant_table(*selection.problem));
  }
  std::cout << (options.json ? dump(json, 2) + "\n" : as_text(document));
  return kExitFine;
}

}  // namespace ladder
