// From a request to inputs in host memory, and what follows from them.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "ladder/call.hpp"
#include "ladder/problem.hpp"

namespace ladder {

/// Parameter values or file names as typed, by key.
using Settings = std::map<std::string, std::string>;

/// The case of a request that brings its own files or sizes.
inline const std::string kCustomCase = "custom";

struct Request {
  std::string problem;
  std::string case_name = kCustomCase;
  Settings settings = {};
  Settings files = {};
  std::uint64_t seed = 1;
  /// The shape is Ladder's own guess, so the problem may refuse it without that being an error.
  bool tentative = false;
  /// The shape may be so small that its answer is trivial, so the check need not prove itself on
  /// it.
  bool edge_case = false;
  /// No input may be made up to go with the files.
  bool only_files = false;
};

Settings to_settings(const Parameters& parameters);

/// The defaults of `declared`, overridden by `settings`.
Parameters with_settings(const std::vector<Parameter>& declared, const Settings& settings);

/// The declaration for the type that its settings name.
const Problem& problem_of(const Request& request);

/// Reads or generates the inputs, and has the problem settle them. `generate` stands in for the
/// problem's own generator.
Instance make_instance(const Request& request, const std::function<void(Instance&)>& generate = {});

/// Uninitialised, except that in-place outputs hold their inputs.
Arrays make_outputs(const Problem& problem, const Instance& instance);

/// What the prepare phase may see: every size, but the data of fixed inputs only.
Call shapes_call(const Problem& problem, const Instance& instance);
/// Likewise with no data at all, and without the optional inputs.
Call shapes_call(const Problem& problem, const Parameters& parameters);
Call host_call(const Problem& problem, const Instance& instance, const Arrays& outputs);

Work work_of(const Problem& problem, const Instance& instance);

/// Covers the inputs and the parameters, which together decide the answer.
std::string digest_of(const Problem& problem, const Instance& instance);

}  // namespace ladder
