#pragma once

#include <cstdint>

namespace texel::host {

struct LumaKernels {
    void (*scaled8)(const std::uint8_t* samples, int count, float scale, float* out);
    void (*scaled16)(const std::uint16_t* samples, int count, float scale, float* out);

    void (*add)(const float* values, int count, float* sums);

    static const LumaKernels baseline, avx2;
};

} // namespace texel::host
