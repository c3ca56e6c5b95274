#include "ladder/call.hpp"

#include "core/text.hpp"

namespace ladder {
namespace {

const Call::Slot& find_slot(const std::map<std::string, Call::Slot>& slots, const std::string& name,
                            const char* kind) {
  if (const auto found = slots.find(name); found != slots.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(slots.size());
  for (const auto& [known, slot] : slots) names.push_back(known);
  throw unknown_name(kind, name, names);
}

}  // namespace

const Call::Slot& Call::input_slot(const std::string& name) const {
  return find_slot(inputs, name, "input");
}

const Call::Slot& Call::input_slot(const std::string& name, Type type) const {
  const Slot& slot = input_slot(name);
  require_type(slot.type, type, "input '" + name + "'");
  return slot;
}

const Call::Slot& Call::output_slot(const std::string& name, Type type) const {
  const Slot& slot = find_slot(outputs, name, "output");
  require_type(slot.type, type, "output '" + name + "'");
  return slot;
}

}  // namespace ladder
