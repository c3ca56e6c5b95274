// What the problem accepts. Its declaration and the library both refuse the rest through these
// functions, with an InputError. An Instance beside an array only names files in the message.
#pragma once

#include <string>
#include <vector>

#include "ladder/problem.hpp"
#include "reference/bioheat.hpp"

namespace bioheat {

std::vector<ladder::Parameter> parameters();

using Reader = decltype(ladder::Input::read);

/// The arrays. Readers and formats are arguments, so that the library need not link them.
std::vector<ladder::Input> inputs(const Reader& read_labels = {}, const Reader& read_volume = {},
                                  const Reader& read_tissues = {});
std::vector<ladder::Output> outputs(const std::vector<ladder::OutputFormat>& volume_formats = {});

void require_sound_grid(const ladder::Instance& instance);

/// Settles the labels and the tissues (see settle_tissues), and then dt and the steps. Those two
/// take the place of `duration`.
void settle_body(ladder::Instance& instance, const std::vector<std::string>& tissue_names = {});

/// For a temperature or a power at each voxel.
void require_in_range(const ladder::Instance& instance, const std::string& name,
                      ladder::View<const float> values);

/// Needs settled labels and tissues.
reference::Body body_of(const ladder::Instance& instance);

/// For messages: "x 3, y 0, z 12".
std::string voxel_name(const ladder::Instance& instance, std::int64_t index);
/// For messages: the file that an input came from, or else its name.
std::string origin_of(const ladder::Instance& instance, const std::string& input);

}  // namespace bioheat
