#include "steps/cuda/runner.h"
#include "steps/cuda/checks.h"

#include "base/recent_cache.h"
#include "steps/cuda/compiled_kernel.h"
#include "steps/formula/background_compiler.h"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <mutex>

namespace texel::detail {

namespace {

std::string fileNameOf(const Step& step) {
    return std::filesystem::path(step.file()).filename();
}

/// A GPU's helper, and what it has compiled.
class Runner {
public:
    explicit Runner(int device) : device_(device) {}

    static Runner& on(int device) {
        const std::scoped_lock lock(all().mutex);
        return all().runners.try_emplace(device, device).first->second;
    }

    static void endAll() {
        const std::scoped_lock lock(all().mutex);
        for (auto& [device, runner] : all().runners) {
            const std::scoped_lock turn(runner.turn_);
            runner.helper_.reset();
        }
    }

    /// Gives the cause of a failure, or nothing.
    std::string run(const WholeImage& whole, Size size, KernelPixels& pixels, KernelReport& report,
                    const std::stop_token& stop) {
        const std::scoped_lock lock(turn_);
        if (stop.stop_requested())
            throw Cancelled();
        // An idle helper has nothing to say, unless it has been ended from outside.
        if (helper_ && (!helper_->isOurs() || (hasAnswered_ && helper_->hasAnswer())))
            helper_.reset();
        try {
            const auto kernel = compiled(whole.step, stop);
            report.log = kernel->log;
            report.sliders = kernel->sliders;
            return kernel->failure.empty() ? launch(*kernel, whole, size, pixels, report, stop)
                                           : kernel->failure;
        } catch (const DeviceOutOfMemory&) {
            throw;
        } catch (const Cancelled&) {
            replaceHelper();
            throw;
        } catch (const Error& error) {
            helper_.reset();
            return error.what();
        }
    }

private:
    struct All {
        std::mutex mutex;
        std::map<int, Runner> runners;
    };

    /// Never destroyed, as a thread may be waiting for a helper at exit. Helpers end with their sockets.
    static All& all() {
        static auto* const instance = new All;
        return *instance;
    }

    jit::Helper& helper() {
        if (!helper_) {
            hasAnswered_ = false;
            helper_ = jit::Helper::onDevice(device_);
        }
        return *helper_;
    }

    /// Only the end of its process frees a context that has faulted, or stops a kernel that no check does.
    /// The next one starts while the user mends the file.
    void replaceHelper() {
        helper_.reset();
        if (kernelSettings().isInteractive)
            helper();
    }

    std::shared_ptr<const CompiledKernel> compiled(const Step& step, const std::stop_token& stop) {
        return compiled_.get({fileNameOf(step), *step.kernel}, [&] {
            CompiledKernel kernel = compileKernel(helper(), fileNameOf(step), *step.kernel, stop);
            hasAnswered_ = true;
            if (kernel.failure.empty()) {
                helper().send({"assemble", kernel.checkedPtx, std::to_string(kernel.block.pixels())}, stop);
                const jit::Compiled assembled = helper().compiled(stop);
                kernel.checkedCode = assembled.code;
                if (assembled.code.empty())
                    kernel.failure = "the driver does not take this NVRTC's code: " +
                                     assembled.log.substr(0, assembled.log.find('\n'));
            }
            if (kernel.failure.empty() && !kernelSettings().isInteractive)
                std::fputs(kernel.log.c_str(), stderr);
            return kernel;
        });
    }

    /// Past the time, or after `stop`, the kernel is told to end. Empty if it does not.
    std::optional<jit::Message> outcomeWithin(int seconds, const std::stop_token& stop) {
        const auto last = [&](double each, const std::stop_token& heeded) {
            std::optional<jit::Message> answer;
            while ((answer = helper().receive(each, heeded)) && answer->empty()) {
            }
            return answer;
        };
        constexpr double secondsToPrepare = 120;
        if (std::optional<jit::Message> refusal = helper().receive(secondsToPrepare);
            !refusal || !refusal->empty())
            return refusal;
        try {
            if (std::optional<jit::Message> answer = last(seconds, stop))
                return answer;
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): runUserKernel() throws it again.
        }
        helper().stopKernel();
        return last(2, {});
    }

