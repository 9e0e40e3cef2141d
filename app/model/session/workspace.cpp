#include "model/session/workspace.h"

#include "base/messages.h"
#include "io/recipes/step_text.h"

#include <utility>

namespace texelview {

using namespace texel;

Workspace::Workspace(BackendChoice choice, const CudaSource& cuda) : engines_(choice, cuda) {
    connect(&engines_, &EngineHost::changed, this, [this] {
        for (Document* document : images_.all())
            document->setEngine(engines_.engine());
        refresh();
    });
    connect(&engines_, &EngineHost::notice, this,
            [this](const QString& text) { emit notice(text, Severity::Warning); });
    connect(&images_, &ImageSet::added, this, &Workspace::adopt);
    connect(&images_, &ImageSet::changed, this, &Workspace::refresh);
    connect(&comparer_, &Comparer::changed, this, &Workspace::changed);
    connect(&comparer_, &Comparer::found, this, &Workspace::jumpTo);
    connect(&comparer_, &Comparer::failed, this, &Workspace::handle);
    connect(&probe_, &Probe::failed, this, &Workspace::handle);
    flickerTimer_.setInterval(500);
    connect(&flickerTimer_, &QTimer::timeout, this,
            [this] { set(&ViewState::flickerShowsB, !view_.flickerShowsB); });
}

void Workspace::adopt(Document* document) {
    connect(document, &Document::changed, this, &Workspace::refresh);
    connect(document, &Document::failed, this, &Workspace::handle);
    connect(document, &Document::failureIsPast, this, &Workspace::noticeWithdrawn);
    document->setEngine(engines_.engine());
}

void Workspace::handle(const std::exception_ptr& failure) {
    if (!engines_.recoverFrom(failure))
        emit notice(messageOf(failure), Severity::Error);
}

void Workspace::setView(const ViewState& view) {
    if (std::exchange(view_, view) != view)
        refresh();
}

void Workspace::chooseMode(ViewMode mode) {
    modeIsChosen_ = true;
    view_.mode = mode;
    refresh();
}

void Workspace::setFlickerTimer(bool running) {
    if (running)
        flickerTimer_.start();
    else
        flickerTimer_.stop();
    chooseMode(ViewMode::Flicker);
}

void Workspace::setDisplaySpace(const ColorSpace& space) {
    display_ = space;
    refresh();
}

Look Workspace::look() const {
    if (view_.mode == ViewMode::Difference)
        return {.display = display_};
    return {.exposure = view_.exposure, .channel = view_.channel, .display = display_};
}

void Workspace::setMeasuring(bool wanted) {
    if (std::exchange(measuring_, wanted) != wanted)
        refresh();
}

void Workspace::setCursor(std::optional<QPointF> cursor) {
    cursor_ = cursor;
    updateProbe();
    emit cursorMoved();
}

QString Workspace::whyNotComparable() const {
    const Comparer::Pair& pair = comparer_.pair();
    if (!pair.a || !pair.b || pair.isComparable())
        return {};
    return tr("The sizes differ: A is %1 and B is %2.").arg(io::text(pair.a.size()), io::text(pair.b.size()));
}

void Workspace::resizeBToMatchA() {
    if (whyNotComparable().isEmpty())
        return;
    const Size size = comparer_.pair().a.size();
    const Step resize = makeStep(StepKind::Resize, {double(size.width), double(size.height)});
    const ImageVersion b = images_.side(1);
    if (b.isResult) {
        images_.setCurrent(b.document);
        return b.document->steps().add(resize);
    }
    // An original takes no steps, and its result may be A, so the resized one is an image of its own.
    images_.setSide(1, {&images_.add(b.document->image(), {{resize}}), true});
}

void Workspace::refresh() {
    images_.distinguishNames();
    if (!modeIsChosen_) {
        const bool hasTwoSides =
            images_.count() > 1 || (images_.current() && !images_.current()->steps().steps().empty());
        view_.mode = images_.count() > 2 ? ViewMode::Grid
                     : hasTwoSides       ? ViewMode::SideBySide
                                         : ViewMode::Single;
    }
    if (view_.mode != ViewMode::Flicker)
        flickerTimer_.stop();

    const auto surfaceOf = [&](const ImageVersion& side) {
        return side.document && side.document->engine() == engines_.engine() ? side.currentSurface()
                                                                             : Surface{};
    };
    const Comparer::Pair pair{engines_.engine(), surfaceOf(images_.side(0)), surfaceOf(images_.side(1))};
    if (pair.a && view_.region) {
        const Rect inside = intersection(*view_.region, Rect::of(pair.a.size()));
        view_.region = inside.empty() ? std::nullopt : std::optional(inside);
    }
    if (const QRectF whole(0, 0, pair.a.size().width, pair.a.size().height);
        pair.a && view_.line && !(whole.contains(view_.line->p1()) && whole.contains(view_.line->p2())))
        view_.line.reset();
    std::optional<Comparer::MapRequest> map;
    if (view_.mode == ViewMode::Difference)
        map = {view_.map, view_.gain};
    comparer_.update(pair, view_.region, measuring_, map);
    updateProbe();
    emit changed();
}

void Workspace::updateProbe() {
    const Size size = comparer_.pair().a.size();
    std::optional<QPointF> inA;
    if (cursor_)
        inA = QPointF(cursor_->x() * size.width, cursor_->y() * size.height);
    else if (view_.marker)
        inA = QPointF(view_.marker->x + 0.5, view_.marker->y + 0.5);
    probe_.update(comparer_.pair(), inA, view_.line);
}

void Workspace::jumpTo(Difference difference, int rank, int count) {
    if (count == 0) {
        emit notice(tr("No pixel differs."), Severity::Information);
        return;
    }
    const auto [x, y] = difference.position;
    const Size size = comparer_.pair().a.size();
    ViewState next = view_;
    next.marker = difference.position;
    next.centre = {(x + 0.5) / size.width, (y + 0.5) / size.height};
    next.zoom = std::max(view_.zoom.value_or(0), 16.0);
    cursor_.reset();
    setView(next);
    emit notice(tr("Difference %1 of %2: %3 at %4, %5")
                    .arg(rank)
                    .arg(count)
                    .arg(difference.error, 0, 'g', 4)
                    .arg(x)
                    .arg(y),
                Severity::Information);
}

SavedComparison Workspace::snapshot() const {
    SavedComparison saved{.current = images_.indexOf(images_.current()), .view = view_};
    saved.view.marker.reset();
    for (const Document* document : images_.all())
        saved.images.push_back(
            {document->path(), document->steps().recipe(), document->image().frame, document->image().layer});
    for (const int i : {0, 1})
        saved.sides[i] = {images_.indexOf(images_.side(i).document), images_.side(i).isResult};
    return saved;
}

std::vector<ImageVersion> Workspace::sidesShown() const {
    if (!images_.current())
        return {};
    if (view_.mode == ViewMode::Single)
        return {{images_.current(), true}};
    if (view_.mode != ViewMode::Grid || images_.count() == 1)
        return {images_.side(0), images_.side(1)};
    // The page of nine that holds the image being edited.
    const int first = images_.indexOf(images_.current()) / largestGrid * largestGrid;
    std::vector<ImageVersion> sides;
    for (int i = first; i < std::min(first + largestGrid, images_.count()); ++i)
        sides.push_back({&images_.at(i), true});
    return sides;
}

std::vector<PaneContent> Workspace::contents() const {
    const std::vector<ImageVersion> sides = sidesShown();
    if (view_.mode == ViewMode::Difference && !sides.empty()) {
        const bool hasFailed = sides[0].document->hasFailed() || sides[1].document->hasFailed();
        PaneContent excuse;
        excuse.label = hasFailed ? tr("There is no map, as a step cannot run.") : whyNotComparable();
        for (const ImageVersion& side : sides)
            if (!side.document->isReadable())
                excuse.label = side.document->name() + ": " + side.document->image().failure;
        if (!excuse.label.isEmpty())
            return {excuse};
        const QString label = tr("%1 against %2").arg(sides[0].label(), sides[1].label());
        return {{comparer_.map(), comparer_.mapIsCurrent() ? label : tr("%1 (updating)").arg(label)}};
    }
    std::vector<PaneContent> contents;
    for (const ImageVersion& side : sides) {
        const bool isPaired = view_.mode != ViewMode::Single;
        const bool isA = side == images_.side(0) && (contents.empty() || side != images_.side(1));
        QString label = (isPaired && isA                       ? "A  "
                         : isPaired && side == images_.side(1) ? "B  "
                                                               : "") +
                        side.label();
        if (!side.document->isReadable())
            label += '\n' + side.document->image().failure;
        else if (side.isResult && side.document->hasFailed())
            label = tr("%1, out of date").arg(label);
        else if (!side.picture().isExact)
            label = tr("%1, preview").arg(label);
        const bool isOnEngine = side.document->engine() == engines_.engine();
        contents.push_back({isOnEngine ? side.document->shown(side.picture()) : DisplayImage{}, label});
    }
    return contents;
}

std::optional<Scene> Workspace::scene(Size size) {
    const std::vector<PaneContent> all = contents();
    const std::vector<ImageVersion> sides = sidesShown();
    const bool isComing =
        std::ranges::any_of(sides, [](const ImageVersion& side) { return side.document->isBusy(); }) ||
        (view_.mode == ViewMode::Difference && comparer_.isBusy());
    if (!engines_.engine() ||
        (isComing && std::ranges::any_of(all, [](const PaneContent& s) { return !s.picture; })))
        return {};

    const Scene scene = layOut(size, view_, all);
    for (std::size_t i = 0; i < sides.size(); ++i) {
        ScenePane pane = scene.panes[std::min(i, scene.panes.size() - 1)];
        pane.clip = pane.area;
        const Rect part = pane.visiblePixels();
        const double width = pane.content.picture.size.width;
        const double height = pane.content.picture.size.height;
        if (sides[i].isResult && !part.empty())
            sides[i].document->setVisiblePart(
                {part.x / width, part.y / height, part.width / width, part.height / height});
    }
    return scene;
}

bool Workspace::isBusy() const {
    return engines_.isStarting() || comparer_.isBusy() || probe_.isBusy() ||
           std::ranges::any_of(images_.all(), &Document::isBusy);
}

} // namespace texelview
