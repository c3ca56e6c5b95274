// `ladder tune`: the fastest right setting of a variant's knobs, for each case.
#include <fmt/format.h>

#include <iostream>

#include "cli/progress.hpp"
#include "cli/run_file.hpp"
#include "cli/sharding.hpp"
#include "compile/compilation.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"
#include "report/formats.hpp"
#include "report/layouts.hpp"
#include "tune/finals.hpp"
#include "tune/screen.hpp"

namespace ladder {
namespace {

/// For each variant on each case, unless --seconds is given.
constexpr double kUsualSeconds = 120;

/// Takes out of the sweeps those over knobs, which here give the values to try.
Settings take_knob_lists(Options& options) {
  Settings lists = parse_pairs(std::exchange(options.sweeps, {}), "--sweep");
  const std::vector<Selection> selections = select(options);
  std::erase_if(lists, [&](const auto& list) {
    const auto has_knob = [&](const Selection& selection) {
      return std::ranges::any_of(selection.entries, [&](const Entry& entry) {
        return find_named(find_variant(*selection.problem, entry.variant).info.knobs, list.first) !=
               nullptr;
      });
    };
    const bool is_set = parse_pairs(options.settings, "--set").contains(list.first);
    if (!is_set && std::ranges::any_of(selections, has_knob)) return false;
    options.sweeps.push_back(list.first + "=" + list.second);
    return true;
  });
  return lists;
}

std::vector<Study> plan_studies(Options options) {
  const Settings lists = take_knob_lists(options);
  std::vector<Study> studies;
  for (const Selection& selection : select(options)) {
    for (const Entry& entry : selection.entries) {
      const Variant& variant = find_variant(*selection.problem, entry.variant);
      const Space space(variant.info, entry.knobs, lists);
      const Kind kind = variant.info.kind;
      if (!space.has_axes() || kind == Kind::demonstration || (options.peers && kind != Kind::peer))
        continue;
      for (const Point& point : selection.points) {
        const Job job{.task = Task::screen,
                      .requests = {point.request},
                      .entries = {entry},
                      .swept_parameters = point.swept_parameters,
                      .cold = options.cache == "cold",
                      .budget_seconds = options.budget_seconds};
        studies.push_back({&variant, job, space});
      }
    }
  }
  if (studies.empty() && !options.peers) {
    throw InputError(
        "there is nothing to tune: no selected step or peer has a knob with values to try. Declare "
        "them with ladder::knob, or give them with --sweep KNOB=A:B:C");
  }
  return studies;
}

class Tuner {
 public:
  explicit Tuner(const Options& options)
      : options_(options),
        shard_(parse_shard(options.shard.value_or("1/1"))),
        studies_(plan_studies(options)),
        journal_(journal_file()) {}

  Results run() {
    results_.context = describe_machine();
    results_.context.seed = options_.seed;
    results_.context.cache = options_.cache;
    keep_those_that_can_run();
    for (Study& study : studies_) describe_search(study, results_.context);
    adopt_earlier_searches();
    Tuning tuning;
    for (Study& study : studies_) tuning.configurations += search(study);
    for (Study& study : studies_) decide(study);
    // Where an all-rounder has failed in some finals, the next must be heard in all of them.
    const auto lacks_guest = [&](const Study& study) {
      return !study.record.finalists.empty() && !has_heard(study, all_rounders(study, studies_));
    };
    while (std::ranges::any_of(studies_, lacks_guest))
      decide(*std::ranges::find_if(studies_, lacks_guest));
    for (const Study& study : studies_) {
      results_.rows.insert(results_.rows.end(), study.rows.begin(), study.rows.end());
      results_.searches.push_back(study.record);
    }
    trim_kernel_cache();
    tuning.seconds = stopwatch_.seconds();
    results_.context.tuning = tuning;
    progress_.clear();
    return results_;
  }

  void forget_progress() { journal_.remove(); }

 private:
  std::filesystem::path journal_file() const {
    const std::filesystem::path out = options_.out;
    if (out.empty()) return {};
    require_safe_output(out, studies_.empty() ? Request() : studies_.front().job.requests.front());
    return exists(out) && !is_regular_file(out) ? "" : options_.out + ".journal";
  }

  void keep_those_that_can_run() {
    if (results_.context.gpu || studies_.empty()) return;
    const std::string first = studies_.front().variant->info.name;
    std::erase_if(studies_,
                  [](const Study& study) { return study.variant->info.place != Place::cpu; });
    if (studies_.empty() && !options_.peers)
      throw InputError("tuning '" + first + "' needs a GPU, and this machine has none");
  }

