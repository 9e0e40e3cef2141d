#include "model/rank/pair_reader.h"

#include "base/messages.h"
#include "model/sources/image_source.h"

#include <future>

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

io::ImageReader& PairReader::readerOf(int side, const Path& path) {
    if (!readers_[side] || readers_[side]->first != path)
        readers_[side].emplace(path, io::ImageReader(path, options_.stop));
    return readers_[side]->second;
}

io::FileInfo PairReader::infoOf(int side, const ImageRequest& request) {
    if (request.path.isEmpty() && request.source)
        return request.source->read(request.part()).info;
    return readerOf(side, request.path).info(request.part());
}

PairReader::Infos PairReader::infos(const Requests& requests) {
    return {infoOf(0, requests[0]), infoOf(1, requests[1])};
}

void PairReader::keepReference(bool keeps) {
    keepsReference_ = keeps;
    reference_.reset();
}

PairReader::Files PairReader::read(const Requests& requests) {
    const auto fileOf = [&](int side) {
        const ImageRequest& request = requests[side];
        io::ReadOptions part = request.part();
        part.stop = options_.stop;
        if (request.path.isEmpty() && request.source)
            return request.source->read(part);
        io::ImageFile file = readerOf(side, request.path).read(part);
        // Some decoders hold as much memory as the image.
        if (file.info.frameCount == 1)
            readers_[side].reset();
        return file;
    };
    std::future<io::ImageFile> second;
    if (!requests[1].readsSameAs(requests[0]))
        second = std::async(std::launch::async | std::launch::deferred, fileOf, 1);
    const io::ImageFile first =
        reference_ && reference_->first.readsSameAs(requests[0]) ? reference_->second : fileOf(0);
    if (keepsReference_)
        reference_ = {requests[0], first};
    return {first, second.valid() ? second.get() : first};
}

PairReader::Requests PairReader::requestsFor(const PairResult& pair) {
    Requests requests{ImageRequest{pair.pathA, {}, options_.frame, options_.layer},
                      ImageRequest{pair.pathB, {}, options_.frame, options_.layer}};
    requests = pair.given.value_or(requests);
    for (const int side : {0, 1}) {
        ImageRequest& request = requests[side];
        request.asData |= options_.asData;
        if (pair.part)
            std::tie(request.frame, request.layer) = std::tie(pair.part->frame, pair.part->layers[side]);
        // A picture without further bands is all colour.
        if (request.layer == "color" && readerOf(side, request.path)
                                            .info({.frame = request.frame, .asData = request.asData})
                                            .layers.isEmpty())
            request.layer.clear();
    }
    const Infos both = infos(requests);
    for (const int side : {0, 1}) {
        ImageRequest& request = requests[side];
        request.asData |= both[1 - side].isData && !both[side].isData &&
                          !(both[side].layersAreBands && !request.layer.isEmpty());
        for (texel::Step& step : request.recipe.steps)
            if (step.enabled)
                io::loadStepFile(step);
        request.recipe = io::withImagesLike(request.recipe, request.part());
    }
    return requests;
}

std::vector<PairResult> PairReader::partsOf(const PairResult& pair) {
    const std::array paths{pair.pathA, pair.pathB};
    const auto infoAt = [&](int side, int frame) {
        return readerOf(side, paths[side])
            .info({.frame = frame, .asData = options_.asData || (pair.given && (*pair.given)[side].asData)});
    };
    const std::array counts{infoAt(0, 1).frameCount, infoAt(1, 1).frameCount};
    const int frames = std::max(counts[0], counts[1]);
    std::vector<PairResult> parts;
    for (int frame = 1; frame <= frames; ++frame) {
        const auto add = [&](const std::array<QString, 2>& layers, bool namesLayer,
                             std::optional<int> lacking) {
            PairResult& part = parts.emplace_back(pair);
            part.layer = layers[0].isEmpty() ? layers[1] : layers[0];
            part.frame = frame;
            QStringList words;
            if (frames > 1)
                words << QString("frame %1").arg(frame);
            if (namesLayer && !part.layer.isEmpty())
                words << "layer " + part.layer;
            part.part = {frame, layers, words.join(", ")};
            if (lacking) {
                part.error = paths[*lacking].shown() + " has no " + part.part->name;
                (*lacking == 0 ? part.pathA : part.pathB) = {};
            }
        };
        if (frame > std::min(counts[0], counts[1])) {
            add({}, false, frame > counts[0] ? 0 : 1);
            continue;
        }
        const auto layers = pairLayers(infoAt(0, frame).layers, infoAt(1, frame).layers);
        for (const auto& [a, b] : layers)
            add({a.value_or(""), b.value_or("")}, layers.size() > 1,
                a && b ? std::nullopt : std::optional(a ? 1 : 0));
    }
    return parts;
}

} // namespace texelview
