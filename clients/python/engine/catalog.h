#pragma once

#include <string>

namespace texelview::python {

/// JSON that describes every step and metric.
std::string catalogText();

} // namespace texelview::python
