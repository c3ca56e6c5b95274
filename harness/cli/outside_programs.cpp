// The two commands through which a program outside Ladder runs a case and is checked.
#include "cli/outside_programs.hpp"

#include <fmt/format.h>

#include <iostream>

#include "check/answers.hpp"
#include "check/arena.hpp"
#include "check/proof.hpp"
#include "cli/peer_rows.hpp"
#include "cli/selection.hpp"
#include "core/shapes.hpp"
#include "core/text.hpp"
#include "io/whole_file.hpp"
#include "ladder/files.hpp"
#include "results/json.hpp"
#include "worker/rows.hpp"

namespace ladder {
namespace {

Array read_output(const Output& output, const std::string& file, const Instance& instance) {
  Array array = read_npy(file, {output.type});
  const Shape shape = resolve(output.shape, instance.parameters);
  try {
    if (array.shape() == shape) return array;
    // What `solve` writes of such an output stops at its length.
    if (!output.length.empty() && array.shape().size() == shape.size() && array.shape() < shape &&
        std::equal(shape.begin() + 1, shape.end(), array.shape().begin() + 1)) {
      Array whole(output.type, shape);
      host_memory().fill(whole.data(), kPoisons.front().byte, whole.bytes());
      host_memory().copy(whole.data(), array.data(), array.bytes());
      return whole;
    }
    throw InputError(fmt::format("its shape is {}, but '{}' must be {}", to_string(array.shape()),
                                 output.name, to_string(shape)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file, error.what()));
  }
}

/// What a program needs to know in order to run the case.
Json describe_case(const Problem& problem, const Request& request, const Instance& instance) {
  const Row row = case_row(request, instance);
  Json description = {{"problem", row.problem},  {"case", row.case_name},
                      {"seed", request.seed},    {"parameters", row.parameters},
                      {"clock", row.clock},      {"digest", row.digest},
                      {"inputs", Json::object()}};
  for (const Input& input : problem.inputs) {
    if (instance.inputs.contains(input.name))
      description["inputs"][input.name]["fixed"] = input.fixed;
  }
  for (const Output& output : problem.outputs) {
    description["outputs"][output.name] = {{"type", output.type.name()},
                                           {"shape", resolve(output.shape, instance.parameters)}};
  }
  return description;
}

}  // namespace

int inputs_command(const Options& options) {
  const Selection selection = select_one_case(options);
  const Request& request = selection.points.front().request;
  const Instance instance = make_instance(request);
  const std::filesystem::path folder = options.out;
  make_folder(folder);
  for (const auto& [name, array] : instance.inputs)
    require_safe_output(folder / (name + ".npy"), request);
  for (const auto& input : instance.inputs) {
    const std::filesystem::path file = folder / (input.first + ".npy");
    write_whole(file, [&](const std::filesystem::path& path) { write_npy(path, input.second); });
    std::cout << file.string() << '\n';
  }
  const std::filesystem::path file = folder / "case.json";
  write_whole_text(file, dump(describe_case(*selection.problem, request, instance), 2) + "\n");
  std::cout << file.string() << '\n';
  return kExitFine;
}

int check_outside_output(const Options& options) {
  if (!options.variants.empty())
    throw InputError("--output checks files, so it takes no --variant");
  const Selection selection = select_one_case(options);
  const Problem& problem = *selection.problem;
  const Request& request = selection.points.front().request;
  const Settings files = parse_pairs(options.outputs, "--output");
  for (const auto& [name, file] : files) named(problem.outputs, name, "output");
  for (const Output& output : problem.outputs) {
    if (files.contains(output.name)) continue;
    throw InputError(fmt::format("every output is checked: add --output {}=FILE", output.name));
  }

  if (!options.out.empty()) require_writable(options.out);

  const Instance instance = make_instance(request);
  Arrays outputs;
  for (const Output& output : problem.outputs) {
    outputs[output.name] = read_output(output, files.at(output.name), instance);
  }
  LazyGpu gpu;
  const Draw draw = make_draw(problem, {instance}, compute_answers(problem, instance, gpu));
  if (const auto weakness = accepted_blank(problem, draw)) throw WeakCheck(*weakness);
  const Accuracy accuracy = judge(problem, draw, outputs);
  const Comparison& comparison = accuracy.comparison;
  Row row = case_row(request, instance);
  row.status = accuracy.passed ? Status::ok : Status::wrong;
  row.reason = accuracy.passed ? "" : describe_failure(comparison);
  record_errors(accuracy, row);
  if (!options.times.empty()) record_peer(row, options.times, request.seed, options.out);

  std::cout << fmt::format(
      "{}/{}: {}, {}\n", row.problem, row.case_name, to_string(row.status),
      accuracy.passed ? describe_failure({comparison.error, comparison.tolerance}) : row.reason);
  return accuracy.passed ? kExitFine : kExitFailed;
}

}  // namespace ladder
