#include <fmt/format.h>

#include "core/text.hpp"
#include "report/cells.hpp"
#include "report/formats.hpp"

namespace ladder {
namespace {

/// Builds one line, and the heading along with it, so that the two cannot drift apart.
class Line {
 public:
  explicit Line(bool heading) : heading_(heading) {}

  void text(std::string_view name, std::string value) {
    // A spreadsheet would run it as a formula.
    if (!value.empty() && contains(std::string_view("=+-@\t\r"), value.front()))
      value.insert(0, "'");
    if (value.find_first_of(",;\"\r\n") == std::string::npos) return add(name, "", value);
    std::string quoted = "\"";
    for (const char c : value) quoted.append(c == '"' ? 2 : 1, c);
    add(name, "", quoted + '"');
  }

  void number(std::string_view name, std::optional<double> value, std::string_view part = "") {
    add(name, part, value ? fmt::to_string(*value) : "");
  }

  void timing(std::string_view name, const Timing* timing) {
    number(name, field(timing, &Timing::median));
    number(name, field(timing, &Timing::low), "_low");
    number(name, field(timing, &Timing::high), "_high");
  }

  void speedup(std::string_view name, const std::optional<Speedup>& speedup) {
    number(name, field(speedup, &Speedup::ratio));
    number(name, field(speedup, &Speedup::low), "_low");
    number(name, field(speedup, &Speedup::high), "_high");
    add(name, "_verdict", speedup ? to_string(speedup->verdict) : "");
  }

  std::string finish() {
    line_.back() = '\n';
    return std::move(line_);
  }

  template <class Holder, class Member>
  static std::optional<double> field(const Holder& holder, Member member) {
    return holder ? std::optional<double>((*holder).*member) : std::nullopt;
  }

 private:
  void add(std::string_view name, std::string_view part, std::string_view value) {
    if (heading_) {
      line_.append(name).append(part);
    } else {
      line_.append(value);
    }
    line_ += ',';
  }

  bool heading_;
  std::string line_;
};

double copying_us(const Row& row) {
  double sum = 0;
  for (const Activity& activity : row.kernels) sum += activity.kind == "copy" ? activity.us : 0;
  return sum;
}

double total_flops(const Row& row) {
  double sum = 0;
  for (const ArithmeticUnit& unit : kArithmeticUnits) sum += row.flops.*unit.flops;
  return sum;
}

std::string line_of(const Ladder& ladder, const Step& step, bool heading) {
  const Row& row = *step.row;
  const Context& context = step.source->results.context;
  const Step* const baseline = ladder.baseline ? &*ladder.baseline : nullptr;
  const Flops* const card_flops = context.ceilings ? &context.ceilings->flops : nullptr;
  Line line(heading);
  line.text("machine", ladder.machine);
  line.text("name", row.name);
  line.text("problem", row.problem);
  line.text("case", row.case_name);
  line.text("point", ladder.point);
  line.text("variant", row.variant);
  line.text("label", step.label);
  line.text("parent", row.parent);
  line.text("change", row.change);
  line.text("role", row.role);
  line.text("status", to_string(row.status));
  line.text("reason", row.reason);
  line.text("note", row.note);
  line.text("clock", ladder.clock);
  line.text("cache", context.cache);
  line.timing("time_us", step.time);
  line.text("baseline", baseline != nullptr ? baseline->label : "");
  line.number("baseline_us",
              baseline != nullptr ? std::optional(baseline->time->median) : std::nullopt);
  line.speedup("over_baseline", step.over_baseline);
  line.number("parent_us", Line::field(step.parent_time, &Timing::median));
  line.speedup("over_parent", step.over_parent);
  line.timing("wall_us", row.timing("wall"));
  line.timing("device_us", row.timing("device"));
  line.timing("total_us", row.timing("total"));
  line.number("device_copies_us",
              row.timing("device") ? std::optional(copying_us(row)) : std::nullopt);
  line.number("work", row.work);
  line.text("work_unit", row.work_unit);
  line.number("rate_per_s", step.enters_ratios() ? std::optional(row.work / step.time->median * 1e6)
                                                 : std::nullopt);
  line.number("bytes", row.bytes_read + row.bytes_written);
  line.number("ceiling_share", Line::field(step.share, &Share::fraction));
  line.text("ceiling", step.share ? step.share->ceiling : "");
  line.number("flops", total_flops(row));
  line.number("card_bytes_per_s", Line::field(context.ceilings, &Ceilings::read));
  line.number("card_fp32_per_s", Line::field(card_flops, &Flops::fp32));
  line.number("card_fp64_per_s", Line::field(card_flops, &Flops::fp64));
  line.number("launches", row.launches);
  line.number("error", row.error);
  line.number("tolerance", row.tolerance);
  line.text("throttling", join(row.throttling));
  line.text("time_text", outcome_cell(step).text());
  line.text("over_baseline_text",
            step.over_baseline ? speedup_cell(*step.over_baseline).text() : "");
  line.number("absolute_error", row.absolute_error);
  line.number("relative_error", row.relative_error);
  line.text("precision", row.precision);
  line.text("replayed", row.replayed ? "graph" : "");
  for (const char* name : {"sustained_us", "energy_j", "power_w", "sustained_mhz"}) {
    line.timing(name, row.measurements.contains(name) ? &row.measurements.at(name) : nullptr);
  }
  const Counters counters = step.counters != nullptr ? *step.counters : Counters();
  // The profiler flushes the cache between kernels, so its own time is for want of totals only.
  const bool has_totals = counters.flops && row.timing("device") != nullptr;
  line.number("measured_flops_per_s", has_totals
                                          ? 1e6 * *counters.flops / row.timing("device")->median
                                          : counters.flops_per_s);
  line.number("measured_flops_per_byte",
              counters.flops_per_s && counters.dram_bytes_per_s > 0.0
                  ? std::optional(*counters.flops_per_s / counters.dram_bytes_per_s.value_or(1))
                  : std::nullopt);
  line.number("card_tensor_per_s",
              card_flops != nullptr
                  ? std::optional(std::max({card_flops->tensor_tf32, card_flops->tensor_fp16,
                                            card_flops->tensor_bf16, card_flops->tensor_fp8}))
                  : std::nullopt);
  return line.finish();
}

}  // namespace

std::string as_csv(const std::vector<Ladder>& ladders) {
  std::string text;
  for (const Ladder& ladder : ladders) {
    for (const Step& step : ladder.steps) {
      if (text.empty()) text = line_of(ladder, step, true);
      text += line_of(ladder, step, false);
    }
  }
  return text;
}

}  // namespace ladder
