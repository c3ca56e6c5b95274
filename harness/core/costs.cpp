#include "core/costs.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "core/user_folders.hpp"

namespace ladder {
namespace {

struct BuiltInCosts {
  NamedCosts named;
  Costs costs;
};

/// Inside a function, because registration runs during static initialisation.
BuiltInCosts& built_in() {
  static BuiltInCosts all;
  return all;
}

NamedCosts read_costs(std::istream& text, const std::string& where) {
  NamedCosts costs;
  for (std::string line; std::getline(text, line);) {
    std::istringstream words(line.substr(0, line.find('#')));
    words.imbue(std::locale::classic());
    std::string name, more;
    if (!(words >> name)) continue;
    if (!(words >> costs[name]) || costs[name] <= 0 || words >> more) {
      throw InputError(fmt::format("{}: '{}' is not a name and a positive cost", where, line));
    }
  }
  return costs;
}

}  // namespace

void Costs::add(const NamedCosts& costs) {
  for (const auto& [name, value] : costs) by_hash[CostName::hash_of(name)] = value;
}

AddCosts::AddCosts(const char* text) {
  std::istringstream lines(text);
  NamedCosts costs = read_costs(lines, "AddCosts");
  built_in().costs.add(costs);
  built_in().named.merge(costs);
}

double cost(const Card& card, CostName name, std::string_view suffix) {
  const std::uint64_t hash = CostName::hash_of(suffix, name.hash);
  for (const Costs* costs : {card.costs.get(), &std::as_const(built_in().costs)}) {
    if (costs == nullptr) continue;
    if (const auto found = costs->by_hash.find(hash); found != costs->by_hash.end())
      return found->second;
  }
  throw InputError(fmt::format("no AddCosts gives the cost '{}{}'", name.text, suffix));
}

NamedCosts built_in_costs(const std::string& problem) {
  NamedCosts costs = built_in().named;
  std::erase_if(costs, [&](const auto& cost) { return !cost.first.starts_with(problem + "."); });
  return costs;
}

std::string to_text(const NamedCosts& costs) {
  std::string text;
  for (const auto& [name, value] : costs) text += fmt::format("{} {:.4g}\n", name, value);
  return text;
}

std::filesystem::path costs_folder(const std::string& card) {
  std::string name = card.empty() ? "cpu" : card;
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  const std::filesystem::path all = config_folder("costs");
  return all.empty() ? all : all / name;
}

std::shared_ptr<const Costs> refitted_costs(const std::string& card) {
  std::shared_ptr<Costs> costs;
  std::error_code no_folder;
  for (const auto& file : std::filesystem::directory_iterator(costs_folder(card), no_folder)) {
    if (file.path().extension() != ".txt" || file.path().filename().string().starts_with('.'))
      continue;
    if (!costs) costs = std::make_shared<Costs>();
    std::ifstream text(file.path());
    costs->add(read_costs(text, file.path()));
  }
  return costs;
}

}  // namespace ladder
