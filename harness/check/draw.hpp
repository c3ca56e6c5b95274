// A draw: one set of inputs with its answers, and the check of outputs against them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "check/redraw.hpp"
#include "check/tolerance.hpp"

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

/// What has one tolerance: an output, or one field of an output of structs.
struct CheckedPart {
  std::string output;
  Field field;
  ToleranceFacts facts;
};

struct Draw : Redraw {
  /// As the reference gave them. Kept only for a problem's own `compare`.
  Arrays answers = {};
  /// The answers in the outputs' types and in canonical form, or none if they are not like outputs.
  Arrays expected = {};
  std::vector<CheckedPart> parts = {};
};

/// All the facts but the sizes of the answers.
ToleranceFacts tolerance_facts(const Problem& problem, const Instance& instance, Type type,
                               std::int64_t elements);

/// Throws InputError if the answers do not suit the problem's check.
Draw make_draw(const Problem& problem, Redraw inputs, Arrays answers);

/// Lets each draw's tolerance go by the sizes of the others' answers.
void share_scales(std::vector<Draw>& draws);

/// Checks outputs that are in host memory.
Accuracy judge(const Problem& problem, const Draw& draw, const Arrays& outputs,
               Precision precision = Precision::full);

/// The same verdict, sooner when it is no.
bool accepts(const Problem& problem, const Draw& draw, const Arrays& outputs);

/// Compares part of the named output with its answer. The pair lacks only their addresses.
using FindDeviation = std::function<Deviation(const std::string& output, ArrayPair pair)>;

/// The default check, for outputs in any memory. `fetch` brings one to the host if there is
/// something to say about it.
Accuracy judge_elements(const Problem& problem, const Draw& draw, Precision precision,
                        const FindDeviation& deviation,
                        const std::function<Array(const std::string&)>& fetch);

}  // namespace ladder
