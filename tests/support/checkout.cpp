#include "support/checkout.hpp"

namespace warplens::test {

std::string in_checkout(const std::string& name) { return WARPLENS_CHECKOUT "/" + name; }

}  // namespace warplens::test
