#include "simulator/program/monitor.hpp"

#include <link.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <utility>

#include "simulator/libraries.hpp"
#include "simulator/program/source_lines.hpp"
#include "simulator/wording.hpp"

namespace warplens::sim {
namespace {

/// Null if the process has none.
const ClosedLibrary* find_closed_library() {
  for (const link_map* object = _r_debug.r_map; object != nullptr; object = object->l_next) {
    for (const ClosedLibrary& library : closed_libraries) {
      if (std::string_view(object->l_name).find(std::format("/lib{}", library.stem)) !=
          std::string_view::npos)
        return &library;
    }
  }
  return nullptr;
}

}  // namespace

Monitor::Monitor(ProgramSettings of_program, const DeviceMemory& memory)
    : settings(std::move(of_program)),
      memory_(&memory),
      log_(settings.log),
      streams_(memory),
      guard_(memory) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (const ClosedLibrary* library = find_closed_library()) {
    report({.kind = Finding::Kind::unsupported, .message = library->refusal()});
    _exit(EXIT_FAILURE);
  }
}

void Monitor::start_work(const SourceLine& call, int stream, Predecessors& before) {
  before_ = &before;
  queued_ = {call, stream, std::max(before.step, host_step_) + 1};
}

void Monitor::add(PendingWork work) {
  guard_.protect(work.footprint);
  if (const std::optional<Finding> race = streams_.add(std::move(work), *before_)) report(*race);
  before_->step = queued_.step;
  all_.join(*before_);
}

void Monitor::on_progress(const std::string& kernel, double share) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_progress_) return;
  next_progress_ = now + std::chrono::milliseconds(200);
  log_.write(LaunchProgress{kernel, queued_.call, launches_, share});
}

void Monitor::on_launch(ProgramLaunch launch, Footprint footprint,
                        const std::vector<Finding>& findings) {
  launch.queued = queued_;
  if (launches_++ >= ProgramLaunch::launches_with_lines) {
    launch.counts.lines.clear();
    if (launch.counts.prediction) launch.counts.prediction->lines.clear();
  }
  log_.write(launch);
  add({launch.counts.kernel, launch.counts.file, queued_, std::move(footprint)});
  if (std::ranges::count(findings, Finding::Kind::uninitialised, &Finding::kind) > 0) {
    for (const Finding& finding : copy_sizes_.after_unwritten_read()) report(finding);
  }
  for (Finding finding : findings) {
    // The program's own call is of more use than a line inside Thrust.
    if (finding.file.find("/targets/") != std::string::npos && queued_.call.line > 0) {
      finding.message += std::format(", at line {} of {}", finding.line, shown_path(finding.file));
      if (finding.other_line > 0) finding.other_line = queued_.call.line;
      finding.file = queued_.call.file;
      finding.line = queued_.call.line;
    }
    report(finding);
  }
}

void Monitor::on_copy(ProgramCopy copy, Footprint footprint, const Allocation* on_device,
                      uint64_t first) {
  copy.queued = queued_;
  log_.write(copy);
  if (on_device != nullptr) copy_sizes_.note_copy(*on_device, first, copy);
  add({copy.function, "", queued_, std::move(footprint)});
}

void Monitor::on_free(const Allocation& allocation) {
  wait_for_all();
  for (const Finding& finding : copy_sizes_.finish(&allocation)) report(finding);
}

void Monitor::wait_for(const Predecessors& finished) {
  host_step_ = std::max(host_step_, finished.step);
  const size_t pending_before = streams_.pending().size();
  streams_.finish(finished);
  const bool has_changed = streams_.pending().size() < pending_before || pending_before == 0;
  if (!guard_.is_active() || !has_changed) return;
  guard_.lift();
  for (const PendingWork& work : streams_.pending()) guard_.protect(work.footprint);
}

void Monitor::on_refused_launch(const Finding& refusal) {
  log_.write(RefusedLaunch{{refusal.file, refusal.line}, refusal.message});
  has_unchecked_launch_ = true;
}

void Monitor::on_error_checked() {
  // Thrust and CUB clear the last error for their own ends.
  if (has_unchecked_launch_ && !is_called_by_library()) {
    has_unchecked_launch_ = false;
    log_.write(ErrorChecked{true});
  }
}

void Monitor::on_events_read() {
  if (!std::exchange(has_read_events_, true)) log_.write(EventsRead{true});
}

bool Monitor::has_waited_for(const Predecessors& work) const {
  return std::ranges::none_of(
      streams_.pending(), [&](const PendingWork& pending) { return work.include(pending.serial); });
}

void Monitor::end_with(const Trace& trace) {
  log_.write(trace);
  _exit(EXIT_SUCCESS);
}

bool Monitor::on_signal(const Signal& signal) {
  if (signal.number == SIGSEGV && guard_.covers(signal.address)) {
    const SourceLine place = find_interrupted_line(signal.instruction());
    if (const auto race = streams_.explain_host_access(signal.address, signal.is_write, place))
      report(*race);
    guard_.lift();
    return true;
  }
  // Another thread may have lifted the protection since.
  const Allocation* touched = memory_->near(signal.address);
  if (signal.number == SIGSEGV && signal.details->si_code == SEGV_ACCERR && touched != nullptr &&
      touched->has_two_views() && touched->holds(signal.address, 1)) {
    return true;
  }
  alarm(5);  // After a crash inside malloc, what follows may never return.
  Finding crash = explain_crash(signal, *memory_);
  const SourceLine place = find_interrupted_line(signal.instruction());
  crash.file = place.file;
  crash.line = place.line;
  on_exit();
  report(crash);
  return false;
}

void Monitor::on_exit() {
  guard_.lift();
  for (const Finding& finding : copy_sizes_.finish(nullptr)) report(finding);
}

}  // namespace warplens::sim
