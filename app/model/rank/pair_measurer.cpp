#include "model/rank/pair_measurer.h"

#include "base/messages.h"
#include "io/files/atomic_file.h"
#include "io/recipes/step_text.h"
#include "model/compare/canvas.h"
#include "model/view/display_range.h"

namespace texelview {

using namespace texel;

namespace {

bool hasSteps(const PairReader::Requests& requests) {
    return !requests[0].recipe.steps.empty() || !requests[1].recipe.steps.empty();
}

void checkSizes(PairResult& pair, const PairReader::Requests& requests, const PairReader::Infos& infos) {
    const Size a = resultSize(infos[0].size, requests[0].recipe.steps);
    const Size b = resultSize(infos[1].size, requests[1].recipe.steps);
    pair.sizesDiffer = a != b;
    if (a != b)
        refuse(QString("the sizes differ: %1 is %2 and %3 is %4")
                   .arg(pair.pathA.shown(), io::text(a), pair.pathB.shown(), io::text(b)));
}

/// What is said of only one file has its side's letter.
QStringList notesOn(const PairReader::Requests& requests, const PairReader::Infos& infos) {
    const std::array unread{io::whatIsLeftUnread(infos[0], requests[0].frame),
                            io::whatIsLeftUnread(infos[1], requests[1].frame)};
    QStringList notes;
    for (const int side : {0, 1}) {
        for (const QString& sentence : unread[side])
            notes << (unread[1 - side].contains(sentence) ? "" : side == 0 ? "A: " : "B: ") + sentence;
        notes << io::remarksOnImages(requests[side].recipe, requests[side].part());
    }
    return notes;
}

/// With a shared corner, on a canvas that holds both. What one of them does not cover is transparent.
std::array<Surface, 2> fromTopLeft(const Engine& engine, const std::array<Surface, 2>& images) {
    const Size canvas{std::max(images[0].size().width, images[1].size().width),
                      std::max(images[0].size().height, images[1].size().height)};
    const auto placed = [&](const Surface& image) {
        const Image pixels = engine.download(engine.run(image, {}, {.asRgba = true}));
        Format format = pixels.format();
        format.hasAlpha = true;
        return placedOn(engine, engine.upload(pixels.withFormat(format).withOrigin({})), Rect::of(canvas));
    };
    return {placed(images[0]), placed(images[1])};
}

} // namespace

/// The measures of some of a pair's channels, or of all so far.
struct PairMeasurer::Reading {
    Measures measures;
    int channels = 0;
    Image map;
    /// For each pixel. Left empty where there are no other channels to join it with.
    std::vector<bool> differs;
    QStringList notes;
    QString worstBands;
    std::optional<Point> shift;

