#pragma once

#include <string_view>
#include <vector>

namespace warplens {

/// A file that was built into the program, by its path in the checkout: "shaders/view.frag".
std::string_view embedded_file(std::string_view name);

bool is_embedded(std::string_view name);

/// The paths that begin with `folder`, in order.
std::vector<std::string_view> embedded_files_in(std::string_view folder);

}  // namespace warplens
