#pragma once

#include "runtime/jit/module.h"
#include "runtime/jit/protocol.h"

#include <functional>

namespace texel::jit {

/// Gives a user's kernel its texture and its surface, runs it, and looks at what it did.
class Launcher {
public:
    /// The device must be current. The code is that of around.cuh.
    explicit Launcher(const std::string& ownCode);

    struct Failure {
        Outcome::Kind kind;
        std::string cause;
        std::uint32_t finding = 0;
    };

    /// The kernel with checks gives the result, and then the one without gives the time. `starting` is called
    /// before each. `pixels` hold the source and then the result, unless those are on the GPU. Throws a
    /// Failure.
    KernelReport::Run run(const Module& checked, const Module& plain, const Launch& launch,
                          std::string& pixels, const std::function<void()>& starting);

private:
    struct Images;

    void runOwn(const char* name, Size size, auto... arguments) const;
    void runChecked(const Module& checked, const Launch& launch, const Images& images,
                    const std::function<void()>& starting) const;
    double millisecondsToCopy(const Images& images, Size size);

    Module own_;
    Size copiedSize_;
    double copyMilliseconds_ = 0;
};

} // namespace texel::jit
