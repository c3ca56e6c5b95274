#include <ladder/ladder.hpp>
using namespace ladder;
constexpr int n = 4096;
struct Args {  // what a launch sees
  static constexpr auto problem = "square";
  const float* x; float* y;
  static Args bind(const Call& c) { return {c.input<float>("x").data, c.output<float>("y").data}; }
};
const AddProblem problem({.name = "square", .inputs = {{"x", {type_of<float>}, {n, n}}},
    .outputs = {{"y", type_of<float>, {n, n}}}, .cases = {{"large"}}, .trusted_variant = "cpu"});
void plain(const Args& a, Stream) { for (int i = 0; i < n * n; ++i) a.y[i] = a.x[i] * a.x[i]; }
const AddVariant<Args> cpu({.name = "cpu", .place = Place::cpu}, plain);
__global__ void square(Args a, int down, int across) {
  const int i = blockIdx.y * down + (blockIdx.x * 256 + threadIdx.x) * across;
  a.y[i] = a.x[i] * a.x[i];
}
template <int kDown, int kAcross>
void launch(const Args& a, Stream s) { square<<<dim3(n / 256, n), 256, 0, s>>>(a, kDown, kAcross); }
const AddVariant<Args> naive({"naive", "", "a warp goes down a column"}, launch<1, n>);
const AddVariant<Args> coalesced({"coalesced", "naive", "a warp goes along a row"}, launch<n, 1>);
