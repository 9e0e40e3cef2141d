#include "core/ranking/parts.h"
#include "texel/error.h"

namespace texelview {

namespace {

/// Namesakes; and the first of each, as their pictures, if neither has one. A side without a layer has
/// nothing.
std::vector<std::array<std::optional<QString>, 2>> pairLayers(QStringList a, QStringList b) {
    for (QStringList* names : {&a, &b})
        if (names->isEmpty())
            *names << QString();
    std::vector<std::array<std::optional<QString>, 2>> pairs;
    if (!b.contains(a[0]) && !a.contains(b[0]))
        pairs.push_back({a.takeFirst(), b.takeFirst()});
    for (const QString& name : a)
        pairs.push_back({name, b.removeOne(name) ? std::optional(name) : std::nullopt});
    for (const QString& name : b)
        pairs.push_back({std::nullopt, name});
    return pairs;
}

} // namespace

std::array<std::shared_ptr<Source>, 2> OpenSources::of(const PairResult& pair) {
    constexpr std::size_t mostOpen = 32;
    if (pair.sides[0].path != reference_ || open_.size() > mostOpen)
        open_.clear();
    reference_ = pair.sides[0].path;
    const auto sourceOf = [this](const ImageRequest& side) {
        return side.source ? side.source : open_.try_emplace(side.path, side.open()).first->second;
    };
    return {sourceOf(pair.sides[0]), sourceOf(pair.sides[1])};
}

std::vector<PairResult> partsOf(const PairResult& pair, OpenSources& open) {
    const auto sources = open.of(pair);
    const auto infoAt = [&](int side, int frame) {
        return sources[side]->describe({.frame = frame, .asData = pair.sides[side].part.asData});
    };
    const std::array first{infoAt(0, 1), infoAt(1, 1)};
    const auto [shared, frames] = std::minmax(first[0].frameCount, first[1].frameCount);
    std::vector<PairResult> parts;
    for (int frame = 1; frame <= frames; ++frame) {
        const auto layers = frame <= shared ? pairLayers(infoAt(0, frame).layers, infoAt(1, frame).layers)
                                            : pairLayers({}, {});
        for (const auto& names : layers) {
            PairResult& part = parts.emplace_back(pair);
            part.layer = names[0].value_or("").isEmpty() ? names[1].value_or("") : *names[0];
            part.framesPerRun = std::max(first[0].framesPerRun, first[1].framesPerRun);
            QStringList words;
            if (frames > 1)
                words << QString("frame %1").arg(frame);
            if (layers.size() > 1 && !part.layer.isEmpty())
                words << "layer " + part.layer;
            part.partName = words.join(", ");
            for (const int side : {0, 1}) {
                ImageRequest& request = part.sides[side];
                request.part = {frame, names[side].value_or(""), request.part.asData};
                if (!names[side] || frame > first[side].frameCount) {
                    part.error = request.path.shown() + " has no " + *part.partName;
                    request.path = {};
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
