#pragma once

#include "texel/step.h"

namespace texel::detail {

/// One of p1 to p4, whose meaning is the user's.
inline ParameterInfo freeParameter(std::string_view name) {
    return {.name = name, .label = name, .range = {-1e30, 1e30}, .usualRange = {0, 1}, .isFree = true};
}

} // namespace texel::detail
