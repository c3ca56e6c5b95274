// libnifti2 converts the headers. The voxels do not go through its loader, which turns NaN into 0
// and takes x.nii for x.nii.gz, nor through its writer, which reports no failure.
#include "problems/bioheat/nifti.hpp"

#include <fmt/format.h>
#include <nifti2_io.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>
#include <numbers>

#include "ladder/errors.hpp"
#include "ladder/files.hpp"

namespace bioheat {
namespace {

namespace fs = std::filesystem;
using ladder::Array;
using ladder::InputError;
using ladder::type_of;

using Image = std::unique_ptr<nifti_image, decltype(&nifti_image_free)>;

bool is_packed(const fs::path& file) { return ladder::has_extension(file, ".gz"); }

/// Whether a gzip file's trailer gives its size as `bytes`, and it is long enough to hold so many.
bool claims_to_unpack_to(const fs::path& file, std::int64_t bytes) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::int64_t kBestRatio = 1032;
  std::uint32_t size = 0;  // Modulo 2^32.
  const ladder::InputFile input(file);
  if (input.size() < std::max<std::int64_t>(sizeof size, bytes / kBestRatio)) return false;
  input.read(input.size() - std::int64_t{sizeof size}, &size, sizeof size);
  return size == static_cast<std::uint32_t>(bytes);
}

void write_gzip(const fs::path& path, std::initializer_list<std::string_view> contents) {
  const auto require = [&](bool ok) {
    if (!ok) throw InputError(fmt::format("{}: {}", path.string(), std::strerror(errno)));
  };
  // Level 1: the low bits of temperatures are noise, in which searching harder finds nothing.
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "wb1"), gzclose);
  require(file != nullptr);
  for (const std::string_view content : contents) {
    require(gzfwrite(content.data(), 1, content.size(), file.get()) == content.size());
  }
  require(gzclose(file.release()) == Z_OK);
}

class File {
 public:
  explicit File(const fs::path& path)
      : path_(path), file_(znzopen(path.c_str(), "rb", is_packed(path))) {
    if (file_ == nullptr) fail(std::strerror(errno));
  }
  ~File() { znzclose(file_); }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(fmt::format("{}: {}", path_.string(), cause));
  }

  void read(std::int64_t offset, void* to, std::size_t bytes) {
    if (znzseek(file_, offset, SEEK_SET) < 0 || znzread(to, 1, bytes, file_) != bytes) {
      fail("it is truncated or damaged");
    }
  }

  /// A packed file whose own record of its size does not agree is unpacked once just to count.
  void require_size(std::int64_t bytes) {
    if (is_packed(path_) && claims_to_unpack_to(path_, bytes)) return;
    char last = 0;
    if (znzseek(file_, bytes - 1, SEEK_SET) >= 0 && znzread(&last, 1, 1, file_) == 1) return;
    fail(fmt::format("it is truncated or damaged: its header promises {} bytes", bytes));
  }

  /// Reading past the end has zlib verify the checksum.
  void require_intact() {
    char extra = 0;
    if (znzread(&extra, 1, 1, file_) > 1) fail("it is damaged");
  }

 private:
  fs::path path_;
  znzFile file_;
};

double millimetres_per_unit(const nifti_image& image) {
  if (image.xyz_units == NIFTI_UNITS_METER) return 1000;
  return image.xyz_units == NIFTI_UNITS_MICRON ? 0.001 : 1;
}

/// From voxel indices to millimetres, as three rows of four; empty if the file does not say.
std::vector<double> placement_of(const nifti_image& image) {
  if (image.sform_code <= 0 && image.qform_code <= 0) return {};
  const nifti_dmat44& matrix = image.sform_code > 0 ? image.sto_xyz : image.qto_xyz;
  std::vector<double> placement;
  for (int row = 0; row < 3; ++row) {
    for (const double value : matrix.m[row]) {
      placement.push_back(value * millimetres_per_unit(image));
    }
  }
  return placement;
}

