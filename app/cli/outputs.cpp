#include "cli/commands.h"

#include "io/files/atomic_file.h"
#include "io/files/file_claims.h"

namespace texelview::cli {

void checkOutputs(const Arguments& arguments, const Paths& inputs, const Paths& otherOutputs,
                  const std::vector<Conversion>& conversions) {
    const ProcessSettings& settings = arguments.settings;
    io::FileClaims claims;
    claims.read(inputs + arguments.recipesRead + io::filesOf(settings.recipe) +
                Paths{arguments.displayProfile, arguments.matching.mask});
    for (const Conversion& conversion : conversions)
        claims.read({conversion.input});
    for (const ImageRequest& overlay : arguments.overlays)
        claims.read({overlay.path});

    const auto write = [&](const Path& output, const Paths& mayReplace) {
        if (!settings.skips(output))
            claims.write(output, mayReplace);
    };
    Paths stepImages;
    for (const texel::Step& step : settings.recipe.steps)
        if (readsSecondImage(step))
            stepImages << step.file();
    for (const auto& [input, output, parts] : conversions) {
        if (parts.empty())
            write(output, stepImages + Paths{input});
        for (const auto& [part, own] : parts)
            write(own, {});
    }
    for (const Path& output :
         otherOutputs + Paths{arguments.screenshot, arguments.report, arguments.csv, arguments.junit})
        write(output, {});
    write(arguments.saveRecipe, arguments.recipesRead);

    if (!arguments.saveRecipe.isEmpty())
        settings.writeUnlessSkipped(arguments.saveRecipe, [&] {
            io::checkFileWritable(arguments.saveRecipe, settings.write.overwrite);
        });
}

void saveRecipe(const Arguments& arguments) {
    const ProcessSettings& settings = arguments.settings;
    if (!arguments.saveRecipe.isEmpty())
        settings.writeUnlessSkipped(arguments.saveRecipe, [&] {
            io::writeRecipe(arguments.saveRecipe, settings.recipe, settings.write.overwrite);
        });
}

} // namespace texelview::cli
