// The ways to lay ladders out as tables.
#pragma once

#include <string>
#include <vector>

#include "report/families.hpp"
#include "report/table.hpp"

namespace ladder {

/// A row for each step.
Table ladder_table(const Ladder& ladder);

/// Nothing unless it was run with --sustained.
std::optional<Table> sustained_table(const Ladder& ladder);

struct RateOptions {
  /// "work", "flops" or "bytes".
  std::string rate = "work";
  /// Empty for the first peer.
  std::string peer = {};
};

/// For each problem and type, variants against cases, as rates and as shares of a peer's.
std::vector<Table> rate_tables(const std::vector<Ladder>& ladders, const RateOptions& options);

/// The main counters of a step, below its parent's if there are any.
Table counters_beside(const Counters& step, const Counters* parent);

enum class Across { cases, sweeps, cards };

/// Variants down and cases, sweep values or cards across: a table of times and one of speedups.
std::vector<Table> matrix_tables(const std::vector<Ladder>& ladders, Across across);

/// A table for each profiled case, with the times of the ladder that has the same inputs.
std::vector<Table> counter_tables(const std::vector<Source>& sources,
                                  const std::vector<Ladder>& ladders);

/// For each problem, `best` beside its fastest rivals on every shape; then a summary.
std::vector<Table> survey_tables(const std::vector<Ladder>& ladders);
/// That summary, and only the shapes on which `best` does worst.
std::vector<Table> worst_shape_tables(const std::vector<Ladder>& ladders);

/// A row for each problem: the range of `best`'s lead over the fastest peer.
Table headline_table(const std::vector<Ladder>& ladders);

/// Cases against variants, with the geometric mean of each variant's speedups.
std::vector<Table> mean_tables(const std::vector<Ladder>& ladders);

/// For each search of a `tune`, its finalists and which knobs matter; then the winners by case.
std::vector<Table> tuning_tables(const std::vector<Source>& sources);

/// "cublas (TF32)" for a row that computes in a lower precision.
std::string marked_name(const std::string& name, const Row& row);

/// What a reader must know about a step besides its figures.
std::vector<std::string> remarks_on(const Step& step);

/// "peak/post/n=100".
std::string name_of(const Ladder& ladder);

}  // namespace ladder
