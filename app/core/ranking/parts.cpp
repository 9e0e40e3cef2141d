#include "core/ranking/parts.h"
#include "core/films/aligner.h"
#include "core/ranking/film_pairs.h"
#include "core/stacks/projection.h"
#include "texel/error.h"
#include <future>

namespace texelview {

namespace {

using Infos = std::array<io::FileInfo, 2>;
using LayerPairs = std::vector<std::array<std::optional<QString>, 2>>;

/// Each has several, or could have had as many as the other.
bool bothHoldFrames(const Infos& infos) {
    return std::ranges::all_of(std::array{0, 1}, [&](int side) {
        const auto& [own, other] = std::tie(infos[side], infos[1 - side]);
        const bool isLikeOther = own.format == other.format && own.format != "jpeg" && own.format != "heic";
        return own.frameCount > 1 || other.frameCount == 1 || isLikeOther ||
               io::partsHeld(own.format, other).frames;
    });
}

bool bothHoldLayers(const Infos& infos) {
    return std::ranges::all_of(std::array{0, 1}, [&](int side) {
        const auto& [own, other] = std::tie(infos[side], infos[1 - side]);
        return own.layers.size() > 1 || other.layers.size() < 2 || own.format == other.format ||
               io::partsHeld(own.format, other).layers;
    });
}

/// Namesakes; and the first of each, as their pictures, if neither has one. A side without a layer has
/// nothing.
LayerPairs pairLayers(QStringList a, QStringList b) {
    for (QStringList* names : {&a, &b})
        if (names->isEmpty())
            *names << QString();
    LayerPairs pairs;
    if (!b.contains(a[0]) && !a.contains(b[0]))
        pairs.push_back({a.takeFirst(), b.takeFirst()});
    for (const QString& name : a)
        pairs.push_back({name, b.removeOne(name) ? std::optional(name) : std::nullopt});
    for (const QString& name : b)
        pairs.push_back({std::nullopt, name});
    return pairs;
}

using Sources = std::array<std::shared_ptr<Source>, 2>;

Infos infosOf(const PairResult& pair, const Sources& sources, int frame) {
    const auto infoOf = [&](int side) {
        const io::Part& part = pair.sides[side].part;
        const io::FileInfo info =
            sources[side]->describe(part.at(part.layer.isEmpty() ? frame : 1, {}).reading());
        const bool isApart = info.layersAreApart && info.layers.contains(part.layer);
        return isApart || (!part.layer.isEmpty() && frame > 1)
                   ? sources[side]->describe(part.at(frame, isApart ? part.layer : QString()).reading())
                   : info;
    };
    return {infoOf(0), infoOf(1)};
}

/// An array is divided into frames and bands as a file of its shape is, which says what its axes are.
PairResult withLikeAxes(PairResult pair, const Sources& sources) {
    const Infos infos = infosOf(pair, sources, 1);
    for (const int side : {0, 1}) {
        const auto& [array, file] = std::tie(infos[side], infos[1 - side]);
        if (array.axesOrigin == io::AxesOrigin::File || array.layersAreApart ||
            file.axesOrigin != io::AxesOrigin::File || io::shapeOf(array.axes) != io::shapeOf(file.axes) ||
            array.frameCount == file.frameCount || io::axisNamed(file.axes, 'S') ||
            !pair.sides[side].folding.steps.empty())
            continue;
        const io::Axis* channels = io::axisNamed(file.axes, 'C');
        pair.sides[side].part.axes =
            io::lettersOf(file.axes).replace('C', channels && channels->indexesFrames ? 'c' : 'S');
    }
    return pair;
}

/// Each array of an archive has frames of its own.
std::vector<PairResult> partsOfArrays(const PairResult& pair, const Infos& infos, OpenSources& open,
                                      const PartChoices& choices) {
    std::vector<PairResult> parts;
    for (const auto& names : pairLayers(infos[0].layers, infos[1].layers)) {
        PairResult one = pair;
        const QString layer = names[0] ? *names[0] : *names[1];
        one.awaitsParts = false;
        for (const int side : {0, 1}) {
            one.sides[side].part.layer = names[side].value_or(QString());
            if (!names[side]) {
                one.error = one.sides[side].shownName() + " has no layer " + layer;
                one.sides[side] = {.part = one.sides[side].part};
            }
        }
        for (std::vector own = one.error.isEmpty() ? partsOf(one, open, choices) : std::vector{one};
             PairResult & part : own) {
            part.partName =
                (part.partName.value_or("").isEmpty() ? "" : *part.partName + ", ") + "layer " + layer;
            part.partIndex = int(parts.size());
            part.layer = layer;
            part.coverage.layers = true;
            parts.push_back(std::move(part));
        }
    }
    return parts;
}

} // namespace

std::array<std::shared_ptr<Source>, 2> OpenSources::of(const PairResult& pair) {
    constexpr std::size_t mostOpen = 32;
    if (pair.sides[0].path != reference_ || open_.size() > mostOpen)
        open_.clear();
    reference_ = pair.sides[0].path;
    const auto sourceOf = [this](const ImageRequest& side) {
        std::shared_ptr<Source>& source = open_[side.path];
        if (!source && !side.source)
            source = projectedSource(side.open(), side.folding);
        return side.source ? side.source : source;
    };
    return {sourceOf(pair.sides[0]), sourceOf(pair.sides[1])};
}

bool hasOnePart(const PairResult& pair, OpenSources& open) {
    const auto sources = open.of(pair);
    const auto isWhole = [&](int side) {
        const io::FileInfo info = sources[side]->describe(pair.sides[side].part.reading());
        return info.frameCount == 1 && info.layers.size() < 2;
    };
    // A decoder may be slow to start.
    std::future<bool> second = std::async(std::launch::async | std::launch::deferred, isWhole, 1);
    const bool first = isWhole(0);
    return second.get() && first;
}

std::vector<PairResult> partsOf(const PairResult& given, OpenSources& open, const PartChoices& choices) {
    // A still picture meets the frame that was chosen.
    const auto& [a, b] = given.sides;
    if (!choices.coversFrames && a.part.frame != b.part.frame &&
        (io::isVideo(a.path, a.part.reading()) || io::isVideo(b.path, b.part.reading())))
        return {{.name = given.name, .sides = given.sides}};
    const auto sources = open.of(given);
    const PairResult pair = withLikeAxes(given, sources);
    const auto infosAt = [&](int frame) { return infosOf(pair, sources, frame); };
    const int start = pair.sides[0].part.frame;
    const Infos first = infosAt(start);
    if (areFilms(first[0], first[1]))
        return framesOf(pair, first, choices);
    if (first[0].layersAreApart && pair.sides[0].part.layer.isEmpty() && first[1].layersAreApart)
        return partsOfArrays(pair, first, open, choices);
    const bool coversFrames = choices.coversFrames && bothHoldFrames(first);
    const auto [shared, frames] = std::minmax(first[0].frameCount, first[1].frameCount);
    std::vector<PairResult> parts;
    for (int frame = start; frame <= (coversFrames ? frames : start); ++frame) {
        const Infos infos = frame == start || frame > shared ? first : infosAt(frame);
        const bool isChosen = !pair.sides[0].part.layer.isEmpty();
        const bool areBands =
            (infos[0].layersAreBands || infos[1].layersAreBands) && pair.sides[0].folding.steps.empty();
        const bool coversLayers = !isChosen && bothHoldLayers(infos) && (!areBands || choices.listsEach);
        const auto layers = coversLayers && frame <= shared ? pairLayers(infos[0].layers, infos[1].layers)
                            : isChosen || bothHoldLayers(infos)
                                ? LayerPairs{{pair.sides[0].part.layer, pair.sides[1].part.layer}}
                                : LayerPairs{{infos[0].layer, infos[1].layer}};
        for (const auto& names : layers) {
            PairResult& part = parts.emplace_back(pair);
            part.awaitsParts = false;
            part.partIndex = int(parts.size()) - 1;
            part.coverage = {coversLayers, coversFrames};
            part.layer = names[0].value_or("").isEmpty() ? names[1].value_or("") : *names[0];
            part.framesPerRun = std::max(first[0].framesPerRun, first[1].framesPerRun);
            QStringList words;
            if (coversFrames && frames > 1)
                words << QString("frame %1").arg(frame);
            if (layers.size() > 1 && !part.layer.isEmpty())
                words << "layer " + part.layer;
            if (!words.isEmpty() || layers.size() > 1 || choices.listsEach)
                part.partName = words.join(", ");
            for (const int side : {0, 1}) {
                ImageRequest& request = part.sides[side];
                request.part = request.part.at(frame, names[side].value_or(""));
                if (!names[side] || frame > first[side].frameCount) {
                    part.error = request.shownName() + " has no " + *part.partName;
                    request = {.part = request.part};
                } else if (layers.size() > 1 && !infos[side].pixelFormat.isData() &&
                           !request.recipe.steps.empty() &&
                           sources[side]->describe(request.part.reading()).pixelFormat.isData()) {
                    request.recipe = io::withoutColorSteps(request.recipe);
                }
            }
        }
    }
    return parts;
}

std::optional<texel::Rect> canvasOf(const std::vector<ImageRequest>& images) {
    std::vector<texel::Windows> windows(images.size());
    for (std::size_t i = 0; i < images.size() && (i == 0 || windows[0].display); ++i) {
        try {
            windows[i] = images[i].open()->describe(images[i].part.reading()).windows;
        } catch (const texel::Error&) { // Reported in its turn.
        }
    }
    return sharedCanvas(windows);
}

} // namespace texelview
