#include "results/json.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <span>
#include <utility>

#include "core/text.hpp"

namespace ladder {
namespace {

const std::vector<std::string>& texts_of(Status) {
  static const std::vector<std::string> texts = {"ok", "wrong", "failed", "skipped"};
  return texts;
}

const std::vector<std::string>& texts_of(Ending) {
  static const std::vector<std::string> texts = {
      "timed", "wrong", "not_compiled", "not_launched", "crashed", "too_long", "unsupported"};
  return texts;
}

// Each struct lists its fields once, for both a Writer and a Reader.
template <class Io>
void fields(Io& io, Ceilings& ceilings) {
  io.required("read_bytes_per_s", ceilings.read);
  io.required("write_bytes_per_s", ceilings.write);
  io.required("copy_bytes_per_s", ceilings.copy);
  io.required("upload_bytes_per_s", ceilings.upload);
  for (const ArithmeticUnit& unit : kArithmeticUnits) {
    io.unless_zero((unit.key + std::string("_flops_per_s")).c_str(), ceilings.flops.*unit.flops);
  }
  io.required("launch_sync_us", ceilings.launch_sync_us);
  io.required("launch_poll_us", ceilings.launch_poll_us);
}

template <class Io>
void fields(Io& io, Shard& shard) {
  io.required("index", shard.index);
  io.required("count", shard.count);
  io.required("selection", shard.selection);
  io.required("split", shard.split);
  io.required("unfinished", shard.unfinished);
}

template <class Io>
void fields(Io& io, Tuning& tuning) {
  io.required("configurations", tuning.configurations);
  io.required("seconds", tuning.seconds);
}

template <class Io>
void fields(Io& io, Context& context) {
  io.optional("date", context.date);
  io.required("commit", context.commit);
  io.required("dirty", context.dirty);
  io.required("gpu", context.gpu);
  io.unless_zero("capability", context.capability);
  io.unless_zero("multiprocessors", context.multiprocessors);
  io.optional("l2_bytes", context.l2_bytes);
  io.unless_zero("shared_bytes_per_block", context.shared_bytes_per_block);
  io.required("driver", context.driver);
  io.required("toolkit", context.toolkit);
  io.required("compiler", context.compiler);
  io.required("flags", context.flags);
  io.required("cpu", context.cpu);
  io.required("threads", context.threads);
  io.required("seed", context.seed);
  io.required("cache", context.cache);
  io.required("ceilings", context.ceilings);
  io.optional("shard", context.shard);
  io.unless_zero("unfinished", context.unfinished);
  io.unless_zero("repetitions", context.repetitions);
  io.optional("tuning", context.tuning);
}

template <class Io>
void fields(Io& io, Timing& timing) {
  io.required("median", timing.median);
  io.required("low", timing.low);
  io.required("high", timing.high);
  io.required("samples", timing.samples);
  io.required("rounds", timing.rounds);
}

template <class Io>
void fields(Io& io, Activity& activity) {
  io.required("name", activity.name);
  io.required("kind", activity.kind);
  io.required("count", activity.count);
  io.required("us", activity.us);
  io.optional("registers", activity.registers);
  io.optional("shared_bytes", activity.shared_bytes);
  io.unless_zero("blocks", activity.blocks);
  io.unless_zero("threads", activity.threads);
}

template <class Io>
void fields(Io& io, Row& row) {
  io.required("name", row.name);
  io.required("problem", row.problem);
  io.required("case", row.case_name);
  io.required("variant", row.variant);
  io.required("parent", row.parent);
  io.required("change", row.change);
  io.required("techniques", row.techniques);
  io.required("role", row.role);
  io.unless_zero("precision", row.precision);
  io.required("status", row.status);
  io.required("reason", row.reason);
  io.unless_zero("skipped_for", row.skipped_for);
  io.optional("note", row.note);
  io.unless_zero("replayed", row.replayed);
  io.unless_zero("software", row.software);
  io.required("error", row.error);
  io.required("tolerance", row.tolerance);
  io.optional("absolute_error", row.absolute_error);
  io.optional("relative_error", row.relative_error);
  io.required("parameters", row.parameters);
  io.optional("knobs", row.knobs);
  io.optional("sweep", row.sweep);
  io.required("clock", row.clock);
  io.required("digest", row.digest);
  io.unless_zero("code", row.code);
  io.unless_zero("sources", row.sources);
  io.required("work", row.work);
  io.required("work_unit", row.work_unit);
  io.required("bytes_read", row.bytes_read);
  io.required("bytes_written", row.bytes_written);
  io.optional("fp32_flops", row.flops.fp32);
  io.optional("fp64_flops", row.flops.fp64);
  for (const ArithmeticUnit& unit : std::span(kArithmeticUnits).subspan(2)) {
    io.unless_zero((unit.key + std::string("_flops")).c_str(), row.flops.*unit.flops);
  }
  if (row.status != Status::ok) return;
  io.measurements(row.measurements);
  io.unless_zero("sustained_remark", row.sustained_remark);
  io.optional("device_timer", row.device_timer);
  io.optional("prepare_us", row.prepare_us);
  io.optional("workspace_bytes", row.workspace_bytes);
  io.optional("launches", row.launches);
  io.optional("kernels", row.kernels);
  io.optional("sm_mhz", row.sm_mhz);
  io.optional("throttling", row.throttling);
}

template <class Io>
void fields(Io& io, SourceFile& file) {
  io.required("path", file.path);
  io.required("text", file.text);
}

template <class Io>
void fields(Io& io, LongestKernel& kernel) {
  io.required("name", kernel.name);
  io.required("finding", kernel.finding);
  io.required("figures", kernel.figures);
}

template <class Io>
void fields(Io& io, Counters& counters) {
  io.required("problem", counters.problem);
  io.required("case", counters.case_name);
  io.required("variant", counters.variant);
  io.required("digest", counters.digest);
  io.optional("parent", counters.parent);
  io.optional("code", counters.code);
  io.optional("knobs", counters.knobs);
  io.optional("sweep", counters.sweep);
  io.optional("note", counters.note);
  io.optional("sampled", counters.sampled);
  io.required("kernels", counters.kernels);
  io.required("partial", counters.partial);
  io.required("minimum_bytes", counters.minimum_bytes);
  io.optional("sectors_per_request", counters.sectors_per_request);
  io.optional("dram_bytes", counters.dram_bytes);
  io.optional("occupancy_percent", counters.occupancy_percent);
  io.optional("instructions", counters.instructions);
  io.optional("bank_conflicts", counters.bank_conflicts);
  io.optional("spill_bytes", counters.spill_bytes);
  io.optional("top_stall", counters.top_stall);
  io.optional("l2_bytes", counters.l2_bytes);
  io.optional("flops", counters.flops);
  io.optional("flops_per_s", counters.flops_per_s);
  io.optional("dram_bytes_per_s", counters.dram_bytes_per_s);
  io.optional("longest", counters.longest);
  io.optional("metrics", counters.metrics);
}

template <class Io>
void fields(Io& io, Attempt& attempt) {
  io.required("knobs", attempt.knobs);
  io.required("ending", attempt.ending);
  io.unless_zero("us", attempt.us);
  io.unless_zero("reason", attempt.reason);
}

template <class Io>
void fields(Io& io, SearchRecord& search) {
  io.required("problem", search.problem);
  io.required("case", search.case_name);
  io.required("variant", search.variant);
  io.required("parameters", search.parameters);
  io.required("sweep", search.sweep);
  io.required("settings", search.settings);
  io.required("fingerprint", search.fingerprint);
  io.required("size", search.size);
  io.required("compiled", search.compiled);
  io.required("finalists", search.finalists);
  io.required("attempts", search.attempts);
}

template <class T>
constexpr bool kIsOptional = false;
template <class T>
constexpr bool kIsOptional<std::optional<T>> = true;
template <class T>
constexpr bool kIsVector = false;
template <class T>
constexpr bool kIsVector<std::vector<T>> = true;
template <class T>
constexpr bool kIsPlain =
    std::is_arithmetic_v<T> || std::is_same_v<T, std::string> || std::is_same_v<T, Parameters>;

struct Writer {
  Json object = Json::object();

