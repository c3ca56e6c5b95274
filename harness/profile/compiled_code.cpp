#include "profile/compiled_code.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <regex>

#include "compile/compilation.hpp"
#include "core/kernel_name.hpp"
#include "core/registry.hpp"
#include "core/self.hpp"
#include "core/text.hpp"
#include "core/variant_code.hpp"
#include "io/whole_file.hpp"
#include "profile/sass.hpp"
#include "profile/tools.hpp"

namespace ladder {
namespace {

using CompiledKernels = std::vector<CompiledKernel>;

bool has_word(const std::string& text, const std::string& word) {
  const auto is_letter = [&](std::size_t i) {
    return i < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[i])) != 0 || text[i] == '_');
  };
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if (!is_letter(at - 1) && !is_letter(at + word.size())) return true;
  }
  return false;
}

/// Unless that would leave none.
template <class Wanted>
void keep_only(CompiledKernels& kernels, const Wanted& is_wanted) {
  if (std::ranges::any_of(kernels, is_wanted)) std::erase_if(kernels, std::not_fn(is_wanted));
}

/// With its template arguments, but without namespaces and parameters.
std::string display_name(const CompiledKernel& kernel) {
  static const std::regex kNamespace(R"(\(anonymous namespace\)::|\w+::|^void )");
  constexpr std::size_t kLongest = 60;
  std::string name = std::regex_replace(demangled(kernel.symbol).substr(0, 1000), kNamespace, "");
  int depth = 0;
  const auto end = std::ranges::find_if(
      name, [&](char c) { return (depth += (c == '<') - (c == '>')) == 0 && c == '('; });
  name.erase(end, name.end());
  return name.size() > kLongest ? name.substr(0, kLongest) + "..." : name;
}

class Disassembler {
 public:
  Disassembler(std::string cuobjdump, const Problem& problem)
      : cuobjdump_(std::move(cuobjdump)),
        problem_(problem),
        built_(read_cuobjdump(output_of({cuobjdump_, "-res-usage", program()}))) {}

  int capability() const { return built_.empty() ? 0 : built_.front().capability; }

  CompiledKernels kernels_of(const Variant& variant, const Settings& knobs) const {
    CompiledKernels at_knobs, built = in_own_file(variant);
    for (const KernelSource& source : variant.info.kernels) {
      const auto compilation =
          compilation_of(variant, source, with_settings(variant.info.knobs, knobs), capability());
      if (!compilation) continue;
      const Cubin cubin = compile(*compilation);
      std::erase_if(built, [&](const CompiledKernel& kernel) {
        return short_name(kernel.symbol) == short_name(cubin.symbol);
      });
      const TemporaryFile file(std::filesystem::temp_directory_path() /
                               fmt::format("ladder-{}.cubin", getpid()));
      write_whole_text(file.path(), cubin.code);
      for (const CompiledKernel& kernel : disassembled(file.path(), {cubin.symbol}))
        at_knobs.push_back(kernel);
    }
    if (built.empty()) return at_knobs;
    std::vector<std::string> symbols;
    for (const CompiledKernel& kernel : built) symbols.push_back(kernel.symbol);
    for (const CompiledKernel& kernel : disassembled(program(), symbols)) {
      if (kernel.file == built.front().file) at_knobs.push_back(kernel);
    }
    return at_knobs;
  }

 private:
  static std::string program() { return self().bare_command.front(); }

  CompiledKernels disassembled(const std::string& binary,
                               const std::vector<std::string>& symbols) const {
    CompiledKernels kernels = read_cuobjdump(
        output_of({cuobjdump_, "-res-usage", "-sass", "-fun", join(symbols, ","), binary}));
    std::erase_if(kernels,
                  [&](const CompiledKernel& kernel) { return !contains(symbols, kernel.symbol); });
    return kernels;
  }

  CompiledKernels in_own_file(const Variant& variant) const {
    CompiledKernels kernels = built_;
    std::erase_if(kernels,
                  [&](const CompiledKernel& kernel) { return kernel.file != variant.file; });
    std::vector<std::string> neighbours;
    for (const Variant* other : variants_of(problem_)) {
      if (other->file == variant.file && other->info.name != variant.info.name)
        neighbours.push_back(other->info.name);
    }
    if (const auto& files = code_of(variant).files; !files.empty() && !neighbours.empty()) {
      const std::string part(own_part(files.front()->text, variant.info.name, neighbours));
      keep_only(kernels, [&](const CompiledKernel& kernel) {
        return has_word(part, short_name(kernel.symbol));
      });
    }
    if (problem_.element) {
      const std::string type = cpp_name(*problem_.element);
      keep_only(kernels, [&](const CompiledKernel& kernel) {
        return has_word(demangled(kernel.symbol), type);
      });
    }
    return kernels;
  }

