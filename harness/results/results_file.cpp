#include "results/results_file.hpp"

#include <fmt/format.h>

#include <set>

#include "core/text.hpp"
#include "io/whole_file.hpp"
#include "ladder/files.hpp"
#include "results/json.hpp"

namespace ladder {
namespace {

void validate(const Counters&) {}

void validate(const Row& row) {
  static const std::vector<std::string> kClocks = {"wall", "device", "total"};
  static const std::vector<std::string> kRoles = {"cpu", "gpu", "peer", "demonstration"};
  if (!contains(kClocks, row.clock)) throw InputError("'clock' must be one of " + join(kClocks));
  if (!contains(kRoles, row.role)) throw InputError("'role' must be one of " + join(kRoles));
  if (row.status == Status::ok && !row.wall_us) throw InputError("'wall_us' is missing");
  for (const std::string& clock : kClocks) {
    const std::optional<Timing>& timing = row.timing(clock);
    if (!timing) continue;
    const bool ordered =
        0 < timing->low && timing->low <= timing->median && timing->median <= timing->high;
    if (!ordered || timing->rounds.empty() || std::ranges::min(timing->rounds) <= 0) {
      throw InputError(
          fmt::format("'{}_us' needs 0 < low <= median <= high and positive rounds", clock));
    }
  }
}

template <class Item>
std::vector<Item> read_list(const Json& document, const char* key) {
  std::vector<Item> items;
  if (!document.contains(key)) return items;
  if (!document[key].is_array()) throw InputError(fmt::format("'{}' must be a list", key));
  items.reserve(document[key].size());
  for (const Json& item : document[key]) {
    try {
      from_json(item, items.emplace_back());
      validate(items.back());
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}[{}] is damaged: {}", key, items.size() - 1, error.what()));
    }
  }
  return items;
}

Results parse_results(const std::string& text) {
  Json document;
  try {
    document = Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(
        fmt::format("it is damaged, or not JSON:{}", message.substr(message.find(' '))));
  }
  const Json::json_pointer schema_field("/context/ladder_schema");
  if (!document.contains(schema_field) || !document.contains("benchmarks")) {
    throw InputError("it is not a Ladder results file: it lacks ladder_schema or benchmarks");
  }
  if (const Json& schema = document[schema_field]; schema != kSchema) {
    throw InputError(
        fmt::format("it has schema {}, and this Ladder reads schema {}{}", dump(schema), kSchema,
                    schema.is_number() && schema > kSchema ? "; it needs a newer Ladder" : ""));
  }
  Results results{.rows = read_list<Row>(document, "benchmarks"),
                  .counters = read_list<Counters>(document, "counters")};
  try {
    from_json(document["context"], results.context);
  } catch (const InputError& error) {
    throw InputError(fmt::format("its context is damaged: {}", error.what()));
  }
  std::set<std::string_view> names;
  for (const Row& row : results.rows) {
    if (!names.insert(row.name).second) throw InputError("two rows are named " + row.name);
  }
  return results;
}

/// An item a line, which keeps a file small and its changes readable.
template <class Item>
std::string list_text(const std::vector<Item>& items) {
  std::string text = "[";
  for (const Item& item : items) text += (text.size() > 1 ? ",\n" : "\n") + dump(item);
  return text + "\n]";
}

}  // namespace

Results read_results(const std::filesystem::path& file) {
  const std::string text = read_text(file);
  try {
    return parse_results(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

void write_results(const std::filesystem::path& file, const Results& results) {
  std::string text = "{\n\"context\": " + dump(results.context, 2);
  text += ",\n\"benchmarks\": " + list_text(results.rows);
  if (!results.counters.empty()) text += ",\n\"counters\": " + list_text(results.counters);
  write_whole_text(file, text + "\n}\n");
}

}  // namespace ladder
