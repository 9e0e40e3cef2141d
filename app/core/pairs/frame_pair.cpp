#include "core/pairs/frame_pair.h"
#include "core/pairs/pair_notes.h"
#include "core/stacks/projection.h"
#include <texel/range.h>

#include "base/messages.h"
#include "core/pairs/shared_range.h"
#include "core/sources/file_source.h"
#include "io/recipes/step_text.h"

namespace texelview {

using namespace texel;

namespace {

Image maskIn(const Path& path, const std::stop_token& stop) {
    return path.isEmpty() ? Image() : std::make_shared<FileSource>(path)->read({.stop = stop}).onHost;
}

/// Data is set against a picture's stored numbers, which reading it as colour may have changed or divided up.
void readStoredNumbers(Subject& picture, const Frame& data, const std::stop_token& stop) {
    const Frame& frame = picture.frame;
    const Format& numbers = data.info.pixelFormat;
    const bool areLabels = frame.info.isIndexed && numbers.channels == 1 &&
                           !traitsOf(numbers.depth).isFloat && !numbers.mayBePicture;
    const bool hidesNumbers =
        frame.info.layersAreBands ? frame.part.layer.isEmpty() : frame.info.isConverted || areLabels;
    if (frame.info.pixelFormat.isData() || frame.part.takenAs != io::TakenAs::ByFile ||
        frame.path.isEmpty() || !hidesNumbers)
        return;
    const io::ReadOptions stored =
        io::Part{frame.part.frame, frame.part.layer, io::TakenAs::Data}.reading(stop);
    const io::FileInfo info = frame.source->describe(stored);
    if (info.layers == data.info.layers && info.pixelFormat.channels == numbers.channels &&
        (areLabels || info.pixelFormat.depth == numbers.depth))
        picture = {frame.source->read(stored), picture.recipe};
}

/// A's frames follow each other in time.
bool moves(const Subjects& subjects) {
    const io::FileInfo& info = subjects[0].frame.info;
    const QString axes = io::lettersOf(io::frameAxesOf(info.axes));
    return !projects(subjects[0].recipe) &&
           (info.video || axes == "T" || (axes.size() == 1 && subjects[1].frame.info.video));
}

bool areOfOnePicture(const Subjects& subjects) {
    const auto& [a, b] = subjects;
    return a.frame.path.isEmpty() ? a.frame.source == b.frame.source : a.frame.path == b.frame.path;
}

/// They show the same part of one picture, and only their steps have given them other sizes.
bool areOnlyRescaled(const Subjects& subjects) {
    const auto rescales = [](const Subject& each) {
        return std::ranges::any_of(each.recipe.steps, [](const Step& step) {
            return step.enabled && texel::describe(step.kind).action == StepAction::Rescale;
        });
    };
    return areOfOnePicture(subjects) && std::ranges::any_of(subjects, rescales) &&
           io::framingStepsOf(subjects[0].recipe) == io::framingStepsOf(subjects[1].recipe);
}

/// Data from another file may well be a spectrum that was saved.
bool isSpectrumAgainstPicture(const Subjects& subjects) {
    const Format& a = subjects[0].result.format();
    const Format& b = subjects[1].result.format();
    return a.spectrumSize.has_value() != b.spectrumSize.has_value() &&
           (!a.isData() || !b.isData() || areOfOnePicture(subjects));
}

} // namespace

/// The pixels that differ in any of a pair's parts.
class FramePair::Tally {
public:
    /// Gives their count so far.
    std::int64_t add(const Pair& pair, const Measures& measures, const MeasureOptions& options) {
        if (measures.errors.differingPixels == 0)
            return count_;
        const Image errors = pair.engine().download(pair.map(MapKind::Absolute, pair.narrowed(options)));
        differs_.resize(errors.size().pixels());
        for (std::size_t i = 0; i < differs_.size(); ++i) {
            const bool isNew = errors.row<float>(0)[i] != 0 && !differs_[i];
            differs_[i] = differs_[i] || isNew;
            count_ += isNew;
        }
        return count_;
    }

private:
    std::vector<bool> differs_;
    std::int64_t count_ = 0;
};

Surface Subject::resultOn(const Engine& engine, const std::stop_token& stop) const {
    if (result || !hasSteps())
        return result ? result : frame.on(engine);
    auto [start, loaded] = projected(engine, frame, recipe, stop);
    for (Step& step : loaded.steps)
        if (step.enabled)
            io::loadStepFile(step);
    return engine.run(start.on(engine), io::withImagesLike(loaded, start.part).steps,
                      {.light = recipe.light, .stop = stop});
}

FramePair::FramePair(const Engine& engine, Subjects subjects, const Matching& matching,
                     std::optional<Rect> canvas, const std::stop_token& stop)
    : FramePair(engine, std::move(subjects),
                {.resizesB = matching.resizesB,
                 .aligns = matching.aligns,
                 .border = matching.border,
                 .range = matching.range,
                 .mask = maskIn(matching.mask, stop),
                 .maskName = matching.mask.shown().toStdString(),
                 .canvas = canvas,
                 .stop = stop},
                matching.framesShareRange) {}

FramePair::FramePair(const Engine& engine, Subjects subjects, PairOptions options, bool framesShareRange)
    : subjects_(std::move(subjects)), options_(std::move(options)), framesShareRange_(framesShareRange),
      pixels_(lineUp(engine)) {}

Pair FramePair::lineUp(const Engine& engine) {
    for (const int side : {0, 1})
        if (frame(1 - side).info.pixelFormat.isData())
            readStoredNumbers(subjects_[side], frame(1 - side), options_.stop);
    for (Subject& subject : subjects_)
        subject.result = subject.resultOn(engine, options_.stop);
    options_.resizesB |= areOnlyRescaled(subjects_);
    if (const auto& alignment = subjects_[1].alignment;
        alignment && !subjects_[0].hasSteps() && !subjects_[1].hasSteps())
        options_.knownShift = alignment->shift;
    const bool readsLuma =
        std::ranges::all_of(subjects_, &Subject::hasLuma) && !subjects_[0].result.format().lumaRange;
    const auto sideOf = [&](const Subject& each) {
        return PairSide{each.result, each.frame.info.windows,
                        readsLuma ? each.frame.lumaOn(engine) : Surface{}};
    };
    return {engine, sideOf(subjects_[0]), sideOf(subjects_[1]), options_};
}

bool FramePair::isInstant(const Subjects& subjects, const Matching& matching) {
    const auto& [a, b] = subjects;
    if (a.result.size() != b.result.size() && areOnlyRescaled(subjects))
        return false;
    return matching == Matching{} && a.result.format().isData() == b.result.format().isData() &&
           a.frame.info.pixelFormat.isData() == b.frame.info.pixelFormat.isData();
}

QString FramePair::mismatch(const QString& nameOfA, const QString& nameOfB) const {
    const auto channels = [&](int side) {
        const Surface& result = subjects_[side].result;
        return io::infoOf(placeOf(result), result.format()).channelNames.join(", ");
    };
    if (isSpectrumAgainstPicture(subjects_))
        return Text::tr("a spectrum is not measured against a picture");
    if (pixels_.mismatch() == Mismatch::Sizes)
        return Text::tr("the sizes differ: %1 is %2 and %3 is %4")
            .arg(nameOfA, io::text(pixels_.a().size()), nameOfB, io::text(pixels_.b().size()));
    if (pixels_.mismatch() == Mismatch::Channels)
        return Text::tr("the channels differ: %1 has %2 and %3 has %4")
            .arg(nameOfA, channels(0), nameOfB, channels(1));
    return {};
}

QString FramePair::briefMismatch() const {
    if (isSpectrumAgainstPicture(subjects_))
        return subjects_[1].result.format().spectrumSize ? Text::tr("a spectrum") : Text::tr("no spectrum");
    if (pixels_.mismatch() == Mismatch::Sizes)
        return Text::tr("another size: %1").arg(io::text(pixels_.b().size()));
    return pixels_.mismatch() == Mismatch::Channels ? Text::tr("other channels") : QString();
}

bool FramePair::coversAllBands() const {
    return (frame(0).info.layersAreBands || frame(1).info.layersAreBands) &&
           std::ranges::none_of(subjects_, [](const Subject& each) {
               return !each.frame.part.layer.isEmpty() || each.frame.path.isEmpty() ||
                      each.frame.info.video || projects(each.recipe);
           });
}

/// A conversion may give one colour for several stored values.
bool FramePair::hidesStoredValues() const {
    const auto kindOf = [](const io::FileInfo& info) {
        return std::tie(info.isConverted, info.sampleType, info.profile, info.channelNames, info.layers);
    };
    return !frame(0).info.video && !frame(1).info.video && frame(0).info.isConverted &&
           kindOf(frame(0).info) == kindOf(frame(1).info) &&
           std::ranges::none_of(
               subjects_, [](const Subject& each) { return each.hasSteps() || each.frame.path.isEmpty(); });
}

/// What a walk through the bands decodes ahead goes with these, and holds up nobody else.
FramePair::Sources FramePair::reopened() const {
    return {std::make_shared<FileSource>(frame(0).path), std::make_shared<FileSource>(frame(1).path)};
}

FramePair FramePair::inPart(const io::Part& part, const std::stop_token& stop) const {
    return inPart(reopened(), part, stop);
}

FramePair FramePair::inPart(const Sources& sources, const io::Part& part, const std::stop_token& stop) const {
    Subjects others;
    for (const int side : {0, 1}) {
        const io::Part& own = frame(side).part;
        const bool isAsStored = part.takenAs == io::TakenAs::Data;
        io::ReadOptions options =
            io::Part{own.frame, part.layer, isAsStored ? part.takenAs : own.takenAs, own.axes}.reading(stop);
        options.walksLayers = !isAsStored;
        const io::Recipe& recipe = subjects_[side].recipe;
        others[side].recipe = frame(side).info.pixelFormat.isData() ? recipe : io::withoutColorSteps(recipe);
        Frame& other = others[side].frame = sources[side]->read(options);
        // Taken as colour again, what lies under an alpha of 0 stays hidden.
        if (const Format& format = other.info.pixelFormat;
            isAsStored && format.channels % 2 == 0 && other.info.channelNames.last() == "A")
            other.onHost = other.onHost.withFormat({.depth = format.depth,
                                                    .channels = format.channels,
                                                    .floatsAreEncoded = traitsOf(format.depth).isFloat});
    }
    PairOptions options = options_;
    options.knownShift = pixels_.shift();
    options.stop = stop;
    return {pixels_.engine(), others, options, framesShareRange_};
}

std::optional<Interval> FramePair::sharedRange(const std::stop_token& stop) const {
    const io::FileInfo& info = frame(0).info;
    const Format& format = pixels_.a().format();
    const bool inAllFrames = framesShareRange_ && info.frameCount > 1;
    const bool inAllBands = coversAllBands() && info.layersAreBands;
    if (options_.range || !format.isData() || !info.pixelFormat.isData() || format.declaredRange ||
        !(inAllFrames || inAllBands))
        return {};
    return rangeOfParts(pixels_.engine(), subjects_[0], inAllFrames, inAllBands, stop);
}

Surface FramePair::map(MapKind kind, MeasureOptions options) const {
    options.range = sharedRange(options.stop);
    return pixels_.map(kind, options);
}

std::optional<FramePair> FramePair::asClasses(const std::stop_token& stop) const {
    const auto isData = [](const Subject& each) { return each.frame.info.pixelFormat.isData(); };
    const auto isGrey = [&](const Subject& each) { return !isData(each) && !each.frame.info.isIndexed; };
    if (std::ranges::all_of(subjects_, isData) || std::ranges::all_of(subjects_, isGrey))
        return {};
    Subjects numbers = subjects_;
    for (Subject& each : numbers) {
        const Frame& own = each.frame;
        if (!own.info.isIndexed && own.info.channelNames.size() > 1)
            return {};
        io::Part part = own.part;
        part.takenAs = io::TakenAs::Data;
        if (!isData(each))
            each = {own.source->read(part.reading(stop)), io::withoutColorSteps(each.recipe)};
    }
    PairOptions options = options_;
    options.knownShift = pixels_.shift();
    options.stop = stop;
    return FramePair(pixels_.engine(), numbers, options, framesShareRange_);
}

Surface FramePair::besideA(int step, const std::stop_token& stop) const {
    const Engine& engine = pixels_.engine();
    io::ReadOptions options = frame(0).part.reading(stop);
    options.frame += step;
    options.engine = engine;
    if (options.frame < 1 || options.frame > frame(0).info.frameCount)
        return {};
    try {
        const Subject other{frame(0).source->read(options), subjects_[0].recipe};
        const Surface pixels = pixels_.hasLuma() ? other.frame.lumaOn(engine) : other.resultOn(engine, stop);
        return pixels.size() == pixels_.a().size() ? pixels : Surface{};
    } catch (const Error&) {
        if (isA<Cancelled>(std::current_exception()) || isA<DeviceError>(std::current_exception()))
            throw;
        // That frame's own pair says what is wrong with it.
        return {};
    }
}

PairMeasures FramePair::measure(const MetricList& metrics, MeasureOptions options, Coverage coverage) const {
    options.range = sharedRange(options.stop);
    const bool readsMotion = std::ranges::any_of(metrics, &MetricInfo::readsMotion);
    if (readsMotion && moves(subjects_)) {
        options.before = besideA(-1, options.stop);
        options.after = options.before ? besideA(1, options.stop) : Surface{};
    }
    PairMeasures all{pixels_.measure(metrics, options)};
    if (readsMotion && !moves(subjects_))
        all.notes << Text::tr("VMAF takes it as a still picture, without motion.");
    for (auto& [metric, value] : all.values)
        if (const auto classes = metric->key == "miou" ? asClasses(options.stop) : std::nullopt)
            value = classes->pixels_.measure({metric}, options)["miou"];
    const bool poolsBands =
        !coverage.layers && coversAllBands() && frame(0).info.layers == frame(1).info.layers;
    describe(all, {poolsBands || coverage.layers, coverage.frames});
    if (!poolsBands && !hidesStoredValues())
        return all;

    Tally tally;
    std::int64_t differing = tally.add(pixels_, all, options);
    std::vector<std::pair<Measures, int>> parts{{all, frame(0).info.channelNames.size()}};
    const Sources sources = reopened();
    if (const io::Part stored{.takenAs = io::TakenAs::Data}; hidesStoredValues()) {
        const std::int64_t seen = differing;
        const FramePair pair = inPart(sources, stored, options.stop);
        const Measures own = pair.pixels_.measure(metrics, options);
        differing = tally.add(pair.pixels_, own, options);
        if (differing > seen)
            all.notes
                << Text::tr(
                       "In %1 pixels, only the stored values differ, and not the colours that they give.")
                       .arg(differing - seen);
        if (differing > 0 && seen == 0) {
            parts[0].first = own;
            all.worstPart = stored;
        }
    }
    std::int64_t most = differing;
    for (const QString& bands : poolsBands ? frame(0).info.layers.mid(1) : QStringList()) {
        const FramePair pair = inPart(sources, {.layer = bands}, options.stop);
        const Measures& own =
            parts.emplace_back(pair.pixels_.measure(metrics, options), pair.frame(0).info.channelNames.size())
                .first;
        differing = tally.add(pair.pixels_, own, options);
        if (own.errors.differingPixels > 0)
            all.notes << Text::tr("Pixels that differ in %1: %2.").arg(bands).arg(own.errors.differingPixels);
        if (own.errors.differingPixels > most) {
            most = own.errors.differingPixels;
            all.worstPart = {.layer = bands};
        }
    }
    static_cast<Measures&>(all) = pooled(parts, differing);
    return all;
}

void FramePair::describe(PairMeasures& measures, Coverage coverage) const {
    std::array<QStringList, 2> unread;
    QStringList scope;
    for (const int side : {0, 1}) {
        const Frame& own = frame(side);
        const bool isFold = projects(subjects_[side].recipe);
        io::FileInfo info = isFold ? infoAfterProjections(own.info, subjects_[side].recipe) : own.info;
        const int number =
            isFold ? io::frameLike(info.axes, 1, own.info.axes, own.part.frame) : own.part.frame;
        info.layers = coverage.layers ? QStringList() : info.layers;
        info.frameCount = coverage.frames ? 1 : info.frameCount;
        unread[side] = io::whatIsLeftUnread(info, number);
        if (info.layers.size() > 1) {
            scope << Text::tr("layer %1").arg(info.layer);
            measures.layer = measures.layer.isEmpty() ? info.layer : measures.layer;
        }
        if (info.frameCount > 1) {
            scope << Text::tr("frame %1").arg(number);
            measures.frame = measures.frame.value_or(number);
        }
    }
    scope.removeDuplicates();
    measures.scope = scope.join(", ");
    measures.shift = pixels_.shift();
    measures.areData = pixels_.a().format().isData() && !pixels_.a().format().lumaRange;

    // What is said of only one file has its side's letter.
    QStringList& notes = measures.notes;
    for (const int side : {0, 1})
        for (const QString& sentence : unread[side])
            notes << (unread[1 - side].contains(sentence) ? "" : side == 0 ? "A: " : "B: ") + sentence;
    notes << notesOnPair(subjects_, pixels_);
    notes.removeDuplicates();
}

} // namespace texelview
