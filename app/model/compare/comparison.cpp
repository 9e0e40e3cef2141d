#include "model/compare/comparison.h"

#include "base/connections.h"
#include "io/recipes/step_text.h"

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
    connect(&viewModel, &ViewModel::changed, this, &Comparison::update);
    connect(&viewModel, &ViewModel::cursorMoved, this, &Comparison::updateProbe);
    connectAll(this, &Comparison::figuresChanged, comparer_, &Comparer::measuresChanged,
               &Comparer::becameIdle);
    connect(&comparer_, &Comparer::found, this, &Comparison::jumpTo);
    connect(&comparer_, &Comparer::failed, &notifier, &Notifier::handle);
    connect(&probe_, &Probe::failed, &notifier, &Notifier::handle);
}

void Comparison::setMeasuring(bool wanted) {
    measuring_ = wanted;
    update();
}

bool Comparison::isBusy() const {
    return engines_.isStarting() || comparer_.isBusy() ||
           std::ranges::any_of(images_.all(), &Document::isBusy);
}

QString Comparison::whyNotComparable() const {
    const Comparer::Pair& pair = comparer_.pair();
    if (!pair.a || !pair.b || pair.isComparable())
        return {};
    return tr("The sizes differ: A is %1 and B is %2.").arg(io::text(pair.a.size()), io::text(pair.b.size()));
}

void Comparison::resizeBToMatchA() {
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

void Comparison::update() {
    const auto surfaceOf = [&](const ImageVersion& side) {
        return side.document && side.document->engine() == engines_.engine() ? side.currentSurface()
                                                                             : Surface{};
    };
    const Comparer::Pair pair{engines_.engine(), surfaceOf(images_.side(0)), surfaceOf(images_.side(1))};
    if (pair.a)
        keepMarksWithin(pair.a.size());
    const ViewState& view = viewModel_.state();
    std::optional<Comparer::MapRequest> map;
    if (view.mode == ViewMode::Difference)
        map = {view.map, view.gain};
    comparer_.update(pair, view.region, measuring_, map);
    updateProbe();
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
    const Size size = comparer_.pair().a.size();
    const ViewState& view = viewModel_.state();
    std::optional<QPointF> inA;
    if (const auto& cursor = viewModel_.cursor())
        inA = QPointF(cursor->x() * size.width, cursor->y() * size.height);
    else if (view.marker)
        inA = QPointF(view.marker->x + 0.5, view.marker->y + 0.5);
    probe_.update(comparer_.pair(), inA, view.line);
}

void Comparison::jumpTo(Difference difference, int rank, int count) {
    if (count == 0) {
        notifier_.post(tr("No pixel differs."), Severity::Information);
        return;
    }
    const auto [x, y] = difference.position;
    const Size size = comparer_.pair().a.size();
    ViewState next = viewModel_.state();
    next.marker = difference.position;
    next.centre = {(x + 0.5) / size.width, (y + 0.5) / size.height};
    next.zoom = std::max(viewModel_.state().zoom.value_or(0), 16.0);
    viewModel_.setCursor({});
    viewModel_.setState(next);
    notifier_.post(tr("Difference %1 of %2: %3 at %4, %5")
                       .arg(rank)
                       .arg(count)
                       .arg(difference.error, 0, 'g', 4)
                       .arg(x)
                       .arg(y),
                   Severity::Information);
}

} // namespace texelview
