#include "core/batch/shortcuts.h"

#include "core/steps/step_edits.h"
#include <texel/jpeg.h>

namespace texelview {

using namespace texel;

ProcessSettings withReducedDecoding(ProcessSettings settings, Source& source) {
    const auto first = std::ranges::find(settings.recipe.steps, true, &Step::enabled);
    if (!settings.isFast || first == settings.recipe.steps.end())
        return settings;
    const io::FileInfo info = source.describe(settings.read);
    if (info.format != "jpeg" || describe(first->kind).action != StepAction::Rescale ||
        first->filter == Filter::Nearest)
        return settings;

    const Size wanted = resultSize(info.size, {&*first, 1});
    const auto allows = [](int shrink, int length, int result) {
        // The step's own filter must be left something to do, and more where the last reduced pixel is
        // partial.
        return length >= (length % shrink == 0 ? 1.2 : 2) * shrink * result;
    };
    for (const int shrink : {8, 4, 2}) {
        if (allows(shrink, info.size.width, wanted.width) &&
            allows(shrink, info.size.height, wanted.height)) {
            Step resize = makeStep(StepKind::Resize, {double(wanted.width), double(wanted.height)});
            std::tie(resize.filter, resize.edge) = std::tie(first->filter, first->edge);
            *first = resize;
            settings.read.shrink = shrink;
            break;
        }
    }
    return settings;
}

std::optional<Rect> takeFirstCrop(std::vector<Step>& steps, const io::FileInfo& info) {
    const auto first = std::ranges::find(steps, true, &Step::enabled);
    if (info.tile.height == 0 || first == steps.end() || first->kind != StepKind::Crop)
        return {};
    first->enabled = false;
    return rectangleOf(*first);
}

std::optional<Frame> decodedOn(const Engine& engine, const io::UndecodedJpeg& jpeg) {
    const io::FileInfo& info = jpeg.description.info;
    const Size stored = jpeg.degrees % 180 == 0 ? info.size : Size{info.size.height, info.size.width};
    const Surface pixels =
        decodeJpeg(engine, std::as_bytes(std::span(jpeg.bytes)), stored, info.pixelFormat.space);
    if (!pixels)
        return {};
    const Step turn = makeStep(StepKind::Rotate, {double(jpeg.degrees)});
    Frame frame{jpeg.description};
    frame.onEngine = {engine, jpeg.degrees == 0 ? pixels : engine.run(pixels, {&turn, 1})};
    return frame;
}

} // namespace texelview
