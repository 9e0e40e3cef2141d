#include "cli/pair_measurer.h"

#include "base/messages.h"
#include "io/files/atomic_file.h"
#include "io/recipes/step_text.h"

namespace texelview::cli {

using namespace texel;

namespace {

CommandEngine engineFor(const ProcessSettings& settings, const std::vector<PairResult>& pairs) {
    constexpr double secondsPerPixelAndCore = 8e-8;
    double pixels = 0;
    try {
        if (Engine::cudaMayWork())
            pixels = double(io::readInfo(pairs[0].pathA, settings.read).size.pixels()) * double(pairs.size());
    } catch (const std::exception&) { // Reported in its turn.
    }
    return {settings.backend, pixels * secondsPerPixelAndCore / usableCores(), pixels * 8};
}

} // namespace

PairMeasurer::PairMeasurer(const Arguments& arguments, const std::vector<PairResult>& pairs,
                           std::optional<SavedComparison> saved)
    : arguments_(arguments), saved_(std::move(saved)), engine_(engineFor(arguments.settings, pairs)) {}

QStringList PairMeasurer::withSurfaces(const PairResult& pair, const Work& work) {
    const io::ReadOptions& read = arguments_.settings.read;
    std::array sides{ImageRequest{pair.pathA, {}, read.frame, read.layer},
                     ImageRequest{pair.pathB, {}, read.frame, read.layer}};
    if (saved_)
        sides = {saved_->side(0), saved_->side(1)};
    const std::optional<Rect> region = saved_ ? saved_->view.region : std::nullopt;

    QStringList notes;
    const auto sizeOf = [&](ImageRequest& side) {
        for (Step& step : side.recipe.steps)
            if (step.enabled)
                io::loadStepFile(step);
        const io::FileInfo info = io::readInfo(side.path, {side.frame, side.layer});
        notes << partNote(info, {side.frame, side.layer});
        return resultSize(info.size, side.recipe.steps);
    };
    const Size sizeA = sizeOf(sides[0]);
    if (const Size sizeB = sizeOf(sides[1]); sizeA != sizeB)
        refuse(QString("the sizes differ: %1 is %2 and %3 is %4")
                   .arg(pair.pathA.shown(), io::text(sizeA), pair.pathB.shown(), io::text(sizeB)));

    const auto pixelsOf = [&](int i) {
        return io::readImage(sides[i].path, {sides[i].frame, sides[i].layer}).image;
    };
    auto second = std::async(std::launch::async | std::launch::deferred, pixelsOf, 1);
    const std::array images{pixelsOf(0), second.get()};
    if (region)
        notes << regionNote(*region);
    return notes << engine_.use({images[0].size(), images[1].size(), sizeA}, [&](const Engine& engine) {
        const auto result = [&](int i) {
            return engine.run(engine.upload(images[i]), sides[i].recipe.steps,
                              {sides[i].recipe.light, {}, region});
        };
        work(engine, result(0), result(1));
    });
}

Surface PairMeasurer::mapOf(const Engine& engine, const Surface& a, const Surface& b) const {
    return errorMap(engine, a, b, mapKind(), mapGain(), {.pixelsPerDegree = arguments_.pixelsPerDegree});
}

void PairMeasurer::measure(PairResult& pair, const Path& mapPath) {
    const ProcessSettings& settings = arguments_.settings;
    const bool wantsMap = !mapPath.isEmpty() && settings.writeUnlessSkipped(mapPath, [&] {
        io::checkFileWritable(mapPath, settings.write.overwrite);
    });
    Measures measures;
    Image map;
    pair.notes = withSurfaces(pair, [&](const Engine& engine, const Surface& a, const Surface& b) {
        measures =
            measureAll(engine, a, b, arguments_.metrics, {.pixelsPerDegree = arguments_.pixelsPerDegree});
        if (wantsMap)
            map = engine.download(
                engine.run(mapOf(engine, a, b), {}, {.depth = io::storableDepth(mapPath, Depth::U8)}));
    });
    if (wantsMap)
        settings.writeUnlessSkipped(mapPath, [&] { io::writeImage(mapPath, map, {}, settings.write); });
    pair.measures = measures;
    pair.brokenThresholds = brokenThresholds(measures, arguments_.thresholds);
}

ReportPictures PairMeasurer::picturesOf(const PairResult& pair) {
    ReportPictures pictures;
    withSurfaces(pair, [&](const Engine& engine, const Surface& a, const Surface& b) {
        pictures = {reportPicture(engine, a), reportPicture(engine, b),
                    reportPicture(engine, mapOf(engine, a, b))};
    });
    return pictures;
}

} // namespace texelview::cli
