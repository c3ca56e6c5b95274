// ladder._core: loads a study's module, adds Python's declarations to it, and runs its commands.
#include <dlfcn.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "array.hpp"
#include "callback.hpp"
#include "core/text.hpp"
#include "declarations.hpp"
#include "kernel.hpp"

namespace ladder::python {
namespace {

/// It is never unloaded: CUDA has work to do at exit.
const Module& load_module(const std::string& file) {
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* const found = library != nullptr ? dlsym(library, "ladder_module") : nullptr;
  if (found == nullptr) throw InputError(dlerror());
  const auto& module = *static_cast<const Module*>(found);
  if (module.interface != std::string_view(LADDER_INTERFACE))
    throw InputError(
        file +
        " and this Python package are from different versions of Ladder; build both from one");
  return module;
}

void add_python_variant(const Module& module, const std::string& problem,
                        const nb::object& declared) {
  const auto wanted = attribute<std::vector<std::string>>(declared, "types");
  std::vector<std::string> types;
  for (const Problem& typed : module.all_problems()) {
    if (typed.name != problem) continue;
    if (typed.element) types.push_back(typed.element->name());
    if (wanted.empty() || (typed.element && contains(wanted, types.back())))
      module.add_variant(variant_from(module, typed, declared));
  }
  for (const std::string& type : wanted) {
    if (!contains(types, type)) throw unknown_name("type of " + problem, type, types);
  }
}

void keep_problems(const Module& module, const std::set<std::string>& names) {
  for (const std::string& name : names) named(module.all_problems(), name, "problem");
  module.keep_problems(names);
}

int run(const Module& module, const std::vector<std::string>& words, const nb::object& self) {
  std::optional<Checkout> checkout;
  if (const nb::object given = self.attr("checkout"); !given.is_none())
    checkout = {nb::cast<std::string>(given[0]), nb::cast<bool>(given[1])};
  return module.run(
      {.command = attribute<std::vector<std::string>>(self, "command"),
       .bare_command = attribute<std::vector<std::string>>(self, "bare_command"),
       .identity = attribute<std::string>(self, "identity"),
       .checkout = checkout,
       .fork = [fork = kept(self.attr("fork"))] { return nb::cast<int>(call(fork)); }},
      words);
}

}  // namespace
}  // namespace ladder::python

NB_MODULE(_core, core) {
  using namespace ladder;
  using namespace ladder::python;
  nb::set_leak_warnings(false);  // The registry keeps its functions for good.
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const InputError& error) {
      PyErr_SetString(nb::module_::import_("ladder._errors").attr("InputError").ptr(),
                      error.what());
    }
  });
  bind_array(core);
  bind_kernel(core);
  nb::class_<Module>(core, "Module")
      .def_static("load", load_module, nb::rv_policy::reference)
      .def("keep_problems", keep_problems)
      .def("add_problem",
           [](const Module& module, const nb::object& declared, const std::string& type) {
             module.add_problem(problem_from(declared, type));
           })
      .def("add_sources",
           [](const Module& module, const std::string& build,
              const std::map<std::string, std::string>& texts) {
             std::vector<SourceText> files;
             files.reserve(texts.size());
             for (const auto& [path, text] : texts) files.push_back({path, text});
             module.add_sources(build, files);
           })
      .def("add_variant", add_python_variant)
      .def("add_include_folder",
           [](const Module& module, const std::string& folder) {
             module.add_include_folder(folder);
           })
      .def("run", run);
}
