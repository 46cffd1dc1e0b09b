#include <gmock/gmock.h>

#include "worker/serve.hpp"

int main(int argc, char** argv) {
  // A program's worker is that same program.
  if (argc == 2 && std::string_view(argv[1]) == "worker") {
    warplens::serve_as_worker();
    return 0;
  }
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
