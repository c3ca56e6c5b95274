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
           card.shared_bytes_per_block >= kernel(kMostDepth).shared_bytes;
  }

  static Launcher prepare(const Args& shapes, const ladder::Setup& setup,
                          const FusedOptions& options) {
    if (!supported(setup.card)) {
      throw ladder::Unsupported("it needs sm_" + std::to_string(Copies::kCapability) + " and " +
                                std::to_string(kernel(kMostDepth).shared_bytes >> 10) +
                                " KiB of shared memory a block");
    }
    return Passes(shapes, setup, options, Model(shapes, options.orientation.order));
  }

  void operator()(const Args& args, Stream stream) const {
    const std::int64_t passes = ladder::ceil_div(args.steps, depth_);
    // In the caller's layout, the first pass can read the inputs and the last write the output.
    const bool direct = layout_.is_as_given() && !based_ && passes > 0;
    const Step first = run_.first_step(args, passes);
    if (direct) {
      clear_hottest(first, stream);
    } else {
      run_.convert_inputs(args, first, stream);
    }
    Step step = first;
    run_.in_batches(args, first, stream, [&](std::int64_t done, int count) {
      for (const std::int64_t end = done + count; done < end; done += depth_) {
        const bool opening = direct && done == 0, last = done + depth_ >= args.steps;
        // Two passes put the fixed voxels into both buffers.
        const auto& pieces = done < 2 * depth_ || (direct && last) ? all_pieces_ : free_pieces_;
        const Volumes volumes = opening ? Volumes{args.start, args.source, args.sink, codes_.data()}
                                        : Volumes{step.now, step.heat, step.base, codes_.data()};
        const Pass pass{step,          opening,  direct && last ? args.blood : 0,
                        media_.data(), weights_, pieces.data()};
        const Kernel chosen = kernel(std::min<std::int64_t>(depth_, end - done), based_);
        if (pieces.size() > 0) {
          const ladder::Chain chain{stream, chained_ && done > 0};
          chain.launch(chosen.function, pieces.size(), kThreads, chosen.shared_bytes, pass,
                       Copies::describe(volumes, layout_.grid));
        }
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

  template <int kDepth>
  static Kernel kernel_of(bool based) {
    return {based ? take_steps<kDepth, true, Copies> : take_steps<kDepth, false, Copies>,
            Shared<kDepth, Copies>::bytes(based)};
  }

  static Kernel kernel(std::int64_t depth, bool based = false) {
    const Kernel by_depth[kMostDepth] = {kernel_of<1>(based), kernel_of<2>(based),
                                         kernel_of<3>(based)};
    return by_depth[depth - 1];
  }

  /// Some cards have no room for a long run's base beside the deepest wavefront.
  static int deepest(int depth, bool based, const ladder::Card& card) {
    while (kernel(depth, based).shared_bytes > card.shared_bytes_per_block) --depth;
    return depth;
  }

  static ladder::DeviceBuffer<Code> upload_codes(const Args& shapes, Layout layout) {
    layout.grid = layout.grid.padded(Copies::kCodePadding);
    return device_labels<Code>(shapes, layout, Media::kEncoding);
  }

  Passes(const Args& shapes, const ladder::Setup& setup, const FusedOptions& options,
         const Model& model)
      : layout_(Layout::padded(shapes.grid, options.orientation.order)),
        based_(is_long(shapes)),
        depth_(deepest(options.depth, based_, setup.card)),
        weights_(model.relative_weights()),
        run_(DeviceRun::padded(shapes, setup, options.orientation)),
        codes_(upload_codes(shapes, layout_)),
        media_(upload_media(model)) {
    for (int depth = 1; depth <= depth_; ++depth) {
      ladder::allow_shared_bytes(kernel(depth, based_).function,
                                 kernel(depth, based_).shared_bytes);
    }
    const auto upload = [&](const std::vector<Piece>& columns) {
      if (columns.empty()) return ladder::DeviceBuffer<Piece>();
      return ladder::DeviceBuffer<Piece>(schedule(columns, depth_, setup.card.multiprocessors));
    };
    const std::vector<Piece> columns = columns_of(layout_.grid, {kTileWidth, kTileHeight, depth_});
    all_pieces_ = upload(columns);
    free_pieces_ =
        upload(options.trim != nullptr ? options.trim(columns, shapes, layout_) : columns);
  }

  Layout layout_;
  bool based_;
  int depth_;
  bool chained_ = ladder::can_chain(kernel(kMostDepth).function);
  AxisWeights weights_;
  DeviceRun run_;
  ladder::DeviceBuffer<Code> codes_;
  ladder::DeviceBuffer<Media> media_;
  ladder::DeviceBuffer<Piece> all_pieces_;
  ladder::DeviceBuffer<Piece> free_pieces_;
};

}  // namespace bioheat::fused
