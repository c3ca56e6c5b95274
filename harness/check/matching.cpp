#include "check/matching.hpp"

#include <algorithm>

#include "check/canonical.hpp"

namespace ladder {

void match_rows(const Array& output, const Array& answer, std::int64_t rows,
                const std::vector<ArrayPair>& fields) {
  const std::size_t stride = row_bytes(answer);
  const auto elements = static_cast<std::int64_t>(stride) / answer.type().bytes;
  const auto row = [&](std::int64_t i) { return output.data() + i * stride; };
  const auto agree = [&](ArrayPair pair, std::int64_t found, std::int64_t wanted, std::int64_t i) {
    pair.output = row(found);
    pair.answer = answer.data() + wanted * stride;
    return pair.deviation_at(i).first_wrong == Deviation::kNone;
  };
  const auto match = [&](std::int64_t found, std::int64_t wanted) {
    for (std::int64_t i = 0; i < elements; ++i) {
      for (const ArrayPair& field : fields) {
        if (!agree(field, found, wanted, i)) return false;
      }
    }
    return true;
  };
  for (std::int64_t wanted = 0; wanted < rows; ++wanted) {
    std::int64_t found = wanted;
    while (!match(found, wanted)) {
      ++found;
      if (found == rows || !agree(fields.front(), found, wanted, 0)) return;
    }
    std::rotate(row(wanted), row(found), row(found + 1));
  }
}

}  // namespace ladder
