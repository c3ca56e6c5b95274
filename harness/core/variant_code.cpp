#include "core/variant_code.hpp"

#include <deque>
#include <filesystem>

#include "core/program_digest.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;

/// The files of one program, or of one library in it.
struct SourceGroup {
  std::string build;
  std::vector<SourceText> files;
};

std::deque<SourceGroup>& source_groups() {
  static std::deque<SourceGroup> groups;
  return groups;
}

/// Compilers are given paths from all sorts of folders, so only their ends can be compared.
int shared_ending(const fs::path& a, const fs::path& b) {
  int parts = 0;
  for (auto i = a.end(), j = b.end(); i != a.begin() && j != b.begin(); ++parts) {
    --i;
    --j;
    if (*i != *j) break;
  }
  return parts;
}

const SourceText* nearest(const SourceGroup& group, const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  const std::string name = normal.filename();
  const SourceText* found = nullptr;
  int most = 0;
  for (const SourceText& file : group.files) {
    const int parts = file.path.ends_with(name) ? shared_ending(file.path, normal) : 0;
    if (parts > most) std::tie(found, most) = std::pair(&file, parts);
  }
  return found;
}

void add_with_headers(const SourceGroup& group, const SourceText* file,
                      std::vector<const SourceText*>& files) {
  if (file == nullptr || contains(files, file)) return;
  files.push_back(file);
  const std::string_view text = file->text;
  for (std::size_t at = text.find("include"); at != std::string::npos;
       at = text.find("include", at + 1)) {
    const std::size_t start = text.find_first_not_of(" \t", at + std::size("include") - 1);
    if (start == std::string::npos || (text[start] != '"' && text[start] != '<')) continue;
    const fs::path name =
        text.substr(start + 1, text.find_first_of("\">\n", start + 1) - start - 1);
    const SourceText* const beside = nearest(group, fs::path(file->path).replace_filename(name));
    const SourceText* const anywhere = nearest(group, name);
    const bool is_whole =
        anywhere != nullptr && name.has_parent_path() && anywhere->path.ends_with(name.string());
    add_with_headers(group, is_whole ? anywhere : beside, files);
  }
}

VariantCode gather(const Variant& variant) {
  const SourceGroup* group = nullptr;
  int most = 0;
  for (const SourceGroup& candidate : source_groups()) {
    const SourceText* const own = nearest(candidate, variant.file);
    const int parts = own != nullptr ? shared_ending(own->path, variant.file) : 0;
    if (parts > most) std::tie(group, most) = std::pair(&candidate, parts);
  }
  if (group == nullptr) return {.digest = program_digest()};

  VariantCode code;
  const SourceText* const own = nearest(*group, variant.file);
  add_with_headers(*group, own, code.files);
  for (const std::string& source : variant.info.sources)
    add_with_headers(*group, nearest(*group, fs::path(own->path).parent_path() / source),
                     code.files);

  // It may call into a file that it does not declare, but hardly into another variant's.
  std::set<std::string> of_variants;
  for (const Problem& problem : all_problems()) {
    for (const Variant* other : variants_of(problem)) of_variants.insert(file_name(*other));
  }
  std::vector<const SourceText*> covered = code.files;
  for (const SourceText& file : group->files) {
    if (file.is_unit && !of_variants.contains(fs::path(file.path).filename()))
      add_with_headers(*group, &file, covered);
  }
  code.digest = text_digest(group->build);
  for (const SourceText* file : covered)
    code.digest += scramble(text_digest(std::string(file->text)));
  return code;
}

}  // namespace

AddSources::AddSources(std::string build, std::vector<SourceText> files) {
  source_groups().push_back({std::move(build), std::move(files)});
}

const VariantCode& code_of(const Variant& variant) {
  static std::map<const Variant*, VariantCode> known;
  if (!known.contains(&variant)) known[&variant] = gather(variant);
  return known.at(&variant);
}

std::string_view own_part(std::string_view text, const std::string& name,
                          const std::vector<std::string>& names_in_file) {
  const auto end_of = [&](const std::string& variant) {
    const std::size_t semicolon = text.find(';', text.find('"' + variant + '"'));
    return semicolon == std::string::npos
               ? semicolon
               : std::min(text.find('\n', semicolon), text.size() - 1) + 1;
  };
  const std::size_t end = end_of(name);
  std::size_t start = 0;
  bool is_last = true;
  for (const std::string& other : names_in_file) {
    if (other == name) continue;
    const std::size_t others_end = end_of(other);
    if (end == std::string::npos || others_end == std::string::npos || others_end == end)
      return text;
    if (others_end < end) start = std::max(start, others_end);
    is_last = is_last && others_end < end;
  }
  return text.substr(start, is_last ? std::string::npos : end - start);
}

}  // namespace ladder
