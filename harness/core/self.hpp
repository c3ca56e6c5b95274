// How this program starts copies of itself, as workers and compilers.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ladder {

struct Checkout {
  /// Empty outside git.
  std::string commit;
  bool dirty = false;
};

/// The defaults are those of a study that is a program of its own. An interpreter that has loaded
/// one as a module says otherwise.
struct Self {
  /// Both are followed by a command's words. The second need not have the problems and variants.
  std::vector<std::string> command;
  std::vector<std::string> bare_command;
  /// Changes with the code that the interpreter has added.
  std::string identity = {};
  /// The checkout that holds that code, in place of the program's own.
  std::optional<Checkout> checkout = {};
  /// Where starting takes seconds, a process can be a fork of this one instead. Returns as fork()
  /// does, or -1 if this process is in no state for it.
  std::function<int()> fork = {};
  /// The fork's main function, for a command's words.
  std::function<int(const std::vector<std::string>&)> main = {};
};

Self& self();

/// `start`, followed by `words`.
std::vector<std::string> followed_by(std::vector<std::string> start,
                                     const std::vector<std::string>& words);

}  // namespace ladder
