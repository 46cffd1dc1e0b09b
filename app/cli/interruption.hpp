// Ctrl-C, SIGTERM, SIGQUIT, a closed terminal and a closed pipe.
#pragma once

#include <optional>

#include "engine/cancel_token.hpp"

namespace warplens::cli {

/// From now on such a signal ends the program only once its temporary files and child processes
/// are gone.
void clean_up_on_interruption();

/// For a command that has something to finish or to say first. From now on the first such
/// signal, unless it is SIGQUIT or a closed pipe, only cancels the token and calls `wake`.
CancelToken cancel_on_interruption(void (*wake)() = nullptr);

/// The exit status that shells give that signal, if one came.
std::optional<int> status_after_interruption();

}  // namespace warplens::cli
