#include "metrics/sample_errors/sample_errors.h"

#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::detail {

template <typename ErrorOf>
Totals sumOnCuda(cuda::SurveyJob& job, ErrorOf error, unsigned lanes) {
    return cuda::sumOverSamples(job, error, lanes);
}

template Totals sumOnCuda(cuda::SurveyJob&, SquaredError, unsigned);
template Totals sumOnCuda(cuda::SurveyJob&, AbsoluteError, unsigned);
template Totals sumOnCuda(cuda::SurveyJob&, RelativeError, unsigned);
template Totals sumOnCuda(cuda::SurveyJob&, SignedError, unsigned);

} // namespace texel::detail
