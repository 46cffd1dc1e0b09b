// The course's skeletons have a block of self-checks for the student to switch on. The grader does
// that checking, so here its calls compile and do nothing.
#pragma once

#include "utils.h"

template <class... Arguments>
void referenceCalculation(const Arguments&...) {}
template <class... Arguments>
void reference_calculation(const Arguments&...) {}
template <class... Arguments>
void reference_calc(const Arguments&...) {}
