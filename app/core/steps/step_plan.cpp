#include "core/steps/step_plan.h"

#include "io/image_file.h"

#include <texel/error.h>

namespace texelview {

io::Recipe StepPlan::stepsOf(const Path& file, const io::ReadOptions& options) const {
    const auto found = own.find(file.absolute());
    io::Recipe recipe = found == own.end() ? io::Recipe{} : found->second;
    if (!common || (!exempt.isEmpty() && file.absolute() == exempt))
        return recipe;
    // Steps that Apply to all has given it do not run twice.
    SharedSteps more = *common;
    std::erase_if(more.recipe.steps, [&](const texel::Step& step) {
        const auto isCrop = [](const texel::Step& each) {
            return describe(each.kind).action == texel::StepAction::Crop;
        };
        return !exempt.isEmpty() && (std::ranges::count(recipe.steps, step) > 0 ||
                                     (isCrop(step) && std::ranges::any_of(recipe.steps, isCrop)));
    });
    return more.after(recipe,
                      more.dependOnSize() ? sizeOfFile(file, options).value_or(more.setOn) : more.setOn);
}

std::optional<texel::Size> sizeOfFile(const Path& path, const io::ReadOptions& options) {
    try {
        return io::readInfo(path, options).size;
    } catch (const texel::Error&) {
        return {};
    }
}

} // namespace texelview
