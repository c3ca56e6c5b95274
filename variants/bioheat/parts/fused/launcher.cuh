// The host side of the fused variants: a run as a sequence of passes.
#pragma once

#include <string>

#include "ladder/kernel_tools.cuh"
#include "variants/bioheat/parts/fused/kernel.cuh"
#include "variants/bioheat/parts/top_variants.cuh"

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
    return ladder::compiled_capability(kernel(kMostDepth).function) >= Copies::kCapability &&
           card.shared_bytes_per_block >= kernel(1).shared_bytes;
  }

  static Launcher prepare(const Args& shapes, const ladder::Setup& setup,
                          const FusedOptions& options) {
    if (!supported(setup.card)) {
      throw ladder::Unsupported("it needs sm_" + std::to_string(Copies::kCapability) + " and " +
                                std::to_string(kernel(1).shared_bytes >> 10) +
                                " KiB of shared memory a block");
    }
    return Passes(shapes, setup, options, Model(shapes, options.orientation.order));
  }

  void operator()(const Args& args, Stream stream) const {
    if (args.steps == 0) return run_.run(args, stream, [](const Step&, int, Stream) {});
    const Step first = run_.first_step(args, ladder::ceil_div(args.steps, depth_));
    Volumes volumes{args.start, args.source, args.sink, codes_.data()};
    if (run_.is_direct()) {
      clear_hottest(first, stream);
    } else {
      run_.convert_inputs(args, first, stream);
      volumes = {first.base, first.now, nullptr, codes_.data()};
    }
    Step step = first;
    run_.in_batches(args, first, stream, [&](std::int64_t done, int count) {
      for (const std::int64_t end = done + count; done < end; done += depth_) {
        const Pass pass{.step = step,
                        .has_sink = volumes.sink != nullptr,
                        .first_on_base = done % kStepsPerBase == 0,
                        .closing = run_.is_direct() && done + depth_ >= args.steps,
                        .blood = args.blood,
                        .media = media_.data(),
                        .weights = weights_,
                        .tops = tops_.data()};
        launch(pass, volumes, done, std::min<std::int64_t>(depth_, end - done), stream);
        step = step.following();
        volumes = {step.now, step.heat, nullptr, codes_.data()};
      }
    });
    if (!run_.is_direct()) run_.convert_output(args, stream);
  }

 private:
  struct Kernel {
    void (*function)(Pass, typename Copies::Sources);
    std::size_t shared_bytes;
  };

  template <int kDepth>
  static Kernel kernel_of(bool opening) {
    return {opening ? take_steps<kDepth, true, Copies> : take_steps<kDepth, false, Copies>,
            sizeof(Shared<kDepth, false, Copies>)};
  }

  static Kernel kernel(std::int64_t depth, bool opening = false) {
    const Kernel by_depth[kMostDepth] = {kernel_of<1>(opening), kernel_of<2>(opening),
                                         kernel_of<3>(opening)};
    return by_depth[depth - 1];
  }

  /// Some cards have no room for the deepest wavefront.
  static int deepest(int depth, const ladder::Card& card) {
    while (kernel(depth).shared_bytes > card.shared_bytes_per_block) --depth;
    return depth;
  }

  void launch(Pass pass, const Volumes& volumes, std::int64_t done, int depth,
              Stream stream) const {
    // Two passes put the fixed voxels into both buffers.
    const auto& pieces = done < 2 * depth_ || pass.closing ? all_pieces_ : free_pieces_;
    if (pieces.size() == 0) return;
    pass.pieces = pieces.data();
    const Kernel chosen = kernel(depth, done == 0);
    ladder::Chain{stream, chained_ && done > 0}.launch(chosen.function, pieces.size(), kThreads,
                                                       chosen.shared_bytes, pass,
                                                       Copies::describe(volumes, layout_.grid));
  }

  static ladder::DeviceBuffer<Code> upload_codes(const Args& shapes, Layout layout) {
    layout.grid = layout.grid.padded(Copies::kCodePadding);
    return device_labels<Code>(shapes, layout, Media::kEncoding);
  }

  Passes(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options,
         const Model& model)
      : layout_(Layout::padded(shapes.grid, options.orientation.order)),
        depth_(deepest(options.depth, setup.card)),
        weights_(model.relative_weights()),
        run_(DeviceRun::opening(shapes, setup, layout_, options.orientation)),
        codes_(upload_codes(shapes, layout_)),
        media_(upload_media(model)) {
    for (int depth = 1; depth <= depth_; ++depth) {
      for (const bool opening : {false, true})
        ladder::allow_shared_bytes(kernel(depth, opening).function, kernel(depth).shared_bytes);
    }
    const auto upload = [&](const std::vector<Piece>& columns) {
      if (columns.empty()) return ladder::DeviceBuffer<Piece>();
      return ladder::DeviceBuffer<Piece>(schedule(columns, depth_, setup.card.multiprocessors));
    };
    const std::vector<Piece> columns = columns_of(layout_.grid, {kTileWidth, kTileHeight, depth_});
    tops_ = ladder::DeviceBuffer<float>(
        std::vector<float>(columns.size() * tops_per_column(layout_.grid)));
    all_pieces_ = upload(columns);
    free_pieces_ =
        upload(options.trim != nullptr ? options.trim(columns, shapes, layout_) : columns);
  }

  Layout layout_;
  int depth_;
  bool chained_ = ladder::can_chain(kernel(kMostDepth).function);
  AxisWeights weights_;
  DeviceRun run_;
  ladder::DeviceBuffer<Code> codes_;
  ladder::DeviceBuffer<Media> media_;
  ladder::DeviceBuffer<float> tops_;
  ladder::DeviceBuffer<Piece> all_pieces_;
  ladder::DeviceBuffer<Piece> free_pieces_;
};

}  // namespace bioheat::fused
