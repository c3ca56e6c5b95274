#include "worker/rows.hpp"

#include "core/registry.hpp"
#include "core/text.hpp"

namespace ladder {

Row case_row(const Request& request, const Instance& instance) {
  const Problem& problem = find_problem(request.problem);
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

Row entry_row(Row row, const VariantInfo& info, const Entry& entry) {
  for (const auto& [name, value] : entry.swept_knobs) row.sweep.set(name, value);
  row.name = row.problem + "/" + info.name + "/" + row.case_name + sweep_suffix(row.sweep);
  row.variant = info.name;
  row.parent = info.parent;
  row.change = info.change;
  row.techniques = info.techniques;
  row.role = role_of(info);
  row.knobs = with_settings(info.knobs, entry.knobs);
  std::vector<std::string> chosen;
  for (const auto& [name, text] : entry.knobs) {
    if (!entry.swept_knobs.contains(name)) chosen.push_back(join({name, text}, "="));
  }
  row.note = join(chosen);
  if (info.flops) {
    const Flops flops = info.flops(row.parameters);
    row.fp32_flops = flops.fp32;
    row.fp64_flops = flops.fp64;
  }
  return row;
}

std::string range_name(const Row& row) {
  return row.problem + "." + row.variant + "." + row.case_name;
}

}  // namespace ladder
