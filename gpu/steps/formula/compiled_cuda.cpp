#include "runtime/cuda/filter_job.h"
#include "runtime/jit/module.h"
#include "steps/formula/background_compiler.h"
#include "steps/formula/compiled.h"

namespace texel::detail {

namespace {

using Code = std::shared_ptr<const std::string>;

int capabilityOf(int device) {
    int major = 0;
    int minor = 0;
    cuda::check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
    cuda::check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device));
    return 10 * major + minor;
}

/// Null where the driver will not take it.
std::shared_ptr<jit::Module> loaded(const Code& code, int device) {
    // Never destroyed, as the driver may have gone by then.
    static auto* const modules = new RecentCache<std::pair<Code, int>, std::shared_ptr<jit::Module>>(64);
    return *modules->get({code, device}, [&]() -> std::shared_ptr<jit::Module> {
        try {
            return std::make_shared<jit::Module>(*code);
        } catch (const DeviceError&) {
            return {};
        }
    });
}

} // namespace

bool runCompiledFormula(const FormulaProgram& program, const cuda::Formula& formula, cuda::FilterJob& job) {
    using namespace cuda;
    // Below this, either takes as long as a launch does.
    constexpr std::int64_t leastPixels = 1 << 18;
    const CompileFormulas when = kernelSettings().formulas;
    if (when == CompileFormulas::Never ||
        (when == CompileFormulas::WhenReady && job.pass.size.pixels() < leastPixels))
        return false;
    const std::optional<FormulaKernel> written = writeKernel(program, job.whole, formula);
    if (!written)
        return false;
    BackgroundCompiler& compiler = BackgroundCompiler::forCapability(capabilityOf(job.device));
    const Code code = when == CompileFormulas::AtOnce ? compiler.code(written->text, compilationOf)
                                                      : compiler.codeIfReady(written->text, compilationOf);
    const auto module = code ? loaded(code, job.device) : nullptr;
    if (!module)
        return false;

    const jit::Module::Kernel kernel = module->kernel("evaluate");
    job.forEachBand(job.whole, 100 + 10.0 * formula.length, [&](const Band& band) {
        constexpr int blockWidth = tilesPerBlock * formulaWidth;
        const dim3 grid((band.rows.width + blockWidth - 1) / blockWidth,
                        (band.rows.height + formulaHeight - 1) / formulaHeight);
        kernel.launch(grid, formulaThreads, 0, job.stream, band, formula, written->constants);
    });
    job.pass.report.fill({std::get<Neighbourhood>(job.pass.operation).step});
    return true;
}

} // namespace texel::detail
