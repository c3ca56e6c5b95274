// Run-time compiling, which needs NVRTC but no GPU.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <list>

#include "compile/compilation.hpp"
#include "core/kernel_build.hpp"
#include "core/kernel_name.hpp"

namespace ladder {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

template <class T, int kRows, bool kFlag>
void tiles(T*) {}

template <auto>
struct Named {};

TEST(KernelName, TakesKnobsOnlyAsWholeTemplateArguments) {
  const KernelSource source{.name = "rows::rows<T, rows, rows_2, 2 * rows>"};
  EXPECT_EQ(name_at(source, {{"rows", 8}, {"T", "__half"}, {"idle", 1}}),
            "rows::rows<__half, 8, rows_2, 2 * 8>");
  EXPECT_FALSE(compiled_knobs(source, {{"rows", 8}, {"idle", 1}}).contains("idle"));
  EXPECT_EQ(as_code(2.0), "2.0");
}

TEST(KernelName, DefaultsMustBeWhatNvccCompiled) {
  const KernelSource source{.name = "tiles<float, rows, flag>",
                            .built_name = typeid(Named<tiles<float, 64, true>>*).name()};
  EXPECT_NO_THROW(validate_kernel(source, {{"rows", 64}, {"flag", 1}}));
  EXPECT_THAT([&] { validate_kernel(source, {{"rows", 32}, {"flag", 1}}); },
              ThrowsMessage<InputError>(HasSubstr("the default of 'rows' is 32")));
  EXPECT_THROW(validate_kernel(source, {{"rows", 64}, {"flag", 0}}), InputError);
  EXPECT_THROW(validate_kernel({.name = "plain", .macros = {"TYPO"}}, {{"rows", 64}}), InputError);
}

class Compile : public testing::Test {
 protected:
  void SetUp() override {
    if (nvrtc_identity().empty()) GTEST_SKIP() << "no NVRTC";
    fs::remove_all(folder_);
    create_directories(folder_);
    setenv("XDG_CACHE_HOME", folder_.c_str(), 1);
    kernel_build() = {.folders = {folder_},
                      .includes = {LADDER_TEST_INCLUDES},
                      .options = {"-O3", "--use_fast_math", "-Xptxas", "-O2"}};
  }

  void TearDown() override { fs::remove_all(folder_); }

  void write(const char* name, const std::string& text) const {
    std::ofstream(folder_ / name) << text;
  }

  std::optional<Compilation> at(int size, const char* name = "fill") {
    // A file is read once for each KernelSource, so none may come back at the same address.
    static std::list<Variant> variants;
    const Variant& variant = variants.emplace_back(
        Variant{{.name = "v",
                 .knobs = {{"SIZE", 1}},
                 .kernels = {{"kernel.cuh", name, {"SIZE"}, nullptr, "built"}}},
                "p",
                "variant.cu"});
    return compilation_of(variant, variant.info.kernels.front(), {{"SIZE", size}}, 90);
  }

  fs::path folder_ = fs::path(testing::TempDir()) / ("ladder_compile_" + std::to_string(getpid()));
};

constexpr const char* kFill = "\n__global__ void fill(int* x) { *x = SIZE; }\n";

TEST_F(Compile, TheDefaultsNeedNoSource) {
  EXPECT_FALSE(at(1));
  EXPECT_THAT([&] { at(2); }, ThrowsMessage<InputError>(HasSubstr("kernel.cuh, which is not in")));
}

TEST_F(Compile, AnOrdinaryFileCompiles) {
  write("args.hpp", R"(#include <ladder/ladder.hpp>
    struct Args {
      ladder::View<float> y;
      std::int64_t n;
      static Args bind(const ladder::Call& c) { return {c.output<float>("y"), c.parameters.integer("n")}; }
    };)");
  write("kernel.cuh", R"(#include <cuda_runtime.h>
    #include <cmath>
    #include <cstdio>
    #include <limits>
    #include <type_traits>
    #include <stdint.h>
    #include <cub/block/block_reduce.cuh>
    #include "args.hpp"
    namespace {
    __global__ void fill(Args args) {
      static_assert(std::is_same_v<uint8_t, std::uint8_t>);
      args.y[0] = cub::BlockReduce<float, SIZE>().Sum(std::sqrt(std::numeric_limits<float>::max()));
    }
    })");
  EXPECT_THAT(compile(at(64).value()).symbol, HasSubstr("fill"));
}

TEST_F(Compile, TheCacheFollowsHeadersAndSurvivesDamage) {
  write("kernel.cuh",
        "#include \"factor.hpp\"\n__global__ void fill(int* x) { *x = kFactor * SIZE; }");
  write("factor.hpp", "constexpr int kFactor = 3;");
  const Compilation first = at(2).value();
  const std::string code = compile(first).code;
  EXPECT_NE(compile(at(3).value()).code, code);
  fs::resize_file(folder_ / "ladder/kernels" / first.key, 200);
  EXPECT_EQ(compile(first).code, code);

  write("factor.hpp", "constexpr int kFactor = 5;");
  EXPECT_EQ(compile(first).code, code) << "it should have come from the cache";
  EXPECT_NE(compile(at(2).value()).code, code);
}

TEST_F(Compile, FailuresNameTheirCause) {
  const auto fails_with = [&](const char* words) {
    EXPECT_THAT([&] { compile(at(2).value()); }, ThrowsMessage<CompileError>(HasSubstr(words)));
  };
  write("kernel.cuh", std::string("#define SIZE 1") + kFill);
  fails_with("redefinition of macro");
  write("kernel.cuh", std::string("#include <vector>") + kFill);
  fails_with("device code alone");
  write("kernel.cuh",
        "__global__ void fill(int* x) { __shared__ volatile int s[SIZE << 20]; *x = s[*x]; }");
  fails_with("too much shared data");
  write("kernel.cuh", "__global__ void fill(int* x) { *x = 0; }");
  EXPECT_THAT([&] { at(2); }, ThrowsMessage<InputError>(HasSubstr("SIZE appears nowhere")));
}

}  // namespace
}  // namespace ladder