  std::string cuobjdump_;
  const Problem& problem_;
  CompiledKernels built_;
};

/// The one of the same name. A step's longest kernel is else set against the one whose name starts
/// most like its own, or the longest.
const CompiledKernel* counterpart(const CompiledKernel& kernel, const CompiledKernels& own,
                                  const CompiledKernels& parents) {
  const std::string name = display_name(kernel);
  const auto same = std::ranges::find(parents, name, display_name);
  if (same != parents.end()) return &*same;
  if (parents.empty() ||
      &*std::ranges::max_element(own, {}, &CompiledKernel::instructions) != &kernel)
    return nullptr;
  return &*std::ranges::max_element(parents, {}, [&](const CompiledKernel& other) {
    constexpr int kLettersOfAWord = 4;
    const std::string others = display_name(other);
    return std::pair((std::ranges::mismatch(name, others).in1 - name.begin()) / kLettersOfAWord,
                     other.instructions);
  });
}

std::vector<std::int64_t> counts_of(const CompiledKernel& kernel) {
  std::vector<std::int64_t> counts = {kernel.registers, kernel.stack_bytes, kernel.shared_bytes,
                                      kernel.instructions};
  counts.insert(counts.end(), kernel.by_class.begin(), kernel.by_class.end());
  return counts;
}

std::vector<Cell> cells_of(const std::string& label, const CompiledKernel& kernel,
                           const CompiledKernel* parents) {
  std::vector<Cell> cells = {label, display_name(kernel),
                             parents != nullptr ? display_name(*parents) : ""};
  const auto now = counts_of(kernel), before = counts_of(parents != nullptr ? *parents : kernel);
  for (std::size_t i = 0; i < now.size(); ++i) {
    const std::string change =
        now[i] == before[i] ? "" : fmt::format(" ({:+})", now[i] - before[i]);
    cells.push_back(
        now[i] == 0 && before[i] == 0 ? Cell() : Cell::of_number(std::to_string(now[i]), change));
  }
  return cells;
}

}  // namespace

Table compiled_code_table(const std::string& cuobjdump, const Problem& problem,
                          const std::vector<Entry>& entries) {
  const Disassembler disassembler(cuobjdump, problem);
  Table table{.caption = fmt::format("{}: the code of each step's own kernels for sm_{}, and in "
                                     "brackets its change from the parent's.",
                                     typed_name(problem), disassembler.capability()),
              .columns = {{"variant", ColumnKind::name},
                          {"kernel", ColumnKind::name},
                          {"against", ColumnKind::name},
                          {"registers"},
                          {"spill bytes"},
                          {"shared bytes"},
                          {"instructions"}}};
  for (const InstructionClass& kind : kInstructionClasses) table.columns.push_back({kind.name});

  std::map<std::pair<std::string, Settings>, CompiledKernels> known;
  const auto kernels_of = [&](const std::string& variant,
                              const Settings& knobs) -> const CompiledKernels& {
    const auto [place, added] = known.try_emplace({variant, knobs});
    if (added) place->second = disassembler.kernels_of(find_variant(problem, variant), knobs);
    return place->second;
  };
  Notes notes;
  for (const Entry& entry : entries) {
    const CompiledKernels& own = kernels_of(entry.variant, entry.knobs);
    if (own.empty()) notes.add(entry.label(), {"its file has no kernel of its own"});
    // A step that only changes the launch hands on its own parent's kernels.
    CompiledKernels parents;
    for (std::string parent = find_variant(problem, entry.variant).info.parent;
         !own.empty() && parents.empty() && !parent.empty();
         parent = find_variant(problem, parent).info.parent) {
      const auto selected = std::ranges::find(entries, parent, &Entry::variant);
      parents = kernels_of(parent, selected == entries.end() ? Settings() : selected->knobs);
    }
    for (const CompiledKernel& kernel : own)
      table.rows.push_back(cells_of(entry.label(), kernel, counterpart(kernel, own, parents)));
  }
  table.notes = notes.lines();
  table.drop_empty_columns();
  return table;
}

}  // namespace ladder
