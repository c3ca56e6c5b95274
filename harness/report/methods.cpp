#include "report/methods.hpp"

#include <fmt/format.h>

#include <functional>
#include <set>
#include <tuple>

#include "core/text.hpp"
#include "report/shards.hpp"

namespace ladder {
namespace {

/// What the timed steps of like files have in common.
struct Usage {
  std::set<const Source*> sources;
  std::set<std::string> clocks;
  std::set<std::string> device_timers;
  std::set<std::int64_t> rounds;
  std::set<std::int64_t> samples;
  std::set<std::int64_t> sm_mhz;
  std::set<std::string> software;
  bool sustained = false;
  bool energy = false;
};

/// Files from like machines share a paragraph.
bool are_alike(const Context& a, const Context& b) {
  const auto conditions = [](const Context& of) {
    return std::tie(of.gpu, of.driver, of.toolkit, of.cpu, of.threads, of.cache, of.seed);
  };
  return conditions(a) == conditions(b);
}

Usage usage_of(const Source& source, const std::vector<Ladder>& ladders) {
  Usage usage;
  for (const Ladder& ladder : ladders) {
    for (const Step& step : ladder.steps) {
      if (step.time == nullptr) continue;
      if (!are_alike(source.results.context, step.source->results.context)) continue;
      usage.sources.insert(step.source);
      usage.clocks.insert(ladder.clock);
      usage.sustained |= step.row->timing("sustained") != nullptr;
      usage.energy |= step.row->measurements.contains("energy_j");
      usage.software.insert(step.row->software.begin(), step.row->software.end());
      usage.rounds.insert(std::ssize(step.time->rounds));
      usage.samples.insert(step.time->samples);
      if (step.row->timing("device") != nullptr) usage.device_timers.insert(step.row->device_timer);
      if (const auto& mhz = step.row->sm_mhz) usage.sm_mhz.insert(*mhz);
    }
  }
  return usage;
}

std::string span_of(const std::set<std::int64_t>& values) {
  if (values.size() == 1) return std::to_string(*values.begin());
  return fmt::format("{} to {}", *values.begin(), *values.rbegin());
}

std::string describe_machine(const Context& context, const Usage& usage) {
  std::string text = "Measured on ";
  if (context.gpu) {
    text += fmt::format("{} (driver {}, CUDA {}", *context.gpu, context.driver, context.toolkit);
    if (!usage.sm_mhz.empty()) text += ", SM clock " + span_of(usage.sm_mhz) + " MHz";
    text += ") and ";
  }
  std::vector<std::string> builds, commits;
  for (const Source* source : usage.sources) {
    const Context& own = source->results.context;
    const std::string build = fmt::format("{} ({})", own.compiler, own.flags);
    const std::string commit = own.commit.substr(0, 12) + (own.dirty ? " with local changes" : "");
    if (!contains(builds, build)) builds.push_back(build);
    if (!own.commit.empty() && !contains(commits, commit)) commits.push_back(commit);
  }
  text +=
      fmt::format("{} ({} threads), with {}", context.cpu, context.threads, join(builds, " and "));
  if (commits.empty()) return text + ".";
  return fmt::format("{} at commit{} {}.", text, commits.size() > 1 ? "s" : "", join(commits));
}

std::string describe_clocks(const Context& context, const Usage& usage) {
  std::vector<std::string> sentences;
  if (usage.clocks.contains("wall")) {
    sentences.emplace_back(
        "Wall time runs from the call until the outputs are complete, with the inputs resident.");
  }
  if (usage.clocks.contains("total")) {
    sentences.emplace_back("Total time runs from pageable host memory to pageable host memory.");
  }
  if (usage.device_timers.contains("cupti")) {
    sentences.emplace_back("Device time is the union of kernels, copies and memsets, from CUPTI.");
  }
  if (usage.device_timers.contains("events")) {
    sentences.emplace_back("Device time is from CUDA events, which add about 2 µs.");
  }
  if (context.gpu) {
    sentences.emplace_back(
        context.cache == "cold"
            ? "The cache was cold: L2 was flushed by reading before each GPU launch."
            : "The cache was warm: L2 was not flushed between launches.");
  }
  if (usage.sustained) {
    sentences.emplace_back(
        "Sustained figures are means over launches back to back on the same arrays, with no flush, "
        "once their pace had settled.");
  }
  if (usage.energy) {
    sentences.emplace_back(
        "Energy is the whole card's, from NVML's counter; its intervals show precision, and the "
        "sensor's own accuracy is several per cent.");
  }
  return join(sentences, " ");
}

std::string describe_ceilings(const Usage& usage) {
  std::vector<Ceilings> cards;
  for (const Source* source : usage.sources) {
    if (const auto& ceilings = source->results.context.ceilings) cards.push_back(*ceilings);
  }
  if (cards.empty()) return "";
  const auto span = [&](auto field, double unit, int decimals) {
    const auto [least, most] = std::ranges::minmax(cards, {}, field);
    const std::string low = fmt::format("{:.{}f}", std::invoke(field, least) / unit, decimals);
    const std::string high = fmt::format("{:.{}f}", std::invoke(field, most) / unit, decimals);
    return low == high ? low : low + " to " + high;
  };
  std::vector<std::string> tensor_rates;
  for (const ArithmeticUnit& unit : kArithmeticUnits) {
    double most = 0;
    for (const Ceilings& card : cards) most = std::max(most, card.flops.*unit.flops);
    if (most == 0 || !std::string_view(unit.key).starts_with("tensor")) continue;
    tensor_rates.push_back(fmt::format(", {:.0f} TFLOP/s in {}", most / 1e12, unit.name));
  }
  return fmt::format(
      " The {} measured ceilings were {} TB/s reading, {} TB/s writing, {} TB/s copying, {} "
      "TFLOP/s in FP32 and {} TFLOP/s in FP64{}; a launch and sync took {} µs.",
      cards.size() == 1 ? "card's" : "cards'", span(&Ceilings::read, 1e12, 2),
      span(&Ceilings::write, 1e12, 2), span(&Ceilings::copy, 1e12, 2),
      span([](const Ceilings& card) { return card.flops.fp32; }, 1e12, 1),
      span([](const Ceilings& card) { return card.flops.fp64; }, 1e12, 1), join(tensor_rates, ""),
      span(&Ceilings::launch_sync_us, 1, 1));
}

}  // namespace

std::vector<std::string> describe_methods(const std::vector<Source>& sources,
                                          const std::vector<Ladder>& ladders) {
  std::vector<std::string> paragraphs;
  for (const Source& source : sources) {
    const Context& context = source.results.context;
    const Usage usage = usage_of(source, ladders);
    if (usage.clocks.empty()) continue;
    std::string text = fmt::format(
        "{} {} Each time is the median of {} rounds ({} launches in all) with its 95% interval. "
        "Outputs were checked against a reference on the timed inputs (seed {}).",
        describe_machine(context, usage), describe_clocks(context, usage), span_of(usage.rounds),
        span_of(usage.samples), context.seed);
    if (!usage.software.empty()) {
      text += fmt::format(" Python variants ran in the same rounds, with {}.",
                          fmt::join(usage.software, ", "));
    }
    const auto is_shard_of_it = [&](const Source* other) {
      return of_one_run(context, other->results.context);
    };
    if (usage.sources.size() > 1 && std::ranges::all_of(usage.sources, is_shard_of_it)) {
      text += fmt::format(" These cases were shared among {} jobs, and no ratio spans two of them.",
                          usage.sources.size());
    }
    text += describe_ceilings(usage);
    if (!contains(paragraphs, text)) paragraphs.push_back(text);
  }
  return paragraphs;
}

}  // namespace ladder
