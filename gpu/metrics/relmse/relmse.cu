#include "metrics/relmse/relmse.h"

#include "runtime/cuda/kernels/metrics.cuh"

texel::detail::Totals texel::detail::sumOnCuda(cuda::SurveyJob& job, RelativeError error, unsigned lanes) {
    return cuda::sumOverSamples(job, error, lanes);
}
