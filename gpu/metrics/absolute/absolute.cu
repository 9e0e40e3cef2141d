#include "metrics/absolute/absolute.h"

#include "runtime/cuda/kernels/metrics.cuh"

texel::detail::Totals texel::detail::sumOnCuda(cuda::SurveyJob& job, AbsoluteError error, unsigned lanes) {
    return cuda::sumOverSamples(job, error, lanes);
}
