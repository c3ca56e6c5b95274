#include "profile/ncu_csv.hpp"

#include <charconv>
#include <cmath>
#include <optional>

#include "core/text.hpp"

namespace ladder {
namespace {

using Record = std::map<std::string, std::string>;

/// Nsight Compute quotes every field, and the NVTX fields have further quotes inside.
std::vector<std::string> fields_of(std::string_view line) {
  constexpr std::string_view kSeparator = R"(",")";
  line = line.substr(1, line.rfind('"') - 1);
  std::vector<std::string> fields;
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = line.find(kSeparator);
    fields.emplace_back(line.substr(0, end));
    if (end != std::string_view::npos) line.remove_prefix(end + kSeparator.size());
  }
  return fields;
}

std::vector<Record> records_of(std::string_view csv) {
  std::vector<std::string> names;
  std::vector<Record> records;
  for (const std::string& line : split(csv, '\n')) {
    if (!line.starts_with('"')) continue;
    std::vector<std::string> fields = fields_of(line);
    if (names.empty()) {
      names = std::move(fields);
    } else if (fields.size() == names.size() && !fields[0].empty()) {  // The units have no id.
      Record& record = records.emplace_back();
      for (std::size_t i = 0; i < names.size(); ++i) record[names[i]] = std::move(fields[i]);
    }
  }
  return records;
}

std::optional<double> number_in(std::string text) {
  std::erase(text, ',');  // It groups thousands in every locale.
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_number =
      error == std::errc{} && stop == text.data() + text.size() && std::isfinite(value);
  return is_number ? std::optional(value) : std::nullopt;
}

void add_findings(std::string_view details, std::vector<ProfiledKernel>& kernels) {
  std::map<std::string, std::pair<bool, double>> best;
  for (Record& rule : records_of(details)) {
    const auto kernel = std::ranges::find(kernels, rule["ID"], &ProfiledKernel::id);
    if (kernel == kernels.end() || (rule["Rule Type"] != "OPT" && rule["Rule Type"] != "WRN"))
      continue;
    // A local estimate is of one unit's efficiency, which may not matter at all. Nor may a small
    // one.
    constexpr double kLeastPercent = 5;
    const double percent = number_in(rule["Estimated Speedup"]).value_or(0);
    const std::pair promise(rule["Estimated Speedup Type"] == "global" && percent >= kLeastPercent,
                            percent);
    if (best.contains(kernel->id) && promise <= best[kernel->id]) continue;
    best[kernel->id] = promise;
    kernel->finding = rule["Rule Name"];
    kernel->finding_percent = promise.first ? promise.second : 0;
  }
}

}  // namespace

std::vector<ProfiledKernel> read_ncu_kernels(std::string_view raw, std::string_view details) {
  std::vector<ProfiledKernel> kernels;
  for (Record& record : records_of(raw)) {
    ProfiledKernel& kernel =
        kernels.emplace_back(ProfiledKernel{record["ID"], record["Kernel Name"]});
    for (const auto& [name, text] : record) {
      if (const auto value = number_in(text)) kernel.metrics[name] = *value;
    }
  }
  add_findings(details, kernels);
  return kernels;
}

}  // namespace ladder
