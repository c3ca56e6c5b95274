#include "cli/device.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>

#include "core/self.hpp"
#include "core/text.hpp"
#include "gpu/gpu.hpp"
#include "worker/process.hpp"

namespace ladder {
namespace {

constexpr const char* kVisible = "CUDA_VISIBLE_DEVICES";
/// A driver that has to wake many cards can take most of a minute.
constexpr double kOpeningSeconds = 300;

/// Its number or its UUID, as CUDA_VISIBLE_DEVICES takes it.
std::string name_of_card(int index) {
  const char* const visible = std::getenv(kVisible);
  if (visible == nullptr) return std::to_string(index);
  std::vector<std::string> cards = split(visible, ',');
  // CUDA reads no further than an entry that names no card.
  const auto names_none = [](const std::string& card) {
    return card.empty() || card.starts_with('-');
  };
  cards.erase(std::ranges::find_if(cards, names_none), cards.end());
  if (index < std::ssize(cards)) return cards[index];
  throw InputError(fmt::format("--device {} is not there: it counts from 0, and {}='{}' leaves {}",
                               index, kVisible, visible,
                               cards.empty() ? "none" : "only " + std::to_string(cards.size())));
}

}  // namespace

void use_only_device(int index) {
  setenv(kVisible, name_of_card(index).c_str(), 1);
  // In a child, since the parent of workers never touches CUDA.
  Process trial(followed_by(self().bare_command, {"try-device"}), {});
  const std::optional<std::string> reason = trial.read_line(kOpeningSeconds);
  const std::string ending = trial.wait();
  if (ending.empty()) return;
  throw InputError(fmt::format("--device {} cannot be used: {}", index,
                               reason.value_or("the process that opened it " + ending)));
}

int try_device() {
  try {
    open_gpu();
    return 0;
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
    return 1;
  }
}

}  // namespace ladder
