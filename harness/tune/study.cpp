#include "tune/study.hpp"

#include <fmt/format.h>

#include "compile/sources.hpp"
#include "core/kernel_name.hpp"
#include "core/program_digest.hpp"
#include "core/self.hpp"
#include "core/text.hpp"

namespace ladder {
namespace {

/// Counting takes about a second for each five million.
constexpr Space::Index kMostToCount = 1 << 21;

std::int64_t count_valid(const Study& study) {
  const Space::Index size = study.space.grid().size();
  if (!study.variant->info.constraint) return static_cast<std::int64_t>(size);
  if (size > kMostToCount) return 0;
  const auto allows = study.space.constraint_on(study.record.parameters);
  std::int64_t count = 0;
  for (Space::Index index = 0; index < size; ++index) count += allows(index) ? 1 : 0;
  return count;
}

}  // namespace

Entry Study::entry_at(const Parameters& knobs) const {
  Entry entry = job.entries.front();
  if (to_settings(knobs) == to_settings(space.defaults())) return entry;
  entry.knobs.merge(to_settings(knobs));
  entry.swept_knobs = knobs;
  return entry;
}

std::vector<const Attempt*> Study::ranking() const {
  std::vector<const Attempt*> timed;
  for (const Attempt& attempt : record.attempts) {
    if (attempt.ending == Ending::timed) timed.push_back(&attempt);
  }
  std::ranges::stable_sort(timed, {}, &Attempt::us);
  return timed;
}

bool Study::is_like(const Study& other) const {
  return variant == other.variant &&
         &problem_of(job.requests.front()) == &problem_of(other.job.requests.front());
}

void describe_search(Study& study, const Context& machine) {
  const Request& request = study.job.requests.front();
  const Instance instance = make_instance(request);
  SearchRecord& record = study.record = {.problem = request.problem,
                                         .case_name = request.case_name,
                                         .variant = study.variant->info.name,
                                         .parameters = instance.parameters,
                                         .sweep = study.job.swept_parameters};
  for (const auto& [name, text] : request.settings) record.settings.set(name, text);
  record.size = count_valid(study);

  const Parameters defaults = study.space.all_knobs({});
  std::string identity =
      fmt::format("{} {} {} {} {} {} {}", program_digest(), machine.gpu.value_or(machine.cpu),
                  study.job.cold, record.problem, record.variant,
                  digest_of(problem_of(request), instance), sweep_suffix(defaults));
  identity += self().identity;
  for (const KernelSource& source : study.variant->info.kernels) {
    identity += fmt::format(" {}", kernel_file(*study.variant, source).digest);
    for (const auto& [name, value] : compiled_knobs(source, defaults)) {
      if (!contains(record.compiled, name)) record.compiled.push_back(name);
    }
  }
  record.fingerprint = fmt::format("{:016x}", text_digest(identity));
}

}  // namespace ladder
