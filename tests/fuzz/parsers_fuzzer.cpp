// Feeds any bytes to the parsers of steps, recipes, tables and saved comparisons. They may refuse with an
// Error; what they accept must be valid, and must survive being written and read again.
#include "core/saved/saved_comparison.h"
#include "io/recipes/cube.h"
#include "io/recipes/kernel_text.h"
#include "io/recipes/step_text.h"

#include <texel/engine.h>
#include <texel/error.h>

using namespace texelview;

namespace {

void require(bool condition) {
    if (!condition)
        std::abort();
}

void fuzzStep(const QString& text) {
    const texel::StepInfo* info = io::findStep(text.section(' ', 0, 0));
    if (!info)
        return;
    const texel::Step step = io::parseStep(*info, text.section(' ', 1));
    require(io::parseStep(*info, io::stepArgument(step)).numbers() == step.numbers());
    texel::resultSize({640, 480}, {&step, 1});
}

void fuzzRecipe(const QString& text) {
    const Path folder("/recipes");
    const io::Recipe recipe = io::parseRecipe(text, folder);
    const QString written =
        io::jsonBlock(io::JsonFields{{"version", "1"}} + io::recipeFields(recipe, folder));
    require(std::ranges::equal(io::parseRecipe(written, folder).steps, recipe.steps, {},
                               &texel::Step::numbers, &texel::Step::numbers));
}

void fuzzTable(const QString& text) {
    const auto [curves, cube] = io::parseCube(text);
    require(std::ssize(curves.entries) == 4 * curves.size &&
            std::ssize(cube.entries) == 4 * cube.size * cube.size * cube.size);
}

void fuzzKernel(const QString& text) {
    const texel::NumberRows rows = io::parseKernelText(text).rows;
    require(!rows.empty() && rows.front().size() == rows.back().size());
}

/// What is accepted must also run.
void fuzzFormula(const QString& text) {
    const texel::Step step = io::parseStep(*io::findStep("formula"), text);
    std::array<float, 4> pixel{0.25, -1, 3, 1};
    texel::Engine::cpu().process(texel::Image::wrap(pixel.data(), {1, 1}, {texel::Depth::F32}, sizeof pixel),
                                 {&step, 1});
}

void fuzzComparison(const QString& text) {
    const SavedComparison saved = parseComparison(text, {});
    require(saved.sides[1].image < std::ssize(saved.images) && saved.current < std::ssize(saved.images));
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    for (const auto parser : {fuzzStep, fuzzRecipe, fuzzTable, fuzzKernel, fuzzFormula, fuzzComparison}) {
        try {
            parser(QString::fromUtf8(data, qsizetype(size)));
        } catch (const texel::Error&) { // A refusal is a right answer.
        }
    }
    return 0;
}