    std::int64_t join(const Reading& other) {
        differs.resize(std::max(differs.size(), other.differs.size()));
        for (std::size_t i = 0; i < other.differs.size(); ++i)
            differs[i] = differs[i] || other.differs[i];
        return std::ranges::count(differs, true);
    }
};

QString PairMeasurer::withSurfaces(const Requests& requests, const PairReader::Files& files,
                                   std::optional<Point> knownShift, const Work& work) const {
    Matching matching = settings_.matching;
    matching.knownShift = knownShift;
    const std::optional<Rect> canvas = sharedCanvas(files[0], files[1]);
    const Size size = resultSize(files[0].info.size, requests[0].recipe.steps);
    return engine_.use({files[0].info.size, files[1].info.size, size}, [&](const Engine& engine) {
        const auto result = [&](int i) {
            const Surface source = engine.upload(files[i].image);
            const auto& [steps, light] = requests[i].recipe;
            return resultPlacedOn(
                engine, engine.run(source, steps, {.light = light, .stop = settings_.files.read.stop}),
                placeOf(source), canvas);
        };
        Matched pair = match(engine, result(0), result(1), matching, settings_.files.read.stop);
        pair.region = sharedRegion(pair.region, settings_.region);
        for (Surface* image : {&pair.a, &pair.b, &pair.asStored[0], &pair.asStored[1]})
            if (*image)
                *image = engine.run(*image, {}, {.region = pair.region});
        work(engine, pair);
    });
}

PairMeasurer::Reading PairMeasurer::measureOnce(const Requests& requests, const PairReader::Files& files,
                                                bool wantsMap, std::optional<Point> knownShift) const {
    const bool isOneOfSeveral = std::ranges::any_of(
        files, [](const io::ImageFile& file) { return file.info.layersAreBands || file.info.isConverted; });
    if (!haveLikeChannels(files[0].image.format(), files[1].image.format()))
        refuse(QString("the channels differ: %1 has %2 and %3 has %4")
                   .arg(requests[0].path.shown(), files[0].info.channelNames.join(", "),
                        requests[1].path.shown(), files[1].info.channelNames.join(", ")));
    Reading reading{.channels = int(files[0].info.channelNames.size())};
    const QString detour =
        withSurfaces(requests, files, knownShift, [&](const Engine& engine, const Matched& pair) {
            const auto& [a, b, region, shift, notes, asStored] = pair;
            std::tie(reading.shift, reading.notes) = std::tie(shift, notes);
            reading.measures = measureAll(
                engine, a, b, settings_.metrics,
                {.pixelsPerDegree = settings_.pixelsPerDegree, .stop = settings_.files.read.stop}, asStored);
            if (Point& at = reading.measures.nonFiniteAt; region)
                at = {at.x + region->x, at.y + region->y};
            if (wantsMap)
                reading.map = engine.download(mapOf(engine, a, b));
            if (!isOneOfSeveral || reading.measures.errors.differingPixels == 0)
                return;
            const Image errors = engine.download(Measurer(engine, a, b).map(MapKind::Absolute));
            reading.differs.resize(errors.size().pixels());
            std::transform(errors.row<float>(0), errors.row<float>(errors.height()), reading.differs.begin(),
                           [](float error) { return error != 0; });
        });
    reading.notes << detour;
    return reading;
}

/// A conversion may give one colour for several stored values.
void PairMeasurer::addStoredValues(Reading& reading, Requests requests, bool wantsMap) {
    for (ImageRequest& request : requests) {
        request.asData = true;
        request.layer.clear();
    }
    PairReader::Files files = reader_.read(requests);
    for (io::ImageFile& file : files) {
        file.info.isConverted = true;
        // Taken as colour again, what lies under an alpha of 0 stays hidden.
        if (const Format& format = file.image.format();
            format.channels % 2 == 0 && file.info.channelNames.last() == "A")
            file.image = file.image.withFormat({.depth = format.depth,
                                                .channels = format.channels,
                                                .floatsAreEncoded = traitsOf(format.depth).isFloat});
    }
    const Reading stored = measureOnce(requests, files, wantsMap, reading.shift);
    const std::int64_t seen = reading.measures.errors.differingPixels;
    const std::int64_t all = reading.join(stored);
    if (all == seen)
        return;
    reading.notes << QString(
                         "In %1 pixels, only the stored values differ, and not the colours that they give.")
                         .arg(all - seen);
    reading.measures = pooled({{seen > 0 ? reading.measures : stored.measures, 1}}, all);
    reading.map = seen > 0 ? reading.map : stored.map;
}

void PairMeasurer::addOtherBands(Reading& reading, Requests requests, const PairReader::Infos& infos,
                                 bool wantsMap) {
    if (infos[0].layers != infos[1].layers) {
        const auto bands = [&](int i) {
            return requests[i].path.shown() + " has " +
                   (infos[i].layers.isEmpty() ? infos[i].channelNames : infos[i].layers).join(", ");
        };
        refuse("the bands differ: " + bands(0) + " and " + bands(1) + "; --layer chooses some");
    }
    std::vector parts{std::pair(reading.measures, reading.channels)};
    std::int64_t all = reading.measures.errors.differingPixels;
    std::int64_t most = all;
    for (const QString& bands : infos[0].layers.mid(1)) {
        requests[0].layer = requests[1].layer = bands;
        const Reading other = measureOnce(requests, reader_.read(requests), wantsMap, reading.shift);
        parts.emplace_back(other.measures, other.channels);
        const std::int64_t count = other.measures.errors.differingPixels;
        if (count == 0)
            continue;
        all = reading.join(other);
        reading.notes << QString("Pixels that differ in %1: %2.").arg(bands).arg(count);
        if (count > most)
            std::tie(most, reading.map, reading.worstBands) = std::tie(count, other.map, bands);
    }
    reading.measures = pooled(parts, all);
}

Surface PairMeasurer::mapOf(const Engine& engine, const Surface& a, const Surface& b) const {
    return errorMap(engine, a, b, settings_.mapKind, settings_.mapGain,
                    {.pixelsPerDegree = settings_.pixelsPerDegree});
}

void PairMeasurer::measure(PairResult& pair, const Path& mapPath) {
    const ProcessSettings& settings = settings_.files;
    const bool wantsMap = !mapPath.isEmpty() && settings.writeUnlessSkipped(mapPath, [&] {
        io::checkFileWritable(mapPath, settings.write.overwrite);
    });
    const Requests requests = reader_.requestsFor(pair);
    PairReader::Infos infos = reader_.infos(requests);
    // Before any pixel is read, unless the windows of OpenEXR files may yet line them up.
    if (!settings_.matching.resizesB && (infos[0].format != "exr" || infos[1].format != "exr"))
        checkSizes(pair, requests, infos);
    Reading reading;
    {
        const PairReader::Files files = reader_.read(requests);
        infos = {files[0].info, files[1].info};
        if (!settings_.matching.resizesB && !sharedCanvas(files[0], files[1]))
            checkSizes(pair, requests, infos);
        reading = measureOnce(requests, files, wantsMap);
        reading.notes << canvasNote(files[0], files[1]);
    }
    const auto kindOf = [&](int i) {
        return std::tie(infos[i].isConverted, infos[i].sampleType, infos[i].profile, infos[i].channelNames,
                        infos[i].layers);
    };
    if (infos[0].isConverted && kindOf(0) == kindOf(1) && !hasSteps(requests))
        addStoredValues(reading, requests, wantsMap);
    const bool takesAllBands = (infos[0].layersAreBands || infos[1].layersAreBands) && !pair.part &&
                               requests[0].layer.isEmpty() && requests[1].layer.isEmpty() &&
                               !hasSteps(requests);
    if (takesAllBands)
        addOtherBands(reading, requests, infos, wantsMap);
    if (wantsMap)
        settings.writeUnlessSkipped(mapPath, [&] {
            io::writeImage(
                mapPath,
                Engine::cpu().process(reading.map, {}, {.depth = io::storableDepth(mapPath, Depth::U8)}), {},
                settings.write);
        });

    for (const int side : {1, 0}) {
        // What another pair covers, or this one has, is not left unread.
        if (pair.part || takesAllBands)
            infos[side].layers.clear();
        if (pair.part)
            infos[side].frameCount = 1;
        if (infos[side].layers.size() > 1)
            pair.layer = infos[side].layer;
        if (infos[side].frameCount > 1)
            pair.frame = requests[side].frame;
    }
    pair.notes = notesOn(requests, infos) + reading.notes;
    if (settings_.region)
        pair.notes << regionNote(*settings_.region);
    pair.shift = reading.shift;
    pair.worstBands = reading.worstBands;
    pair.measures = reading.measures;
    pair.measures->scope = scopeOf(infos[0], requests[0].frame, infos[1], requests[1].frame);
    pair.brokenThresholds = brokenThresholds(reading.measures, settings_.thresholds);
}

void PairMeasurer::show(const PairResult& pair, const std::function<void(const Shown&)>& draw) {
    Requests requests = reader_.requestsFor(pair);
    if (!pair.worstBands.isEmpty())
        requests[0].layer = requests[1].layer = pair.worstBands;
    const PairReader::Files files = reader_.read(requests);

    withSurfaces(requests, files, pair.shift, [&](const Engine& engine, const Matched& matched) {
        const Surface& first = matched.a;
        const Surface& second = matched.b;
        std::array<PaneValues, 2> values;
        for (const int side : {0, 1}) {
            values[side] = paneValuesFor(openingOf(files[side]), {}, side);
            values[side].look.marksNonFinite = files[side].nonFinitePixels > 0;
        }
        findRanges(engine, std::array{RangedPane{first, values[0]}, RangedPane{second, values[1]}}, {});
        const auto [a, b] =
            first.size() == second.size() ? std::array{first, second} : fromTopLeft(engine, {first, second});
        draw({engine, {a, b, mapOf(engine, a, b)}, {values[0].look, values[1].look}});
    });
}

CommandEngine engineToMeasure(const MeasureSettings& settings, const Path& first, std::size_t pairs) {
    // Each of the perceptual metrics costs about as much as the standard ones together.
    const double secondsPerPixelAndCore =
        1.5e-7 * double(1 + std::ranges::count_if(settings.metrics, [](const MetricInfo* metric) {
                            return !metric->isStandard && (metric->leastSide > 1 || !metric->maps.empty());
                        }));
    std::int64_t pixels = 0;
    try {
        if (Engine::cudaMayWork())
            pixels = io::readInfo(first, settings.files.read).size.pixels();
    } catch (const std::exception&) {
        // Reported in its turn.
    }
    const double all = double(pixels) * double(pairs);
    return {settings.files.backend,
            {all * secondsPerPixelAndCore / usableCores(), all * 8, pixels, int(pairs)}};
}

void measureRow(PairMeasurer& measurer, const std::vector<PairResult*>& row, const std::stop_token& stop,
                const std::function<Path(const PairResult&)>& mapOf) {
    measurer.reader().keepReference(row.size() > 1);
    for (PairResult* pair : row) {
        try {
            if (!pair->isPending())
                continue;
            const io::FileInfo info = measurer.reader().infos(measurer.reader().requestsFor(*pair))[0];
            // Both images, their decoders, and the planes of floats that the metrics keep.
            withHostMemory(info.size.pixels() * (4 * info.pixelBytes() + 16), stop,
                           [&] { measurer.measure(*pair, mapOf ? mapOf(*pair) : Path()); });
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception&) {
            pair->error = messageOf(std::current_exception());
        }
    }
    measurer.reader().keepReference(false);
}

} // namespace texelview
