// Solutions include a file of this name. The reference is Warplens's own, and is not theirs to
// call.
#include "utils.h"
