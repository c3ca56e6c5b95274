#include <string>

#include "variants/fourier/parts/device.cuh"

namespace fourier {

void require_room(const Args& shapes, const ladder::Card& card, double workspace_bytes) {
  const double atom_bytes = shapes.point_bytes() + (shapes.weighted ? sizeof(double) : 0);
  const double bytes = workspace_bytes + atom_bytes * static_cast<double>(shapes.atoms) +
                       static_cast<double>(volume(shapes.grid)) * sizeof(Complex<float>);
  if (bytes <= static_cast<double>(card.memory_bytes)) return;
  const auto mebibytes = [](double size) { return std::to_string(std::llround(size / 0x1p20)); };
  throw ladder::Unsupported("it needs " + mebibytes(bytes) + " MiB of device memory, and " +
                            card.name + " has " + mebibytes(card.memory_bytes) + " MiB");
}

}  // namespace fourier
