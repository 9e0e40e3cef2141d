#include "model/compare/comparison.h"

namespace texelview {

using namespace texel;

Comparison::Comparison(ImageSet& images, ViewModel& viewModel, const EngineHost& engines, Notifier& notifier)
    : images_(images), viewModel_(viewModel), engines_(engines), notifier_(notifier) {
    const auto followImages = [this] {
        update();
        emit figuresChanged();
    };
    connectAll(this, followImages, images, &ImageSet::sidesChanged, &ImageSet::resultChanged);
    connect(&engines, &EngineHost::changed, this, followImages);
    connect(&images, &ImageSet::imageChanged, this, [this] {
        if (!misfit().isEmpty())
            emit figuresChanged();
    });
    connect(&viewModel, &ViewModel::changed, this, &Comparison::update);

    include({&engines, &images, &comparer_, &summaries_});
    connect(this, &Activity::ended, this, &Comparison::figuresChanged);
    connectAll(this, &Comparison::figuresChanged, comparer_, &Comparer::measuresChanged,
               &Comparer::firstMeasuresCame, &Activity::ended);
    connect(&comparer_, &Comparer::pairChanged, this, &Comparison::update);
    connect(&comparer_, &Comparer::found, this, &Comparison::jumpTo);
    connect(&comparer_, &Comparer::failed, &notifier, &Notifier::handle);
    connect(&summaries_, &Summaries::changed, this, &Comparison::figuresChanged);
    connect(&summaries_, &Summaries::failed, &notifier, &Notifier::handle);
    connect(&summaries_, &Summaries::found, this, [this](std::optional<Point> position, Size size) {
        if (position)
            showPixel(*position, size);
        else
            notifier_.post(tr("There is no such pixel."), Severity::Information);
    });
    connect(&probe_, &Probe::failed, &notifier, &Notifier::handle);
}

void Comparison::setMeasuring(bool wanted, bool isPlaying) {
    measuring_ = wanted;
    isPlaying_ = isPlaying;
    update();
}

bool Comparison::isLive() const {
    return images_.count() > 0 && (images_.side(0).document->image().source->isLive() ||
                                   images_.side(1).document->image().source->isLive());
}

QString Comparison::remarks() const {
    const std::optional<PairMeasures>& measures = comparer_.measures();
    if (!measures)
        return comparer_.whyNotMeasured();
    const QStringList sentences = QStringList{misfit()} + rangeNote(*measures) + caveatsOf(*measures) +
                                  measures->notes + maskNote(viewModel_.state().matching.mask);
    return sentences.join(' ').trimmed();
}

bool Comparison::sizesDiffer() const {
    const auto& [engine, a, b] = comparer_.sides();
    return a && b && a.size() != b.size();
}

void Comparison::findNonFinite(const Source& source) {
    if (images_.count() == 0)
        return;
    const auto holdsIt = [&](const Document* document) { return document->image().source.get() == &source; };
    if (!holdsIt(images_.side(0).document) && !holdsIt(images_.side(1).document)) {
        const std::vector<Document*> all = images_.all();
        if (const auto found = std::ranges::find_if(all, holdsIt); found != all.end())
            images_.setSide(1, {*found, false});
    }
    summaries_.setSide(images_.side(0).document->image().source.get() != &source);
    const auto& summary = summaries_.summary();
    const bool hasNan =
        !summary || std::ranges::any_of(summary->sides[summaries_.side()].statistics,
                                        [](const ChannelStatistics& each) { return each.nans > 0; });
    summaries_.find(hasNan ? Sought::NotANumber : Sought::Infinite);
}

void Comparison::update() {
    const ViewMode mode = viewModel_.state().mode;
    const bool overlays = (mode == ViewMode::Wipe || mode == ViewMode::Flicker) && images_.hasPair();
    for (Document* document : images_.all())
        document->setLinesUp(overlays && images_.side(0).document == document &&
                             images_.side(1).document == document);

    const std::optional<Engine>& engine = engines_.engine();
    if (const Surface a = images_.side(0).surfaceOn(engine))
        keepMarksWithin(a.size());
    const ViewState& view = viewModel_.state();
    std::optional<Comparer::MapRequest> map;
    if (view.mode == ViewMode::Difference)
        map = {view.map, view.gain};
    const auto frameOf = [&](int side) {
        const Document* document = images_.side(side).document;
        return document && document->isReadable() ? document->image() : Frame{};
    };
    comparer_.update(engine, {images_.side(0).subjectOn(engine), images_.side(1).subjectOn(engine)},
                     {view.matching, images_.canvas(), view.region,
                      liveMetrics(view.metrics, frameOf(0), frameOf(1)), measuring_ && hasPair(), map,
                      isPlaying_});
    if (const auto& pair = comparer_.pair(); pair || !view.matching.aligns)
        shift_ = pair ? pair->pixels().shift() : std::nullopt;
    summaries_.update(unmasked(), view.region, measuring_ && !isPlaying_);
    updateProbe();
}

Sides Comparison::unmasked() const {
    return sizesDiffer() && viewModel_.state().matching.resizesB ? comparer_.linedUp() : comparer_.sides();
}

void Comparison::keepMarksWithin(Size size) {
    ViewState view = viewModel_.state();
    const Rect inside = intersection(view.region.value_or(Rect{}), Rect::of(size));
    view.region = inside.empty() ? std::nullopt : std::optional(inside);
    if (const QRectF whole(0, 0, size.width, size.height);
        view.line && !(whole.contains(view.line->p1()) && whole.contains(view.line->p2())))
        view.line.reset();
    viewModel_.setState(view);
}

void Comparison::updateProbe() {
    const Size size = comparer_.sides().a.size();
    const ViewState& view = viewModel_.state();
    std::optional<QPointF> inA;
    if (const auto& cursor = viewModel_.cursor())
        inA = QPointF(cursor->x() * size.width, cursor->y() * size.height);
    else if (view.marker)
        inA = QPointF(view.marker->x + 0.5, view.marker->y + 0.5);
    Sides pair = shift() == Point{} ? unmasked() : comparer_.linedUp();
    probe_.drawLine(pair, view.line);
    if (const ImageVersion third = thirdUnderCursor(); third.document)
        pair.b = third.surfaceOn(pair.engine);
    if (inTile_)
        probe_.pointAt(tile_,
                       QPointF(inTile_->x() * tile_.a.size().width, inTile_->y() * tile_.a.size().height));
    else
        probe_.pointAt(pair, inA);
}

void Comparison::pointIntoTile(const Sides& tile, std::optional<QPointF> place) {
    if (tile == tile_ && place == inTile_)
        return;
    std::tie(tile_, inTile_) = std::tie(tile, place);
    updateProbe();
}

void Comparison::setUnderCursor(const ImageVersion& image) {
    underCursor_ = image;
    updateProbe();
}

ImageVersion Comparison::thirdUnderCursor() const {
    const bool isOpen = images_.indexOf(underCursor_.document) < images_.count();
    return isOpen && !underCursor_.showsSameAs(images_.side(0)) && !underCursor_.showsSameAs(images_.side(1))
               ? underCursor_
               : ImageVersion{};
}

void Comparison::jumpTo(Difference difference, int rank, int count) {
    if (count == 0) {
        const std::optional<PairMeasures>& all = comparer_.measures();
        return notifier_.post(all && all->worstPart
                                  ? tr("No pixel that is shown differs.") + ' ' + all->notes.join(' ')
                                  : tr("No pixel differs."),
                              Severity::Information);
    }
    showPixel(difference.position, comparer_.sides().a.size());
    notifier_.post(tr("Difference %1 of %2, at %3, %4")
                       .arg(rank)
                       .arg(count)
                       .arg(difference.position.x)
                       .arg(difference.position.y),
                   Severity::Information);
}

/// `size` is that of the image in which it lies.
void Comparison::showPixel(Point position, Size size) {
    const Size first = comparer_.sides().a.size();
    ViewState next = viewModel_.state();
    // It lies in the frame that is measured.
    next.stack = next.stack == StackView::Mosaic ? StackView::Frame : next.stack;
    next.centre = {(position.x + 0.5) / size.width, (position.y + 0.5) / size.height};
    next.marker = {int(next.centre.x() * first.width), int(next.centre.y() * first.height)};
    next.zoom = std::max(next.zoom.value_or(0), 16.0);
    // The marker is in A's pixels, which may be too coarse to name one of B's.
    viewModel_.setCursor(size == first ? std::nullopt : std::optional(next.centre));
    viewModel_.setState(next);
}

} // namespace texelview
