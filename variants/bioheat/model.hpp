// The tissue table and the step size, turned into the float coefficients that variants use.
#pragma once

#include <algorithm>
#include <vector>

#include "variants/bioheat/bioheat.hpp"

namespace bioheat {

struct Model {
  explicit Model(const Args& shapes);

  Tables tables() const {
    return {static_cast<int>(responses.size()), faces.data(), responses.data(), weights};
  }

  /// The weights of the axes relative to that of x, to go with `resistances`.
  AxisWeights relative_weights() const;

  std::vector<Response> responses;
  std::vector<float> faces;
  /// hx² / 2k, for half a voxel. Two in series make a face, which conducts 1 / (r1 + r2): the
  /// same as `faces` holds, without a table of pairs. Infinite where k is 0.
  std::vector<float> resistances;
  std::vector<int> fixed_labels;
  AxisWeights weights;
};

/// encode(label) for each voxel, on a grid with longer rows. The padding is 0.
template <class Encode>
auto padded_labels(const Args& shapes, const Grid& to, const Encode& encode) {
  std::vector<decltype(encode(0))> codes(to.size());
#pragma omp parallel for
  for (std::int64_t row = 0; row < std::int64_t{to.ny} * to.nz; ++row) {
    const std::uint8_t* labels = shapes.labels + row * shapes.grid.pitch;
    std::transform(labels, labels + to.nx, &codes[row * to.pitch], encode);
  }
  return codes;
}

/// Steps to take between two looks at the progress: a fraction of a second's work, and a whole
/// number of fused passes and of swaps of the two buffers.
std::int64_t stretch_length(const Grid& grid);

}  // namespace bioheat
