#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <string_view>

#include "io/interrupt.hpp"

namespace ladder {

/// Throws InputError unless `file` could be written, so that no work is done in vain.
void require_writable(const std::filesystem::path& file);

using FileWriter = std::function<void(const std::filesystem::path&)>;

/// Files that appear together, or not at all.
class WholeFiles {
 public:
  /// Has `write` make a temporary file beside `file`, with the same extension.
  void add(const std::filesystem::path& file, const FileWriter& write);
  /// Renames them into place.
  void commit();

 private:
  struct Pending {
    Pending(std::filesystem::path temporary, std::filesystem::path target)
        : temporary(std::move(temporary)), target(std::move(target)) {}

    TemporaryFile temporary;
    std::filesystem::path target;
  };

  std::list<Pending> pending_;
};

void write_whole(const std::filesystem::path& file, const FileWriter& write);

void write_whole_text(const std::filesystem::path& file, std::string_view text);

/// Replaces `old_ending`, which `file` ends with, or leaves it if that fails.
void replace_ending(const std::filesystem::path& file, std::string_view old_ending,
                    std::string_view ending);

/// Runs `work`, which may read and replace `file`, while no other process does so through this
/// function. An absent file is there, but empty, by then.
void with_file_locked(const std::filesystem::path& file, const std::function<void()>& work);

void make_folder(const std::filesystem::path& folder);

}  // namespace ladder
