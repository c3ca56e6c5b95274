#include "report/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace ladder {

std::string with_uncertainty(double value, double low, double high) {
  // A clock that ticks coarsely can give an interval of no width.
  const double reach = std::max({value - low, high - value, value * 1e-4, 1e-12});
  int place = static_cast<int>(std::floor(std::log10(reach) + 1e-9));
  if (reach < 1.9 * std::pow(10.0, place)) --place;
  // However wide the interval, the value keeps a digit.
  if (value > 0) place = std::min(place, static_cast<int>(std::floor(std::log10(value))));
  const double unit = std::pow(10.0, place);
  return fmt::format("{0:.{2}f} ± {1:.{2}f}", std::round(value / unit) * unit,
                     std::ceil(reach / unit - 1e-6) * unit, std::max(0, -place));
}

Cell with_prefix(double value, const std::string& unit) {
  constexpr std::array kPrefixes = {"", "k", "M", "G", "T", "P", "E"};
  std::size_t prefix = 0;
  for (; value >= 999.5 && prefix + 1 < kPrefixes.size(); ++prefix) value /= 1000;
  const std::string after = kPrefixes[prefix] + unit;
  const int decimals = value >= 99.95 || value == 0 ? 0 : value >= 9.995 ? 1 : 2;
  return Cell::of_number(fmt::format("{:.{}f}", value, decimals), after.empty() ? "" : " " + after);
}

Cell time_cell(const Timing& timing) {
  return Cell::of_number(with_uncertainty(timing.median, timing.low, timing.high));
}

Cell speedup_cell(const Speedup& speedup) {
  if (speedup.verdict == Verdict::no_difference) return to_string(speedup.verdict);
  return Cell::of_number(with_uncertainty(speedup.ratio, speedup.low, speedup.high), "×");
}

Cell share_cell(const Share& share) {
  const double percent = 100 * share.fraction;
  return Cell::of_number(fmt::format("{:.{}f}", percent, percent < 9.95 ? 1 : 0),
                         fmt::format("% {}", share.ceiling));
}

Cell rate_cell(const Step& step) {
  return step.enters_ratios() ? with_prefix(step.row->work / step.time->median * 1e6) : Cell();
}

Cell error_cell(const Row& row) {
  if (!row.error) return row.tolerance ? "not finite" : "";
  return Cell::of_number(*row.error == 0 ? "0" : fmt::format("{:.1e}", *row.error));
}

Cell outcome_cell(const Step& step) {
  if (step.time != nullptr) return time_cell(*step.time);
  return step.row->status == Status::ok ? "not on this clock" : to_string(step.row->status);
}

std::string to_string(Verdict verdict) {
  if (verdict == Verdict::no_difference) return "no difference";
  return verdict == Verdict::faster ? "faster" : "slower";
}

}  // namespace ladder
