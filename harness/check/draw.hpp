// A draw: one set of inputs with its answers, and the check of outputs against them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/deviation.hpp"
#include "check/redraw.hpp"

namespace ladder {

struct Accuracy {
  /// By the problem's own measure, or else the relative error.
  Comparison comparison;
  bool passed = true;
  /// The largest errors of any element. Absent if the answers are not element for element.
  std::optional<double> absolute = {};
  std::optional<double> relative = {};
};

/// Why it did not pass, in a line.
std::string describe_failure(const Comparison& comparison);

struct Draw : Redraw {
  /// As the reference gave them. Kept only for a problem's own `compare`.
  Arrays answers = {};
  /// The answers in the outputs' types, for those outputs that have one.
  Arrays expected = {};
  std::map<std::string, ErrorBound> bounds = {};
};

/// Throws InputError if the answers do not suit the problem's check.
Draw make_draw(const Problem& problem, Redraw inputs, Arrays answers);

/// Sets the draws' bounds afresh, now that each can go by the sizes of the others' answers.
void share_scales(const Problem& problem, std::vector<Draw>& draws);

/// Checks outputs that are in host memory.
Accuracy judge(const Problem& problem, const Draw& draw, const Arrays& outputs);

/// The same verdict, sooner when it is no.
bool accepts(const Problem& problem, const Draw& draw, const Arrays& outputs);

/// The default check, for outputs in any memory. `deviation` compares an output with its answer,
/// and `fetch` brings it to the host if there is something to say about it.
Accuracy judge_elements(const Draw& draw,
                        const std::function<Deviation(const std::string&)>& deviation,
                        const std::function<Array(const std::string&)>& fetch);

}  // namespace ladder
