#include "report/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace ladder {

namespace {

/// The power of ten of the leading digit.
int place_of(double value) { return static_cast<int>(std::floor(std::log10(value) + 1e-9)); }

std::string rounded(double value, int place) {
  const double unit = std::pow(10.0, place);
  return fmt::format("{:.{}f}", std::round(value / unit) * unit, std::max(0, -place));
}

std::string two_digits(double value) { return rounded(value, place_of(value) - 1); }

}  // namespace

Cell with_uncertainty(double value, double low, double high, const std::string& unit) {
  const double reach = std::max({value - low, high - value, value * 1e-4});
  const int place = place_of(reach / 1.9);
  const double step = std::pow(10.0, place);
  Cell cell =
      reach > value / 2
          ? Cell::of_number(two_digits(value),
                            fmt::format("{} ({} to {})", unit, two_digits(low), two_digits(high)))
          : Cell::of_number(rounded(value, place) + " ± " +
                                rounded(std::ceil(reach / step - 1e-6) * step, place),
                            unit);
  cell.estimate = {value, reach, unit};
  return cell;
}

Cell three_digits(double value, const std::string& unit) {
  return Cell::of_number(rounded(value, std::min(0, place_of(value * 1.0005) - 2)), unit);
}

Cell brief_time(double microseconds) {
  if (microseconds < 999.5) return three_digits(microseconds, " µs");
  return microseconds < 999'500 ? three_digits(microseconds / 1e3, " ms")
                                : three_digits(microseconds / 1e6, " s");
}

Cell with_prefix(double value, const std::string& unit) {
  constexpr std::array kPrefixes = {"", "k", "M", "G", "T", "P", "E"};
  std::size_t prefix = 0;
  for (; value >= 999.5 && prefix + 1 < kPrefixes.size(); ++prefix) value /= 1000;
  const std::string after = kPrefixes[prefix] + unit;
  const int decimals = value >= 99.95 || (prefix == 0 && value == std::trunc(value)) ? 0
                       : value >= 9.995                                              ? 1
                                                                                     : 2;
  return Cell::of_number(fmt::format("{:.{}f}", value, decimals), after.empty() ? "" : " " + after);
}

Cell time_cell(const Timing& timing) {
  Cell cell = with_uncertainty(timing.median, timing.low, timing.high);
  cell.estimate = {timing.median, std::max(timing.median - timing.low, timing.high - timing.median),
                   kTimeUnit};
  return cell;
}

Cell speedup_cell(const Speedup& speedup) {
  if (speedup.verdict == Verdict::no_difference) return to_string(speedup.verdict);
  Cell cell = with_uncertainty(speedup.ratio, speedup.low, speedup.high, "×");
  if (speedup.verdict == Verdict::faster) cell.merit = speedup.ratio;
  return cell;
}

Cell share_cell(const Share& share) {
  const double percent = 100 * share.fraction;
  return Cell::of_number(fmt::format("{:.{}f}", percent, percent < 9.95 ? 1 : 0),
                         fmt::format("% {}", share.ceiling));
}

Cell rate_cell(const Step& step) {
  return step.enters_ratios() ? with_prefix(step.row->work / step.time->median * 1e6) : Cell();
}

Cell error_cell(std::optional<double> error) {
  if (!error) return {};
  return Cell::of_number(*error == 0 ? "0" : fmt::format("{:.1e}", *error));
}

Cell error_cell(const Row& row) {
  return !row.error && row.tolerance ? "not finite" : error_cell(row.error);
}

Cell outcome_cell(const Step& step) {
  if (step.time == nullptr)
    return step.row->status == Status::ok ? "not on this clock" : to_string(step.row->status);
  Cell cell = time_cell(*step.time);
  if (step.enters_ratios()) cell.merit = -step.time->median;
  return cell;
}

std::string to_string(Verdict verdict) {
  if (verdict == Verdict::no_difference) return "no difference";
  return verdict == Verdict::faster ? "faster" : "slower";
}

}  // namespace ladder
