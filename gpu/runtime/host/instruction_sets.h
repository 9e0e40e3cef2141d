#pragma once

// A file whose name ends in _kernels.cpp is compiled once for each instruction set. It fills a struct of
// function pointers that has the static members `baseline` and `avx2`, and TEXEL_INSTRUCTION_SET says which
// to define. It must use plain data and TEXEL_SHARED functions only, or the linker may take one set's code
// for the other.
namespace texel::host {

/// False too after cv::setUseOptimized(false).
bool runsAvx2();

template <typename Kernels>
const Kernels& fastest() {
#ifdef __x86_64__
    if (runsAvx2())
        return Kernels::avx2;
#endif
    return Kernels::baseline;
}

} // namespace texel::host
