#pragma once

#include "texel/error.h"
#include "texel/step.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace texel {

// The step "cuda" runs a kernel of the user's. A helper process compiles and launches it, so that one that
// faults or never ends costs only its own result. The CPU's engine sends it to a GPU too.

struct KernelSource {
    std::string text;
    /// The user's own, by the names that they are included with.
    std::map<std::string, std::string> headers;
    /// For a result whose channels must be known before the kernel has run. Otherwise it may add colour or
    /// alpha.
    bool keepsChannels = false;

    bool operator==(const KernelSource&) const = default;
};

/// What became of one run of a kernel, the user's or a formula's.
struct KernelReport {
    Step step;
    /// Which of p1 to p4 it reads. Empty if it did not compile.
    std::optional<std::array<bool, 4>> sliders;
    /// The compiler's errors and warnings, with the lines that they are about.
    std::string log;
    /// By printf and assert.
    std::string printed;

    struct Run {
        double milliseconds;
        /// Of a kernel that only copies the same pixels.
        double copyMilliseconds;
        int registers;
        int sharedBytes;
        /// For each thread: arrays and spills that did not fit in registers.
        int localBytes;
        /// Pixels, which are then magenta, or in data NaN.
        std::int64_t unwritten;
        std::int64_t nonFinite;
        bool hasColor;
        bool hasAlpha;
        bool isData;
    };
    /// Empty if it failed.
    std::optional<Run> run;
};

/// The GPU and the engine stay usable.
class KernelError : public Error {
public:
    KernelError(const std::string& message, KernelReport failed)
        : Error(message), report(std::make_shared<const KernelReport>(std::move(failed))) {}

    std::shared_ptr<const KernelReport> report;
};

/// That of the step itself, or else the first of its file. It may be null.
const KernelReport* reportOn(const Step& step, std::span<const KernelReport> reports);

/// A sentence for each thing that is amiss with its result.
std::vector<std::string> remarksOn(const KernelReport::Run& run);

/// When a GPU leaves a formula's program for a compiled kernel. The values are the same.
enum class CompileFormulas { WhenReady, Never, AtOnce };

struct KernelSettings {
    /// The GPU to which the CPU's engine sends kernels; without one they fail there.
    std::optional<int> deviceForCpu = 0;
    /// Its caller shows the reports, which otherwise go to stderr, and will try again after a failure.
    bool isInteractive = false;
    /// With AtOnce a run waits for the compiler, and fails without one.
    CompileFormulas formulas = CompileFormulas::WhenReady;
    /// Whose packages are searched for NVRTC. By default $TEXELVIEW_PYTHON, or python3.
    std::string python;
};

/// For the whole process.
KernelSettings kernelSettings();
void setKernelSettings(const KernelSettings& settings);

/// Frees what they hold, on the GPU too.
void endKernelHelpers();

} // namespace texel