  template <class T>
  static Json written(const T& value) {
    if constexpr (kIsPlain<T>) {
      return value;
    } else if constexpr (std::is_enum_v<T>) {
      return to_string(value);
    } else if constexpr (kIsOptional<T>) {
      return value ? written(*value) : Json();
    } else if constexpr (kIsVector<T>) {
      Json items = Json::array();
      for (const auto& item : value) items.push_back(written(item));
      return items;
    } else {
      Writer writer;
      fields(writer, const_cast<T&>(value));  // A Writer only reads them.
      return std::move(writer.object);
    }
  }

  template <class T>
  void required(const char* key, const T& value) {
    object[key] = written(value);
  }

  template <class T>
  void optional(const char* key, const T& value) {
    if (Json json = written(value); !json.is_null()) object[key] = std::move(json);
  }

  template <class T>
  void unless_zero(const char* key, const T& value) {
    if (value != T{}) required(key, value);
  }

  void measurements(const Measurements& all) {
    for (const auto& [name, measurement] : all) required(name.c_str(), measurement);
  }
};

/// nlohmann would cast any number, whether it fits or not.
template <class Integer>
Integer whole_number(const Json& json) {
  const auto fitting = [](auto value) {
    if (!std::in_range<Integer>(value)) throw InputError("is out of range");
    return static_cast<Integer>(value);
  };
  if (json.is_number_unsigned()) return fitting(json.get<std::uint64_t>());
  if (json.is_number_integer()) return fitting(json.get<std::int64_t>());
  const auto value = json.get<double>();
  if (value != std::trunc(value)) throw InputError("must be a whole number");
  if (std::abs(value) >= 0x1p63) throw InputError("is out of range");
  return fitting(static_cast<std::int64_t>(value));
}

struct Reader {
  const Json& object;

