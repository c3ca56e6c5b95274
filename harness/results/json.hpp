// Results to and from JSON values, for files and for messages between processes.
#pragma once

#include <nlohmann/json.hpp>

#include "results/results.hpp"

namespace ladder {

using Json = nlohmann::json;

// Reading throws InputError, naming the field, for one that is missing or makes no sense.
void to_json(Json& json, const Parameters& parameters);
void from_json(const Json& json, Parameters& parameters);
void to_json(Json& json, const Context& context);
void from_json(const Json& json, Context& context);
void to_json(Json& json, const Row& row);
void from_json(const Json& json, Row& row);
void to_json(Json& json, const Counters& counters);
void from_json(const Json& json, Counters& counters);
void to_json(Json& json, const SourceFile& file);
void from_json(const Json& json, SourceFile& file);
void to_json(Json& json, const Attempt& attempt);
void from_json(const Json& json, Attempt& attempt);
void to_json(Json& json, const SearchRecord& search);
void from_json(const Json& json, SearchRecord& search);

Json value_to_json(const Value& value);

/// On one line unless `indent` is given. Text that is not UTF-8 is mended, not refused.
std::string dump(const Json& json, int indent = -1);

}  // namespace ladder
