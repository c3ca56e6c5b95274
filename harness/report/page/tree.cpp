#include <fmt/format.h>

#include <cmath>
#include <set>
#include <span>

#include "core/text.hpp"
#include "core/variant_code.hpp"
#include "report/cells.hpp"
#include "report/explanation.hpp"
#include "report/layouts.hpp"
#include "report/page/html.hpp"

namespace ladder {
namespace {

const std::string* text_of(const Step& step, const std::string& path) {
  const std::vector<SourceFile>& files = step.source->results.sources;
  const auto found = std::ranges::find(files, path, &SourceFile::path);
  return found == files.end() ? nullptr : &found->text;
}

class Tree {
 public:
  explicit Tree(const Family& family) : family_(family), steps_(family.steps()) {
    for (const Step* step : steps_) by_variant_.try_emplace(step->row->variant, step);
    for (const Step* step : steps_) children_[parent_of(*step)].push_back(step);
    for (auto& [parent, children] : children_) {
      if (parent == nullptr) continue;
      // A step that leads nowhere is a side branch.
      std::stable_partition(children.begin(), children.end(),
                            [&](const Step* s) { return !children_.contains(s); });
    }
  }

  std::string html() {
    std::string html = R"(<p><label>Case <select class="case">)";
    // It opens on the case that has most steps with counters, then most GPU steps with times, then
    // most work.
    const auto* const opening = std::ranges::max(family_.ladders, {}, [](const Ladder* ladder) {
      return std::tuple(
          std::ranges::count_if(ladder->steps, [](const Step& s) { return s.counters != nullptr; }),
          std::ranges::count_if(
              ladder->steps,
              [](const Step& s) { return s.enters_ratios() && s.row->role != "cpu"; }),
          ladder->facts().work);
    });
    opening_ = opening;
    for (const Ladder* ladder : family_.ladders)
      html += fmt::format("<option{}>{}</option>", ladder == opening ? " selected" : "",
                          html_text(family_.heading_of(*ladder)));
    html +=
        "</select></label> <span class=\"quiet\">Bars are times on a log scale. A ratio is the "
        "gain over the parent, with its 95% interval. "
        "Open a step for its code.</span></p>\n<div class=\"tree\">\n";
    for (const Step* step : children_[nullptr]) add_branch(*step, 0, html);
    // A damaged file may have parents that go round in a circle.
    for (const Step* step : steps_) add_branch(*step, 0, html);
    return html + "</div>\n";
  }

 private:
  const Step* parent_of(const Step& step) const {
    const auto found = by_variant_.find(step.row->parent);
    return found == by_variant_.end() ? nullptr : found->second;
  }

  /// The last child goes on in its parent's line, and the others are side branches.
  void add_branch(const Step& first, int depth, std::string& html) {
    constexpr int kDeepest = 4;
    for (const Step* step = &first; step != nullptr && shown_.insert(step).second;) {
      html += step_html(*step, std::min(depth, kDeepest));
      const std::vector<const Step*>& children = children_[step];
      for (std::size_t i = 0; i + 1 < children.size() && depth < kDeepest; ++i)
        add_branch(*children[i], depth + 1, html);
      step = children.empty() ? nullptr : children.back();
    }
  }

  /// What `part` makes of the step on each case. The page's script shows the chosen one.
  template <class Part>
  std::string by_case(const Step& step, const Part& part) const {
    std::string html = R"(<div class="cases">)";
    for (const Ladder* ladder : family_.ladders) {
      const Step* const here = ladder->find(step.label);
      html += fmt::format("<div{}>{}</div>", ladder == opening_ ? "" : " hidden",
                          here != nullptr ? part(*ladder, *here) : "");
    }
    return html + "</div>";
  }

