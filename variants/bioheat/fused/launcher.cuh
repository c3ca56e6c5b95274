// The host side of the fused variants: a run as a sequence of passes.
#pragma once

#include <string>

#include "variants/bioheat/fused/kernel.cuh"
#include "variants/bioheat/top_variants.cuh"

namespace bioheat::fused {

inline ladder::DeviceBuffer<Media> upload_media(const Model& model) {
  std::vector<Media> media(1);
  media[0].resistances[0].value = INFINITY;
  for (std::size_t label = 0; label < model.responses.size(); ++label) {
    media[0].responses[label + 1] = model.responses[label];
    media[0].resistances[label + 1].value = model.resistances[label];
  }
  return ladder::DeviceBuffer<Media>(media);
}

template <class Copies>
class Passes {
 public:
  /// False if the card, or the code that was compiled for it, is too old.
  static bool supported(const ladder::Card& card) {
    return compiled_for() >= Copies::kCapability &&
           card.shared_bytes_per_block >= kernel(kMostDepth).shared_bytes;
  }

  static Launcher prepare(const Args& shapes, const ladder::Setup& setup,
                          const FusedOptions& options) {
    if (!supported(setup.card)) {
      throw ladder::Unsupported("it needs sm_" + std::to_string(Copies::kCapability) + " and " +
                                std::to_string(kernel(kMostDepth).shared_bytes >> 10) +
                                " KiB of shared memory a block");
    }
    return Passes(shapes, setup, options, Model(shapes));
  }

  void operator()(const Args& args, Stream stream) const {
    const std::int64_t passes = ladder::ceil_div(args.steps, depth_);
    // With rows of whole quads, the first pass can read the inputs and the last write the output.
    const bool direct = grid_.pitch == grid_.nx && passes > 0;
    Step step = run_.open(args, passes, stream);
    if (!direct) run_.convert_inputs(args, step, stream);
    run_.in_stretches(args, stream, [&](std::int64_t done, int count) {
      for (const std::int64_t end = done + count; done < end; done += depth_) {
        const bool opening = direct && done == 0, last = done + depth_ >= args.steps;
        // Two passes put the fixed voxels into both buffers.
        const auto& pieces = done < 2 * depth_ || (direct && last) ? all_pieces_ : free_pieces_;
        const Volumes volumes = opening ? Volumes{args.start, args.source, args.sink, codes_.data()}
                                        : Volumes{step.now, step.heat, nullptr, codes_.data()};
        const Pass pass{step,          opening,  direct && last ? args.blood : 0,
                        media_.data(), weights_, pieces.data()};
        const Kernel chosen = kernel(std::min<std::int64_t>(depth_, end - done));
        if (pieces.size() > 0) launch(chosen, pieces.size(), pass, volumes, done > 0, stream);
        step = step.following();
      }
    });
    if (!direct) run_.convert_output(args, stream);
  }

 private:
  struct Kernel {
    void (*function)(Pass, typename Copies::Sources);
    std::size_t shared_bytes;
  };

  static Kernel kernel(std::int64_t depth) {
    const Kernel by_depth[kMostDepth] = {{take_steps<1, Copies>, sizeof(Shared<1, Copies>)},
                                         {take_steps<2, Copies>, sizeof(Shared<2, Copies>)},
                                         {take_steps<3, Copies>, sizeof(Shared<3, Copies>)}};
    return by_depth[depth - 1];
  }

  static int compiled_for() { return ladder::compiled_capability(kernel(kMostDepth).function); }

  void launch(const Kernel& chosen, unsigned blocks, const Pass& pass, const Volumes& volumes,
              bool follows_a_pass, Stream stream) const {
    cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{.gridDim = blocks,
                                    .blockDim = kThreads,
                                    .dynamicSmemBytes = chosen.shared_bytes,
                                    .stream = stream,
                                    .attrs = &early,
                                    .numAttrs = launches_early_ && follows_a_pass ? 1U : 0U};
    ladder::check(
        cudaLaunchKernelEx(&config, chosen.function, pass, Copies::describe(volumes, grid_)));
  }

  Passes(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options,
         const Model& model)
      : grid_(shapes.grid.padded()),
        depth_(options.depth),
        weights_(model.relative_weights()),
        run_(grid_, setup),
        codes_(padded_labels(shapes, grid_.padded(Copies::kCodePadding), Media::code_of)),
        media_(upload_media(model)) {
    for (int depth = 1; depth <= depth_; ++depth) {
      ladder::check(cudaFuncSetAttribute(kernel(depth).function,
                                         cudaFuncAttributeMaxDynamicSharedMemorySize,
                                         kernel(depth).shared_bytes));
    }
    const auto upload = [&](const std::vector<Piece>& columns) {
      if (columns.empty()) return ladder::DeviceBuffer<Piece>();
      return ladder::DeviceBuffer<Piece>(schedule(columns, depth_, setup.card.multiprocessors));
    };
    const std::vector<Piece> columns = columns_of(grid_, {kTileWidth, kTileHeight, depth_});
    all_pieces_ = upload(columns);
    free_pieces_ = upload(options.skip_fixed ? without_fixed_ends(columns, shapes) : columns);
  }

  Grid grid_;
  int depth_;
  bool launches_early_ = compiled_for() >= 90;
  AxisWeights weights_;
  DeviceRun run_;
  ladder::DeviceBuffer<Code> codes_;
  ladder::DeviceBuffer<Media> media_;
  ladder::DeviceBuffer<Piece> all_pieces_;
  ladder::DeviceBuffer<Piece> free_pieces_;
};

}  // namespace bioheat::fused