    std::string launch(const CompiledKernel& kernel, const WholeImage& whole, Size size, KernelPixels& pixels,
                       KernelReport& report, const std::stop_token& stop) {
        jit::Launch launch{
            size,         kernel.block,   kernel.sharedBytes, {}, whole.step.edge == Edge::Transparent,
            whole.isData, whole.hasAlpha, kernel.mayRepeat};
        std::ranges::transform(whole.step.numbers(), launch.p.begin(),
                               [](double value) { return float(value); });
        if (pixels.onDevice)
            launch.onDevice = pixels.onDevice->handle;
        helper().send({"run", kernel.checkedCode, kernel.code, jit::fieldOf(launch), pixels.onHost}, stop);

        const int seconds =
            kernel.secondsAllowed > 0 ? kernel.secondsAllowed : std::max(5, int(size.pixels() / 3'000'000));
        std::string tooLong = "it did not end within " + std::to_string(seconds) +
                              " s, and was stopped; if it needs longer, define SECONDS_ALLOWED";
        std::optional<jit::Message> answer = outcomeWithin(seconds, stop);
        if (!answer) {
            replaceHelper();
            return tooLong;
        }
        hasAnswered_ = true;
        const auto outcome = jit::valueOf<jit::Outcome>(answer->at(0));
        const std::string& failure = answer->at(1);
        report.printed = answer->at(2);
        switch (outcome.kind) {
        case jit::Outcome::Kind::Done:
            report.run = outcome.run;
            pixels.onHost = std::move(answer->at(3));
            break;
        case jit::Outcome::Kind::NoRoom:
            if (pixels.onDevice)
                throw DeviceOutOfMemory(failure);
            break;
        case jit::Outcome::Kind::Faulted: replaceHelper(); break;
        case jit::Outcome::Kind::Caught: return describeFinding(outcome.finding);
        case jit::Outcome::Kind::Stopped: return tooLong;
        case jit::Outcome::Kind::Refused: break;
        }
        return failure;
    }

    int device_;
    std::mutex turn_;
    std::unique_ptr<jit::Helper> helper_;
    bool hasAnswered_ = false;
    RecentCache<std::pair<std::string, KernelSource>, CompiledKernel> compiled_{16};
};

void printReport(const KernelReport& report, const KernelReport::Run& run) {
    std::string text = report.printed;
    if (!text.empty() && !text.ends_with('\n'))
        text += '\n';
    for (const std::string& remark : remarksOn(run))
        text += fileNameOf(report.step) + ": " + remark + '\n';
    std::fputs(text.c_str(), stderr);
}

} // namespace

KernelReport runUserKernel(const WholeImage& whole, Size size, KernelPixels& pixels,
                           const std::stop_token& stop) {
    const KernelSettings settings = kernelSettings();
    const std::optional<int> device = pixels.onDevice ? pixels.onDevice->device : settings.deviceForCpu;
    KernelReport report{whole.step};
    const std::string failure = !whole.step.kernel
                                    ? "it is a program, and runs only once you agree, or with --allow-kernels"
                                : !device ? "it needs an NVIDIA GPU, which --backend cpu rules out"
                                          : Runner::on(*device).run(whole, size, pixels, report, stop);
    if (!report.run && stop.stop_requested())
        throw Cancelled();
    if (!report.run)
        throw KernelError("cuda: " + fileNameOf(whole.step) + ": " + failure, report);
    if (!settings.isInteractive)
        printReport(report, *report.run);
    return report;
}

} // namespace texel::detail

namespace texel {

void endKernelHelpers() {
    detail::Runner::endAll();
    detail::BackgroundCompiler::endAll();
}

} // namespace texel
