#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "core/memory.hpp"
#include "core/shapes.hpp"
#include "ladder/errors.hpp"

namespace ladder {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class To, class From>
To converted(From value) {
  return Array::from(std::vector{value}, {1}).converted(type_of<To>).template view<To>()[0];
}

TEST(Array, ConvertsOnlyWhatFits) {
  EXPECT_EQ(converted<float>(0.1), 0.1F);
  EXPECT_EQ(converted<std::uint8_t>(255.0), 255);
  EXPECT_EQ(converted<std::int64_t>(-0x1p63), INT64_MIN);
  EXPECT_EQ(converted<float>(std::complex<double>(2, 0)), 2);
  EXPECT_TRUE(std::isnan(converted<float>(std::nan(""))));
  EXPECT_THROW(converted<float>(1e300), InputError);
  EXPECT_THROW(converted<std::uint8_t>(256), InputError);
  EXPECT_THROW(converted<std::uint8_t>(-1.0), InputError);
  EXPECT_THROW(converted<std::int64_t>(0x1p63), InputError);
  EXPECT_THROW(converted<std::int64_t>(1.5), InputError);
  EXPECT_THROW(converted<std::int64_t>(std::nan("")), InputError);
  EXPECT_THROW(converted<float>(std::complex<double>(2, 1)), InputError);
}

TEST(Array, RefusesShapesBeyondMemory) {
  EXPECT_THROW(Array(type_of<float>, {1LL << 40, 1LL << 40}), InputError);
  EXPECT_THAT([] { Array(type_of<float>, {1LL << 50}); },
              ThrowsMessage<InputError>(HasSubstr("GB")));
}

TEST(Parameter, ParsesByTheTypeOfItsDefault) {
  EXPECT_EQ((Parameter{"n", 1}.parse("1e6")), Value(1'000'000));
  EXPECT_EQ((Parameter{"a", 1.0}.parse("+2.5")), Value(2.5));
  EXPECT_EQ((Parameter{"grid", Integers{}}.parse("64,32,8")), Value(Integers{64, 32, 8}));
  EXPECT_EQ((Parameter{"k", Reals{}}.parse("-0.5")), Value(Reals{-0.5, -0.5, -0.5}));
  for (const char* bad : {"", "1.5", "12x", "nan", "1,2", "1e99", "-1", " 1", "+-0"}) {
    EXPECT_THROW((Parameter{.name = "n", .value = 1, .minimum = 0}.parse(bad)), InputError) << bad;
  }
}

TEST(Parameter, SurvivesBeingWrittenOut) {
  Random random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const Value value = std::ldexp(random.normal(), static_cast<int>(random.integer(-200, 200)));
    EXPECT_EQ((Parameter{"a", 0.0}.parse(to_string(value))), value);
  }
}

TEST(Shapes, AFileSetsATripleInXyzOrder) {
  const Problem problem{.parameters = {{"grid", Integers{1, 1, 1}}}};
  const Input input{"volume", {type_of<float>}, {"grid.z", "grid.y", "grid.x"}};
  Instance instance{.parameters = {{"grid", Integers{1, 1, 1}}}};
  adopt_shape(problem, input, {2, 3, 4}, instance);
  EXPECT_EQ(instance.parameters.integers("grid"), (Integers{4, 3, 2}));
  EXPECT_THAT([&] { adopt_shape(problem, input, {2, 3, 5}, instance); },
              ThrowsMessage<InputError>(HasSubstr("here [2, 3, 4]")));
}

TEST(Digest, SeesAnyChangedBitAndAnySwap) {
  Random random(1);
  std::vector<std::uint64_t> words(9);
  for (std::uint64_t& word : words) word = random.bits();
  constexpr std::size_t kBytes = 69;
  const std::uint64_t original = host_memory().digest(words.data(), kBytes);
  for (std::size_t bit = 0; bit < 8 * kBytes; ++bit) {
    words[bit / 64] ^= 1ULL << bit % 64;
    EXPECT_NE(host_memory().digest(words.data(), kBytes), original) << bit;
    words[bit / 64] ^= 1ULL << bit % 64;
  }
  std::swap(words[1], words[5]);
  EXPECT_NE(host_memory().digest(words.data(), kBytes), original);
}

}  // namespace
}  // namespace ladder
