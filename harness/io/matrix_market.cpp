// The part of ladder/matrix_market.hpp that needs no SuiteSparse.
#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "core/text.hpp"
#include "ladder/files.hpp"

namespace ladder {
namespace {

using Words = std::vector<std::string_view>;

void split_words(std::string_view line, Words& words) {
  constexpr std::string_view kSpace = " \t\r";
  words.clear();
  for (std::size_t start = 0; (start = line.find_first_not_of(kSpace, start)) != line.npos;) {
    words.push_back(line.substr(start, line.find_first_of(kSpace, start) - start));
    start += words.back().size();
  }
}

template <class Number>
Number number_in(std::string_view word) {
  Number number{};
  const char* const last = word.data() + word.size();
  const auto [end, error] = std::from_chars(word.data() + word.starts_with('+'), last, number);
  if (error != std::errc() || end != last || !std::isfinite(number))
    throw InputError(fmt::format("'{:.40}' is not a number that can stand there", word));
  return number;
}

struct Banner {
  bool is_pattern;
  std::string symmetry;
};

Banner read_banner(std::string line) {
  if (line.starts_with("\x1f\x8b")) throw InputError("it is compressed, and must be unpacked");
  if (line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
  for (char& c : line) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  Words words;
  split_words(line, words);
  if (words.size() != 5 || words[0] != "%%matrixmarket")
    throw InputError("it does not start with %%MatrixMarket and four more words");
  if (words[2] != "coordinate") throw InputError("it is a dense array, not a sparse matrix");
  if (words[3] == "complex") throw InputError("its values are complex");
  Banner banner{words[3] == "pattern", std::string(words[4])};
  if (!contains(Words{"general", "symmetric", "skew-symmetric"}, words[4]))
    throw InputError(fmt::format("'{:.40}' is no symmetry of a real matrix", words[4]));
  return banner;
}

}  // namespace

std::string vetted_matrix_market(const std::filesystem::path& file) {
  std::ifstream in = open_file(file);
  std::int64_t line_number = 1;
  try {
    std::string line;
    std::getline(in, line);
    const Banner banner = read_banner(line);
    Words words;
    const auto next = [&](std::size_t count) {
      do {
        if (!std::getline(in, line)) return false;
        ++line_number;
        split_words(line, words);
      } while (words.empty() || words[0].starts_with('%'));
      if (words.size() == count) return true;
      throw InputError(fmt::format("it has {} numbers, not {}", words.size(), count));
    };

    if (!next(3)) throw InputError("it has no sizes");
    const int rows = number_in<int>(words[0]), columns = number_in<int>(words[1]),
              entries = number_in<int>(words[2]);
    const bool is_general = banner.symmetry == "general";
    if (std::min({rows, columns, entries}) < 0 || (!is_general && rows != columns))
      throw InputError(fmt::format("no {} matrix has these sizes", banner.symmetry));
    std::string text = fmt::format("%%MatrixMarket matrix coordinate real {}\n{} {} {}\n",
                                   banner.symmetry, rows, columns, entries);
    int found = 0;
    for (; next(banner.is_pattern ? 2 : 3); ++found) {
      if (found == entries) throw InputError(fmt::format("it has over {} entries", entries));
      const int row = number_in<int>(words[0]), column = number_in<int>(words[1]);
      const double value = banner.is_pattern ? 1 : number_in<double>(words[2]);
      if (row < 1 || row > rows || column < 1 || column > columns)
        throw InputError(fmt::format("the entry is outside 1 to {} by 1 to {}", rows, columns));
      if (!is_general && row < column) {
        throw InputError(
            fmt::format("a {} matrix has no entries above its diagonal", banner.symmetry));
      }
      fmt::format_to(std::back_inserter(text), "{} {} {}\n", row, column, value);
    }
    if (found < entries)
      throw InputError(fmt::format("it ends after {} of its {} entries", found, entries));
    return text;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}, line {}: {}", file.string(), line_number, error.what()));
  }
}

}  // namespace ladder
