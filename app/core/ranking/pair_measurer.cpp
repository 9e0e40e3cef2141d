#include "core/ranking/pair_measurer.h"
#include "core/films/aligner.h"
#include "core/view/looks.h"

#include "base/messages.h"
#include "io/files/atomic_file.h"
#include "io/recipes/step_text.h"

namespace texelview {

using namespace texel;

namespace {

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

/// A picture without further bands is all colour.
io::ReadOptions readingOf(const ImageRequest& side, Source& source, const std::stop_token& stop) {
    io::ReadOptions options = side.part.reading(stop);
    if (options.layer == "color" &&
        source.describe(side.part.at(options.frame, {}).reading(stop)).layers.isEmpty())
        options.layer.clear();
    return options;
}

void checkComparable(const FramePair& pair, PairResult& result) {
    const std::array names{result.sides[0].shownName(), result.sides[1].shownName()};
    result.sizesDiffer = pair.pixels().mismatch() == Mismatch::Sizes;
    if (!pair.mismatch().isEmpty())
        refuse(pair.mismatch(names[0], names[1]) +
               (result.sizesDiffer && result.isOfFilms ? "; --resize-b scales B to measure it" : ""));
    const auto bands = [&](int side) {
        const io::FileInfo& info = pair.frame(side).info;
        return names[side] + " has " + (info.layers.isEmpty() ? info.channelNames : info.layers).join(", ");
    };
    if (!result.coverage.layers && pair.coversAllBands() &&
        pair.frame(0).info.layers != pair.frame(1).info.layers)
        refuse("the bands differ: " + bands(0) + " and " + bands(1) + "; --layer chooses some");
}

} // namespace

Frame PairMeasurer::read(Source& source, const ImageRequest& side, bool walksLayers) const {
    io::ReadOptions options = readingOf(side, source, settings_.files.read.stop);
    options.walksLayers = walksLayers;
    options.engine = engine_.steady();
    try {
        return source.read(options);
    } catch (const DeviceError&) {
        if (!engine_.mayFallBack())
            throw;
        options.engine = Engine::cpu();
        return source.read(options);
    }
}

Subjects PairMeasurer::read(const PairResult& pair) {
    const auto sources = open_.of(pair);
    const auto frameOf = [&](int side) {
        return read(*sources[side], pair.sides[side], pair.coverage.layers);
    };
    std::future<Frame> second;
    // FFmpeg's decoders work ahead by themselves.
    const bool isAhead = reference_ && reference_->moment && !reference_->moment->isFromNvdec;
    if (!pair.sides[1].readsSameAs(pair.sides[0]))
        second = std::async(isAhead ? std::launch::deferred : std::launch::async | std::launch::deferred,
                            frameOf, 1);
    if (!reference_ || reference_->source != sources[0] || reference_->part != pair.sides[0].part) {
        reference_.reset();
        referencePrint_.reset();
        reference_ = frameOf(0);
    }
    return {
        {{*reference_, pair.sides[0].recipe},
         {second.valid() ? second.get() : *reference_, pair.sides[1].recipe, {}, pair.sides[1].alignment}}};
}

QString PairMeasurer::withPair(const Subjects& subjects,
                               const std::function<void(const FramePair&)>& work) const {
    const Size size = subjects[0].frame.info.size;
    return engine_.use({size, subjects[1].frame.info.size, resultSize(size, subjects[0].recipe.steps)},
                       [&](const Engine& engine) {
                           work({engine, subjects, settings_.matching, canvas_, settings_.files.read.stop});
                       });
}

FramePair PairMeasurer::worstPartOf(const FramePair& pair,
                                    const std::optional<PairMeasures>& measures) const {
    return measures && measures->worstPart ? pair.inPart(*measures->worstPart, settings_.files.read.stop)
                                           : pair;
}

MeasureOptions PairMeasurer::options() const {
    return {settings_.region, settings_.pixelsPerDegree, settings_.files.read.stop};
}

Surface PairMeasurer::colored(const Engine& engine, const Surface& map) const {
    return texel::colored(engine, map, settings_.mapKind, settings_.mapGain);
}

Surface PairMeasurer::mapOf(const FramePair& pair) const {
    return colored(pair.pixels().engine(), pair.map(settings_.mapKind, pair.pixels().narrowed(options())));
}

std::optional<PairMeasures> PairMeasurer::measureLuma(PairResult& pair, Subjects subjects,
                                                      QString& detour) const {
    if (!std::ranges::all_of(settings_.metrics, &MetricInfo::readsLuma) ||
        !std::ranges::all_of(subjects, &Subject::hasLuma))
        return {};
    std::optional<PairMeasures> measures;
    detour = engine_.use({}, [&](const Engine& engine) {
        for (Subject& each : subjects)
            each.result = each.frame.lumaOn(engine);
        const FramePair frames(engine, subjects, settings_.matching, canvas_, settings_.files.read.stop);
        checkComparable(frames, pair);
        measures = frames.measure(settings_.metrics, options(), pair.coverage);
    });
    return measures->errors.differingPixels > 0 ? measures : std::nullopt;
}

void PairMeasurer::takePrints(PairResult& pair, const Subjects& subjects) {
    engine_.use({}, [&](const Engine& engine) {
        if (!referencePrint_)
            referencePrint_ = fingerprintOf(subjects[0].frame, engine);
        (*pair.prints)[0][pair.partIndex] = *referencePrint_;
        (*pair.prints)[1][pair.partIndex] = fingerprintOf(subjects[1].frame, engine);
    });
}

void PairMeasurer::measure(PairResult& pair, const Path& mapPath) {
    const ProcessSettings& files = settings_.files;
    const bool wantsMap = !mapPath.isEmpty() && files.writeUnlessSkipped(mapPath, [&] {
        io::checkFileWritable(mapPath, files.write.overwrite);
    });
    const Subjects subjects = read(pair);
    QString detour;
    std::optional<PairMeasures> measures = wantsMap ? std::nullopt : measureLuma(pair, subjects, detour);
    Image map;
    if (!measures)
        detour = withPair(subjects, [&](const FramePair& frames) {
            checkComparable(frames, pair);
            measures = frames.measure(settings_.metrics, options(), pair.coverage);
            if (wantsMap)
                map = frames.pixels().engine().download(mapOf(worstPartOf(frames, measures)));
        });
    if (pair.prints)
        takePrints(pair, subjects);
    if (wantsMap)
        files.writeUnlessSkipped(mapPath, [&] {
            io::writeImage(mapPath,
                           Engine::cpu().process(map, {}, {.depth = io::storableDepth(mapPath, Depth::U8)}),
                           {}, files.write);
        });
    for (const ImageRequest& side : pair.sides)
        measures->notes << io::remarksOnImages(side.recipe, side.part);
    measures->notes << detour << (settings_.region ? regionNote(*settings_.region) : QString());
    // Every frame of a film has the same, and they share one copy.
    measures->notes = lastNotes_ = measures->notes == lastNotes_ ? lastNotes_ : measures->notes;
    pair.brokenThresholds = brokenThresholds(*measures, settings_.thresholds);
    pair.isJudged = !settings_.thresholds.empty();
    pair.measures = std::move(measures);
}

std::size_t PairMeasurer::bytesToMeasure(const PairResult& pair) {
    Source& source = *open_.of(pair)[0];
    const bool isRead = reference_ && reference_->source.get() == &source;
    const io::FileInfo info =
        isRead ? reference_->info
               : source.describe(readingOf(pair.sides[0], source, settings_.files.read.stop));
    // Both images, their decoders, and the planes of floats that the metrics keep.
    return 4 * info.imageBytes() + 16 * info.size.pixels();
}

void PairMeasurer::measureRow(const std::vector<PairResult*>& row,
                              const std::function<Path(const PairResult&)>& mapOf,
                              const std::function<void()>& didOne) {
    const std::stop_token& stop = settings_.files.read.stop;
    const bool isPending = std::ranges::any_of(row, &PairResult::isPending);
    if (!settings_.canvas && isPending && !row[0]->isOfFilms &&
        (settings_.region || !settings_.matching.mask.isEmpty())) {
        std::vector images{row[0]->sides[0]};
        for (const PairResult* pair : row)
            images.push_back(pair->sides[1]);
        canvas_ = canvasOf(images);
    }
    for (PairResult* pair : row) {
        try {
            if (!pair->isPending() || (pair->awaitsParts && !hasOnePart(*pair, open_)))
                continue;
            if (const auto& alignment = pair->sides[1].alignment;
                alignment && alignment->partnerOf(pair->sides[0].part.frame) == 0) {
                pair->isLeftOut = true;
                refuse(Text::tr("%1 has no frame for it").arg(pair->sides[1].path.name().shown()));
            }
            const auto work = [&] { measure(*pair, mapOf ? mapOf(*pair) : Path()); };
            // The number of stretches bounds what films take, and asking for room costs a tenth of a frame.
            if (pair->isOfFilms)
                work();
            else
                withHostMemory(bytesToMeasure(*pair), stop, work);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception&) {
            pair->error = messageOf(std::current_exception());
        }
        if (didOne)
            didOne();
    }
    reference_.reset();
}

void PairMeasurer::lookPastIdenticalPart(PairResult& pair, const PartChoices& choices) {
    const auto isIdentical = [](const PairResult& each) {
        return each.measures && each.measures->errors.differingPixels == 0;
    };
    try {
        if (!isIdentical(pair) || pair.isOfFilms || hasOnePart(pair, open_))
            return;
        std::vector<PairResult> parts = partsOf({pair.name, pair.sides}, open_, choices);
        const auto differing = std::ranges::find_if(parts, [&](PairResult& part) {
            measureRow({&part});
            return !isIdentical(part);
        });
        PairResult& found = differing != parts.end() ? *differing : parts.front();
        found.sides = pair.sides;
        if (differing == parts.end())
            found.partName.reset();
        pair = std::move(found);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception&) {
        pair = {.name = pair.name, .sides = pair.sides, .error = messageOf(std::current_exception())};
    }
}

void PairMeasurer::show(const PairResult& pair, const std::function<void(const Shown&)>& draw) {
    withPair(read(pair), [&](const FramePair& whole) {
        const FramePair frames = worstPartOf(whole, pair.measures);
        const Engine& engine = frames.pixels().engine();
        std::array images{frames.pixels().a(), frames.pixels().b()};
        std::array<PaneValues, 2> values;
        for (const int side : {0, 1}) {
            if (pair.measures)
                images[side] =
                    engine.run(images[side], {}, {.region = frames.pixels().narrowed(options()).region});
            values[side] = paneValuesFor(images[side].format(), openingOf(frames.frame(side)),
                                         usualLookOf(frames.frame(0)));
            values[side].look.marksNonFinite = frames.frame(side).nonFinitePixels > 0;
        }
        findRanges(engine, std::array{RangedPane{images[0], values[0]}, RangedPane{images[1], values[1]}},
                   {});
        const auto [a, b] = pair.measures ? images : fromTopLeft(engine, images);
        draw({engine,
              {a, b,
               pair.measures ? mapOf(frames)
                             : colored(engine, Pair(engine, {a}, {b}).map(settings_.mapKind, options()))},
              {values[0].look, values[1].look},
              pair.measures ? frames.differences(options()) : findDifferences(engine, a, b),
              pair.measures ? frames.pixels().narrowed(options()).region.value_or(Rect{}) : Rect{}});
    });
}

CommandEngine engineToMeasure(const MeasureSettings& settings, const PairResult& first, std::size_t pairs) {
    // Each of the perceptual metrics costs about as much as the standard ones together.
    const double secondsPerPixelAndCore =
        1.5e-7 * double(1 + std::ranges::count_if(settings.metrics, [](const MetricInfo* metric) {
                            return !metric->isStandard &&
                                   (metric->isInPython || metric->leastSide > 1 || !metric->maps.empty());
                        }));
    std::int64_t pixels = 0;
    try {
        if (Engine::cudaMayWork()) {
            const io::FileInfo info = first.sides[0].open()->describe(first.sides[0].part.reading());
            pixels = info.size.pixels();
            pairs *= info.video && first.awaitsParts ? info.frameCount : 1;
        }
    } catch (const std::exception&) {
        // Reported in its turn.
    }
    const double all = double(pixels) * double(pairs);
    return {settings.files.backend,
            {all * secondsPerPixelAndCore / usableCores(), all * 8, pixels, int(pairs)}};
}

} // namespace texelview
