#include "cli/selection.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include "cli/input_files.hpp"
#include "cli/tuned.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"
#include "io/whole_file.hpp"

namespace ladder {
namespace {

constexpr std::size_t kMostSweepPoints = 10'000;

/// The pairs whose keys `declared` has. Their values are checked and their keys marked as used.
Settings settings_for(const std::vector<Parameter>& declared, const Settings& pairs, Globs& keys) {
  Settings known;
  for (const Parameter& parameter : declared) {
    keys.matches(parameter.name);
    if (pairs.contains(parameter.name)) known[parameter.name] = pairs.at(parameter.name);
  }
  return known;
}

void require_bounded(const Settings& sweeps) {
  std::size_t points = 1;
  for (const auto& [key, list] : sweeps) {
    points *= 1 + std::ranges::count(list, ':');
    if (points <= kMostSweepPoints) continue;
    throw InputError(fmt::format(
        "a sweep may have {} points at most, counting every combination of parameters and knobs",
        kMostSweepPoints));
  }
}

/// Every combination of the values of the sweeps that `declared` has.
std::vector<Parameters> combinations(const std::vector<Parameter>& declared,
                                     const Settings& sweeps) {
  std::vector<Parameters> points(1);
  for (const auto& [key, list] : sweeps) {
    const Parameter* const parameter = find_named(declared, key);
    if (parameter == nullptr) continue;
    const std::vector<std::string> texts = split(list, ':');
    std::vector<Value> values;
    for (const std::string& text : texts) {
      const Value value = parameter->parse(text);
      if (contains(values, value))
        throw InputError(fmt::format("--sweep {} has {} twice", key, text));
      values.push_back(value);
    }
    std::vector<Parameters> extended;
    for (const Parameters& point : points) {
      for (const Value& value : values) extended.emplace_back(point).set(key, value);
    }
    points = std::move(extended);
  }
  return points;
}

Settings merged(Settings settings, const Parameters& swept) {
  settings.merge(to_settings(swept));
  return settings;
}

class Selector {
 public:
  explicit Selector(const Options& options)
      : options_(options),
        settings_(parse_pairs(options.settings, "--set")),
        sweeps_(parse_pairs(options.sweeps, "--sweep")),
        files_(parse_pairs(options.inputs, "--in")),
        cases_(options.cases, options.quick ? "--quick case" : "case"),
        variants_(options.variants, "variant"),
        keys_(all_keys(), "parameter or knob") {}

  std::vector<Selection> run() {
    require_bounded(sweeps_);
    Globs problems(options_.problems, "problem");
    std::vector<const Problem*> chosen;
    std::set<std::string> names;
    bool has_types = false;
    Globs types(wanted_types(), "type");
    for (const Problem& problem : all_problems()) {
      if (!problems.matches(problem.name)) continue;
      names.insert(problem.name);
      has_types = has_types || problem.element;
      if (!problem.element || types.matches(problem.element->name())) chosen.push_back(&problem);
    }
    problems.require_all_used();
    if (has_types) types.require_all_used();
    if (!files_.empty() && names.size() != 1) throw InputError("--in needs exactly one problem");

    std::vector<Selection> selections;
    for (const Problem* problem : chosen) {
      Selection selection{problem, points_of(*problem), entries_of(*problem)};
      const bool has_variants = !selection.entries.empty() || options_.variants.empty();
      if (!selection.points.empty() && has_variants) selections.push_back(std::move(selection));
    }
    for (const Globs* globs : {&cases_, &variants_, &keys_}) globs->require_all_used();
    if (selections.empty()) throw InputError("no problem has both such a case and such a variant");
    return selections;
  }

 private:
  std::vector<std::string> wanted_types() const {
    if (settings_.contains(kTypeParameter)) return {settings_.at(kTypeParameter)};
    return sweeps_.contains(kTypeParameter) ? split(sweeps_.at(kTypeParameter), ':')
                                            : std::vector<std::string>();
  }

  std::vector<std::string> all_keys() const {
    std::vector<std::string> keys;
    for (const auto& [key, value] : settings_) keys.push_back(key);
    for (const auto& [key, list] : sweeps_) {
      if (settings_.contains(key)) throw InputError("'" + key + "' is both set and swept");
      keys.push_back(key);
    }
    for (const std::string& key : keys) {
      if (key.find_first_of("*?[\\") != std::string::npos)
        throw InputError("'" + key + "' is no name");
    }
    return keys;
  }

