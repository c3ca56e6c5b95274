#include "tune/journal.hpp"

#include "ladder/errors.hpp"
#include "results/json.hpp"

namespace ladder {

Journal::Journal(std::filesystem::path file) : file_(std::move(file)) {
  std::ifstream lines(file_);
  for (std::string line; std::getline(lines, line);) {
    // A line that was cut short is no JSON, and its setting is just tried again.
    const Json entry = Json::parse(line, nullptr, false);
    if (entry.contains("search")) known_[entry["search"]].push_back(entry);
  }
}

void Journal::adopt(const SearchRecord& search) {
  std::vector<Attempt>& known = known_[search.fingerprint];
  known.insert(known.end(), search.attempts.begin(), search.attempts.end());
}

void Journal::add(const std::string& fingerprint, const Attempt& attempt) {
  if (file_.empty()) return;
  if (!out_.is_open()) out_.open(file_, std::ios::app);
  Json entry = attempt;
  entry["search"] = fingerprint;
  if (!(out_ << '\n' << dump(entry) << std::flush))
    throw InputError(file_.string() + " could not be written");
}

void Journal::remove() {
  if (!file_.empty()) std::filesystem::remove(file_);
}

}  // namespace ladder
