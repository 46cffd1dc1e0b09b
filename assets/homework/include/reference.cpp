// Solutions include a file of this name.
#include "reference_calc.h"
