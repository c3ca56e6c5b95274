#include "cli/run_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "ladder/errors.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

bool has_findings(const Results& results) {
  return !results.counters.empty() || !results.searches.empty() ||
         std::ranges::any_of(results.rows,
                             [](const Row& row) { return row.status != Status::skipped; });
}

bool holds_findings(const fs::path& file) {
  if (!is_regular_file(file) || fs::is_empty(file)) return false;
  try {
    return has_findings(read_results(file));
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("--out replaces only a results file, and {}. Remove it, or name "
                    "another file",
                    error.what()));
  }
}

/// Not the name of another run's part either.
fs::path unused_name_beside(const fs::path& file) {
  fs::path name = file.string() + ".unfinished";
  for (int number = 2; exists(name); ++number) {
    name = fmt::format("{}.unfinished-{}", file.string(), number);
  }
  return name;
}

}  // namespace

RunFile::RunFile(fs::path file)
    : file_(std::move(file)), has_earlier_findings_(holds_findings(file_)) {}

void RunFile::update(Results& results) {
  // A pipe or a device can take the results only once.
  if (file_.empty() || (exists(file_) && !is_regular_file(file_))) return;
  if (!so_far_) {
    so_far_.emplace(has_earlier_findings_ ? unused_name_beside(file_) : file_);
    if (has_earlier_findings_) {
      std::cerr << fmt::format(
          "The earlier {} stays until this run ends. The rows so far are in {}.\n", file_.string(),
          so_far_->path().string());
    }
  }
  results.context.unfinished = true;
  so_far_->update(results);
}

void RunFile::finish(Results& results) {
  results.context.unfinished = false;
  const bool keeps_earlier = has_earlier_findings_ && !has_findings(results);
  if (!file_.empty() && !keeps_earlier) write_results(file_, results);
  if (so_far_ && has_earlier_findings_) fs::remove(so_far_->path());
  if (!keeps_earlier) return;
  throw InputError("nothing was measured, so the earlier " + file_.string() +
                   " was kept. Remove it, or name another file");
}

}  // namespace ladder
