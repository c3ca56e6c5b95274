#include "worker/supervisor.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>

#include "core/self.hpp"
#include "ladder/errors.hpp"
#include "ladder/files.hpp"
#include "worker/messages.hpp"
#include "worker/process.hpp"

namespace ladder {
namespace {

/// A job in a file that has no name to clean up, and that a worker can open through any wrapper.
class JobFile {
 public:
  explicit JobFile(const Job& job) {
    write_stream(path(), [&](std::ostream& out) { Json::to_cbor(Json(job), out); });
  }

  std::vector<std::string> command(const std::vector<std::string>& wrapper) const {
    return followed_by(followed_by(wrapper, self().command), {"worker", path()});
  }

 private:
  std::string path() const { return fmt::format("/proc/{}/fd/{}", getpid(), file_.get()); }

  Descriptor file_{memfd_create("job", MFD_CLOEXEC)};
};

class Supervisor {
 public:
  Supervisor(Job job, const Supervision& supervision)
      : job_(std::move(job)), requests_(job_.requests.size()), supervision_(supervision) {
    for (const Entry& entry : job_.entries) labels_.push_back(entry.label());
    outcome_.history = job_.history;
  }

  Outcome run() {
    do {
      run_worker();
    } while (!job_.requests.empty());
    return outcome_;
  }

  const std::optional<Context>& context() const { return context_; }

 private:
  struct Suspect {
    std::string label;
    std::string phase;
    double limit_seconds;
    /// The number of the new draw that is being made, or -1.
    int draw;
  };

  bool blames_a_draw() const { return suspect_ && suspect_->draw >= 0; }
  bool blames_an_entry() const { return suspect_ && !suspect_->label.empty(); }

  void show_stage() const {
    if (supervision_.on_stage && outcome_.rows.size() < requests_)
      supervision_.on_stage(outcome_.rows.size(), stage_);
  }

  void run_worker() {
    suspect_.reset();
    failure_.reset();
    const JobFile file(job_);
    Process worker(file.command(supervision_.wrapper),
                   {.merge_errors = !supervision_.wrapper.empty(),
                    .with_input = supervision_.propose != nullptr});
    while (const auto line = worker.read_line(suspect_ ? suspect_->limit_seconds : INFINITY,
                                              [&] { show_stage(); })) {
      if (line->starts_with(kMessagePrefix)) {
        receive(Json::parse(line->substr(kMessagePrefix.size())), worker);
      } else if (!line->empty()) {
        outcome_.wrapper_output += *line + "\n";
      }
    }
    const std::string ending = worker.wait();
    if (!ending.empty()) outcome_.wrapper_ending = ending;
    if (job_.requests.empty() && !failure_) return;

    if (worker.timed_out()) {
      failure_ = {.reason = fmt::format("its {} did not return within {} s", suspect_.value().phase,
                                        suspect_.value().limit_seconds)};
    } else if (!failure_) {
      const bool names_part = suspect_ && !blames_an_entry();
      failure_ = {.reason = (names_part ? "its " + suspect_->phase : "it") + " " +
                            (ending.empty() ? "ended the process" : ending)};
    }
    if (!is_attempting_) return blame();
    const Ending cause = worker.timed_out()                  ? Ending::too_long
                         : failure_->status == Status::wrong ? Ending::wrong
                                                             : Ending::crashed;
    end_attempt({.ending = cause, .reason = failure_->reason});
  }

  void end_attempt(Attempt attempt) {
    is_attempting_ = false;
    supervision_.on_attempt(std::move(attempt));
  }

  void propose(const Process& worker) {
    const auto proposal = supervision_.propose(outcome_.rows.size(), planned_.begin()->second);
    is_attempting_ = proposal.has_value();
    worker.write_line(dump(proposal ? Json(*proposal) : Json()));
  }

