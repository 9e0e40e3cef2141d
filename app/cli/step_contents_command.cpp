#include "cli/commands.h"
#include "io/recipes/kernel_files.h"
#include "io/recipes/recipe.h"
#include "step_contents.h"

#include <cstdio>

namespace texelview::cli {

int runStepContents(const std::string& stepName, const std::string& file) {
    texel::Step step = texel::makeStep(stepName);
    if (const texel::StepInfo& info = describe(step.kind); info.has(texel::ParameterType::ProfileFile))
        step.setNumbers({info.parameters[0].range.high});
    step.setFile(file);
    // The package has asked already.
    io::allowKernel(file);
    io::loadStepFile(step);
    python::Writer writer;
    python::passContents(writer, step);
    const std::string& bytes = writer.written;
    return std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() ? exitDone : exitError;
}

} // namespace texelview::cli
