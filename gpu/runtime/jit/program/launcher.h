#pragma once

#include "runtime/jit/module.h"
#include "runtime/jit/protocol.h"

#include <functional>

namespace texel::jit {

/// Gives a user's kernel its texture and its surface, runs it, and looks at what it did.
class Launcher {
public:
    /// The device must be current. The code is that of around.cuh.
    explicit Launcher(const std::string& ownCode) : own_(ownCode) {}

    /// `pixels` hold the source and then the result, unless those are on the GPU. A failure is thrown as
    /// this.
    struct Failure {
        Outcome::Kind kind;
        std::string cause;
    };
    KernelReport::Run run(const Module& users, const Launch& launch, std::string& pixels,
                          const std::function<void()>& starting);

private:
    Module own_;
    Size copiedSize_;
    double copyMilliseconds_ = 0;
};

} // namespace texel::jit
