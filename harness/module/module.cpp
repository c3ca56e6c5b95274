#include "module/module.hpp"

#include <deque>

#include "cli/command_line.hpp"
#include "core/kernel_build.hpp"
#include "core/registry.hpp"

namespace ladder {
namespace {

int run_words(std::vector<std::string> words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) arguments.push_back(word.data());
  return run_command_line(static_cast<int>(arguments.size()), arguments.data());
}

int run_as(const Self& interpreter, std::vector<std::string> words) {
  self() = interpreter;
  self().main = [name = words.front()](const std::vector<std::string>& command) {
    return run_words(followed_by({name}, command));
  };
  return run_words(std::move(words));
}

void add_sources(const std::string& build, std::vector<SourceText> files) {
  static std::deque<std::string> kept;
  for (SourceText& file : files) {
    file.path = kept.emplace_back(file.path);
    file.text = kept.emplace_back(file.text);
  }
  AddSources{build, std::move(files)};
}

void add_include_folder(const std::string& folder) {
  kernel_build().includes.insert(kernel_build().includes.begin(), folder);
}

}  // namespace
}  // namespace ladder

const ladder::Module ladder_module = {
    .interface = LADDER_INTERFACE,
    .all_problems = ladder::all_problems,
    .keep_problems = ladder::keep_problems,
    .add_problem = [](ladder::Problem problem) { ladder::AddProblem{std::move(problem)}; },
    .add_variant = ladder::append_variant,
    .add_sources = ladder::add_sources,
    .add_include_folder = ladder::add_include_folder,
    .signature_of = ladder::signature_of,
    .launch_kernel = ladder::launch_kernel,
    .run = ladder::run_as};
