#pragma once

#include "texel/metrics.h"

// lpips, lpips_vgg, dists and any MODULE:FUNCTION are computed by the user's Python. Each has a helper
// process, which starts when first needed, and gets a GPU's pixels by CUDA IPC. A failure is a MetricError.
namespace texel {

struct MetricPython {
    /// By default $TEXELVIEW_PYTHON, or python3.
    std::string program;
    /// Searched for modules before its own folders.
    std::vector<std::string> folders;
};

/// For the helpers that start from now on.
void setMetricPython(MetricPython python);

/// A function runs only once this says that the user has named it, as a file may name any.
void allowMetric(const MetricInfo& metric);

/// Frees what they hold, on the GPU too.
void endMetricHelpers();

} // namespace texel
