#include "metrics/mse/mse.h"

#include "runtime/cuda/kernels/metrics.cuh"

texel::detail::Totals texel::detail::sumOnCuda(cuda::SurveyJob& job, SquaredError error, unsigned lanes) {
    return cuda::sumOverSamples(job, error, lanes);
}