ladder::Type type_in(const File& file, int datatype) {
  static const std::map<int, ladder::Type> types = {{DT_UINT8, type_of<std::uint8_t>},
                                                    {DT_INT8, type_of<std::int8_t>},
                                                    {DT_UINT16, type_of<std::uint16_t>},
                                                    {DT_INT16, type_of<std::int16_t>},
                                                    {DT_UINT32, type_of<std::uint32_t>},
                                                    {DT_INT32, type_of<std::int32_t>},
                                                    {DT_UINT64, type_of<std::uint64_t>},
                                                    {DT_INT64, type_of<std::int64_t>},
                                                    {DT_FLOAT32, type_of<float>},
                                                    {DT_FLOAT64, type_of<double>},
                                                    {DT_COMPLEX64, {'c', 8}},
                                                    {DT_COMPLEX128, {'c', 16}}};
  if (types.contains(datatype)) return types.at(datatype);
  file.fail(fmt::format("its voxels are {}; save them as integers, float32 or float64",
                        nifti_datatype_string(datatype)));
}

struct Header {
  Image image;
  ladder::Reals spacing;
  ladder::Type type;
  ladder::Shape shape;
};

/// The library trusts these fields, even to index arrays with.
template <class Raw>
void require_sound(const File& file, const Raw& raw, int version) {
  constexpr int kMostDimensions = 7;
  constexpr double kFarthestOffset = INT32_MAX;
  const bool sound = NIFTI_VERSION(raw) == version && NIFTI_ONEFILE(raw) && raw.dim[0] >= 1 &&
                     raw.dim[0] <= kMostDimensions && raw.dim[1] >= 1 &&
                     std::abs(static_cast<double>(raw.vox_offset)) < kFarthestOffset;
  if (!sound) file.fail("its header is damaged");
  double volumes = 1, voxels = 1;
  for (int axis = 1; axis <= raw.dim[0]; ++axis) {
    if (raw.dim[axis] < 0) file.fail("its header is damaged");
    (axis <= 3 ? voxels : volumes) *= std::max<double>(raw.dim[axis], 1);
  }
  if (volumes != 1) file.fail(fmt::format("it holds {} volumes, not one", volumes));
  if (voxels > 0x1p53) file.fail(fmt::format("its header promises {:.3g} voxels", voxels));
}

template <class Raw>
Header convert_header(File& file, int version, nifti_image* (*convert)(Raw, const char*)) {
  Raw stored;
  file.read(0, &stored, sizeof stored);
  Raw raw = stored;
  if (raw.sizeof_hdr != sizeof raw) swap_nifti_header(&raw, version);
  require_sound(file, raw, version);
  const ladder::Type type = type_in(file, raw.datatype);
  Header header{.image = Image(convert(stored, nullptr), nifti_image_free), .type = type};
  if (!header.image) file.fail("its header is damaged");
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t length =
        axis < raw.dim[0] ? std::max<std::int64_t>(raw.dim[axis + 1], 1) : 1;
    header.shape.insert(header.shape.begin(), length);
    // The library makes up a spacing of 1 where there is none.
    const double step = std::abs(raw.pixdim[axis + 1]) * millimetres_per_unit(*header.image);
    header.spacing[axis] = std::isnormal(step) ? step : length == 1 ? 1 : 0;
  }
  // Some programs leave the offset at 0, which means just after the header and its extension flag.
  header.image->iname_offset = std::max<std::int64_t>(header.image->iname_offset, sizeof raw + 4);
  return header;
}

Header read_header(File& file) {
  nifti_set_debug_level(0);
  std::uint32_t size = 0;
  file.read(0, &size, sizeof size);
  size = std::min(size, __builtin_bswap32(size));
  if (size == sizeof(nifti_1_header)) return convert_header(file, 1, nifti_convert_n1hdr2nim);
  if (size == sizeof(nifti_2_header)) return convert_header(file, 2, nifti_convert_n2hdr2nim);
  file.fail("it is not a NIfTI file");
}

Header read_header(const fs::path& path) {
  File file(path);
  return read_header(file);
}

