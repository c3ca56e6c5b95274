#include "check/jitter.hpp"

namespace ladder {
namespace {

/// Outputs that differ by more may be two right answers, and say nothing about a third.
constexpr double kMostRounding = 1e-3;

const std::byte* output_in(const Arena& arena, const std::string& name) {
  return static_cast<const std::byte*>(arena.call().outputs.at(name).data);
}

}  // namespace

Accuracy Jitter::verdict(Gpu& gpu, const Arena& arena, const Draw& draw,
                         FunctionRef<Accuracy()> judge) {
  const double apart = kept_.empty() ? INFINITY : distance(gpu, arena, draw);
  if (passed_ && apart <= 2 * widest_) return *passed_;
  Accuracy accuracy = judge();
  if (!accuracy.passed) return accuracy;
  if (std::isfinite(apart)) widest_ = apart;
  // Most variants give the same bits every time, and never come here twice.
  if (passed_ && kept_.empty()) keep(gpu, arena, draw);
  passed_ = accuracy;
  return accuracy;
}

double Jitter::distance(Gpu& gpu, const Arena& arena, const Draw& draw) const {
  Deviation all;
  for (const auto& [name, field, facts] : draw.parts) {
    const Array& answer = draw.expected.at(name);
    const double scale = facts.typical_size;
    all.merge(gpu.deviation({field,
                             answer.type().bytes,
                             answer.size(),
                             {kMostRounding * scale, kMostRounding, scale},
                             output_in(arena, name),
                             kept_.at(name).get()}));
  }
  return all.first_wrong == Deviation::kNone ? all.relative : INFINITY;
}

void Jitter::keep(Gpu& gpu, const Arena& arena, const Draw& draw) {
  std::size_t bytes = 0;
  for (const auto& [name, answer] : draw.expected) bytes += answer.bytes();
  if (bytes > gpu.free_bytes() / 8) return;
  for (const auto& [name, answer] : draw.expected) {
    kept_[name] = gpu.allocate(answer.bytes());
    gpu.copy(kept_[name].get(), output_in(arena, name), answer.bytes());
  }
}

}  // namespace ladder
