#pragma once

#include "runtime/cuda/check.h"
#include <dlfcn.h>
#include <string>

namespace texel::cuda {

/// One of CUDA's large libraries, which are optional, and loaded when first asked for.
class Library {
public:
    explicit Library(const std::string& file) : loaded_(dlopen(file.c_str(), RTLD_LAZY)) {
        if (!loaded_)
            loaded_ = dlopen(("/usr/local/cuda/lib64/" + file).c_str(), RTLD_LAZY);
    }

    explicit operator bool() const { return loaded_ != nullptr; }

    /// Gives its status, or -1 if this release has no such function.
    template <typename... Arguments>
    int operator()(const char* name, Arguments... arguments) const {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(loaded_, name));
        return function ? function(arguments...) : -1;
    }

private:
    void* loaded_;
};

} // namespace texel::cuda
