#include "results/results_file.hpp"

#include <fmt/format.h>

#include <functional>
#include <set>
#include <span>
#include <utility>

#include "core/text.hpp"
#include "io/whole_file.hpp"
#include "ladder/files.hpp"
#include "results/json.hpp"
#include "results/repetitions.hpp"

namespace ladder {
namespace {

void validate(const SourceFile&) {}

void validate(const Counters& counters) {
  const Parameters figures = counters.longest ? counters.longest->figures : Parameters();
  for (const Parameters* numbers : {&figures, &counters.metrics}) {
    for (const auto& [name, value] : *numbers) numbers->real(name);
  }
}

void validate(const SearchRecord& search) {
  for (const Attempt& attempt : search.attempts) {
    if (attempt.ending == Ending::timed && attempt.us <= 0)
      throw InputError("a timed attempt needs a positive 'us'");
  }
}

void validate(const Context& context) {
  if (!context.shard || context.shard->in_range()) return;
  throw InputError(fmt::format("'shard' needs 1 <= index <= count <= {}", kMostShards));
}

void validate(const Row& row) {
  static const std::vector<std::string> kClocks = {"wall", "device", "total"};
  static const std::vector<std::string> kRoles = {"cpu", "gpu", "peer", "demonstration"};
  if (!contains(kClocks, row.clock)) throw InputError("'clock' must be one of " + join(kClocks));
  if (!contains(kRoles, row.role)) throw InputError("'role' must be one of " + join(kRoles));
  if (row.status == Status::ok && row.timing("wall") == nullptr)
    throw InputError("'wall_us' is missing");
  if (row.status == Status::ok && row.role != "demonstration" && row.error > row.tolerance) {
    throw InputError("it is 'ok' with an error over its tolerance");
  }
  if (std::min({row.work, row.bytes_read, row.bytes_written}) < 0)
    throw InputError("its work is negative");
  for (const auto& [name, timing] : row.measurements) {
    const bool ordered =
        0 < timing.low && timing.low <= timing.median && timing.median <= timing.high;
    if (!ordered || timing.rounds.empty() || std::ranges::min(timing.rounds) <= 0) {
      throw InputError(
          fmt::format("'{}' needs 0 < low <= median <= high and positive rounds", name));
    }
  }
}

/// Takes rows and counters out of the document as they are parsed. A tree of them all would take
/// most of the time of a large report.
class ItemReader {
 public:
  bool keep(int depth, Json::parse_event_t event, const Json& parsed) {
    // Copying or printing a value takes a stack frame for each of its levels.
    constexpr int kDeepest = 100;
    if (depth > kDeepest) throw InputError("it is damaged: it is nested too deeply");
    if (depth == 1 && event == Json::parse_event_t::key) parsed.get_to(list_);
    if (depth != 2 || event != Json::parse_event_t::object_end) return true;
    if (list_ == "benchmarks") return !is_repetition_entry(parsed) && add(parsed, results.rows);
    if (list_ == "sources") return add(parsed, results.sources);
    if (list_ == "searches") return add(parsed, results.searches);
    return list_ != "counters" || add(parsed, results.counters);
  }

  Results results;
  /// Kept for later, since a newer schema would be the better explanation.
  std::string first_damage;

 private:
  template <class Item>
  bool add(const Json& parsed, std::vector<Item>& items) {
    try {
      from_json(parsed, items.emplace_back());
      validate(items.back());
    } catch (const InputError& error) {
      if (!first_damage.empty()) return false;
      first_damage = fmt::format("{}[{}] is damaged: {}", list_, items.size() - 1, error.what());
    }
    return false;
  }

  std::string list_;
};

Results parse_results(const std::string& text) {
  ItemReader reader;
  Json document;
  try {
    document = Json::parse(text, std::bind_front(&ItemReader::keep, &reader));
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
  if (!reader.first_damage.empty()) throw InputError(reader.first_damage);
  for (const char* list : {"benchmarks", "counters", "searches", "sources"}) {
    if (document.value(list, Json::array()) == Json::array()) continue;
    throw InputError(fmt::format("'{}' must be a list of objects", list));
  }
  Results results = std::move(reader.results);
  try {
    from_json(document["context"], results.context);
    validate(results.context);
  } catch (const InputError& error) {
    throw InputError(fmt::format("its context is damaged: {}", error.what()));
  }
  std::set<std::string_view> names;
  for (const Row& row : results.rows) {
    if (!names.insert(row.name).second) throw InputError("two rows are named " + row.name);
  }
  for (const SearchRecord& search : results.searches) {
    for (const std::string& name : search.finalists) {
      const auto row = std::ranges::find(results.rows, name, &Row::name);
      if (row == results.rows.end() || row->status != Status::ok)
        throw InputError("the finalist " + name + " has no timed row");
    }
  }
  return results;
}

/// An entry a line, which keeps a file small and its changes readable.
void append_entry(const Json& entry, bool& first, std::string& text) {
  text += (std::exchange(first, false) ? "\n" : ",\n") + dump(entry);
}

void append_rows(std::span<const Row> rows, const Context& context, bool first, std::string& text) {
  for (const Row& row : rows) {
    for (const Json& entry : entries_of(row, context.repetitions > 0)) {
      append_entry(entry, first, text);
    }
  }
}

template <class Item>
void append_list(const char* key, const std::vector<Item>& items, std::string& text) {
  if (!items.empty()) text += fmt::format("\n],\n\"{}\": [", key);
  bool first = true;
  for (const Item& item : items) append_entry(item, first, text);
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
  std::string text = "{\n\"context\": " + dump(results.context, 2) + ",\n\"benchmarks\": [";
  append_rows(results.rows, results.context, true, text);
  append_list("counters", results.counters, text);
  append_list("searches", results.searches, text);
  append_list("sources", results.sources, text);
  write_whole_text(file, text + "\n]\n}\n");
}

void GrowingResults::update(const Results& results) {
  // The context comes last here, where it can change.
  std::string ending;
  append_list("searches", results.searches, ending);
  ending += "\n],\n\"context\": " + dump(results.context, 2) + "\n}\n";
  const bool is_new = ending_.empty();
  std::string text = is_new ? "{\n\"benchmarks\": [" : "";
  append_rows(std::span(results.rows).subspan(rows_), results.context, rows_ == 0, text);
  if (is_new) {
    write_whole_text(file_, text + ending);
  } else {
    replace_ending(file_, ending_, text + ending);
  }
  rows_ = results.rows.size();
  ending_ = ending;
}

}  // namespace ladder