  static std::string standing(const Ladder& ladder, const Step& step) {
    if (step.time == nullptr)
      return R"(<span class="quiet">)" + html_text(outcome_cell(step).text()) + "</span>";
    double least = INFINITY, most = 0;
    for (const Step& other : ladder.steps) {
      if (other.time == nullptr) continue;
      least = std::min(least, other.time->median / 2);
      most = std::max(most, other.time->median);
    }
    const Verdict verdict = step.over_parent ? step.over_parent->verdict : Verdict::no_difference;
    return fmt::format(
        R"(<span class="bar"><i style="width:{:.1f}%"></i></span><span class="time">{}</span><span class="gain {}">{}</span>)",
        100 * std::log(step.time->median / least) / std::log(most / least),
        brief_time(step.time->median).text(),
        verdict == Verdict::no_difference ? "quiet" : to_string(verdict),
        step.over_parent ? speedup_cell(*step.over_parent).text() : "");
  }

  static std::string evidence(const Ladder& ladder, const Step& step) {
    std::string html;
    for (const std::string& remark : remarks_on(step))
      html += "<p class=\"remark\">" + html_text(remark) + "</p>";
    if (step.counters == nullptr) return html;
    const Step* const parent = ladder.find(step.parent_label);
    const Counters* const before = parent != nullptr ? parent->counters : nullptr;
    if (const std::string sentence = explain(*step.counters, before); !sentence.empty())
      html += "<p>By its counters, " + html_text(sentence) + ".</p>";
    return html + html_table(counters_beside(*step.counters, before));
  }

  /// Its own part of the file that registers it.
  std::optional<std::string_view> code_of(const Step& step) const {
    const std::vector<std::string>& paths = step.row->sources;
    const std::string* const text = paths.empty() ? nullptr : text_of(step, paths.front());
    if (text == nullptr) return {};
    std::vector<std::string> neighbours;
    for (const auto& [variant, other] : by_variant_) {
      if (!other->row->sources.empty() && other->row->sources.front() == paths.front())
        neighbours.push_back(variant);
    }
    return own_part(*text, step.row->variant, neighbours);
  }

  std::string source_html(const Step& step) const {
    const auto code = code_of(step);
    if (!code) return R"(<p class="quiet">The results file does not hold its source.</p>)";
    const Step* const parent = parent_of(step);
    const auto before = parent != nullptr ? code_of(*parent) : std::nullopt;
    const std::vector<std::string>& paths = step.row->sources;
    std::string html =
        "<p class=\"quiet\">" +
        html_text(paths.front() + (before ? ", against " + parent->row->sources.front() : "")) +
        "</p>" + html_diff(before.value_or(""), *code, paths.front());
    for (const std::string& path : std::span(paths).subspan(1)) {
      const std::string* const text = text_of(step, path);
      if (text == nullptr || (parent != nullptr && contains(parent->row->sources, path))) continue;
      html += "<details><summary>It also uses " + html_text(path) + "</summary>" +
              html_diff("", *text, path) + "</details>";
    }
    return html;
  }

  std::string step_html(const Step& step, int depth) const {
    const Row& row = *step.row;
    const std::string role = row.role == "gpu" ? "" : " <small>" + html_text(row.role) + "</small>";
    const std::string from =
        row.parent.empty() ? "" : " <small>from " + html_text(row.parent) + "</small>";
    return fmt::format(
        R"(<details class="step" style="--depth:{}"><summary><div><b>{}</b>{}{}<br>{}</div>{}</summary>{}{}</details>)"
        "\n",
        depth, html_text(marked_name(step.label, row)), role, from, html_text(row.change),
        by_case(step, standing), by_case(step, evidence), source_html(step));
  }

  const Family& family_;
  std::vector<const Step*> steps_;
  std::map<std::string, const Step*> by_variant_;
  std::map<const Step*, std::vector<const Step*>> children_;
  std::set<const Step*> shown_;
  const Ladder* opening_ = nullptr;
};

}  // namespace

std::string html_tree(const Family& family) { return Tree(family).html(); }

}  // namespace ladder
