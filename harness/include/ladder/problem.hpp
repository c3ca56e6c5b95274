// The declaration of a problem: its arrays, parameters, cases, answers and check.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "ladder/array.hpp"
#include "ladder/call.hpp"
#include "ladder/errors.hpp"
#include "ladder/parameters.hpp"
#include "ladder/random.hpp"

namespace ladder {

/// One axis of an array: a constant, an integer parameter ("n"), a part of a triple ("grid.z"), or
/// an expression of those ("rows + 1") with + - * / and brackets.
using Extent = std::variant<std::int64_t, std::string>;

/// One set of inputs with its parameters.
struct Instance {
  Parameters parameters;
  Arrays inputs;
  std::uint64_t seed = 1;
  /// The parameters that the user or the case set, as opposed to defaults.
  std::set<std::string> given;
  /// The files that the inputs came from; empty for a generated case.
  std::map<std::string, std::filesystem::path> files;

  /// An error that names the file of `input`, or else the input.
  InputError error_in(const std::string& input, const std::string& cause) const;
};

/// Integers reach `high`; floats stay below it.
struct ValueRange {
  double low = 0;
  double high = 0;
};

struct Input {
  std::string name;
  /// A file of another type is converted to the last of these.
  std::vector<Type> types;
  /// A file sets the parameters named here; two files must agree on them.
  std::vector<Extent> shape;
  /// Known at prepare time, never perturbed, and left out of the total clock.
  bool fixed = false;
  bool optional = false;
  /// Reads a file in place of read_npy. Parameters put into `found` apply unless the user set them.
  std::function<Array(const std::filesystem::path& file, Parameters& found)> read = {};
  /// The values that the default generator may draw. Default: floats from -1 to 1, any byte, and
  /// wider integers from 0 to 99 when timed, but over their whole type when checked.
  std::optional<ValueRange> range = {};
};

/// A kind of file that holds several inputs, such as a sparse matrix. `--in name=FILE` reads one.
struct Bundle {
  std::string name;
  /// In lower case, with its dot. It picks the files of a folder.
  std::string extension;
  /// Returns inputs by name, in any type. Parameters put into `found` apply unless the user set
  /// them.
  std::function<Arrays(const std::filesystem::path& file, Parameters& found)> read;
};

struct OutputFormat {
  /// In lower case, with its dot: ".csv", ".nii.gz".
  std::string extension;
  /// `file` has that extension. Ladder renames it into place once it is whole.
  std::function<void(const std::filesystem::path& file, const Array&, const Instance&)> write;
};

struct Output {
  std::string name;
  Type type;
  std::vector<Extent> shape;
  /// Starts as the input of the same name, and is restored before each launch.
  bool in_place = false;
  /// Besides ".npy".
  std::vector<OutputFormat> formats = {};
  /// Its answer is the same whatever the inputs, so the check is not asked to tell answers apart.
  bool constant = false;
  /// An integer output of one element that says how much of this one's first axis is used.
  std::string length = {};
  /// Its elements may come in any order, or its rows if it has more than one axis.
  bool any_order = false;
};

enum class Clock { wall, device, total };

struct Case {
  std::string name;
  Parameters parameters;
  /// Runs under --quick and without a GPU. The first case always does.
  bool quick = false;
  /// The clock of the case's ratios.
  Clock clock = Clock::wall;
};

/// Passes when error <= tolerance, which NaN never is.
struct Comparison {
  double error = 0;
  double tolerance = 0;
  /// Where the outputs are worst; shown when they fail.
  std::string detail = {};

