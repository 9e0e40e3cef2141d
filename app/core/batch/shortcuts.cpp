#include "core/batch/shortcuts.h"

#include "core/steps/step_edits.h"
#include "io/support/failure.h"
#include <texel/banded_shrink.h>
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

std::optional<StreamedResult> shrunkWhileDecoding(io::ImageReader& reader, const Conversion& conversion,
                                                  const ProcessSettings& settings) {
    const std::optional<io::BandedPicture> picture = reader.banded(settings.read);
    if (!picture)
        return {};
    io::FileInfo info = picture->description.info;
    const BandedSource source{info.size, info.pixelFormat, picture->comesInColumns};
    const std::vector<Step>& steps = settings.recipe.steps;
    const auto process = [&](Frame&, const RunOptions& options) {
        BandedShrink shrink(source, steps, options);
        info.remarks << reader.readBands(settings.read, [&](const Image& band) { shrink.add(band); });
        return shrink.finish();
    };
    return io::namingFile(conversion.input, [&]() -> std::optional<StreamedResult> {
        if (!BandedShrink::suits(source, steps, {.light = settings.recipe.light}))
            return {};
        return StreamedResult{prepareResult({picture->description}, conversion.output, settings, process),
                              io::whatIsLeftUnread(info, settings.read.frame)};
    });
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
