#include "tune/screen.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <cmath>

#include "measure/stopwatch.hpp"
#include "tune/compiler_pool.hpp"
#include "tune/search.hpp"
#include "worker/supervisor.hpp"

namespace ladder {
namespace {

class Screener {
 public:
  Screener(Study& study, const Screening& screening, Journal& journal)
      : study_(study),
        screening_(screening),
        journal_(journal),
        search_(study.space.grid(), allowed(), study.job.requests.front().seed),
        // One core is the worker's.
        compilers_(study.variant->info.kernels.empty() ? 0
                                                       : std::max(1, omp_get_max_threads() - 1)),
        pool_(static_cast<int>(compilers_), prepare_limit_seconds(study.job.budget_seconds)) {}

  std::int64_t run() {
    resume();
    for (const Parameters& knobs : screening_.leads) {
      const auto index = study_.space.index_of(knobs);
      if (index && search_.claim(*index)) order(*index);
    }
    order_ahead();
    if (!needs_defaults_ && (pool_.size() == 0 || !screening_.has_time())) return 0;

    const Outcome outcome = supervise(
        study_.job, {.on_stage =
                         [&](std::size_t, const std::string& doing) {
                           order_ahead();
                           show(doing);
                         },
                     .propose = [&](std::size_t, const Row&) { return propose(); },
                     .on_attempt = [&](Attempt attempt) { record_new(std::move(attempt)); }});
    for (const Row& row : outcome.rows.front()) {
      if (row.broken()) throw std::runtime_error(row.name + ": " + row.reason);
    }
    return timed_;
  }

 private:
  std::function<bool(Space::Index)> allowed() const {
    return [&shard = screening_.shard,
            allows = study_.space.constraint_on(study_.record.parameters)](Space::Index index) {
      return scramble(index) % shard.count + 1 == static_cast<Space::Index>(shard.index) &&
             allows(index);
    };
  }

  void resume() {
    const Settings defaults = to_settings(study_.space.defaults());
    std::map<Settings, Attempt> earlier;
    for (const Attempt& attempt : journal_.attempts(study_.record.fingerprint)) {
      // Passing once does not clear a setting that has failed.
      Attempt& known = earlier.try_emplace(to_settings(attempt.knobs), attempt).first->second;
      if (known.ending == Ending::timed) known = attempt;
    }
    if (const auto index = study_.space.index_of(study_.space.defaults())) search_.claim(*index);
    needs_defaults_ = !earlier.contains(defaults);
    if (needs_defaults_) return;
    record(earlier.extract(defaults).mapped());
    for (const auto& [settings, attempt] : earlier) {
      if (study_.space.index_of(attempt.knobs)) record(attempt);
    }
  }

  void record(const Attempt& attempt) {
    const bool is_timed = attempt.ending == Ending::timed;
    if (const auto index = study_.space.index_of(attempt.knobs))
      search_.learn(*index, is_timed ? attempt.us : INFINITY);
    if (is_timed && (study_.fastest_us == 0 || attempt.us < study_.fastest_us))
      study_.fastest_us = attempt.us;
    study_.record.attempts.push_back(attempt);
  }

  void record_new(Attempt attempt) {
    attempt.knobs = current_;
    record(attempt);
    journal_.add(study_.record.fingerprint, attempt);
    if (attempt.ending != Ending::timed) return;
    ++timed_;
    attempt_seconds_ = std::lerp(attempt_seconds_, since_proposal_.seconds(), 0.05);
  }

  void order(Space::Index index) {
    const Parameters knobs = study_.space.all_knobs(study_.space.knobs_at(index));
    CompilerPool::Order order{index};
    for (const KernelSource& source : study_.variant->info.kernels) {
      if (const auto compilation =
              compilation_of(*study_.variant, source, knobs, screening_.capability))
        order.compilations.push_back(*compilation);
    }
    pool_.submit(std::move(order));
  }

  /// Keeps the compilers busy, unless the card is far behind: what is ordered early is chosen on
  /// older results.
  void order_ahead() {
    constexpr double kMostSecondsAhead = 2;
    const auto wants_more = [&] {
      return pool_.size() <= compilers_ ||
             (pool_.waiting() < 2 * compilers_ &&
              static_cast<double>(pool_.size()) * attempt_seconds_ < kMostSecondsAhead);
    };
    while (wants_more()) {
      const auto index = search_.next();
      if (!index) return;
      order(*index);
    }
  }

  std::optional<Proposal> propose() {
    if (study_.start_seconds == 0) study_.start_seconds = since_start_.seconds();
    if (std::exchange(needs_defaults_, false)) {
      current_ = study_.space.defaults();
      since_proposal_ = {};
      return Proposal{study_.entry_at(current_)};
    }
    while (screening_.has_time()) {
      show(stage_);
      order_ahead();
      if (pool_.size() == 0) break;
      const auto compiled = pool_.take();
      if (!compiled) continue;
      current_ = study_.space.knobs_at(compiled->ticket);
      since_proposal_ = {};
      if (compiled->error.empty()) return Proposal{study_.entry_at(current_), study_.fastest_us};
      record_new({.ending = Ending::not_compiled, .reason = compiled->error});
    }
    return {};
  }

  void show(const std::string& stage) {
    stage_ = stage;
    const SearchRecord& record = study_.record;
    if (study_.fastest_us == 0) return screening_.show(stage);
    const auto tried = static_cast<std::int64_t>(record.attempts.size());
    screening_.show(fmt::format("{}{} tried, fastest {:.1f} µs", tried,
                                record.size >= tried ? fmt::format(" of {}", record.size) : "",
                                study_.fastest_us));
  }

  Study& study_;
  const Screening& screening_;
  Journal& journal_;
  Search search_;
  std::size_t compilers_;
  CompilerPool pool_;
  Stopwatch since_start_, since_proposal_;
  /// A moving average of what a setting takes on the card.
  double attempt_seconds_ = 0.01;
  bool needs_defaults_ = true;
  /// The knobs of the setting in hand.
  Parameters current_;
  std::int64_t timed_ = 0;
  std::string stage_;
};

}  // namespace

std::int64_t screen(Study& study, const Screening& screening, Journal& journal) {
  return Screener(study, screening, journal).run();
}

}  // namespace ladder
