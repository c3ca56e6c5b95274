#include "check/proof.hpp"

#include <fmt/format.h>

#include "check/arena.hpp"
#include "core/memory.hpp"
#include "measure/stopwatch.hpp"

namespace ladder {
namespace {

constexpr int kMostBoldRedraws = 8;
constexpr double kSecondsOfProbes = 0.25;

/// A check that throws on nonsense has rejected it.
bool passes(const Problem& problem, const Draw& draw, const Arrays& outputs) {
  try {
    return accepts(problem, draw, outputs);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception&) {
    return false;
  }
}

bool varies(const Output& output, const Draw& draw) {
  const auto answer = draw.expected.find(output.name);
  return !output.constant && (answer == draw.expected.end() || answer->second.size() > 0);
}

/// The first output whose timed answer passes on every other draw.
const Output* unchanging_output(const Problem& problem, const std::vector<Draw>& draws) {
  const Draw& timed = draws.front();
  if (timed.expected.empty()) return nullptr;  // There is none to try.
  for (const Output& output : problem.outputs) {
    const auto accepts_stale = [&](const Draw& draw) {
      Arrays outputs = draw.expected;
      outputs[output.name] = timed.expected.at(output.name);
      return draw.expected.empty() || passes(problem, draw, outputs);
    };
    if (varies(output, timed) && std::all_of(draws.begin() + 1, draws.end(), accepts_stale)) {
      return &output;
    }
  }
  return nullptr;
}

}  // namespace

std::optional<std::string> accepted_blank(const Problem& problem, const Draw& draw) {
  Arrays outputs = make_outputs(problem, draw.instance);
  std::vector<Array> blanks;
  for (const Output& output : problem.outputs) {
    if (varies(output, draw) || !draw.expected.contains(output.name)) {
      blanks.push_back(outputs[output.name]);
    } else {
      outputs[output.name] = draw.expected.at(output.name);
    }
  }
  if (blanks.empty()) return {};
  for (const Poison& poison : kPoisons) {
    for (const Array& blank : blanks) host_memory().fill(blank.data(), poison.byte, blank.bytes());
    if (!passes(problem, draw, outputs)) continue;
    return fmt::format(
        "the check accepts outputs that are all {}, so it would pass a variant that does nothing. "
        "Give it files, a range or a generator on which the answers mean something, tighten the "
        "tolerance, or mark the output constant if it is",
        poison.description);
  }
  return {};
}

std::vector<Draw> with_new_draws(const Problem& problem, const Request& request, Draw timed,
                                 const DrawMaker& make) {
  std::vector<Draw> draws = {std::move(timed)};
  const Instance instance = draws.front().instance;
  const auto add = [&](int number) {
    auto draw = make(number, [&] { return redraw(problem, request, instance, number); });
    if (draw) draws.push_back(*std::move(draw));
  };
  const int usual = usual_redraws(problem, request, instance);
  for (int number = 0; number < usual; ++number) add(number);
  // A mix of two draws might break the rules that a problem's own perturb keeps.
  if (draws.size() > 1 && !problem.perturb) {
    auto draw = make(kNudgedRedraw,
                     [&] { return std::optional(nudged(problem, instance, draws[1].instance)); });
    if (draw) draws.insert(draws.begin() + 1, *std::move(draw));  // Straight after the timed one.
  }
  const Stopwatch stopwatch;
  for (int done = 0; done < useful_probes(problem, request, instance);) {
    add(kFirstProbe + done++);
    if (stopwatch.seconds() * (done + 1) / done > kSecondsOfProbes) break;
  }
  share_scales(draws);
  if (usual == 0 || request.edge_case) return draws;

  for (int bold = 0; const Output* output = unchanging_output(problem, draws); ++bold) {
    if (bold == kMostBoldRedraws) {
      throw WeakCheck(fmt::format(
          "the check accepts one answer for '{}' on every draw of the inputs, so it would pass a "
          "variant that keeps its first answer. Give the problem a perturb that changes the "
          "answer, "
          "tighten the tolerance, or mark the output constant if it is",
          output->name));
    }
    add(kFirstBoldRedraw + bold);
  }
  return draws;
}

}  // namespace ladder
