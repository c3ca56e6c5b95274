#include "worker/rows.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "compile/compilation.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"
#include "core/variant_code.hpp"

namespace ladder {

Row case_row(const Request& request, const Instance& instance) {
  const Problem& problem = problem_of(request);
  const Case* const declared = find_named(problem.cases, request.case_name);
  const Work work = work_of(problem, instance);
  return {.problem = problem.name,
          .case_name = request.case_name,
          .parameters = instance.parameters,
          .clock = to_string(declared != nullptr ? declared->clock : Clock::wall),
          .digest = digest_of(problem, instance),
          .work = work.amount,
          .work_unit = work.unit,
          .bytes_read = work.bytes_read,
          .bytes_written = work.bytes_written};
}

Row entry_row(Row row, const Variant& variant, const Entry& entry) {
  const VariantInfo& info = variant.info;
  for (const auto& [name, value] : entry.swept_knobs) row.sweep.set(name, value);
  row.name = row.problem + "/" + info.name + "/" + row.case_name + sweep_suffix(row.sweep);
  row.variant = info.name;
  row.parent = info.parent;
  row.change = info.change;
  row.techniques = info.techniques;
  row.role = role_of(info);
  row.precision = to_string(info.precision);
  row.knobs = with_settings(info.knobs, entry.knobs);
  std::vector<std::string> chosen;
  for (const auto& [name, text] : entry.knobs) {
    if (!entry.swept_knobs.contains(name)) chosen.push_back(join({name, text}, "="));
  }
  row.note = join(chosen);
  const VariantCode& code = code_of(variant);
  row.code = fmt::format("{:016x}", code.digest + digest_of_compiled(variant, row.knobs));
  for (const SourceText* file : code.files) row.sources.emplace_back(file->path);
  if (info.flops) row.flops = info.flops(row.parameters);
  return row;
}

double cost_of(const Row& row, const VariantInfo& info) {
  return info.cost ? info.cost(row.parameters) : row.work;
}

void record_errors(const Accuracy& accuracy, Row& row) {
  const bool replaces = !row.tolerance || (!accuracy.passed && row.role != "demonstration");
  // An error that is not finite is held as none, and is worse than any other.
  const auto keep_worse = [&](std::optional<double>& held, std::optional<double> error) {
    if (error && !std::isfinite(*error)) error.reset();
    const bool worse = replaces || !error || (held && *error > *held);
    if (worse) held = error;
    return worse;
  };
  if (keep_worse(row.error, accuracy.comparison.error)) {
    row.tolerance = std::min(accuracy.comparison.tolerance, std::numeric_limits<double>::max());
  }
  keep_worse(row.absolute_error, accuracy.absolute);
  keep_worse(row.relative_error, accuracy.relative);
}

std::string range_name(const Row& row) {
  return row.problem + "." + row.variant + "." + row.case_name;
}

}  // namespace ladder
