// The two commands through which a program outside Ladder runs a case and is checked.
#include "cli/outside_programs.hpp"

#include <fmt/format.h>

#include <iostream>

#include "check/compare.hpp"
#include "check/solve.hpp"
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
  const Array array = read_npy(file);
  const Shape shape = resolve(output.shape, instance.parameters);
  try {
    if (array.shape() == shape) return array.converted(output.type);
    throw InputError(fmt::format("its shape is {}, but '{}' must be {}", to_string(array.shape()),
                                 output.name, to_string(shape)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file, error.what()));
  }
}

/// What a peer needs in order to run the case, and to write a row for it.
Json describe_case(const Problem& problem, const Request& request, const Instance& instance) {
  const Json row = case_row(request, instance);
  Json description = {{"seed", request.seed}, {"inputs", Json::array()}};
  for (const char* key : {"problem", "case", "parameters", "clock", "digest", "work", "work_unit",
                          "bytes_read", "bytes_written"}) {
    description["row"][key] = row[key];
  }
  for (const Input& input : problem.inputs) {
    if (!instance.inputs.contains(input.name)) continue;
    description["inputs"].push_back({{"name", input.name}, {"fixed", input.fixed}});
  }
  for (const Output& output : problem.outputs) {
    description["outputs"].push_back({{"name", output.name},
                                      {"type", output.type.name()},
                                      {"shape", resolve(output.shape, instance.parameters)}});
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

  const Instance instance = make_instance(request);
  Arrays outputs;
  for (const Output& output : problem.outputs) {
    outputs[output.name] = read_output(output, files.at(output.name), instance);
  }
  LazyGpu gpu;
  const Comparison comparison =
      compare_outputs(problem, instance, outputs, compute_answers(problem, instance, gpu));
  const std::string status = to_string(comparison.passed() ? Status::ok : Status::wrong);
  if (options.json) {
    std::cout << dump({{"status", status},
                       {"reason", comparison.passed() ? "" : describe_failure(comparison)},
                       {"error", comparison.error},
                       {"tolerance", comparison.tolerance}});
  } else {
    const Comparison shown =
        comparison.passed() ? Comparison{comparison.error, comparison.tolerance} : comparison;
    std::cout << fmt::format("{}/{}: {}, {}", problem.name, request.case_name, status,
                             describe_failure(shown));
  }
  std::cout << '\n';
  return comparison.passed() ? kExitFine : kExitFailed;
}

}  // namespace ladder
