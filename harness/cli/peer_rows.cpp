#include "cli/peer_rows.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/whole_file.hpp"
#include "ladder/files.hpp"
#include "results/json.hpp"
#include "results/results_file.hpp"
#include "results/statistics.hpp"
#include "worker/supervisor.hpp"

namespace ladder {
namespace {

struct PeerSetting {
  std::string software;
  std::string method;
  std::string cache;
};

Timing timing_from(const Json& clock) {
  const auto rounds = clock.at("rounds").get<std::vector<double>>();
  if (rounds.size() < 3 || std::ranges::min(rounds) <= 0) {
    throw InputError("a clock needs three positive rounds or more");
  }
  const std::int64_t samples = clock.value("samples", std::ssize(rounds));
  if (samples < std::ssize(rounds)) throw InputError("there are fewer samples than rounds");
  return summarise(rounds, samples);
}

PeerSetting read_times(const Json& times, Row& row) {
  row.variant = times.at("variant");
  if (row.variant.empty() || contains(row.variant, '/'))
    throw InputError("'variant' must be a name, without '/'");
  for (const std::string& name : times.value("swept", std::vector<std::string>{})) {
    row.sweep.set(name, row.parameters.at(name));
  }
  row.name = row.problem + "/" + row.variant + "/" + row.case_name + sweep_suffix(row.sweep);
  row.change = times.value("change", "");
  row.role = "peer";
  if (row.status == Status::ok) {
    row.measurements["wall_us"] = timing_from(times.at("wall_us"));
    if (times.contains("total_us")) row.measurements["total_us"] = timing_from(times["total_us"]);
  }
  PeerSetting setting{times.at("software"), times.at("method"), times.at("cache")};
  if (setting.cache != "cold" && setting.cache != "warm") {
    throw InputError("'cache' must be cold or warm");
  }
  return setting;
}

void add_row(const Row& row, const PeerSetting& setting, std::uint64_t seed,
             const std::filesystem::path& results_file) {
  const bool adding = is_regular_file(results_file) && !std::filesystem::is_empty(results_file);
  Results results = adding ? read_results(results_file) : Results{describe_machine()};
  Context& context = results.context;
  if (adding && std::tie(context.compiler, context.flags, context.cache, context.seed) !=
                    std::tie(setting.software, setting.method, setting.cache, seed)) {
    throw InputError(results_file.string() +
                     " is from other software, another cache mode or another seed. Give the peer "
                     "a file of its own; `report` merges files");
  }
  context.compiler = setting.software;
  context.flags = setting.method;
  context.cache = setting.cache;
  context.seed = seed;
  std::erase_if(results.rows, [&](const Row& earlier) { return earlier.name == row.name; });
  results.rows.push_back(row);
  write_results(results_file, results);
}

}  // namespace

void record_peer(Row row, const std::filesystem::path& times_file, std::uint64_t seed,
                 const std::filesystem::path& results_file) {
  const std::string text = read_text(times_file);
  PeerSetting setting;
  try {
    setting = read_times(Json::parse(text), row);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: {}", times_file.string(), error.what()));
  }

  with_file_locked(results_file, [&] { add_row(row, setting, seed, results_file); });
}

}  // namespace ladder
