#include "check/solve.hpp"

#include <fmt/format.h>

#include <iostream>
#include <regex>

#include "check/canonical.hpp"
#include "cli/progress.hpp"
#include "cli/selection.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"
#include "io/remarks.hpp"
#include "io/whole_file.hpp"
#include "ladder/choice.hpp"
#include "ladder/files.hpp"
#include "measure/stopwatch.hpp"

namespace ladder {
namespace {

constexpr const char* kCpuThreads = "cpu_threads";

struct Destination {
  const Output* output;
  std::filesystem::path file;
  OutputFormat format;
};

OutputFormat format_for(const Output& output, const std::filesystem::path& file) {
  std::vector<OutputFormat> formats = output.formats;
  formats.insert(formats.begin(), {".npy", [](const auto& path, const Array& array,
                                              const Instance&) { write_npy(path, array); }});
  std::vector<std::string> extensions;
  for (const OutputFormat& format : formats) {
    if (has_extension(file, format.extension)) return format;
    extensions.push_back(format.extension);
  }
  throw InputError(fmt::format("{}: the extension picks the format, and '{}' can be written as {}",
                               file.string(), output.name, join(extensions)));
}

std::vector<Destination> destinations_of(const Options& options, const Problem& problem,
                                         const Request& request) {
  std::vector<Destination> destinations;
  for (const std::string& text : options.outputs) {
    std::smatch parts;
    const bool names_output = std::regex_match(text, parts, std::regex(R"(([\w-]+)=(.*))"));
    const Output& output =
        names_output ? named(problem.outputs, parts.str(1), "output") : problem.outputs.front();
    const std::filesystem::path file = names_output ? parts.str(2) : text;
    require_safe_output(file, request);
    for (const Destination& earlier : destinations) {
      if (weakly_canonical(absolute(earlier.file)) != weakly_canonical(absolute(file))) continue;
      throw InputError(file.string() + " is named by --out twice");
    }
    destinations.push_back({&output, file, format_for(output, file)});
  }
  return destinations;
}

/// `best`, or `cpu_threads` without a GPU. In a study that has neither, the last step that can run.
const Entry& default_entry(const Selection& selection, LazyGpu& gpu) {
  const Entry* chosen = nullptr;
  int chosen_rank = 0;
  for (const Entry& entry : selection.entries) {
    const VariantInfo& info = find_variant(*selection.problem, entry.variant).info;
    const bool on_cpu = info.place == Place::cpu;
    if (info.kind != Kind::step || info.precision != Precision::full ||
        (!on_cpu && gpu.find() == nullptr))
      continue;
    const int rank = info.name == "best" ? 3 : !on_cpu ? 2 : info.name == kCpuThreads ? 1 : 0;
    if (rank < chosen_rank) continue;
    chosen = &entry;
    chosen_rank = rank;
  }
  if (chosen == nullptr) throw InputError("no variant of this problem can run on this machine");
  return *chosen;
}

/// Whether `entry` chooses, and the cores would be done in `head_start` and the time of the copies.
bool is_job_for_cpu(const Problem& problem, const Entry& entry, const Instance& instance,
                    double head_start) {
  const Variant& variant = find_variant(problem, entry.variant);
  const Call shapes = shapes_call(problem, instance);
  const auto is_threads = [](const Variant* other) { return other->info.name == kCpuThreads; };
  return variant.cpu_seconds && entry.knobs.empty() &&
         std::ranges::any_of(variants_of(problem), is_threads) &&
         suits_cpu(shapes, variant.cpu_seconds(shapes) - head_start);
}

/// Opens the GPU only if the job will use it.
Entry choose_entry(const Options& options, const Selection& selection, const Instance& instance,
                   LazyGpu& gpu) {
  // On an H100's host, as the table in docs/files.md shows.
  constexpr double kCudaStartSeconds = 0.3;
  const bool is_named = !options.variants.empty();
  for (const Entry& entry : selection.entries) {
    if (is_job_for_cpu(*selection.problem, entry, instance, is_named ? 0 : kCudaStartSeconds))
      return {kCpuThreads};
  }
  if (!is_named) return default_entry(selection, gpu);
  const Entry& entry = selection.entries.front();
  if (find_variant(*selection.problem, entry.variant).info.place != Place::cpu) gpu.find();
  return entry;
}

void require_one_step(const Selection& selection) {
  if (selection.entries.size() > 1) throw InputError("name one variant");
  const std::string& name = selection.entries.front().variant;
  if (find_variant(*selection.problem, name).info.kind == Kind::demonstration)
    throw InputError("'" + name + "' is a demonstration, known to give wrong answers");
}

std::vector<std::string> description(const Problem& problem, const Instance& instance,
                                     const Arrays& outputs) {
  if (problem.describe) return problem.describe(instance, outputs);
  std::vector<std::string> settings;
  for (const auto& [name, text] : to_settings(instance.parameters))
    settings.push_back(fmt::format("{}={}", name, text));
  return settings.empty() ? settings : std::vector{join(settings)};
}

Arrays solve(const Problem& problem, const Entry& entry, const Instance& instance, LazyGpu& gpu) {
  const Variant& variant = find_variant(problem, entry.variant);
  Progress progress;
  const Setup setup{.knobs = with_settings(variant.info.knobs, entry.knobs),
                    .host_to_host = true,
                    .progress = [&](double done) { progress.show(done, problem.name); }};
  try {
    return solve_with(variant, instance, setup, gpu);
  } catch (const Unsupported& reason) {
    throw InputError(fmt::format("'{}' cannot solve this: {}", entry.variant, reason.what()));
  }
}

Arrays cut_to_length(const Problem& problem, Arrays outputs) {
  for (const Output& output : problem.outputs) {
    if (output.length.empty()) continue;
    const Array whole = outputs.at(output.name);
    Shape shape = whole.shape();
    shape.at(0) = used_rows(output, outputs);
    outputs[output.name] =
        Array::over(whole.type(), shape, {std::make_shared<Array>(whole), whole.data()});
  }
  return outputs;
}

/// All or none, so that a failure leaves no mix of old and new outputs.
void write_outputs(const std::vector<Destination>& destinations, const Arrays& outputs,
                   const Instance& instance) {
  WholeFiles files;
  for (const Destination& destination : destinations) {
    files.add(destination.file, [&](const std::filesystem::path& path) {
      destination.format.write(path, outputs.at(destination.output->name), instance);
    });
  }
  files.commit();
}

}  // namespace

int solve_command(const Options& options) {
  const Selection selection = select_one_case(options);
  const Problem& problem = *selection.problem;
  Request request = selection.points.front().request;
  request.only_files = true;
  if (options.inputs.empty() && !problem.inputs.empty()) {
    throw InputError(
        fmt::format("solve needs files: add --in {}=FILE", problem.inputs.front().name));
  }
  if (!options.variants.empty()) require_one_step(selection);
  const std::vector<Destination> destinations = destinations_of(options, problem, request);

  const Stopwatch stopwatch;
  Remarks remarks;
  const Instance instance = make_instance(request);
  const double read = stopwatch.seconds();
  LazyGpu gpu;
  const Entry entry = choose_entry(options, selection, instance, gpu);
  const double started = stopwatch.seconds();
  const Arrays outputs = cut_to_length(problem, solve(problem, entry, instance, gpu));
  const double solved = stopwatch.seconds();
  write_outputs(destinations, outputs, instance);

  for (const auto& lines : {remarks.lines, description(problem, instance, outputs)}) {
    for (const std::string& line : lines) std::cerr << line << '\n';
  }
  std::cerr << fmt::format(
      "reading {:.3f} s, starting {:.3f} s, solving {:.3f} s, writing {:.3f} s\n", read,
      started - read, solved - started, stopwatch.seconds() - solved);
  for (const Destination& destination : destinations) {
    const std::string& name = destination.output->name;
    std::cout << fmt::format("{}: {} {} from {}\n", destination.file.string(), name,
                             to_string(outputs.at(name).shape()), entry.variant);
  }
  return kExitFine;
}

}  // namespace ladder
