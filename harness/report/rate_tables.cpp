#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "report/cells.hpp"
#include "report/layouts.hpp"
#include "report/styling.hpp"

namespace ladder {
namespace {

double amount_of(const Row& row, const std::string& rate) {
  if (rate == "bytes") return row.bytes_read + row.bytes_written;
  if (rate != "flops") return row.work;
  double flops = 0;
  for (const ArithmeticUnit& unit : kArithmeticUnits) flops += row.flops.*unit.flops;
  return flops;
}

/// 0 if it has none.
double rate_of(const Step* step, const std::string& rate) {
  return step != nullptr && step->enters_ratios()
             ? amount_of(*step->row, rate) / step->time->median * 1e6
             : 0;
}

/// The first peer at full precision, unless one is named. Empty if there is none.
std::string peer_of(const Family& family, const std::string& named) {
  for (const Ladder* ladder : family.ladders) {
    for (const Step& step : ladder->steps) {
      const bool is_default = step.row->role == "peer" && step.row->precision.empty();
      if (step.enters_ratios() && (named.empty() ? is_default : step.label == named))
        return step.label;
    }
  }
  return "";
}

Cell percent_cell(double share) {
  return Cell::of_number(fmt::format("{:.{}f}", 100 * share, share < 0.0995 ? 1 : 0), "%");
}

Table rate_table(const Family& family, const RateOptions& options) {
  const std::string peer = peer_of(family, options.peer);
  const Ladder& first = *family.ladders.front();
  double most = 0;
  for (const Ladder* ladder : family.ladders) {
    for (const Step& step : ladder->steps) most = std::max(most, rate_of(&step, options.rate));
  }
  if (most == 0 && options.rate == "flops")
    throw InputError("no variant of " + family.name + " declares its flops");
  // Bandwidths are given in GB/s even past a thousand.
  const int prefix = std::clamp(static_cast<int>(std::log10(std::max(most, 1.0)) / 3), 0,
                                options.rate == "bytes" ? 3 : 4);
  const std::string& work_unit = first.facts().work_unit;
  const std::string stem = options.rate == "bytes" ? "B"
                           : options.rate == "flops" || lower_case(work_unit) == "flop"
                               ? "FLOP"
                               : " " + work_unit;
  const std::string unit =
      prefix == 0 ? stem.substr(stem.starts_with(' ')) : " kMGT"[prefix] + stem;

  Table table{
      .id = family.name + "/rates",
      .caption = fmt::format(
          "{} on {}: {}/s on the {} clock{}.", family.name, first.machine, unit, family.clocks(),
          peer.empty() ? "" : ", the share of " + peer + "'s rate, and the geometric mean of that"),
      .columns = {{"variant", ColumnKind::name}},
      .marks_best = true};
  for (const Ladder* ladder : family.ladders) table.columns.push_back({family.heading_of(*ladder)});
  if (!peer.empty()) table.columns.push_back({"mean"});
  Notes notes;
  double widest = 0;
  for (const Step* listed : family.steps()) {
    if (listed->row->role == "demonstration" || listed->row->skipped_for == kForNoGpu) continue;
    std::vector<Cell>& cells = table.rows.emplace_back(1, marked_name(listed->label, *listed->row));
    double log_sum = 0;
    std::size_t shares = 0;
    for (const Ladder* ladder : family.ladders) {
      const Step* const step = ladder->find(listed->label);
      const double rate = rate_of(step, options.rate),
                   peers = rate_of(ladder->find(peer), options.rate);
      if (step != nullptr && step->row->status != Status::skipped)
        notes.add(listed->label + " on " + family.heading_of(*ladder), remarks_on(*step));
      if (rate == 0) {
        cells.push_back(step != nullptr && step->time == nullptr ? outcome_cell(*step) : Cell());
        continue;
      }
      Cell& cell = cells.emplace_back(three_digits(rate / std::pow(1e3, prefix)));
      cell.merit = rate;
      const Timing& time = *step->time;
      widest = std::max({widest, time.median / time.low - 1, 1 - time.median / time.high});
      if (peers == 0) continue;
      if (listed->label != peer) cell.after = " (" + percent_cell(rate / peers).text() + ")";
      log_sum += std::log(rate / peers);
      ++shares;
    }
    if (peer.empty()) continue;
    const double mean = std::exp(log_sum / static_cast<double>(shares));
    Cell& cell = cells.emplace_back(shares == 0 ? Cell() : percent_cell(mean));
    if (shares == family.ladders.size()) cell.merit = mean;
    if (shares > 0 && !cell.merit)
      cell.after += fmt::format(" ({} of {})", shares, family.ladders.size());
  }
  table.notes = notes.lines();
  note_intervals(widest, table);
  return table;
}

}  // namespace

std::vector<Table> rate_tables(const std::vector<Ladder>& ladders, const RateOptions& options) {
  std::vector<Table> tables;
  std::vector<std::string> labels;
  bool has_peer = options.peer.empty();
  for (const Family& family : families_of(ladders)) {
    has_peer = has_peer || !peer_of(family, options.peer).empty();
    for (const Step* step : family.steps()) {
      if (step->enters_ratios() && !contains(labels, step->label)) labels.push_back(step->label);
    }
    tables.push_back(rate_table(family, options));
  }
  if (!has_peer)
    throw unknown_name("peer among the timed variants that are shown, named", options.peer, labels);
  return tables;
}

}  // namespace ladder
