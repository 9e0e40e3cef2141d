#pragma once

#include "runtime/jit/helper.h"
#include "texel/user_kernel.h"

namespace texel::detail {

/// A user's file after the compiler.
struct CompiledKernel {
    /// Why it cannot run, in one line; or empty.
    std::string failure;
    std::string log;
    std::string code;
    std::optional<std::array<bool, 4>> sliders;
    Size block;
    int sharedBytes = 0;
    /// 0 where the file does not say.
    int secondsAllowed = 0;
    /// It prints nothing, and keeps nothing from one launch to the next.
    bool mayRepeat = false;
    /// The PTX with its checks, and the machine code that a GPU's helper has made of that.
    std::string checkedPtx;
    std::string checkedCode;
};

/// Throws only if the helper fails. `name` is what the log calls the file.
CompiledKernel compileKernel(jit::Helper& helper, std::string name, const KernelSource& source,
                             const std::stop_token& stop = {});

} // namespace texel::detail