  bool passed() const { return error <= tolerance; }
};

/// An element passes when |output - answer| <= absolute + relative * |answer|. A part that is left
/// out follows the output's type and the size of the answers.
struct Tolerance {
  std::optional<double> absolute = {};
  std::optional<double> relative = {};
};

/// A fast double-precision stand-in for a reference that would take more than a few seconds.
struct Oracle {
  std::function<bool(const Instance&)> applies;
  std::function<Arrays(const Instance&)> solve;
  /// Holds the oracle's answers to the plain reference on sampled outputs.
  std::function<Comparison(const Instance&, const Arrays& answers, Random&)> audit;
};

/// The useful work of one launch, for the rate and the budget.
struct Work {
  double amount = 0;
  std::string unit = "element";
  /// Compulsory traffic. Left negative, each input counts once and each output once.
  double bytes_read = -1;
  double bytes_written = -1;
};

/// The answer at a flat index of an output.
using ElementReference = std::function<double(std::int64_t index)>;

/// For Problem::reference_at, from a function of the problem's arguments and a flat index.
template <class Args>
auto each_element(double (*answer)(const Args&, std::int64_t)) {
  return [answer](const Call& call) -> ElementReference {
    return [answer, args = Args::bind(call)](std::int64_t index) { return answer(args, index); };
  };
}

/// A slow reference or trusted variant may say, from any thread, what fraction of it is done.
void report_progress(double fraction);

struct Problem {
  std::string name;
  std::string summary = {};
  std::vector<Parameter> parameters = {};
  std::vector<Input> inputs = {};
  /// The first is the main one, which `solve --out FILE` writes.
  std::vector<Output> outputs = {};
  /// From small to large.
  std::vector<Case> cases = {};

  /// Fills `inputs` from `parameters` and `seed`. Default: uniform over each input's range.
  std::function<void(Instance&)> generate = {};
  /// Runs on generated inputs and on files. Refuses bad ones with InputError, fills in defaults
  /// and sets derived parameters, which the outputs' shapes may name.
  std::function<void(Instance&)> settle = {};
  /// Changes the inputs that are not fixed, keeping shapes and validity, so that the answer
  /// changes. They are the instance's own copies. Default: see docs/draws.md.
  std::function<void(Instance&, Random&)> perturb = {};

  /// The answers, by output name, in any type; they may hold more arrays for `compare`.
  std::function<Arrays(const Instance&)> reference = {};
  /// Or the name of the variant whose outputs are the answers.
  std::string trusted_variant = {};
  Oracle oracle = {};

  Tolerance tolerance = {};
  /// Replaces the element-wise check. It must look at every output, and survive any bits in them.
  std::function<Comparison(const Instance&, const Arrays& outputs, const Arrays& answers)> compare =
      {};

  /// Default: the elements of the main output.
  std::function<Work(const Instance&)> work = {};

  /// Small shapes for `ladder check`. Default: sizes of 1, primes, and one off a power of two.
  std::vector<Parameters> awkward_shapes = {};
  std::function<Parameters(Random&)> random_shape = {};
  /// A shape for `ladder survey`. `size` runs on a log scale from tiny, at 0, to ten times the
  /// usual, at 1. Default: the sizes' product is drawn up to ten times the last case's.
  std::function<Parameters(Random&, double size)> survey_shape = {};

  /// In place of `reference`, for a problem with one real output: see each_element. Ladder runs it
  /// on all cores, and audits an AddOracle against it.
  std::function<ElementReference(const Call&)> reference_at = {};
  std::vector<Bundle> bundles = {};
  /// For a problem that is declared once for each of several types. It becomes the parameter
  /// `type`.
  std::optional<Type> element = {};
  /// Slow answers are kept on disk until the program changes. Not if they depend on more than it.
  bool keeps_answers = true;
  /// A few lines for `solve` to print, on what it was given and found. Default: the parameters.
  std::function<std::vector<std::string>(const Instance&, const Arrays& outputs)> describe = {};
};

/// Registers a problem: define one at namespace scope.
struct AddProblem {
  explicit AddProblem(Problem problem);
};

/// Calls `[]<class T>(T) {...}` for each type, at start-up: define one at namespace scope.
template <class... Types>
struct ForTypes {
  template <class Declare>
  explicit ForTypes(const Declare& declare) {
    (declare(Types{}), ...);
  }
};

}  // namespace ladder
