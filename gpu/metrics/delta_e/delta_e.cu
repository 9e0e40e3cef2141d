#include "metrics/delta_e/delta_e.h"

#include "metrics/delta_e/delta_e_maths.h"
#include "runtime/cuda/kernels/metrics.cuh"

namespace texel::cuda {
namespace {

struct ColorError {
    __device__ float operator()(Rgba a, Rgba b) const {
        const float first[]{a.r, a.g, a.b, 1};
        const float second[]{b.r, b.g, b.b, 1};
        return math::deltaE<FastMaths>(first, second);
    }
};

} // namespace
} // namespace texel::cuda

double texel::detail::deltaESumOnCuda(cuda::SurveyJob& job) {
    return cuda::sumOverPixels(job, cuda::ColorError{});
}
