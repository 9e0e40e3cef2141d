#pragma once

#include "plan/pass.h"

namespace texel::detail {

void medianOnHost(const Neighbourhood& filter, const host::Job& job);
void medianOnCuda(const Neighbourhood& filter, cuda::FilterJob& job);

/// For Neighbourhood::skipsAbsent.
void medianOfPresentOnHost(const Neighbourhood& filter, const host::Job& job);
void medianOfPresentOnCuda(const Neighbourhood& filter, cuda::FilterJob& job);

enum class Extreme { Least, Most };

void extremeOnHost(const Neighbourhood& filter, Extreme extreme, const host::Job& job);
void extremeOnCuda(const Neighbourhood& filter, Extreme extreme, cuda::FilterJob& job);

} // namespace texel::detail
