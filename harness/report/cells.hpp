// Numbers as a table shows them.
#pragma once

#include <string>

#include "report/ladders.hpp"
#include "report/table.hpp"

namespace ladder {

/// "12.3 ± 0.4": the longer side of the interval, rounded up to one digit (two if the first is 1),
/// and the value to the same place. An interval too wide for that reads "40 (36 to 8000)".
Cell with_uncertainty(double value, double low, double high, const std::string& unit = {});

/// Three digits and an SI prefix, such as "3.41 G".
Cell with_prefix(double value, const std::string& unit = {});

Cell three_digits(double value, const std::string& unit = {});
/// Such as "611 ms".
Cell brief_time(double microseconds);

/// The unit of a time's estimate, which its cell leaves to the heading.
inline const std::string kTimeUnit = "µs";

Cell time_cell(const Timing& timing);
Cell speedup_cell(const Speedup& speedup);
Cell share_cell(const Share& share);
Cell rate_cell(const Step& step);
Cell error_cell(std::optional<double> error);
/// In the check's own measure.
Cell error_cell(const Row& row);

/// Its time on the ladder's clock, or why it has none.
Cell outcome_cell(const Step& step);

std::string to_string(Verdict verdict);

}  // namespace ladder
