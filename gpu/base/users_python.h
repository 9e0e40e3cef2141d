#pragma once

#include "texel/python_metrics.h"

#include <cstdlib>

namespace texel::detail {

inline std::string programOf(const MetricPython& python) {
    const char* named = std::getenv("TEXELVIEW_PYTHON");
    return !python.program.empty() ? python.program : named && *named != 0 ? named : "python3";
}

} // namespace texel::detail
