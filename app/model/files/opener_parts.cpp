#include "core/live/live_source.h"
#include "model/files/opener.h"

#include <algorithm>

namespace texelview {

// The part of Opener that takes open images to other frames, layers, axes and updates.

int frameBeside(const Document& own, const Document& leader, int frame) {
    if (own.alignment() != leader.alignment()) {
        frame = leader.alignment() ? leader.alignment()->referenceFor(frame) : frame;
        return own.alignment() ? own.alignment()->nearestTo(frame) : frame;
    }
    const io::Axes& axes = own.image().info.axes;
    const io::Axes& leading = leader.image().info.axes;
    const bool areFlat = io::frameAxesOf(axes).size() < 2 && io::frameAxesOf(leading).size() < 2;
    return areFlat ? frame : io::frameLike(axes, own.image().part.frame, leading, frame);
}

QList<QPointer<Document>> Opener::thoseThatFollow(Document& document, int frame, const QString& layer,
                                                  bool onlyVariants) const {
    QList<QPointer<Document>> targets{&document};
    const Frame& leader = document.image();
    for (Document* other : images_.pictures()) {
        const Frame& own = other->image();
        const bool hasThatFrame =
            own.info.video || frameBeside(*other, document, frame) <= own.info.frameCount;
        const bool changesArray = own.info.layersAreApart && layer != own.info.layer;
        const bool hasThatPart = layer.isEmpty()
                                     ? own.info.frameCount > 1 && hasThatFrame
                                     : own.info.layers.contains(layer) && (hasThatFrame || changesArray);
        // The same file is otherwise opened twice to compare two of its parts.
        const bool isVariant =
            own.source == leader.source &&
            (other->steps().recipe() != document.steps().recipe() || own.part.update != leader.part.update) &&
            own.part.frame == leader.part.frame && own.part.layer == leader.part.layer;
        const bool isAnother = own.path.isEmpty() ? own.source != leader.source : own.path != document.path();
        if (isVariant || (hasThatPart && !onlyVariants && isAnother))
            targets << other;
    }
    return targets;
}

io::Part Opener::wantedPartOf(const Document& document) const {
    const auto wish =
        std::ranges::find(wantedParts_, &document, [](const auto& each) { return each.first.data(); });
    return wish != wantedParts_.end() ? wish->second.part : document.image().part;
}

void Opener::changeParts(const std::vector<std::pair<Document*, io::Part>>& parts) {
    for (const auto& [target, part] : parts) {
        std::erase_if(wantedParts_,
                      [gone = target](const auto& wish) { return !wish.first || wish.first == gone; });
        wantedParts_.emplace_back(target, ImageRequest{target->path(), {}, part, target->image().source});
    }
    std::vector<ImageRequest> requests(wantedParts_.size());
    std::ranges::transform(wantedParts_, requests.begin(), [](const auto& wish) { return wish.second; });
    const auto receive = [this](const std::vector<Opened>& images) {
        const auto wishes = std::exchange(wantedParts_, {});
        QStringList failures;
        for (const Opened& each : images) {
            const auto& [target, request] = wishes[each.request];
            if (!target || target->image().source != request.source)
                continue;
            const Frame& last = target->image();
            if (!each.image.failure.isEmpty() &&
                (!last.info.video || request.part.frame <= last.info.frameCount))
                failures << (request.path.isEmpty() ? "" : request.path.shown() + ": ") + each.image.failure;
            if (each.image.failure.isEmpty() || last.info.video)
                target->setImage(each.image.failure.isEmpty() ? each.image : lostFrame(last, each.image));
        }
        if (!failures.isEmpty())
            notifier_.post(failures.join("; "), Severity::Error);
    };
    changingParts_.start(reading(requests, receive, Unreadable::Restore));
    announceStart();
}

void Opener::reopen(Document& document, int frame, const QString& layer, std::optional<io::TakenAs> takenAs) {
    std::vector<std::pair<Document*, io::Part>> parts;
    for (Document* target : thoseThatFollow(document, frame, layer, takenAs.has_value())) {
        const Frame& own = target->image();
        const bool changesArray = own.info.layersAreApart && !layer.isEmpty() && layer != own.info.layer;
        io::Part part =
            wantedPartOf(*target).at(changesArray ? 1 : frameBeside(*target, document, frame), layer);
        part.takenAs = takenAs.value_or(part.takenAs);
        parts.emplace_back(target, part);
    }
    changeParts(parts);
}

void Opener::stepFrame(Document& document, int step) {
    const int count = document.image().info.frameCount;
    reopen(document, (wantedPartOf(document).frame - 1 + step + count) % count + 1,
           document.image().part.layer);
}

void Opener::renameAxes(Document& document, const QString& letters) {
    const std::vector<std::int64_t> shape = io::shapeOf(document.image().info.axes);
    io::axesOfArray(shape, letters);
    std::vector<std::pair<Document*, io::Part>> parts;
    for (Document* target : images_.all()) {
        const io::FileInfo& info = target->image().info;
        io::Part part = wantedPartOf(*target).at(1, info.layersAreApart ? info.layer : QString());
        part.axes = letters;
        if (info.axesOrigin != io::AxesOrigin::File && io::shapeOf(info.axes) == shape)
            parts.emplace_back(target, part);
    }
    changeParts(parts);
    notifier_.post(tr("The axes are now %1.").arg(letters), Severity::Information);
}

void Opener::goToUpdate(Document& document, std::int64_t update, bool leads) {
    io::Part part = wantedPartOf(document);
    part.update = update;
    const auto source = document.image().source;
    const auto holdsSource = [&](const Document* each) { return each->image().source == source; };
    // Where then stands beside now, all else stays now.
    const bool isBesideNow = std::ranges::any_of(images_.all(), [&](const Document* each) {
        return each != &document && holdsSource(each) && each->steps().recipe() == document.steps().recipe();
    });
    std::vector<std::pair<Document*, io::Part>> parts{{&document, part}};
    for (Document* other : isBesideNow || !leads ? std::vector<Document*>() : images_.pictures()) {
        if (other == &document || !other->image().source->isLive() || other->image().source->isOnlyCopy())
            continue;
        io::Part own = wantedPartOf(*other);
        own.update = updateBeside(*source, update, *other->image().source);
        parts.emplace_back(other, own);
    }
    changeParts(parts);
}

void Opener::layOver(Document& document) {
    const Frame& image = document.image();
    if (const io::Part part = partForOverlay(image.info, image.part, {}); part != image.part)
        changeParts({{&document, part}});
    images_.setOverlay(document, OverlayStyle{});
}

} // namespace texelview