  template <class T>
  static void read(const Json& json, T& value) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      value = whole_number<T>(json);
    } else if constexpr (kIsPlain<T>) {
      json.get_to(value);
    } else if constexpr (std::is_enum_v<T>) {
      const std::vector<std::string>& texts = texts_of(value);
      const auto found = std::ranges::find(texts, json.get<std::string>());
      if (found == texts.end()) throw InputError("must be one of " + join(texts));
      value = static_cast<T>(found - texts.begin());
    } else if constexpr (kIsOptional<T>) {
      if (!json.is_null()) read(json, value.emplace());
    } else if constexpr (kIsVector<T>) {
      if (!json.is_array()) throw InputError("must be a list");
      value.reserve(json.size());
      for (const Json& item : json) read(item, value.emplace_back());
    } else {
      Reader reader{json};
      fields(reader, value);
    }
  }

  /// Whether the field is there.
  template <class T>
  bool optional(const char* key, T& value) const {
    const auto found = object.find(std::string_view(key));
    if (found == object.end()) return false;
    try {
      read(*found, value);
    } catch (const Json::exception&) {
      throw InputError(fmt::format("'{}' has the wrong type", key));
    } catch (const InputError& error) {
      throw InputError(fmt::format("'{}' {}", key, error.what()));
    }
    return true;
  }

  template <class T>
  void required(const char* key, T& value) const {
    if (!optional(key, value)) throw InputError(fmt::format("'{}' is missing", key));
  }

  template <class T>
  void unless_zero(const char* key, T& value) const {
    optional(key, value);
  }

  /// Every field whose name ends in a unit, and that is not a plain number.
  void measurements(Measurements& all) const {
    for (const auto& [key, value] : object.items()) {
      const bool has_unit = key.ends_with("_us") || key.ends_with("_j") || key.ends_with("_w") ||
                            key.ends_with("_mhz");
      if (has_unit && value.is_structured()) required(key.c_str(), all[key]);
    }
  }
};

Value value_from_json(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (!json.is_array()) return json.get<double>();
  if (std::ranges::all_of(json, &Json::is_number_integer)) return json.get<Integers>();
  return json.get<Reals>();
}

}  // namespace

std::string to_string(Status status) { return texts_of(status)[static_cast<std::size_t>(status)]; }
std::string to_string(Ending ending) { return texts_of(ending)[static_cast<std::size_t>(ending)]; }

std::string sweep_suffix(const Parameters& sweep) {
  std::string suffix;
  for (const auto& [name, value] : sweep) suffix += "/" + name + "=" + to_string(value);
  return suffix;
}

Json value_to_json(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

void to_json(Json& json, const Parameters& parameters) {
  json = Json::object();
  for (const auto& [name, value] : parameters) json[name] = value_to_json(value);
}

void from_json(const Json& json, Parameters& parameters) {
  for (const auto& [name, value] : json.get_ref<const Json::object_t&>()) {
    parameters.set(name, value_from_json(value));
  }
}

void to_json(Json& json, const Context& context) {
  json = Writer::written(context);
  json["ladder_schema"] = kSchema;
  json["num_cpus"] = context.threads;
}

void to_json(Json& json, const Row& row) {
  json = Writer::written(row);
  // The rest is Google Benchmark's layout, for its tools.
  json["run_name"] = row.name;
  const Timing* const wall = row.timing("wall");
  if (row.status == Status::ok && wall != nullptr) {
    json["run_type"] = "iteration";
    json["iterations"] = row.headline().samples;
    json["real_time"] = row.headline().median;
    json["cpu_time"] = wall->median;
    json["time_unit"] = "us";
  } else if (row.status != Status::ok) {
    // compare.py expects a time of every row, unless it is an aggregate in some other unit.
    json["run_type"] = "aggregate";
    json["aggregate_name"] = to_string(row.status);
    json["time_unit"] = "";
    json["error_occurred"] = true;
    json["error_message"] = row.reason;
  }
}

void to_json(Json& json, const Counters& counters) { json = Writer::written(counters); }
void from_json(const Json& json, Context& context) { Reader::read(json, context); }

void from_json(const Json& json, Row& row) {
  Reader::read(json, row);
  if (json.contains("repetitions")) Reader{json}.required("run_name", row.name);
  if (row.status != Status::skipped || !row.skipped_for.empty()) return;
  // Files from before `skipped_for` tell the cause only by these words.
  row.skipped_for = row.reason.starts_with("no GPU: ")                           ? kForNoGpu
                    : row.reason.starts_with("a smaller case puts it over the ") ? kForBudget
                                                                                 : kForUnsupported;
}

void from_json(const Json& json, Counters& counters) { Reader::read(json, counters); }

void to_json(Json& json, const SourceFile& file) { json = Writer::written(file); }
void from_json(const Json& json, SourceFile& file) { Reader::read(json, file); }

void to_json(Json& json, const Attempt& attempt) { json = Writer::written(attempt); }
void to_json(Json& json, const SearchRecord& search) { json = Writer::written(search); }
void from_json(const Json& json, Attempt& attempt) { Reader::read(json, attempt); }
void from_json(const Json& json, SearchRecord& search) { Reader::read(json, search); }

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ladder
