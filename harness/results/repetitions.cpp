#include "results/repetitions.hpp"

#include <cmath>
#include <numeric>

namespace ladder {

std::vector<Json> entries_of(const Row& row, bool repeated) {
  Json whole = row;
  if (!repeated || row.status != Status::ok) return {whole};
  const Timing& timing = row.headline();
  const auto count = static_cast<double>(timing.rounds.size());
  const Json common = {{"run_name", row.name},
                       {"repetitions", timing.rounds.size()},
                       {"threads", 1},
                       {"time_unit", "us"}};
  std::vector<Json> entries;
  const auto add = [&](Json entry, double time) {
    entry.update(common);
    entry["real_time"] = time;
    entry.emplace("cpu_time", time);
    entries.push_back(std::move(entry));
  };
  for (const double round : timing.rounds) {
    add({{"name", row.name},
         {"run_type", "iteration"},
         {"repetition_index", entries.size()},
         {"iterations", timing.samples / std::ssize(timing.rounds)}},
        round);
  }

  const auto add_aggregate = [&](const std::string& name, double value, Json entry) {
    entry.update({{"name", row.name + "_" + name},
                  {"run_type", "aggregate"},
                  {"aggregate_name", name},
                  {"aggregate_unit", name == "cv" ? "percentage" : "time"},
                  {"iterations", timing.rounds.size()}});
    add(std::move(entry), value);
  };
  const double mean = std::reduce(timing.rounds.begin(), timing.rounds.end()) / count;
  double squares = 0;
  for (const double round : timing.rounds) squares += (round - mean) * (round - mean);
  const double deviation = std::sqrt(squares / (count - 1));
  add_aggregate("mean", mean, Json::object());
  add_aggregate("median", timing.median, std::move(whole));
  add_aggregate("stddev", deviation, Json::object());
  add_aggregate("cv", deviation / mean, Json::object());
  return entries;
}

bool is_repetition_entry(const Json& entry) {
  return entry.contains("repetitions") && !entry.contains("variant");
}

}  // namespace ladder