  void receive(const Json& message, const Process& worker) {
    const std::string& key = message.begin().key();
    const Json& value = message.front();
    if (key == "enter") {
      const Json& limit = value["limit"];  // JSON has no infinity.
      suspect_ = {value["label"], value["phase"], limit.is_null() ? INFINITY : limit.get<double>(),
                  value.value("draw", -1)};
    } else if (key == "leave") {
      suspect_.reset();
    } else if (key == "planned") {
      for (std::size_t i = 0; i < value.size(); ++i) planned_[job_.entries[i].label()] = value[i];
    } else if (key == "next") {
      propose(worker);
    } else if (key == "attempt") {
      end_attempt(value);
    } else if (is_attempting_ && (key == "row" || key == "pace")) {
      return;
    } else if (key == "row") {
      // Passing after a restart does not clear a variant that was caught before it.
      const auto [row, added] = settled_.try_emplace(value["label"]);
      if (added || !row->second.broken()) row->second = value["row"];
    } else if (key == "pace") {
      remember(outcome_.history[value["label"]], value["pace"]);
    } else if (key == "stage") {
      stage_ = value;
      show_stage();
    } else if (key == "ceiling") {
      outcome_.ceilings[value["unit"]] = value["rate"];
    } else if (key == "finished") {
      finish_request();
    } else if (key == "context") {
      context_ = value.get<Context>();
    } else if (key == "failure") {
      failure_ = value.get<Failure>();
    } else if (key == "refused" && (blames_a_draw() || is_attempting_)) {
      failure_ = {.reason = value};
    } else if (key == "refused") {
      throw InputError((blames_an_entry() ? "variant '" + suspect_.value().label + "': " : "") +
                       value.get<std::string>());
    }
  }

  void finish_request() {
    std::vector<Row>& rows = outcome_.rows.emplace_back();
    for (const std::string& label : labels_) {
      if (settled_.contains(label)) rows.push_back(settled_[label]);
    }
    planned_.clear();
    settled_.clear();
    job_.requests.erase(job_.requests.begin());
  }

  void fail(const std::string& label, const Failure& failure) {
    Row& row = settled_[label] = planned_.at(label);
    row.status = failure.status;
    row.reason = failure.reason;
  }

  /// Records why the worker stopped, and changes the job so that the next one gets further.
  void blame() {
    if (blames_a_draw()) {
      job_.invalid_draws.push_back(suspect_.value().draw);
    } else if (blames_an_entry()) {
      fail(suspect_.value().label, failure_.value());
      std::erase_if(job_.entries,
                    [&](const Entry& entry) { return entry.label() == suspect_->label; });
      if (!job_.entries.empty()) return;
      finish_request();
      job_.requests.clear();
    } else if (!planned_.empty()) {
      for (const auto& [label, row] : planned_) {
        if (!settled_.contains(label))
          fail(label, {.reason = "the case failed: " + failure_.value().reason});
      }
      finish_request();
    } else {
      throw WorkerFailed("the worker failed: " + failure_.value().reason + "\n" +
                         outcome_.wrapper_output);
    }
  }

  Job job_;
  std::size_t requests_;
  const Supervision& supervision_;
  std::vector<std::string> labels_;
  Outcome outcome_;
  std::string stage_;
  std::optional<Context> context_;
  /// The rows of the current request, by label.
  std::map<std::string, Row> planned_;
  std::map<std::string, Row> settled_;
  std::optional<Suspect> suspect_;
  std::optional<Failure> failure_;
  /// The worker has a proposal in hand.
  bool is_attempting_ = false;
};

}  // namespace

Outcome supervise(Job job, const Supervision& supervision) {
  return Supervisor(std::move(job), supervision).run();
}

std::vector<std::string> measured_units(const Ceilings* ceilings) {
  std::vector<std::string> keys;
  for (const ArithmeticUnit& unit : kArithmeticUnits) {
    if (ceilings == nullptr || ceilings->flops.*unit.flops > 0) keys.emplace_back(unit.key);
  }
  return keys;
}

void add_ceilings(const Outcome& outcome, Ceilings& ceilings) {
  for (const ArithmeticUnit& unit : kArithmeticUnits) {
    if (outcome.ceilings.contains(unit.key))
      ceilings.flops.*unit.flops = outcome.ceilings.at(unit.key);
  }
}

Context describe_machine() {
  const Supervision plain;
  Supervisor supervisor({.task = Task::describe}, plain);
  const Outcome outcome = supervisor.run();
  if (!supervisor.context()) {
    throw WorkerFailed("the worker that describes the machine " + outcome.wrapper_ending);
  }
  return *supervisor.context();
}

}  // namespace ladder
