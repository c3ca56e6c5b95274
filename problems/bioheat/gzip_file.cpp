#include "problems/bioheat/gzip_file.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <bit>

#include "ladder/files.hpp"
#include "ladder/parallel.hpp"

namespace bioheat {
namespace {

static_assert(std::endian::native == std::endian::little);

/// What ends a gzip file.
struct Trailer {
  std::uint32_t checksum = 0;
  /// Modulo 2^32.
  std::uint32_t unpacked_bytes = 0;
};

struct Block {
  std::string packed;
  Trailer trailer;
};

/// A block that is flushed to a whole byte can be followed by one that was packed separately.
Block pack(std::string_view bytes, bool last) {
  constexpr int kDefaultMemoryLevel = 8, kFlushBytes = 16;
  z_stream stream{};
  // The low bits of temperatures are noise, in which searching harder finds nothing.
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, kDefaultMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> ending(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, bytes.size()) + kFlushBytes, '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  const Trailer trailer{static_cast<std::uint32_t>(crc32(0, stream.next_in, stream.avail_in)),
                        stream.avail_in};
  const int status = deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
  if (status != (last ? Z_STREAM_END : Z_OK) || stream.avail_out == 0) {
    throw std::runtime_error("zlib failed to pack a block");
  }
  packed.resize(stream.total_out);
  return {std::move(packed), trailer};
}

}  // namespace

bool claims_to_unpack_to(const std::filesystem::path& file, std::int64_t bytes) {
  constexpr std::int64_t kBestRatio = 1032;
  const ladder::InputFile input(file);
  Trailer trailer;
  if (input.size() < std::max<std::int64_t>(sizeof trailer, bytes / kBestRatio)) return false;
  input.read(input.size() - std::int64_t{sizeof trailer}, &trailer, sizeof trailer);
  return trailer.unpacked_bytes == static_cast<std::uint32_t>(bytes);
}

void write_gzip(const std::filesystem::path& file, const std::vector<std::string_view>& contents) {
  constexpr std::size_t kBlockBytes = 1 << 18;
  // Deflated, with no name and no date, at the fastest level, on Unix.
  constexpr std::array<char, 10> kHeader = {'\x1f', '\x8b', Z_DEFLATED, 0, 0, 0, 0, 0, 4, 3};
  std::vector<std::string_view> blocks;
  for (const std::string_view content : contents) {
    for (std::size_t at = 0; at < content.size(); at += kBlockBytes) {
      blocks.push_back(content.substr(at, kBlockBytes));
    }
  }
  ladder::write_stream(file, [&](std::ostream& out) {
    out.write(kHeader.data(), kHeader.size());
    Trailer trailer;
    ladder::parallel_in_order(
        std::ssize(blocks),
        [&](std::int64_t i) { return pack(blocks[i], i + 1 == std::ssize(blocks)); },
        [&](const Block& block) {
          const auto [checksum, bytes] = block.trailer;
          trailer.checksum = crc32_combine(trailer.checksum, checksum, bytes);
          trailer.unpacked_bytes += bytes;
          return (out << block.packed).good();
        });
    out.write(reinterpret_cast<const char*>(&trailer), sizeof trailer);
  });
}

}  // namespace bioheat