Array scaled(const Array& stored, const nifti_image& image, Voxels voxels) {
  if (image.scl_slope == 0 || (image.scl_slope == 1 && image.scl_inter == 0)) return stored;
  // A program that spreads labels over the range of an integer type leaves each within half a step.
  const bool is_quantised =
      voxels == Voxels::labels && stored.type().kind != 'f' && std::abs(image.scl_slope) < 1;
  const double half_step = is_quantised ? std::abs(image.scl_slope) / 2 : 0;
  Array values = stored.converted(type_of<double>);
  const auto numbers = values.view<double>();
#pragma omp parallel for
  for (std::int64_t i = 0; i < numbers.size; ++i) {
    double& value = numbers[i];
    // The factors are float32, so a label comes out whole only to within their rounding.
    const double doubt =
        half_step + FLT_EPSILON * (std::abs(value * image.scl_slope) + std::abs(image.scl_inter));
    value = value * image.scl_slope + image.scl_inter;
    if (std::abs(value - std::round(value)) <= doubt) value = std::round(value);
  }
  return values;
}

/// The step along an axis of the placement.
ladder::Reals step_along(const std::vector<double>& placement, std::size_t axis) {
  return {placement[axis], placement[4 + axis], placement[8 + axis]};
}

double dot(const ladder::Reals& a, const ladder::Reals& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// Why the header's spacing cannot be used, if it cannot.
std::string doubt_about_spacing(const Header& header) {
  // Without a unit, millimetres are the custom. But no scan of a body is outside these.
  constexpr double kFinest = 0.02, kCoarsest = 50;
  const std::vector<double> placement = placement_of(*header.image);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double size = header.spacing[axis];
    if (header.shape[2 - axis] == 1) continue;
    if (size == 0) return "gives no spacing";
    if (header.image->xyz_units == NIFTI_UNITS_UNKNOWN && (size < kFinest || size > kCoarsest))
      return fmt::format("has a voxel size of {:g} with no unit, which cannot be millimetres",
                         size);
    if (placement.empty()) continue;
    const double step = std::sqrt(dot(step_along(placement, axis), step_along(placement, axis)));
    if (std::abs(step - size) > 1e-3 * step) return "gives a spacing that its sform contradicts";
  }
  return {};
}

void require_right_angles(const File& file, const Header& header) {
  constexpr double kLargestCosine = 2e-3;
  const std::vector<double> placement = placement_of(*header.image);
  for (std::size_t axis = 0; axis < 3 && !placement.empty(); ++axis) {
    const std::size_t next = (axis + 1) % 3;
    if (header.shape[2 - axis] == 1 || header.shape[2 - next] == 1) continue;
    const ladder::Reals a = step_along(placement, axis), b = step_along(placement, next);
    const double cosine = dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
    if (!(std::abs(cosine) > kLargestCosine)) continue;
    file.fail(fmt::format(
        "its grid is sheared, as by a CT gantry's tilt: two axes meet at {:.1f} degrees. Resample "
        "it onto a rectangular grid, as nibabel.processing.resample_to_output does",
        std::acos(cosine) * 180 / std::numbers::pi));
  }
}

Image blank_image(const ladder::Shape& shape, const ladder::Reals& spacing) {
  const std::int64_t dims[8] = {3, shape[2], shape[1], shape[0], 1, 1, 1, 1};
  Image image(nifti_make_new_nim(dims, DT_FLOAT32, 0), nifti_image_free);
  if (!image) throw std::bad_alloc();
  image->dx = spacing[0];
  image->dy = spacing[1];
  image->dz = spacing[2];
  image->xyz_units = NIFTI_UNITS_MM;
  return image;
}

/// All that comes before the voxels.
template <class Raw>
std::string header_bytes(nifti_image& image, int (*convert)(const nifti_image*, Raw*)) {
  constexpr int kExtensionFlagBytes = 4;
  image.iname_offset = sizeof(Raw) + kExtensionFlagBytes;
  Raw raw;
  if (convert(&image, &raw) != 0) throw InputError("its geometry does not fit a NIfTI header");
  std::string bytes(image.iname_offset, '\0');
  std::memcpy(bytes.data(), &raw, sizeof raw);
  return bytes;
}

}  // namespace

