#include "core/instance.hpp"

#include <fmt/format.h>

#include "core/default_inputs.hpp"
#include "core/memory.hpp"
#include "core/registry.hpp"
#include "core/shapes.hpp"
#include "core/text.hpp"
#include "ladder/files.hpp"

namespace ladder {
namespace {

void adopt_found(const Parameters& found, Instance& instance) {
  for (const auto& [name, value] : found) {
    if (instance.given.insert(name).second) instance.parameters.set(name, value);
  }
}

void adopt_input(const Problem& problem, const Input& input, Array array,
                 const std::filesystem::path& file, Instance& instance) {
  try {
    if (instance.inputs.contains(input.name))
      throw InputError("input '" + input.name + "' is given twice");
    adopt_shape(problem, input, array.shape(), instance);
    if (!contains(input.types, array.type())) array = array.converted(input.types.back());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
  instance.inputs[input.name] = array;
  instance.files[input.name] = file;
}

void read_input(const Problem& problem, const Input& input, const std::filesystem::path& file,
                Instance& instance) {
  Parameters found;
  adopt_input(problem, input, input.read ? input.read(file, found) : read_npy(file, input.types),
              file, instance);
  adopt_found(found, instance);
}

void read_bundle(const Problem& problem, const Bundle& bundle, const std::filesystem::path& file,
                 Instance& instance) {
  Parameters found;
  const Arrays arrays = bundle.read(file, found);
  adopt_found(found, instance);
  for (const auto& [name, array] : arrays) {
    adopt_input(problem, named(problem.inputs, name, "input"), array, file, instance);
  }
}

void read_inputs(const Problem& problem, const Request& request, Instance& instance) {
  const Settings& files = request.files;
  bool has_bundle = false;
  for (const auto& [name, file] : files) {
    if (find_named(problem.inputs, name)) continue;
    std::vector<std::string> choices = names_of(problem.bundles);
    if (!contains(choices, name)) {
      for (const Input& input : problem.inputs) choices.push_back(input.name);
      throw unknown_name("input", name, choices);
    }
    has_bundle = true;
  }
  for (const Parameter& parameter : problem.parameters) {
    if (parameter.generator_only && instance.given.contains(parameter.name)) {
      throw InputError("'" + parameter.name + "' steers generated inputs, not those from files");
    }
  }
  const auto require_inputs = [&] {
    for (const Input& input : problem.inputs) {
      if (input.optional || files.contains(input.name) || instance.inputs.contains(input.name))
        continue;
      throw InputError(fmt::format("input '{0}' is missing: add --in {0}=FILE", input.name));
    }
  };
  if (!has_bundle) require_inputs();
  for (const Bundle& bundle : problem.bundles) {
    if (files.contains(bundle.name)) read_bundle(problem, bundle, files.at(bundle.name), instance);
  }
  for (const Input& input : problem.inputs) {
    if (files.contains(input.name)) read_input(problem, input, files.at(input.name), instance);
  }
  // A matrix from a file still needs some vector to be timed on.
  if (has_bundle && !request.only_files) generate_inputs(problem, Pattern::uniform, instance);
  require_inputs();
}

void make_inputs(const Problem& problem, const std::function<void(Instance&)>& generate,
                 Instance& instance) {
  double bytes = 0;
  for (const Input& input : problem.inputs) {
    if (input.optional) continue;
    const std::int64_t count = element_count(resolve(input.shape, instance.parameters));
    bytes += static_cast<double>(count) * input.types.front().bytes;
  }
  require_host_memory(bytes);
  if (generate) return generate(instance);
  generate_inputs(problem, Pattern::uniform, instance);
}

bool steers_generator(const Problem& problem, const std::string& name) {
  const Parameter* declared = find_named(problem.parameters, name);
  return declared != nullptr && declared->generator_only;
}

/// Catches a generator or a settle step that disagrees with the declaration.
void validate_inputs(const Problem& problem, const Instance& instance) {
  for (const auto& [name, array] : instance.inputs) {
    const Input& input = named(problem.inputs, name, "input");
    const Shape declared = resolve(input.shape, instance.parameters);
    if (contains(input.types, array.type()) && array.shape() == declared) continue;
    throw InputError(fmt::format("input '{}' was made as {} {}, but is declared as {} {}", name,
                                 array.type().name(), to_string(array.shape()),
                                 input.types.back().name(), to_string(declared)));
  }
  for (const Input& input : problem.inputs) {
    if (input.optional || instance.inputs.contains(input.name)) continue;
    throw InputError("the generator did not make input '" + input.name + "'");
  }
}

}  // namespace

Settings to_settings(const Parameters& parameters) {
  Settings settings;
  for (const auto& [name, value] : parameters) settings[name] = to_string(value);
  return settings;
}

Parameters with_settings(const std::vector<Parameter>& declared, const Settings& settings) {
  Parameters parameters;
  for (const Parameter& parameter : declared) parameters.set(parameter.name, parameter.value);
  for (const auto& [name, text] : settings) {
    parameters.set(name, named(declared, name, "parameter").parse(text));
  }
  return parameters;
}

const Problem& problem_of(const Request& request) {
  const auto type = request.settings.find(kTypeParameter);
  return find_problem(request.problem, type == request.settings.end() ? "" : type->second);
}

Instance make_instance(const Request& request, const std::function<void(Instance&)>& generate) {
  const Problem& problem = problem_of(request);
  Settings settings = request.settings;
  if (request.case_name != kCustomCase && request.files.empty()) {
    settings.merge(to_settings(named(problem.cases, request.case_name, "case").parameters));
  }
  Instance instance{.parameters = with_settings(problem.parameters, settings),
                    .seed = request.seed};
  for (const auto& [name, text] : settings) instance.given.insert(name);

  if (request.files.empty()) {
    make_inputs(problem, generate ? generate : problem.generate, instance);
  } else {
    read_inputs(problem, request, instance);
  }
  if (problem.settle) problem.settle(instance);
  validate_inputs(problem, instance);

  // The inputs are made, so a generator's setting is only worth recording if someone chose it.
  Parameters lasting;
  for (const auto& [name, value] : instance.parameters) {
    if (!steers_generator(problem, name) || settings.contains(name)) lasting.set(name, value);
  }
  instance.parameters = lasting;
  return instance;
}

Arrays make_outputs(const Problem& problem, const Instance& instance) {
  Arrays outputs;
  for (const Output& output : problem.outputs) {
    outputs[output.name] = output.in_place
                               ? instance.inputs.at(output.name).clone()
                               : Array(output.type, resolve(output.shape, instance.parameters));
  }
  return outputs;
}

Call shapes_call(const Problem& problem, const Instance& instance) {
  Call call{.parameters = instance.parameters};
  for (const Input& input : problem.inputs) {
    const auto found = instance.inputs.find(input.name);
    if (found == instance.inputs.end()) {
      call.inputs[input.name] = {.type = input.types.front(), .present = false};
      continue;
    }
    const Array& array = found->second;
    call.inputs[input.name] = {array.type(), array.size(), input.fixed ? array.data() : nullptr};
  }
  for (const Output& output : problem.outputs) {
    const Shape shape = resolve(output.shape, instance.parameters);
    call.outputs[output.name] = {output.type, element_count(shape)};
    if (output.in_place) call.inputs.erase(output.name);
  }
  return call;
}

Call shapes_call(const Problem& problem, const Parameters& parameters) {
  Call call = shapes_call(problem, Instance{.parameters = parameters});
  for (auto& [name, slot] : call.inputs) {
    const Input& input = named(problem.inputs, name, "input");
    if (!input.optional) slot = {slot.type, element_count(resolve(input.shape, parameters))};
  }
  return call;
}

Call host_call(const Problem& problem, const Instance& instance, const Arrays& outputs) {
  Call call = shapes_call(problem, instance);
  for (auto& [name, slot] : call.inputs) {
    if (slot.present) slot.data = instance.inputs.at(name).data();
  }
  for (auto& [name, slot] : call.outputs) slot.data = outputs.at(name).data();
  return call;
}

Work work_of(const Problem& problem, const Instance& instance) {
  const Call call = shapes_call(problem, instance);
  const auto main_size = static_cast<double>(call.outputs.at(problem.outputs.front().name).size);
  Work work = problem.work ? problem.work(instance) : Work{.amount = main_size};
  std::size_t read = 0, written = 0;
  for (const auto& [name, array] : instance.inputs) read += array.bytes();
  for (const auto& [name, slot] : call.outputs) written += slot.size * slot.type.bytes;
  if (work.bytes_read < 0) work.bytes_read = static_cast<double>(read);
  if (work.bytes_written < 0) work.bytes_written = static_cast<double>(written);
  return work;
}

std::string digest_of(const Problem& problem, const Instance& instance) {
  std::string summary;
  for (const auto& [name, array] : instance.inputs) {
    summary += fmt::format("{} {} {} {}\n", name, array.type().name(), to_string(array.shape()),
                           host_memory().digest(array.data(), array.bytes()));
  }
  for (const auto& [name, value] : instance.parameters) {
    if (steers_generator(problem, name)) continue;  // The inputs speak for it.
    summary += fmt::format("{}={}\n", name, to_string(value));
  }
  return fmt::format("{:016x}", host_memory().digest(summary.data(), summary.size()));
}

}  // namespace ladder
