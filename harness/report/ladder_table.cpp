#include <fmt/format.h>

#include "core/text.hpp"
#include "report/cells.hpp"
#include "report/layouts.hpp"

namespace ladder {
namespace {

std::string caption_of(const Ladder& ladder) {
  std::vector<std::string> parameters;
  for (const auto& [name, value] : ladder.facts().parameters) {
    // A derived parameter can have more digits than anyone wants to read.
    const auto* real = std::get_if<double>(&value);
    parameters.push_back(name + "=" + (real ? fmt::format("{:.6g}", *real) : to_string(value)));
  }
  const std::string settings = parameters.empty() ? "" : " (" + join(parameters) + ")";
  std::string caption =
      fmt::format("{}{} on {}: {} clock", name_of(ladder), settings, ladder.machine, ladder.clock);
  if (ladder.context().gpu) caption += ", " + ladder.context().cache + " cache";
  if (!ladder.baseline) return caption + ".";
  const Step& baseline = *ladder.baseline;
  return fmt::format("{}. The baseline is {}, at {} µs.", caption,
                     marked_name(baseline.label, *baseline.row), time_cell(*baseline.time).text());
}

std::string change_of(const Step& step, const Step* above) {
  const Row& row = *step.row;
  std::string change = row.change;
  if (row.role == "peer" || row.role == "demonstration") change = row.role + ": " + change;
  if (!row.note.empty()) change += (change.empty() ? "" : ": ") + row.note;
  const bool follows_parent = above != nullptr && above->row->variant == row.parent;
  return row.parent.empty() || follows_parent ? change : change + " (from " + row.parent + ")";
}

std::vector<Cell> cells_of(const Ladder& ladder, const Step& step, const Step* above) {
  const Row& row = *step.row;
  const bool is_baseline = ladder.baseline && step.row == ladder.baseline->row;
  const Timing* const device = row.timing("device");
  const Cell no_ratio = is_baseline ? "baseline" : "";
  return {marked_name(step.label, row),
          change_of(step, above),
          outcome_cell(step),
          device != nullptr && ladder.clock != "device" ? time_cell(*device) : Cell(),
          step.over_parent ? speedup_cell(*step.over_parent) : Cell(),
          step.over_baseline ? speedup_cell(*step.over_baseline) : no_ratio,
          rate_cell(step),
          step.share ? share_cell(*step.share) : Cell(),
          row.launches ? Cell::of_number(std::to_string(*row.launches)) : Cell(),
          error_cell(row.absolute_error),
          error_cell(row)};
}

/// A problem with a check of its own has its own measure of error.
const char* error_heading(const Ladder& ladder) {
  const auto is_relative = [](const Step& step) {
    return step.row->error == step.row->relative_error;
  };
  return std::ranges::all_of(ladder.steps, is_relative) ? "rel. error" : "error";
}

std::vector<std::string> notes_of(const Ladder& ladder) {
  Notes notes;
  for (const Step& step : ladder.steps) notes.add(step.label, remarks_on(step));
  return notes.lines();
}

}  // namespace

std::string marked_name(const std::string& name, const Row& row) {
  return row.precision.empty() ? name : name + " (" + row.precision + ")";
}

std::vector<std::string> remarks_on(const Step& step) {
  const Row& row = *step.row;
  std::vector<std::string> remarks;
  if (row.status != Status::ok) remarks.push_back(to_string(row.status) + ", " + row.reason);
  if (!row.precision.empty() && row.status == Status::ok) {
    remarks.push_back(
        fmt::format("computes in {}, with an error of {}", row.precision, error_cell(row).text()));
  }
  if (row.replayed && row.status == Status::ok) remarks.emplace_back("replayed as a CUDA graph");
  if (step.over_parent && step.parent_label != row.parent &&
      step.parent_label != row.parent + step.label.substr(row.variant.size()))
    remarks.push_back("set against its parent's fastest setting, " + step.parent_label);
  if (!row.throttling.empty()) remarks.push_back("throttled by " + join(row.throttling));
  if (step.share && step.share->implausible) {
    remarks.emplace_back("over 105% of the ceiling, so its declared work or its time is off");
  }
  if (step.share && step.share->past_fp32) {
    remarks.emplace_back(
        "faster than FP32 allows, so its flops are taken to be FP16; declare them so");
  }
  const Timing *device = row.timing("device"), *wall = row.timing("wall");
  if (device != nullptr && wall != nullptr && device->low > wall->high) {
    remarks.emplace_back("slowed by tracing, so that its device time is over its wall time");
  }
  return remarks;
}

std::string name_of(const Ladder& ladder) {
  return ladder.facts().problem + "/" + ladder.facts().case_name + ladder.point;
}

Table ladder_table(const Ladder& ladder) {
  Table table{.id = name_of(ladder),
              .caption = caption_of(ladder),
              .columns = {{"variant", ColumnKind::name},
                          {"change", ColumnKind::prose},
                          {ladder.clock + " µs"},
                          {"device µs"},
                          {"over parent"},
                          {"over baseline"},
                          {ladder.facts().work_unit + "/s"},
                          {"ceiling"},
                          {"launches"},
                          {"abs. error"},
                          {error_heading(ladder)}},
              .notes = notes_of(ladder),
              .essentials = {ladder.clock, "over parent", "over baseline", "rate"}};
  const Step* above = nullptr;
  for (const Step& step : ladder.steps) {
    // The note names them all in one line.
    if (step.row->skipped_for == kForNoGpu) continue;
    table.rows.push_back(cells_of(ladder, step, above));
    above = &step;
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace ladder