  std::vector<FileCase> cases_of(const Problem& problem) {
    std::vector<FileCase> cases;
    if (!files_.empty()) {
      cases = cases_from_files(problem, files_);
    } else {
      if (contains(options_.cases, kCustomCase)) cases.push_back({kCustomCase});
      for (const Case& c : problem.cases) {
        if (!options_.quick || c.quick || &c == &problem.cases.front()) cases.push_back({c.name});
      }
    }
    std::erase_if(cases, [&](const FileCase& c) { return !cases_.matches(c.name); });
    return cases;
  }

  std::vector<Point> points_of(const Problem& problem) {
    Settings settings = settings_for(problem.parameters, settings_, keys_), sweeps = sweeps_;
    // The type is always in a row's name, as a sweep's point, so that runs of any types compare.
    if (problem.element) {
      settings.erase(kTypeParameter);
      sweeps[kTypeParameter] = problem.element->name();
    }
    with_settings(problem.parameters, settings);
    std::vector<Point> points;
    for (const auto& [name, files] : cases_of(problem)) {
      for (const Parameters& swept : combinations(problem.parameters, sweeps)) {
        points.push_back(
            {{problem.name, name, merged(settings, swept), files, options_.seed}, swept});
      }
    }
    return points;
  }

  std::vector<Entry> entries_of(const Problem& problem) {
    std::vector<Entry> entries;
    for (const Variant* variant : variants_of(problem)) {
      const VariantInfo& info = variant->info;
      if (!variants_.matches(info.name)) continue;
      const Settings knobs = settings_for(info.knobs, settings_, keys_);
      with_settings(info.knobs, knobs);
      for (const Parameters& swept : combinations(info.knobs, sweeps_)) {
        entries.push_back({info.name, merged(knobs, swept), swept});
      }
    }
    return entries;
  }

  const Options& options_;
  Settings settings_;
  Settings sweeps_;
  Settings files_;
  Globs cases_;
  Globs variants_;
  Globs keys_;
};

}  // namespace

std::vector<Entry> Selection::entries_at(const Point& point) const {
  std::vector<Entry> kept = entries;
  std::erase_if(kept, [&](const Entry& entry) { return point.left_out.contains(entry.label()); });
  for (Entry& entry : kept) {
    for (const auto* winners : {&point.tuned, &tuned}) {
      if (winners->contains(entry.variant)) entry.knobs.merge(Settings(winners->at(entry.variant)));
    }
  }
  return kept;
}

Globs::Globs(std::vector<std::string> patterns, std::string kind)
    : patterns_(std::move(patterns)), kind_(std::move(kind)) {}

bool Globs::matches(const std::string& name) {
  constexpr std::size_t kMostToSuggest = 60;
  if (patterns_.empty()) return true;
  if (seen_.size() < kMostToSuggest && !contains(seen_, name)) seen_.push_back(name);
  bool matched = false;
  for (const std::string& pattern : patterns_) {
    if (pattern != name && fnmatch(pattern.c_str(), name.c_str(), 0) != 0) continue;
    used_.insert(pattern);
    matched = true;
  }
  return matched;
}

void Globs::require_all_used() const {
  for (const std::string& pattern : patterns_) {
    if (!used_.contains(pattern)) throw unknown_name(kind_, pattern, seen_);
  }
}

std::vector<Selection> select(const Options& options) {
  if (all_problems().empty()) {
    throw InputError("this program has no problem built in; `new NAME` starts a study with one");
  }
  std::vector<Selection> selections = Selector(options).run();
  apply_winners(options.tuned, selections);
  return selections;
}

Selection select_one_case(const Options& options) {
  std::vector<Selection> selections = select(options);
  // Of a problem's types, it is the first unless another is set.
  if (selections.front().problem->name != selections.back().problem->name)
    throw InputError("name one problem");
  Selection& selection = selections.front();
  if (selection.points.size() > 1 && !(options.cases.empty() && options.inputs.empty())) {
    throw InputError("name one case");
  }
  selection.points.resize(1);
  selection.entries = selection.entries_at(selection.points.front());
  return selection;
}

Settings parse_pairs(const std::vector<std::string>& pairs, const std::string& option) {
  Settings settings;
  for (const std::string& pair : pairs) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == pair.size()) {
      throw InputError(fmt::format("{} takes name=value, not '{}'", option, pair));
    }
    if (!settings.emplace(pair.substr(0, equals), pair.substr(equals + 1)).second) {
      throw InputError(fmt::format("{} has '{}' twice", option, pair.substr(0, equals)));
    }
  }
  return settings;
}

void require_safe_output(const std::filesystem::path& file, const Request& request) {
  require_writable(file);
  for (const auto& [name, input] : request.files) {
    std::error_code missing;
    if (!equivalent(file, input, missing)) continue;
    throw InputError(fmt::format("{} is the input '{}', and would be lost", file.string(), name));
  }
}

}  // namespace ladder
