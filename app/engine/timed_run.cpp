#include "engine/timed_run.hpp"

#include <nvtx3/nvToolsExt.h>

namespace warplens {

void TimedRun::begin_stage(const char* name) {
  nvtxRangePushA(name);
  if (depth_++ == 0) stage_names_.push_back(name);
}

void TimedRun::end_stage() {
  if (--depth_ == 0) mark();
  nvtxRangePop();
}

}  // namespace warplens