bool is_nifti(const fs::path& file) {
  return ladder::has_extension(file, ".nii") || ladder::has_extension(file, ".nii.gz");
}

NiftiVolume read_nifti(const fs::path& path, Voxels voxels) {
  File file(path);
  const Header header = read_header(file);
  require_right_angles(file, header);
  const auto& [image, spacing, type, shape] = header;
  file.require_size(image->iname_offset + ladder::element_count(shape) * type.bytes);
  const Array stored(type, shape);
  file.read(image->iname_offset, stored.data(), stored.bytes());
  file.require_intact();
  if (image->byteorder != nifti_short_order() && image->swapsize > 1) {
    nifti_swap_Nbytes(stored.size() * image->nbyper / image->swapsize, image->swapsize,
                      stored.data());
  }
  return {scaled(stored, *image, voxels),
          doubt_about_spacing(header).empty() ? spacing : ladder::Reals{}};
}

std::string doubt_about_spacing(const fs::path& file) {
  return doubt_about_spacing(read_header(file));
}

void write_nifti(const fs::path& path, const Array& values, const ladder::Reals& spacing,
                 const std::vector<fs::path>& like) {
  Image image = like.empty() ? blank_image(values.shape(), spacing) : read_header(like[0]).image;
  for (const fs::path& other : like) {
    if (!placement_of(*image).empty()) break;
    if (Image placed = read_header(other).image; !placement_of(*placed).empty())
      image = std::move(placed);
  }
  image->datatype = DT_FLOAT32;
  image->nbyper = sizeof(float);
  image->scl_slope = 1;
  image->scl_inter = image->cal_min = image->cal_max = 0;
  image->intent_code = NIFTI_INTENT_NONE;
  image->intent_name[0] = image->aux_file[0] = image->descrip[0] = '\0';

  const bool small = std::ranges::max(values.shape()) <= INT16_MAX;
  image->nifti_type = small ? NIFTI_FTYPE_NIFTI1_1 : NIFTI_FTYPE_NIFTI2_1;
  const std::string header = small ? header_bytes(*image, nifti_convert_nim2n1hdr)
                                   : header_bytes(*image, nifti_convert_nim2n2hdr);
  const std::string_view voxels(reinterpret_cast<const char*>(values.data()), values.bytes());
  if (is_packed(path)) return write_gzip(path, {header, voxels});
  ladder::write_stream(path, [&](std::ostream& out) { out << header << voxels; });
}

void require_same_geometry(const std::vector<fs::path>& files) {
  // Headers hold float32, which programs round differently. A file that says nothing agrees.
  const auto agree = [](const Header& a, const Header& b) {
    const std::vector<double> here = placement_of(*a.image), there = placement_of(*b.image);
    // Near half a turn, a qform's quaternion gives directions to only about this.
    const double turn = a.image->sform_code > 0 && b.image->sform_code > 0 ? 0 : 2e-3;
    for (std::size_t i = 0; i < std::min(here.size(), there.size()); ++i) {
      const double slack =
          1e-4 * (1 + std::abs(here[i])) + (i % 4 < 3 ? turn * a.spacing[i % 4] : 0);
      if (!(std::abs(here[i] - there[i]) <= slack)) return false;
    }
    return true;
  };
  const auto same_step = [](double a, double b) {
    return a * b == 0 || std::abs(a / b - 1) < 1e-4;
  };
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Header a = read_header(files[j]), b = read_header(files[i]);
      const bool spaced = std::ranges::equal(a.spacing, b.spacing, same_step);
      if (spaced && agree(a, b)) continue;
      throw InputError(fmt::format("{} and {} differ in {}; resample one onto the other",
                                   files[j].string(), files[i].string(),
                                   spaced ? "origin or orientation" : "spacing"));
    }
  }
}

}  // namespace bioheat
