// The tissue table and the step size, turned into the coefficients that variants use.
#pragma once

#include <vector>

#include "variants/bioheat/parts/layout.hpp"
#include "variants/bioheat/parts/rebasing.hpp"

namespace bioheat {

struct Model {
  explicit Model(const Args& shapes, const AxisOrder& order = kAsGiven);

  Tables tables() const {
    return {static_cast<int>(responses.size()), faces.data(), responses.data(), weights};
  }

  /// Its user reads `exact_faces` and `exact_coolings` at these addresses.
  PowerBalance balance(const double* faces_copy, const double* coolings_copy) const {
    return {static_cast<int>(responses.size()),
            faces_copy,
            coolings_copy,
            {exact_weights[0], exact_weights[1], exact_weights[2]},
            blood};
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
  std::vector<float> conductivities;
  std::vector<double> exact_faces;
  std::vector<double> exact_coolings;
  ladder::Reals exact_weights;
  double blood;
};

/// Steps to take between two looks at the progress: a fraction of a second's work, and a whole
/// number of fused passes and of swaps of the two buffers. It divides kStepsPerBase.
int steps_per_batch(const Grid& grid);

}  // namespace bioheat
