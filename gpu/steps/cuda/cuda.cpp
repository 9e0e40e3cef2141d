#include "base/build.h"
#include "base/listed.h"
#include "plan/gaps.h"
#include "plan/step_definition.h"
#include "runtime/host/codec.h"
#include "runtime/host/host_plane.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"
#include "steps/cuda/runner.h"
#include "steps/formula/free_parameter.h"

#include <algorithm>
#include <cstring>

namespace texel::detail {

namespace {

std::string pixelsText(std::int64_t count) {
    return std::to_string(count) + (count == 1 ? " pixel" : " pixels");
}

} // namespace

class CudaStep : public WholeImageStep {
public:
    StepInfo describe() const override {
        return {.name = "cuda",
                .label = "CUDA kernel",
                .help = "Run the kernel called filter in a file of your own",
                .syntax = Syntax::KernelFile,
                .argument = "FILE.cu",
                .edge = Edge::Clamp,
                .parameters = {{.name = "file", .label = "File", .type = ParameterType::KernelFile},
                               freeParameter("p1"),
                               freeParameter("p2"),
                               freeParameter("p3"),
                               freeParameter("p4")},
                .otherNames = "new kernel, code, program, shader, NVRTC, GPU",
                .foldsEdges = false};
    }

    StepGroup group() const override { return StepGroup::Other; }
    Size sizeAfter(const Step&, Size input) const override { return input; }
    std::optional<int> reach(const Step&) const override { return maxSide; }
    /// For the CPU, that of sending the pixels to a GPU and back.
    double cost(const Step&) const override { return 5; }
    bool magnifiesErrors() const override { return true; }
    bool knowsItsPlace() const override { return true; }
    Step forCopy(Step step, const SmallCopy&) const override { return step; }
    Surface aroundGaps(const Step& step, const GappedData& data) const override { return data.asItIs(step); }
    void plan(const Step& step, Planner& planner) const override { planner.addUserKernel(step); }

    void onHost(const WholeImage& whole, const host::Job& job) const override {
        const Size size = job.pass.size;
        KernelPixels pixels{.onHost = std::string(size.pixels() * sizeof(math::Rgba), '\0')};
        const auto at = [&](int x, int y) {
            return &pixels.onHost[(std::size_t(y) * size.width + x) * sizeof(math::Rgba)];
        };
        const Size band{size.width, 16};

        const host::RowDecoder decode(job.pass.in, true);
        host::forEachTile(Rect::of(size), band, job.stop, [&](Rect part) {
            const host::Scratch row(part.width);
            for (int y = part.y; y < part.bottom(); ++y) {
                decode(job.source.at(part.x, y), part.width, row.data());
                std::memcpy(at(part.x, y), row.data(), part.width * sizeof(math::Rgba));
            }
        });
        job.pass.report.fill(runUserKernel(whole, size, pixels, job.stop));
        const host::RowEncoder encode(job.pass.out);
        host::forEachTile(job.pass.needed, band, job.stop, [&](Rect part) {
            const host::Scratch row(part.width);
            for (int y = part.y; y < part.bottom(); ++y) {
                std::memcpy(row.data(), at(part.x, y), part.width * sizeof(math::Rgba));
                encode(row.data(), part.width, job.target.at(part.x, y));
            }
        });
    }

    bool onCuda(const WholeImage& whole, cuda::FilterJob& job) const override {
        if constexpr (builtWithCuda)
            userKernelOnCuda(whole, job);
        return builtWithCuda;
    }
};

template const StepDefinition& listed<StepDefinition, CudaStep>();

} // namespace texel::detail

namespace texel {

const KernelReport* reportOn(const Step& step, std::span<const KernelReport> reports) {
    auto found = std::ranges::find_if(reports, [&](const KernelReport& each) {
        return each.step.kind == step.kind && each.step.parameters == step.parameters;
    });
    if (found == reports.end() && !step.file().empty())
        found = std::ranges::find_if(
            reports, [&](const KernelReport& each) { return each.step.file() == step.file(); });
    return found == reports.end() ? nullptr : &*found;
}

std::vector<std::string> remarksOn(const KernelReport::Run& run) {
    std::vector<std::string> remarks;
    if (run.unwritten > 0)
        remarks.push_back(
            "It left " + detail::pixelsText(run.unwritten) +
            (run.isData ? " unwritten, now NaN, or 0 in whole numbers." : " unwritten, now magenta."));
    if (run.nonFinite > 0)
        remarks.push_back(
            "It gave " + detail::pixelsText(run.nonFinite) +
            " a NaN or an infinity. Reading an unset variable, or past a small array, can do that too.");
    return remarks;
}

} // namespace texel
