// The phase with which a survey spares itself the variants that cannot win.
#include <fmt/format.h>

#include "worker/phases.hpp"

namespace ladder {
namespace {

/// A survey does not time a variant that is this many times slower than another of ours.
constexpr double kOutclassed = 3;

std::optional<std::string> why_beaten(const Candidate& one, const Candidate& other) {
  if (one.variant == other.variant && one.launch_us > other.launch_us) {
    return "another of its settings is faster";
  }
  const auto is_ours = [](const Candidate& c) { return c.variant->info.kind == Kind::step; };
  if (!is_ours(one) || !is_ours(other) || one.entry->variant == kBest ||
      one.launch_us <= kOutclassed * other.launch_us) {
    return {};
  }
  return fmt::format("it takes over {} times as long as {}", kOutclassed, other.entry->label());
}

}  // namespace

void prepare_and_screen(Trial& trial) {
  trial.channel.stage("preparing");
  for (Candidate& newcomer : trial.candidates) {
    trial.prepare(newcomer);
    take_pace(trial, newcomer);
    for (Candidate& one : trial.active()) {
      for (const Candidate& other : trial.active()) {
        const auto reason = one.runner ? why_beaten(one, other) : std::nullopt;
        if (!reason) continue;
        one.row.skipped_for = kForSlowness;
        trial.retire(one, Status::skipped, *reason);
      }
    }
  }
}

}  // namespace ladder
