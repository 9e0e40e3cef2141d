#include "cli/outputs.h"

#include "io/atomic_file.h"
#include "io/folder.h"
#include "io/messages.h"
#include "io/step_text.h"
#include "model/saved_comparison.h"

namespace texelview::cli {
namespace {

bool savesRecipe(const Arguments& arguments) {
    return !arguments.saveRecipe.isEmpty() &&
           !(arguments.settings.skipExisting && QFileInfo::exists(arguments.saveRecipe));
}

QStringList filesRead(const Arguments& arguments) {
    std::vector<ImageRequest> images{{{}, arguments.settings.recipe}};
    if (arguments.inputs.size() == 1 && isComparisonFile(arguments.inputs[0]))
        std::ranges::copy(readComparison(arguments.inputs[0]).images, std::back_inserter(images));
    QStringList files = arguments.inputs;
    for (const ImageRequest& image : images) {
        files << image.path;
        for (const texel::Step& step : image.recipe.steps)
            files << io::text(step.file);
    }
    return files;
}

} // namespace

void checkSideOutputs(const Arguments& arguments) {
    for (const QString& output :
         {arguments.screenshot, arguments.map, arguments.report, arguments.csv, arguments.saveRecipe})
        for (const QString& input : output.isEmpty() ? QStringList() : filesRead(arguments))
            if (io::isSameFile(input, output))
                io::refuse(output + ": this output would replace an input");
    if (savesRecipe(arguments))
        io::checkFileWritable(arguments.saveRecipe, arguments.settings.write.overwrite);
}

void saveRecipe(const Arguments& arguments) {
    if (savesRecipe(arguments))
        io::writeRecipe(arguments.saveRecipe, arguments.settings.recipe, arguments.settings.write.overwrite);
}

} // namespace texelview::cli
