#pragma once

namespace warplens {

/// Answers requests on standard input and output until the input ends, even in the middle of a run.
/// Whatever else the process prints goes to standard error. Throws Error for what is no request.
void serve_as_worker();

}  // namespace warplens
