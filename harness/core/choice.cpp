#include "ladder/choice.hpp"

#include <algorithm>
#include <cmath>
#include <exception>

#include "core/text.hpp"

namespace ladder {

double smooth_maximum(double first, double second, double third) {
  return std::cbrt(first * first * first + second * second * second + third * third * third);
}

std::function<double(const Card&)> streaming_estimate(CostName stem, const StreamingWork& work) {
  return [=](const Card& card) {
    const auto each = [&](const char* part) { return cost(card, stem, part); };
    // Bandwidth grows with the card, so its costs are for one multiprocessor.
    const double memory =
        (work.bytes * each(".byte") + work.items * each(".item")) / card.multiprocessors;
    const double throughput = std::ceil(work.blocks / card.multiprocessors) *
                              (each(".block") + work.rounds * each(".round"));
    return each(".launch") + smooth_maximum(memory, throughput, work.rounds * each(".wait"));
  };
}

std::string wanted_method(const Setup& setup) {
  return setup.knobs.contains(kChoiceKnob) ? setup.knobs.text(kChoiceKnob) : kQuickest;
}

void try_quickest(const std::vector<MethodEstimate>& estimates, const Setup& setup,
                  FunctionRef<void(std::size_t)> attempt) {
  const std::string wanted = wanted_method(setup);
  std::vector<std::pair<double, std::size_t>> ranking;
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    if (wanted == kQuickest || (estimates[i].name + "/").starts_with(wanted + "/"))
      ranking.emplace_back(estimates[i].microseconds(setup.card), i);
  }
  std::ranges::sort(ranking);
  std::exception_ptr first_refusal;
  for (const auto& [microseconds, i] : ranking) {
    try {
      return attempt(i);
    } catch (const Unsupported&) {
      if (!first_refusal) first_refusal = std::current_exception();
    }
  }
  if (first_refusal) std::rethrow_exception(first_refusal);
  throw Unsupported("it has no method '" + wanted + "' for this shape, only " +
                    join(names_of(estimates)));
}

bool suits_cpu(const Call& shapes, double cpu_seconds) {
  // A run on the card from pageable host memory: its copies, launch and wait, and its bytes.
  constexpr double kRoundTripSeconds = 20e-6, kBusBytesPerSecond = 20e9;
  double bytes = 0;
  for (const auto* slots : {&shapes.inputs, &shapes.outputs}) {
    for (const auto& [name, slot] : *slots) {
      if (slot.data == nullptr) bytes += static_cast<double>(slot.size) * slot.type.bytes;
    }
  }
  return cpu_seconds < kRoundTripSeconds + bytes / kBusBytesPerSecond;
}

}  // namespace ladder
