#pragma once

#include <string>

namespace warplens::test {

/// The path of one of the project's own files.
std::string in_checkout(const std::string& name);

}  // namespace warplens::test
