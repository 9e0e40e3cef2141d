#include "runtime/host/instruction_sets.h"

#include <opencv2/core/utility.hpp>

bool texel::host::runsAvx2() {
    return cv::checkHardwareSupport(CV_CPU_AVX2) && cv::checkHardwareSupport(CV_CPU_FMA3);
}
