#pragma once

#include "runtime/cuda/libraries.h"
#include "runtime/jit/protocol.h"

#include <filesystem>
#include <optional>

namespace texel::jit {

/// NVRTC, from wherever the user has it.
class Compiler {
public:
    /// Takes the first that knows the GPU and suits the driver. Throws an Error that says what to install.
    Compiler(int capability, const std::string& python);

    /// Answers a request to compile.
    Message compile(const Message& request) const;

private:
    bool tryFolders(const std::vector<std::filesystem::path>& folders);
    bool tryFile(const std::filesystem::path& file);

    int capability_;
    /// The newest release whose code the driver runs.
    int newestRelease_;
    std::optional<cuda::Library> library_;
    std::vector<std::string> options_;
    std::string misfit_;
};

} // namespace texel::jit
