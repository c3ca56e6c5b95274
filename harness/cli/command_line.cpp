#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>
#include <iostream>

#include "cli/benchmark_options.hpp"
#include "cli/commands.hpp"
#include "cli/device.hpp"
#include "core/card_limits.hpp"
#include "core/registry.hpp"
#include "io/interrupt.hpp"
#include "tune/compiler_pool.hpp"
#include "worker/worker.hpp"

namespace ladder {
namespace {

/// Accepts what Ladder's own parameters would, and passes it on in plain digits.
CLI::Validator valid(const Parameter& parameter) {
  const auto check = [parameter](std::string& text) -> std::string {
    try {
      text = to_string(parameter.parse(text));
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  };
  return {check, ""};
}

class CommandLine {
 public:
  explicit CommandLine(const std::string& program)
      : app_("Checks, times and reports ladders of kernel variants.", program) {
    app_.require_subcommand(0, 1);
    add_list();
    add_run();
    add_survey();
    add_tune();
    add_refit();
    add_check();
    add_solve();
    add_inputs();
    add_report();
    add_compare();
    add_profile();
    add_new();
    add("try-device", "", [](const Options&) { return try_device(); })->group("");
    add("compiler", "", [](const Options&) { return run_compiler(); })->group("");
    add("worker", "", [](const Options& options) { return run_worker(options.out); })
        ->group("")
        ->add_option("job", options_.out)
        ->required();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? kExitFine : kExitBadInput;
    }
    if (!limit_to_.empty()) setenv(kLimitVariable, limit_to_.c_str(), 1);
    imposed_limits();  // A wrong name is refused before any work.
    if (options_.device && !options_.dry_run && !options_.list_tests)
      use_only_device(*options_.device);
    if (chosen_ != nullptr) return chosen_(options_);
    std::cerr << app_.help();
    return kExitBadInput;
  }

 private:
  using Command = int (*)(const Options&);

  CLI::App* add(const char* name, const char* help, Command command) {
    return app_.add_subcommand(name, help)->callback([this, command] { chosen_ = command; });
  }

  /// An option that may repeat, and takes one value each time.
  static CLI::Option* repeated(CLI::App* command, const char* name,
                               std::vector<std::string>& values, const char* form,
                               const char* help) {
    return command->add_option(name, values, help)->allow_extra_args(false)->type_name(form);
  }

  void add_one_problem(CLI::App* command) {
    command->add_option("problem", options_.problems, "The problem")->required()->expected(1);
  }

  void add_data_options(CLI::App* command) {
    repeated(command, "--set", options_.settings, "KEY=VALUE", "Set a parameter or a knob");
    repeated(command, "--in", options_.inputs, "NAME=FILE", "Take an input from a file");
  }

  void add_seed(CLI::App* command) {
    command->add_option("--seed", options_.seed, "Seed of the inputs and of the order of rounds")
        ->capture_default_str()
        ->transform(valid({.name = "seed", .value = 0, .minimum = 0}));
  }

  void add_case_options(CLI::App* command) {
    repeated(command, "--case", options_.cases, "GLOB", "Select cases");
    add_data_options(command);
    add_seed(command);
  }

  void add_selectors(CLI::App* command) {
    repeated(command, "--variant", options_.variants, "GLOB", "Select variants");
    add_case_options(command);
  }

  void add_budget(CLI::App* command) {
    command->add_option("--budget", options_.budget_seconds, "Seconds that one launch may take")
        ->capture_default_str()
        ->transform(valid({.name = "budget", .value = 0.0, .minimum = 1e-9}));
  }

  void add_cache(CLI::App* command) {
    command->add_option("--cache", options_.cache, "The state of L2 before a GPU launch")
        ->capture_default_str()
        ->check(CLI::IsMember({"cold", "warm"}));
  }

  void add_device(CLI::App* command) {
    command
        ->add_option_function<int>(
            "--device", [this](int index) { options_.device = index; },
            "The card, from 0, among those that CUDA_VISIBLE_DEVICES leaves")
        ->type_name("N")
        ->transform(valid({.name = "device", .value = 0, .minimum = 0, .maximum = 1'000'000}));
    command
        ->add_option("--limit-to", limit_to_, "Impose the limits of a smaller card, such as sm_89")
        ->type_name("ARCHITECTURE");
  }

  void add_clock(CLI::App* command) {
    command->add_option("--clock", options_.report.ladders.clock, "Default: each case's own")
        ->check(CLI::IsMember({"wall", "device", "total"}));
  }

  void add_shard(CLI::App* command, const char* help) {
    command->add_option("--shard", options_.shard, help)->type_name("I/N");
  }

  void add_shapes(CLI::App* command, const char* help) {
    command->add_option("--shapes", options_.shapes, help)
        ->transform(valid({.name = "shapes", .value = 0, .minimum = 1, .maximum = 10'000}));
  }

  void add_tuned(CLI::App* command) {
    repeated(command, "--tuned", options_.tuned, "FILE", "Use the winners that `tune` wrote there");
  }

  void add_list() {
    CLI::App* command = add("list", "Show the problems, cases and variants", list_command);
    command->add_option("problems", options_.problems, "Default: all");
    command->add_flag("--json", options_.json, "As JSON");
  }

  void add_run() {
    CLI::App* command = add("run", "Check and time variants, and print the tables", run_command);
    command->add_option("problems", options_.problems, "Default: all");
    add_selectors(command);
    repeated(command, "--sweep", options_.sweeps, "KEY=A:B:C", "Run each of a list of values");
    command->add_flag("--quick", options_.quick, "Only the smallest cases");
    add_device(command);
    add_shard(command, "Only the Ith of N parts of the cases; I counts from 1");
    add_tuned(command);
    command->add_flag("--dry-run", options_.dry_run, "Only list the cases, as if there were a GPU");
    add_cache(command);
    add_budget(command);
    command->add_option("--out,--benchmark_out", options_.out, "The results file")
        ->type_name("FILE");
    command
        ->add_flag("--sustained{1.3}", options_.sustained_seconds,
                   "Also time and energy back to back, over 1.3 s or as in --sustained=10")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->transform(valid({.name = "sustained", .value = 0.0, .minimum = 1, .maximum = 3600}));
    command->add_flag("!--no-sources", options_.keeps_sources,
                      "Leave the variants' source text out of the file");
    add_benchmark_options(command);
  }

  void add_benchmark_options(CLI::App* command) {
    command
        ->add_option("--benchmark_filter", options_.filter,
                     "Select rows by name; a leading - negates")
        ->type_name("REGEX");
    command->add_flag("--benchmark_list_tests", options_.list_tests, "Only list the rows' names");
    command
        ->add_option("--benchmark_repetitions", options_.repetitions, "Rounds; 3 at least are run")
        ->transform(valid({.name = "repetitions", .value = 0, .minimum = 1, .maximum = 10'000}));
    command->add_option("--benchmark_min_time", options_.min_time,
                        "The least to measure: seconds as in 0.5s, or launches as in 1000x");
    command->add_option("--benchmark_out_format")->check(CLI::IsMember({"json"}))->group("");
  }

  void add_survey() {
    CLI::App* command =
        add("survey", "Time best beside its rivals on seeded shapes", survey_command);
    command->add_option("problems", options_.problems, "Default: all");
    repeated(command, "--variant", options_.variants, "GLOB", "Default: the contenders and peers");
    repeated(command, "--set", options_.settings, "KEY=VALUE", "Hold a parameter or a knob fixed");
    add_shapes(command, "How many for each problem; default: 12");
    add_seed(command);
    add_cache(command);
    add_budget(command);
    command->add_option("--out", options_.out, "The results file")->type_name("FILE");
    add_device(command);
  }

  void add_tune() {
    CLI::App* command =
        add("tune", "Find the fastest right setting of variants' knobs", tune_command);
    command->add_option("problems", options_.problems, "Default: all");
    add_selectors(command);
    command->add_flag("--peers", options_.peers, "Only the peers");
    command->add_flag("--quick", options_.quick, "Only the smallest cases");
    repeated(command, "--sweep", options_.sweeps, "KEY=A:B:C",
             "A knob's values to try, or a parameter's to tune for");
    command
        ->add_option("--seconds", options_.seconds,
                     "For the whole command; default: 120 a variant and case")
        ->transform(valid({.name = "seconds", .value = 0.0, .minimum = 0}));
    add_shard(command, "Only the Ith of N parts of the settings; I counts from 1");
    repeated(command, "--from", options_.earlier, "FILE",
             "Go on from the searches in a results file");
    add_cache(command);
    add_budget(command);
    command->add_option("--out", options_.out, "The results file")->type_name("FILE");
    add_device(command);
  }

  void add_refit() {
    CLI::App* command =
        add("refit", "Fit the costs that best chooses by to this card", refit_command);
    command->add_option("problems", options_.problems, "Default: all that have costs");
    add_shapes(command, "How many for each problem, besides its cases; default: 300");
    add_seed(command);
    add_budget(command);
    CLI::Option* out =
        command->add_option("--out", options_.out, "Keep the times in a results file")
            ->type_name("FILE");
    repeated(command, "--from", options_.earlier, "FILE",
             "Fit to the times kept there, and measure nothing")
        ->excludes(out);
    add_device(command);
  }

  void add_check() {
    CLI::App* command = add("check", "Check variants on awkward and random shapes", check_command);
    command->add_option("problems", options_.problems, "Default: all");
    add_selectors(command);
    add_tuned(command);
    add_budget(command);
    CLI::Option* sanitize = command->add_flag(
        "--sanitize", options_.sanitize, "Also under compute-sanitizer's memcheck and racecheck");
    sanitize->excludes("--tuned");
    repeated(command, "--output", options_.outputs, "NAME=FILE", "Check another program's output")
        ->excludes(sanitize);
    CLI::Option* times =
        command->add_option("--times", options_.times, "That program's times, to record as a peer")
            ->type_name("FILE")
            ->needs("--output");
    times->needs(
        command->add_option("--out", options_.out, "The results file that gets the peer's row")
            ->type_name("FILE")
            ->needs(times));
    add_device(command);
  }

  void add_solve() {
    CLI::App* command = add("solve", "Solve a problem for your files", solve_command);
    add_one_problem(command);
    add_data_options(command);
    repeated(command, "--variant", options_.variants, "NAME", "Default: best, else cpu_threads");
    repeated(command, "--out", options_.outputs, "[NAME=]FILE", "Write an output")->required();
    add_device(command);
  }

  void add_inputs() {
    CLI::App* command = add("inputs", "Write a case's inputs for another program", inputs_command);
    add_one_problem(command);
    add_case_options(command);
    command->add_option("--out", options_.out, "The folder")->type_name("FOLDER")->required();
  }

  void add_report() {
    CLI::App* command = add("report", "Make tables from results files", report_command);
    command->add_option("files", options_.files, "Results files, which are merged")->required();
    command->add_option("--format", options_.report.format)
        ->capture_default_str()
        ->check(CLI::IsMember(kFormats));
    command->add_option("--layout", options_.report.layout)
        ->capture_default_str()
        ->check(CLI::IsMember(kLayouts));
    command->add_option("--baseline", options_.report.ladders.baseline, "Default: naive")
        ->type_name("VARIANT");
    add_clock(command);
    command->add_flag("!--no-methods", options_.report.methods, "Leave out the methods paragraph");
    repeated(command, "--without", options_.left_out, "GLOB", "Leave variants out");
    command->add_option("--rate", options_.report.rates.rate, "What --layout rates counts")
        ->capture_default_str()
        ->check(CLI::IsMember({"work", "flops", "bytes"}));
    command
        ->add_option("--peer", options_.report.rates.peer,
                     "For --layout rates; default: the first peer")
        ->type_name("VARIANT");
    Style& style = options_.report.style;
    repeated(command, "--columns", style.columns, "A,B", "The columns to show, in order")
        ->delimiter(',');
    repeated(command, "--name", options_.names, "NAME=TEXT",
             "Show a variant or a heading by another name");
    command->add_option("--caption", style.caption, "Of the one table, or the title of the page");
    command->add_option("--label", style.label, "The LaTeX label of the one table");
    command->add_option("--width", style.width, "For a paper: brief figures, and the best in bold")
        ->check(CLI::IsMember({"column", "page"}));
    repeated(command, "--problem", options_.problems, "GLOB", "Select problems");
    repeated(command, "--case", options_.cases, "GLOB", "Select cases");
    repeated(command, "--point", options_.points, "GLOB",
             "Select a sweep's points: KEY=VALUE, or none");
    repeated(command, "--variant", options_.variants, "GLOB", "Select variants");
  }

  void add_compare() {
    CLI::App* command =
        add("compare", "Compare two runs, and fail on a regression", compare_command);
    command->add_option("files", options_.files, "The old results file, then the new")
        ->required()
        ->expected(2);
    command->add_option("--format", options_.report.format)
        ->capture_default_str()
        ->check(CLI::IsMember({"text", "md"}));
    command->add_flag("--any-conditions", options_.any_conditions,
                      "Compare runs from other machines, thread counts or compiler flags");
    add_clock(command);
  }

  void add_profile() {
    CLI::App* command = add("profile", "Show why variants are fast or slow", profile_command);
    add_one_problem(command);
    add_selectors(command);
    repeated(command, "--sweep", options_.sweeps, "KEY=A:B:C", "Profile each of a list of values");
    repeated(command, "--metric", options_.metrics, "NAME", "A further metric of Nsight Compute");
    add_tuned(command);
    command->add_option("--tool", options_.tool)
        ->capture_default_str()
        ->check(CLI::IsMember({"ncu", "nsys", "sass"}));
    add_cache(command);
    command->add_option("--kernels", options_.most_kernels, "The most kernels of a launch for ncu")
        ->capture_default_str()
        ->transform(valid({.name = "kernels", .value = 0, .minimum = 1}));
    command->add_option("--out", options_.out, "For the reports; default: profiles")
        ->type_name("FOLDER");
    add_device(command);
  }

  void add_new() {
    CLI::App* command = add("new", "Start a study of your own from the example", new_command);
    command->add_option("name", options_.out, "The folder to make; its last part names the program")
        ->required();
    command->add_flag("--python", options_.python, "In Python, with nothing to build");
  }

  CLI::App app_;
  Options options_;
  std::string limit_to_;
  Command chosen_ = nullptr;
};

int run_and_report(int argc, char** argv) {
  const std::string program = std::filesystem::path(argv[0]).filename();
  const auto report = [&](const std::exception& error, int status) {
    std::cerr << program << ": " << error.what() << '\n';
    return status;
  };
  try {
    handle_interrupts();
    ignore_benchmark_environment();
    validate_registry();
    const int status = CommandLine(program).run(argc, argv);
    if (!std::cout.flush()) throw InputError("standard output could not be written");
    return status;
  } catch (const InputError& error) {
    return report(error, kExitBadInput);
  } catch (const Unsupported& error) {
    return report(error, kExitBadInput);
  } catch (const std::filesystem::filesystem_error& error) {
    return report(error, kExitBadInput);
  } catch (const std::bad_alloc&) {
    return report(InputError("out of host memory"), kExitBadInput);
  } catch (const std::exception& error) {
    return report(error, kExitFailed);
  }
}

}  // namespace

int run_command_line(int argc, char** argv) {
  const int status = run_and_report(argc, argv);
  limit_exit(status);
  return status;
}

}  // namespace ladder
