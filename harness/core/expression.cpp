#include "core/expression.hpp"

#include <cctype>
#include <charconv>
#include <string_view>

#include "ladder/errors.hpp"

namespace ladder {
namespace {

class Evaluator {
 public:
  Evaluator(const std::string& text,
            const std::function<std::int64_t(const std::string&)>& value_of)
      : text_(text), rest_(text), value_of_(value_of) {}

  std::int64_t whole() {
    const std::int64_t value = sum();
    require(rest_.empty(), "is malformed");
    return value;
  }

 private:
  void require(bool condition, const char* otherwise) const {
    if (!condition) throw InputError("the extent '" + text_ + "' " + otherwise);
  }

  bool take(char symbol) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    const bool found = rest_.starts_with(symbol);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  std::int64_t sum() {
    std::int64_t value = product();
    for (bool adds = take('+'); adds || take('-'); adds = take('+')) {
      require(adds ? !__builtin_add_overflow(value, product(), &value)
                   : !__builtin_sub_overflow(value, product(), &value),
              "overflows");
    }
    return value;
  }

  std::int64_t product() {
    std::int64_t value = factor();
    for (bool multiplies = take('*'); multiplies || take('/'); multiplies = take('*')) {
      const std::int64_t operand = factor();
      require(multiplies || operand > 0, "divides by a number below 1");
      if (!multiplies) value /= operand;
      require(!multiplies || !__builtin_mul_overflow(value, operand, &value), "overflows");
    }
    return value;
  }

  std::int64_t factor() {
    if (take('(')) {
      const std::int64_t value = sum();
      require(take(')'), "lacks a closing bracket");
      return value;
    }
    std::string word;
    while (!rest_.empty() && (std::isalnum(static_cast<unsigned char>(rest_[0])) != 0 ||
                              rest_[0] == '_' || rest_[0] == '.')) {
      word += rest_[0];
      rest_.remove_prefix(1);
    }
    require(!word.empty(), "is malformed");
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc{} && end == word.data() + word.size() ? number : value_of_(word);
  }

  const std::string& text_;
  std::string_view rest_;
  const std::function<std::int64_t(const std::string&)>& value_of_;
};

}  // namespace

std::int64_t evaluate(const std::string& expression,
                      const std::function<std::int64_t(const std::string&)>& value_of) {
  return Evaluator(expression, value_of).whole();
}

}  // namespace ladder
