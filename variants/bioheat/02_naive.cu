// The design as asked, with two buffers and guarded faces: a thread per voxel, int labels, tables
// in constant memory, a search of the list of fixed media, and a launch and a sync for each step.
#include <string>

#include "variants/bioheat/parts/as_asked.cuh"

namespace bioheat {
namespace {

/// As many as have their pairs fit in 64 KiB.
constexpr int kMostMedia = 126;

struct Media {
  float faces[kMostMedia * kMostMedia];
  Response responses[kMostMedia];
  int fixed_labels[kMostMedia];
  int fixed_count;
  int count;
  AxisWeights weights;
};

__constant__ Media media;

template <bool kStore>
__global__ void step_as_asked(Step step, const int* labels, Tiling tiling) {
  const auto [x, y, z] = tiling.voxel(blockIdx.x);
  if (!step.grid.contains(x, y, z)) return;
  const std::int64_t i = step.grid.at(x, y, z);

  bool fixed = false;
  for (int entry = 0; entry < media.fixed_count; ++entry) {
    fixed = fixed || media.fixed_labels[entry] == labels[i];
  }
  const Tables tables{media.count, media.faces, media.responses, media.weights};
  const float rise =
      fixed ? step.now[i]
            : advance(gather(step.now, step.grid, x, y, z), step.heat[i],
                      tables.look_up(gather(labels, step.grid, x, y, z)), tables.weights);
  if (kStore) step.next[i] = rise;
}

ladder::DeviceBuffer<Media> upload(const Model& model) {
  if (model.responses.size() > kMostMedia) {
    throw ladder::Unsupported("constant memory holds the pairs of " + std::to_string(kMostMedia) +
                              " media at most");
  }
  std::vector<Media> host(1);
  std::copy(model.faces.begin(), model.faces.end(), host[0].faces);
  std::copy(model.responses.begin(), model.responses.end(), host[0].responses);
  std::copy(model.fixed_labels.begin(), model.fixed_labels.end(), host[0].fixed_labels);
  host[0].fixed_count = static_cast<int>(model.fixed_labels.size());
  host[0].count = static_cast<int>(model.responses.size());
  host[0].weights = model.weights;
  return ladder::DeviceBuffer<Media>(host);
}

Launcher prepare(const Args& shapes, const ladder::Setup& setup) {
  return as_asked(shapes, setup, true);
}

const AddVariant variant(
    {.name = "naive",
     .change = "a thread per voxel, tables in constant memory, a sync per step",
     .techniques = {"naive", "host_loop"}},
    prepare);

}  // namespace

Launcher as_asked(const Args& shapes, const ladder::Setup& setup, bool store) {
  auto tables = upload(Model(shapes));
  const auto kernel = store ? step_as_asked<true> : step_as_asked<false>;
  const Tiling tiling(shapes.grid, kVoxelBox);
  const Launcher steps =
      step_by_step(DeviceRun::packed(shapes, setup),
                   [=, labels = int_labels(shapes)](const Step& step, Stream stream) {
                     kernel<<<tiling.count, kVoxelBlock, 0, stream>>>(step, labels.data(), tiling);
                     search_hottest(step, stream);
                     ladder::check(cudaStreamSynchronize(stream));
                   });
  return [steps, tables = std::move(tables)](const Args& args, Stream stream) {
    // There is one constant bank for all launchers, so each launch fills it anew.
    ladder::check(cudaMemcpyToSymbolAsync(media, tables.data(), sizeof(Media), 0,
                                          cudaMemcpyDeviceToDevice, stream));
    steps(args, stream);
  };
}

}  // namespace bioheat
