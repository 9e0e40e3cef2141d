#pragma once

#include "steps/kernel/kernel.h"

namespace texel::detail {

void correlateOnHost(const Neighbourhood& filter, const Correlation& correlation, const host::Job& job);
void sobelOnHost(const Neighbourhood& filter, const host::Job& job);

} // namespace texel::detail
