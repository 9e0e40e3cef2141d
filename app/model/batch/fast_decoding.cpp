#include "model/batch/fast_decoding.h"
#include <texel/jpeg.h>

namespace texelview {

using namespace texel;

ProcessSettings withReducedDecoding(ProcessSettings settings, io::ImageReader& reader) {
    const auto first = std::ranges::find(settings.recipe.steps, true, &Step::enabled);
    if (!settings.isFast || first == settings.recipe.steps.end())
        return settings;
    const StepInfo& kind = describe(first->kind);
    const io::FileInfo info = reader.info(settings.read);
    if (info.format != "jpeg" || !kind.filter || kind.tool != ImageTool::None ||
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

Image processOnGpu(const Engine& engine, const io::UndecodedJpeg& jpeg, std::vector<Step> steps,
                   const RunOptions& options) {
    const Image& upright = jpeg.file.image;
    const Size stored = jpeg.degrees % 180 == 0 ? upright.size() : Size{upright.height(), upright.width()};
    const Surface pixels =
        decodeJpeg(engine, std::as_bytes(std::span(jpeg.bytes)), stored, upright.format().space);
    if (jpeg.degrees != 0)
        steps.insert(steps.begin(), makeStep(StepKind::Rotate, {double(jpeg.degrees)}));
    return pixels ? engine.download(engine.run(pixels, steps, options)) : Image();
}

} // namespace texelview
