#include <fmt/format.h>

#include <cmath>

#include "report/cells.hpp"
#include "report/page/html.hpp"

namespace ladder {
namespace {

constexpr std::size_t kMostLines = 6, kMostTicks = 8;
constexpr double kLeft = 46, kRight = 385, kTop = 10, kBottom = 190;

/// 0 if it has none.
double rate_on(const Ladder& ladder, const Step& listed) {
  const Step* const step = ladder.find(listed.label);
  return step != nullptr && step->enters_ratios() ? step->row->work / step->time->median * 1e6 : 0;
}

/// The baseline, the peers, and then the fastest.
std::vector<const Step*> leading_steps(const Family& family) {
  const auto top_rate = [&](const Step* step) {
    double most = 0;
    for (const Ladder* ladder : family.ladders) most = std::max(most, rate_on(*ladder, *step));
    return most;
  };
  std::vector<const Step*> steps = family.steps();
  std::erase_if(steps, [&](const Step* step) { return top_rate(step) == 0; });
  const auto& baseline = family.ladders.front()->baseline;
  std::ranges::stable_sort(steps, std::greater(), [&](const Step* step) {
    return std::tuple(step->label == kBest || (baseline && step->label == baseline->label),
                      step->row->role == "peer", top_rate(step));
  });
  steps.resize(std::min(steps.size(), kMostLines));
  return steps;
}

}  // namespace

std::string html_rate_figure(const Family& family) {
  std::vector<const Ladder*> ladders = family.ladders;
  const std::vector<const Step*> steps = leading_steps(family);
  if (ladders.size() < 2 || steps.empty()) return "";
  std::ranges::stable_sort(ladders, {}, [](const Ladder* ladder) { return ladder->facts().work; });
  double low = INFINITY, high = -INFINITY;
  for (const Ladder* ladder : ladders) {
    for (const Step* step : steps) {
      const double decades = std::log10(rate_on(*ladder, *step));
      if (!std::isfinite(decades)) continue;
      low = std::min(low, std::floor(decades));
      high = std::max(high, std::floor(decades) + 1);
    }
  }
  const auto x_of = [&](std::size_t i) {
    return std::lerp(kLeft + 15, kRight - 15,
                     static_cast<double>(i) / static_cast<double>(ladders.size() - 1));
  };
  const auto y_of = [&](double decades) {
    return std::lerp(kBottom, kTop, (decades - low) / (high - low));
  };

  std::string
      svg = R"(<figure><svg viewBox="0 0 400 212" role="img" aria-label="Rate against case">)",
      legend;
  for (auto decade = std::lround(low); decade <= high; ++decade) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0} {2:.1f}H{1}"/><text x="{3}" y="{2:.1f}" dy="3" text-anchor="end">{4}</text>)",
        kLeft, kRight, y_of(decade), kLeft - 4, with_prefix(std::pow(10, decade)).text());
  }
  for (std::size_t i = 0; i < ladders.size(); i += 1 + (ladders.size() - 1) / kMostTicks) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", x_of(i),
                       kBottom + 15, html_text(family.heading_of(*ladders[i])));
  }
  for (std::size_t line = 0; line < steps.size(); ++line) {
    std::string points, marks;
    for (std::size_t i = 0; i < ladders.size(); ++i) {
      const double rate = rate_on(*ladders[i], *steps[line]);
      if (rate == 0) {
        points += R"("/><polyline points=")";  // No line crosses a case without a time.
        continue;
      }
      points += fmt::format("{:.1f},{:.1f} ", x_of(i), y_of(std::log10(rate)));
      marks += fmt::format(
          R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5"><title>{}: {}</title></circle>)", x_of(i),
          y_of(std::log10(rate)), html_text(steps[line]->label), with_prefix(rate).text());
    }
    svg += fmt::format(R"(<g class="line{}{}"><polyline points="{}"/>{}</g>)", line,
                       steps[line]->row->role == "peer" ? " peer" : "", points, marks);
    legend += fmt::format(R"( <span class="key"><span class="line{}">●</span> {}</span>)", line,
                          html_text(steps[line]->label));
  }
  return fmt::format(
      "{}</svg><figcaption>{}/s on each case, from the least work to the most. Peers are "
      "dashed.<br>{}</figcaption></figure>\n",
      svg, html_text(ladders.front()->facts().work_unit), legend);
}

}  // namespace ladder
