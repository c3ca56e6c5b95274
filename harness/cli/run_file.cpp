#include "cli/run_file.hpp"

#include <algorithm>

#include "ladder/errors.hpp"
#include "results/results_file.hpp"

namespace ladder {
namespace {

bool has_findings(const Results& results) {
  return !results.counters.empty() || std::ranges::any_of(results.rows, [](const Row& row) {
    return row.status != Status::skipped;
  });
}

bool is_worth_keeping(const std::filesystem::path& file) {
  if (!is_regular_file(file) || std::filesystem::is_empty(file)) return false;
  try {
    return has_findings(read_results(file));
  } catch (const InputError&) {
    return true;  // It may be of a newer schema.
  }
}

}  // namespace

RunFile::RunFile(std::filesystem::path file)
    : file_(std::move(file)), keeping_earlier_(is_worth_keeping(file_)) {}

void RunFile::update(const Results& results) {
  keeping_earlier_ = keeping_earlier_ && !has_findings(results);
  if (!file_.empty() && !keeping_earlier_) write_results(file_, results);
}

void RunFile::require_written() const {
  if (!keeping_earlier_) return;
  throw InputError("nothing was measured, so the earlier " + file_.string() +
                   " was kept. Remove it, or name another file");
}

}  // namespace ladder
