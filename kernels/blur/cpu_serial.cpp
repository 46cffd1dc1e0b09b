// The reference: one core blurs each row down and then across, in double precision.
#include "blur/serial_rows.hpp"

namespace warplens::blur {
namespace {

Launch prepare(const Job& job, Setup& setup) { return prepare_serial_rows(job, 1, setup); }

const Registration registration{prepare, {.idea = "One core: the reference"}};

}  // namespace
}  // namespace warplens::blur
