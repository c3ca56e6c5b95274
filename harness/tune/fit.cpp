// Robust least squares on the logarithms of costs and times, and on the lag of each choice, by
// Gauss-Newton steps.
#include "tune/fit.hpp"

#include <cmath>
#include <numeric>

#include "results/statistics.hpp"

namespace ladder {
namespace {

using Vector = std::vector<double>;

/// An error that all methods share on a shape misleads no choice, so only this much of it counts.
constexpr double kSharedErrorWeight = 0.3;
/// Larger errors count by their logarithm, since some times depend on data that no estimate sees.
constexpr double kOutlier = 0.3;
/// Estimates within this share of each other are about equally likely to be chosen.
constexpr double kCloseCall = 0.03;
/// A choice that is expected to lag by 1% weighs as much as an error of this many per cent.
constexpr double kLagWeight = 10;
/// Moving a cost by a factor of e weighs as much as one error of this size.
constexpr double kStiffness = 0.03;

Card card_with(Card card, const NamedCosts& costs) {
  const auto table = std::make_shared<Costs>();
  table->add(costs);
  card.costs = table;
  return card;
}

double fastest_of(const Race& race) {
  return std::ranges::min(race.runners, {}, &Race::Runner::microseconds).microseconds;
}

NamedCosts moved(NamedCosts costs, const Vector& logs) {
  auto log = logs.begin();
  for (auto& [name, value] : costs) value *= std::exp(*log++);
  return costs;
}

/// Unlike the lag itself, it changes smoothly with the estimates.
double expected_lag(const Race& race, const Vector& estimates) {
  const double least = std::ranges::min(estimates), fastest = fastest_of(race);
  double lag = 0, total = 0;
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    const double odds = std::pow(least / estimates[i], 1 / kCloseCall);
    lag += odds * std::log(race.runners[i].microseconds / fastest);
    total += odds;
  }
  return lag / total;
}

/// The methods that come near the fastest are those whose order matters.
Vector errors_of(const std::vector<Race>& races, const Card& card) {
  Vector errors;
  for (const Race& race : races) {
    const double fastest = fastest_of(race);
    Vector estimates, logs, weights;
    for (const auto& [estimate, microseconds] : race.runners) {
      estimates.push_back(estimate(card));
      logs.push_back(std::log(estimates.back() / microseconds));
      weights.push_back(std::pow(fastest / microseconds, 2));
    }
    const double weight = std::sqrt(race.repeats);
    errors.push_back(weight * kLagWeight * expected_lag(race, estimates));
    const double shared = std::inner_product(logs.begin(), logs.end(), weights.begin(), 0.0) /
                          std::reduce(weights.begin(), weights.end());
    for (std::size_t i = 0; i < logs.size(); ++i)
      errors.push_back(weight * weights[i] * (logs[i] - (1 - kSharedErrorWeight) * shared));
  }
  return errors;
}

double loss_of(const Vector& errors, const Vector& logs) {
  double loss = 0;
  for (const double error : errors)
    loss += kOutlier * kOutlier * std::log1p(std::pow(error / kOutlier, 2));
  for (const double log : logs) loss += std::pow(kStiffness * log, 2);
  return loss;
}

/// Where the loss would be least if the errors were linear, by coordinate descent.
Vector linear_optimum(Vector logs, Vector errors, const std::vector<Vector>& slopes) {
  constexpr int kSweeps = 100;
  Vector weights(errors.size());
  std::ranges::transform(errors, weights.begin(),
                         [](double e) { return 1 / (1 + std::pow(e / kOutlier, 2)); });
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t j = 0; j < logs.size(); ++j) {
      double curvature = kStiffness * kStiffness, gradient = curvature * logs[j];
      for (std::size_t i = 0; i < errors.size(); ++i) {
        gradient += weights[i] * slopes[j][i] * errors[i];
        curvature += weights[i] * slopes[j][i] * slopes[j][i];
      }
      logs[j] -= gradient / curvature;
      for (std::size_t i = 0; i < errors.size(); ++i)
        errors[i] -= slopes[j][i] * gradient / curvature;
    }
  }
  return logs;
}

}  // namespace

FitQuality quality_of(const NamedCosts& costs, const std::vector<Race>& races, const Card& card) {
  const Card fitted = card_with(card, costs);
  const auto estimate = [&](const Race::Runner& runner) { return runner.estimate(fitted); };
  FitQuality quality;
  Vector errors;
  for (const Race& race : races) {
    for (const Race::Runner& runner : race.runners)
      errors.push_back(std::abs(estimate(runner) / runner.microseconds - 1));
    const double lag =
        std::ranges::min(race.runners, {}, estimate).microseconds / fastest_of(race) - 1;
    quality.mean_lag += lag / static_cast<double>(races.size());
    quality.worst_lag = std::max(quality.worst_lag, lag);
  }
  quality.error = median(errors);
  return quality;
}

NamedCosts fit_costs(const NamedCosts& start, const std::vector<Race>& races, const Card& card) {
  constexpr int kSteps = 30, kMostHalvings = 8;
  constexpr double kNudge = 1e-3;
  const auto errors_at = [&](const Vector& logs) {
    return errors_of(races, card_with(card, moved(start, logs)));
  };
  Vector logs(start.size());
  for (int step = 0; step < kSteps; ++step) {
    const Vector errors = errors_at(logs);
    std::vector<Vector> slopes;
    for (std::size_t j = 0; j < logs.size(); ++j) {
      Vector nudged = logs;
      nudged[j] += kNudge;
      Vector& slope = slopes.emplace_back(errors_at(nudged));
      for (std::size_t i = 0; i < errors.size(); ++i) slope[i] = (slope[i] - errors[i]) / kNudge;
    }
    Vector next = linear_optimum(logs, errors, slopes);
    for (int halvings = 0; !(loss_of(errors_at(next), next) < loss_of(errors, logs)); ++halvings) {
      if (halvings == kMostHalvings) return moved(start, logs);
      for (std::size_t j = 0; j < logs.size(); ++j) next[j] = std::midpoint(logs[j], next[j]);
    }
    logs = next;
  }
  return moved(start, logs);
}

}  // namespace ladder