  void adopt_earlier_searches() {
    for (const std::string& file : options_.earlier) {
      const std::vector<SearchRecord> searches = read_results(file).searches;
      const auto is_used = [&](const SearchRecord& search) {
        return std::ranges::any_of(studies_, [&](const Study& study) {
          return study.record.fingerprint == search.fingerprint;
        });
      };
      for (const SearchRecord& search : searches) journal_.adopt(search);
      std::error_code no_out;
      if (std::filesystem::equivalent(file, options_.out, no_out) &&
          !std::ranges::all_of(searches, is_used))
        throw InputError("--out " + file +
                         " would lose its searches that are not selected; name another file");
      if (std::ranges::any_of(searches, is_used)) continue;
      throw InputError("--from " + file +
                       " has no search by this very program with this variant, case, seed, cache "
                       "mode, model of card and knobs held");
    }
  }

  double seconds() const {
    return options_.seconds.value_or(kUsualSeconds * static_cast<double>(studies_.size()));
  }

  void show(const Study& study, double share_done, const std::string& stage,
            const std::string& doing) {
    const SearchRecord& record = study.record;
    const auto done = static_cast<double>(&study - studies_.data()) + std::min(share_done, 1.0);
    progress_.show(stage.empty() ? done / static_cast<double>(studies_.size()) : 1,
                   fmt::format("{}/{}/{}{}{}", record.problem, record.variant, record.case_name,
                               sweep_suffix(record.sweep), stage),
                   doing);
  }

  /// It gets an even share of the time that is left, and leaves up to half of that for its finals.
  std::int64_t search(Study& study) {
    const double start = stopwatch_.seconds();
    const auto left = static_cast<double>(studies_.data() + studies_.size() - &study);
    const double share = (seconds() - start - finals_seconds_) / left;
    const auto set_aside = [&] { return std::clamp(share / 2, 0.0, finals_seconds(study)); };
    const Screening screening{
        .capability = results_.context.capability,
        .shard = shard_,
        .leads = all_rounders(study, studies_),
        .has_time = [&] { return stopwatch_.seconds() - start + set_aside() < share; },
        .show =
            [&](const std::string& doing) {
              const double tried = static_cast<double>(study.record.attempts.size()) * shard_.count;
              const double by_count =
                  study.record.size > 0 ? tried / static_cast<double>(study.record.size) : 0;
              show(study,
                   std::max(by_count, share > 0 ? (stopwatch_.seconds() - start) / share : 1), "",
                   doing);
            }};
    const std::int64_t timed = screen(study, screening, journal_);
    finals_seconds_ += set_aside();
    return timed;
  }

  void decide(Study& study) {
    std::optional<Ceilings>& ceilings = results_.context.ceilings;
    study.job.measured_units = measured_units(ceilings ? &*ceilings : nullptr);
    const Outcome outcome = run_finals(study, all_rounders(study, studies_),
                                       {.on_stage = [&](std::size_t, const std::string& doing) {
                                         show(study, 1, ", finals", doing);
                                       }});
    if (ceilings) add_ceilings(outcome, *ceilings);
    study.rows = outcome.rows.front();
  }

  Stopwatch stopwatch_;
  const Options& options_;
  Shard shard_;
  std::vector<Study> studies_;
  Journal journal_;
  Results results_;
  /// Set aside for the finals of the searches that are done.
  double finals_seconds_ = 0;
  Progress progress_;
};

/// Defaults that win only because nothing else compiles are no result.
bool came_to_nothing(const SearchRecord& search) {
  const auto not_compiled =
      std::ranges::count(search.attempts, Ending::not_compiled, &Attempt::ending);
  return search.finalists.empty() || (not_compiled > 0 && search.finalists.size() == 1);
}

}  // namespace

int tune_command(const Options& options) {
  Tuner tuner(options);
  RunFile file(options.out);
  std::vector<Source> run = {{options.out, tuner.run()}};
  Results& results = run.front().results;
  file.finish(results);
  tuner.forget_progress();
  const Tuning tuning = results.context.tuning.value_or(Tuning());
  std::cout << as_text({tuning_tables(run),
                        {fmt::format("New settings checked and timed: {}, in {:.1f} s.",
                                     tuning.configurations, tuning.seconds)}});
  return std::ranges::any_of(results.searches, came_to_nothing) ? kExitFailed : kExitFine;
}

}  // namespace ladder
