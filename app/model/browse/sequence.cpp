#include "model/browse/sequence.h"

#include "core/steps/variants.h"

namespace texelview {

Sequence::Sequence(ImageSet& images, Browser& browser, Opener& opener)
    : images_(images), browser_(browser), opener_(opener) {
    connectAll(this, &Sequence::changed, images, &ImageSet::currentChanged, &ImageSet::sidesChanged,
               &ImageSet::imageChanged);
    connectAll(this, &Sequence::changed, browser, &Browser::listed, &Browser::moved);
}

bool Sequence::isOfFrames() const {
    return images_.leader() && images_.leader()->image().info.frameCount > 1;
}

const Frame* Sequence::video() const {
    return isOfFrames() && images_.leader()->image().info.video ? &images_.leader()->image() : nullptr;
}

bool Sequence::hasSeveralTracks() const {
    const std::vector<Move> moves = movesTo(0);
    return std::ranges::any_of(moves,
                               [&](const Move& move) { return move.request.path != moves[0].request.path; });
}

io::Axis Sequence::axis() const {
    const io::FileInfo& info = images_.leader()->image().info;
    const io::Axes stacked = io::frameAxesOf(info.axes);
    if (stacked.size() < 2 || images_.pictures().size() > 1)
        return {0, info.frameCount};
    const auto ranked = [](const io::Axis& each) { return QString("TZNC").indexOf(each.letter); };
    return std::ranges::min(stacked, {}, ranked);
}

int Sequence::frameAt(int index) const {
    const Frame& image = images_.leader()->image();
    return axis().letter == 0 ? index + 1
                              : io::frameAt(image.info.axes, image.part.frame, axis().letter, index);
}

int Sequence::count() const {
    return isOfFrames() ? axis().length : int(browser_.paths().size());
}

int Sequence::position() const {
    if (!isOfFrames())
        return browser_.position();
    const Frame& image = images_.leader()->image();
    return axis().letter == 0 ? image.part.frame - 1
                              : io::placeAlong(image.info.axes, image.part.frame, axis().letter);
}

QString Sequence::nameAt(int index) const {
    return isOfFrames() ? tr("Frame %1").arg(frameAt(index))
                        : browser_.listing().tracks.at(0).paths.at(index).name().shown();
}

QString Sequence::nameOf(const ImageVersion& image) const {
    const Document& document = *image.document;
    const Listing::Track* track = browser_.trackOf(&document);
    const bool hasSteps = image.isResult && document.hasActiveSteps();
    if (const QString label = image.request().label; !label.isEmpty())
        return label;
    const QString name = track ? track->name : document.name();
    return !hasSteps ? name
                     : name + ", " +
                           (document.distinction().isEmpty() ? distinctionsOf({document.steps().recipe()})[0]
                                                             : document.distinction());
}

std::vector<Move> Sequence::movesTo(int index) const {
    if (!isOfFrames())
        return browser_.movesTo(index);
    std::vector<Move> moves;
    for (Document* document : opener_.thoseThatFollow(*images_.leader(), 1, {})) {
        const Frame& image = document->image();
        moves.push_back(
            {document,
             {image.path,
              {},
              image.part.at(frameBeside(*document, *images_.leader(), frameAt(index)), image.part.layer),
              image.source}});
    }
    return moves;
}

void Sequence::goTo(int index) {
    if (isOfFrames())
        opener_.reopen(*images_.leader(), frameAt(std::clamp(index, 0, count() - 1)),
                       images_.leader()->image().part.layer);
    else
        browser_.goTo(index);
}

void Sequence::arriveAt(int index, const std::vector<Frame>& images) {
    if (!isOfFrames())
        return browser_.arriveAt(index, images);
    // A shorter stack stays at its last frame.
    for (int i = 0; const Move& move : movesTo(index)) {
        const Frame& last = move.document->image();
        if (const Frame& image = images.at(i++); image.failure.isEmpty() || last.info.video)
            move.document->setImage(image.failure.isEmpty() ? image : lostFrame(last, image));
    }
}

} // namespace texelview
