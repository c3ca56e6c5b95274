// A study with the one mistake that the environment variable MISTAKE names.
#include <unistd.h>

#include <cstdlib>
#include <string_view>

#include "ladder/ladder.hpp"

namespace {

bool makes(std::string_view mistake) {
  const char* const wanted = std::getenv("MISTAKE");
  return wanted != nullptr && mistake == wanted;
}

struct Args {
  static constexpr auto problem = "copy";
  ladder::View<const float> x;
  ladder::View<float> y;

  static Args bind(const ladder::Call& call) {
    return {call.input<float>(makes("array name") ? "z" : "x"), call.output<float>("y")};
  }
};

void copy(const Args& args, ladder::Stream) {
  while (makes("hang")) pause();
  std::ranges::copy(args.x, args.y.begin());
}

const ladder::AddProblem problem({
    .name = makes("problem name") ? "kopy" : "copy",
    .parameters = {{"n", 10}},
    .inputs = {{"x",
                {makes("array type") ? ladder::type_of<double> : ladder::type_of<float>},
                {"n"}}},
    .outputs = {{"y", ladder::type_of<float>, {makes("extent") ? "m" : "n"}}},
    .cases = {{"small", {{makes("case parameter") ? "size" : "n", 100}}}},
    .trusted_variant = makes("no reference") ? "" : "first",
});

const ladder::AddVariant<Args> first({.name = "first",
                                      .parent = makes("circle") ? "second" : "",
                                      .place = ladder::Place::cpu},
                                     copy);
const ladder::AddVariant<Args> second({.name = makes("duplicate")  ? "first"
                                               : makes("bad name") ? "a/b"
                                                                   : "second",
                                       .parent = makes("parent") ? "frist" : "first",
                                       .place = ladder::Place::cpu},
                                      copy);

}  // namespace
