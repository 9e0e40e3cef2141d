#include "metrics/psnr_y/psnr_y.h"

#include "runtime/cuda/kernels/metrics.cuh"

double texel::detail::lumaErrorOnCuda(cuda::SurveyJob& job) {
    return cuda::sumOverPixels(job, SquaredLumaError{});
}
