// Chooses, at run time, among the builds of the inner loops.
#include "runtime/host/metric_kernels.h"
#include "runtime/host/row_kernels.h"

#include <opencv2/core/utility.hpp>

namespace texel::host {

extern const RowKernels baselineKernels;
extern const MetricKernels baselineMetricKernels;

#ifdef TEXEL_HAS_AVX2_KERNELS
extern const RowKernels avx2Kernels;
extern const MetricKernels avx2MetricKernels;
#else
const RowKernels& avx2Kernels = baselineKernels;
const MetricKernels& avx2MetricKernels = baselineMetricKernels;
#endif

namespace {

bool runsAvx2() {
    return cv::checkHardwareSupport(CV_CPU_AVX2) && cv::checkHardwareSupport(CV_CPU_FMA3);
}

} // namespace

const RowKernels& rowKernels() {
    return runsAvx2() ? avx2Kernels : baselineKernels;
}

const MetricKernels& metricKernels() {
    return runsAvx2() ? avx2MetricKernels : baselineMetricKernels;
}

} // namespace texel::host
