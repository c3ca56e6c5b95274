// Sparse matrices from Matrix Market files, read by SuiteSparse. Link Ladder::matrix_market.
#pragma once

#include <cholmod.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

#include "ladder/files.hpp"
#include "ladder/problem.hpp"

namespace ladder {

/// Compressed sparse rows, with the columns of each row in order.
struct CsrMatrix {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  /// Of int32, int32 and float64.
  Array row_offsets;
  Array column_indices;
  Array values;
};

/// CHOLMOD guesses at what it cannot read. This gives the file as it is sure to take it, with a
/// value in every entry, or throws InputError naming the line.
std::string vetted_matrix_market(const std::filesystem::path& file);

/// A real, integer or pattern matrix in coordinate form. A symmetric one gets both its triangles, a
/// pattern gets ones, and repeated entries are added up. Throws InputError for any other file.
inline CsrMatrix read_matrix_market(const std::filesystem::path& file) {
  const auto refusal = [&](const std::string& cause) {
    return InputError(file.string() + ": " + cause);
  };
  std::string text = vetted_matrix_market(file);
  static thread_local std::string complaint;
  cholmod_common common;
  cholmod_start(&common);
  const std::unique_ptr<cholmod_common, int (*)(cholmod_common*)> finish(&common, cholmod_finish);
  common.print = 0;
  common.error_handler = [](int, const char*, int, const char* message) { complaint = message; };
  const auto owned = [&](cholmod_sparse* matrix) {
    if (matrix == nullptr) throw refusal("it cannot be read as a sparse matrix: " + complaint);
    const auto release = [&common](cholmod_sparse* held) { cholmod_free_sparse(&held, &common); };
    return std::unique_ptr<cholmod_sparse, decltype(release)>(matrix, release);
  };

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(
      fmemopen(text.data(), text.size(), "r"), std::fclose);
  const auto stored = owned(cholmod_read_sparse(stream.get(), &common));
  const auto whole = owned(cholmod_copy(stored.get(), /*stype=*/0, /*mode=*/1, &common));
  // CHOLMOD compresses columns, and those of the transpose are our rows.
  const auto transpose = owned(cholmod_transpose(whole.get(), /*values=*/1, &common));

  const auto rows = static_cast<std::int64_t>(transpose->ncol);
  const auto* const offsets = static_cast<const std::int32_t*>(transpose->p);
  const auto copy = []<class T>(const T* first, std::int64_t count) {
    return Array::from(std::vector<T>(first, first + count), {count});
  };
  CsrMatrix matrix{rows, static_cast<std::int64_t>(transpose->nrow), copy(offsets, rows + 1),
                   copy(static_cast<const std::int32_t*>(transpose->i), offsets[rows]),
                   copy(static_cast<const double*>(transpose->x), offsets[rows])};
  return matrix;
}

}  // namespace ladder
