#pragma once

#include <cstddef>
#include <vector>

#include "cli/progress.hpp"
#include "cli/selection.hpp"

namespace ladder {

/// Runs selected cases one worker at a time, carrying from each to the next how long launches took.
class CaseRunner {
 public:
  /// `ceilings` gets those of the tensor cores, as rows come to need them.
  CaseRunner(const Options& options, const std::vector<Selection>& selections,
             Ceilings* ceilings = nullptr);

  std::vector<Row> run(Task task, const Selection& selection, const Point& point);
  /// Launches a case only so that the budget of larger ones can go by it.
  void pace(const Selection& selection, const Point& point);

 private:
  std::vector<Row> run(Task task, const Selection& selection, const Point& point,
                       const std::string& remark);

  const Options& options_;
  Ceilings* ceilings_;
  Effort effort_;
  std::size_t total_ = 0;
  std::size_t done_ = 0;
  std::map<std::string, History> history_by_problem_;
  /// The problem and the label of each entry that has been run.
  std::set<std::pair<std::string, std::string>> met_;
  Progress progress_;
};

}  // namespace ladder
