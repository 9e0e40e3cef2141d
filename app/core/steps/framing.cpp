#include "core/steps/framing.h"

#include "core/steps/step_edits.h"

namespace texelview {

using namespace texel;

namespace {

/// Its place in a framing, from 0; empty for a step that has none.
std::optional<int> rankOf(const Step& step) {
    switch (step.enabled ? describe(step.kind).tool : ImageTool::None) {
    case ImageTool::QuarterTurns:
        return std::fmod(step.number("degrees"), 90) == 0 ? std::optional(0) : std::nullopt;
    case ImageTool::Horizon: return 1;
    case ImageTool::Rectangle:
    case ImageTool::Shape: return 2;
    case ImageTool::None:
    case ImageTool::GreyPoint: break;
    }
    return {};
}

} // namespace

Framing::Framing(io::Recipe recipe, int index, Size source)
    : rest_(std::move(recipe)), first_(index), turn_(makeStep(stepWithTool(ImageTool::QuarterTurns))),
      tilt_(makeStep(stepWithTool(ImageTool::Horizon))) {
    auto& steps = rest_.steps;
    const auto rank = [&](int i) {
        return i >= 0 && i < std::ssize(steps) ? rankOf(steps[i]) : std::nullopt;
    };
    int end = rank(index) ? index + 1 : index;
    while (rank(first_ - 1) && rank(first_ - 1) < rank(first_))
        --first_;
    while (end > first_ && rank(end) > rank(end - 1))
        ++end;
    for (int i = first_; i < end; ++i)
        (rank(i) == 0 ? turn_ : rank(i) == 1 ? tilt_ : crop_.emplace()) = steps[i];
    input_ = sizeBefore(source, steps, first_).value_or(source);
    steps.erase(steps.begin() + first_, steps.begin() + end);
}

Framing Framing::last(const io::Recipe& recipe, Size source) {
    // A later change of size leaves directions as they are, but a flip or a free turn does not.
    for (int i = int(recipe.steps.size()) - 1; i >= 0; --i) {
        const Step& step = recipe.steps[i];
        if (rankOf(step))
            return {recipe, i, source};
        if (step.enabled && describe(step.kind).action == StepAction::Turn)
            break;
    }
    return {recipe, int(recipe.steps.size()), source};
}

std::vector<Step> Framing::turns() const {
    std::vector steps{turn_, tilt_};
    std::erase_if(steps, [](const Step& step) { return step.number("degrees") == 0; });
    return steps;
}

io::Recipe Framing::recipe() const {
    std::vector<Step> steps = turns();
    if (crop_)
        steps.push_back(*crop_);
    io::Recipe whole = rest_;
    whole.steps.insert(whole.steps.begin() + first_, steps.begin(), steps.end());
    return whole;
}

int Framing::stepsBeforeCrop() const {
    return first_ + int(turns().size());
}

Size Framing::canvas() const {
    return resultSize(input_, turns());
}

Rect Framing::rectangle() const {
    const Size whole = canvas();
    if (!crop_)
        return Rect::of(whole);
    if (describe(crop_->kind).tool == ImageTool::Rectangle)
        return rectangleOf(stepFittedTo(*crop_, whole));
    const Size size = resultSize(whole, {&*crop_, 1});
    return {(whole.width - size.width) / 2, (whole.height - size.height) / 2, size.width, size.height};
}

void Framing::setRectangle(Rect rectangle) {
    crop_ = withRectangle(makeStep(stepWithTool(ImageTool::Rectangle)), rectangle, canvas());
    if (rectangleOf(*crop_) == Rect::of(canvas()))
        crop_.reset();
}

std::optional<QSizeF> Framing::shape() const {
    if (!crop_ || describe(crop_->kind).tool != ImageTool::Shape)
        return {};
    const QSizeF given(crop_->number("width"), crop_->number("height"));
    const Rect box = rectangle();
    return (given.width() - given.height()) * (box.width - box.height) < 0 ? given.transposed() : given;
}

void Framing::setShape(QSizeF shape, bool isFixed) {
    crop_ = makeStep(stepWithTool(ImageTool::Shape), {shape.width(), shape.height(), isFixed ? 0.0 : 1});
}

void Framing::turn(int quarters) {
    for (int left = (quarters % 4 + 4) % 4; left > 0; --left) {
        const Rect box = rectangle();
        const int height = canvas().height;
        const double degrees = std::remainder(turn_.number("degrees") + 90, 360);
        turn_.set("degrees", degrees == -180 ? 180 : degrees + 0.0);
        if (!shape())
            setRectangle({height - box.bottom(), box.x, box.height, box.width});
        else if (crop_->number("orientation") == 0)
            std::swap(crop_->parameters["width"], crop_->parameters["height"]);
    }
}

void Framing::setTilt(double degrees) {
    const Rect box = rectangle();
    const Size before = canvas();
    tilt_.set("degrees", std::round(degrees * 100) / 100 + 0.0);
    if (!crop_ || shape())
        return;
    // The crop keeps its share of the picture.
    const double factor = double(canvas().width) / before.width;
    const auto scaled = [&](int length) { return int(std::lround(length * factor)); };
    setRectangle({scaled(box.x), scaled(box.y), scaled(box.width), scaled(box.height)});
}

void Framing::level(QLineF line) {
    // QLineF counts anticlockwise, so its angle is the clockwise turn that undoes the tilt.
    setTilt(tilt() + std::remainder(line.angle(), 90));
}

Rect dragged(Rect from, Qt::Edges edges, QPoint by, std::optional<double> ratio, Size canvas) {
    struct Side {
        int start, length, canvas, by;
        bool movesStart, movesEnd;

        int wanted() const { return movesStart ? length - by : movesEnd ? length + by : length; }
        int room() const { return movesStart ? start + length : movesEnd ? canvas - start : canvas; }
        int startFor(int next, bool isMoved) const {
            return std::clamp(movesStart ? start + length - next
                              : movesEnd ? start
                              : isMoved  ? start + by
                                         : start + (length - next) / 2,
                              0, canvas - next);
        }
    };
    const Side x{from.x,
                 from.width,
                 canvas.width,
                 by.x(),
                 edges.testFlag(Qt::LeftEdge),
                 edges.testFlag(Qt::RightEdge)};
    const Side y{from.y,
                 from.height,
                 canvas.height,
                 by.y(),
                 edges.testFlag(Qt::TopEdge),
                 edges.testFlag(Qt::BottomEdge)};
    double width = x.wanted();
    double height = y.wanted();
    if (ratio && edges) {
        width = std::max(x.movesStart || x.movesEnd ? width : 0,
                         y.movesStart || y.movesEnd ? height * *ratio : 0);
        width = std::min({width, double(x.room()), y.room() * *ratio});
        height = width / *ratio;
    }
    const Size size{std::max(std::min(int(std::lround(width)), x.room()), 1),
                    std::max(std::min(int(std::lround(height)), y.room()), 1)};
    return {x.startFor(size.width, !edges), y.startFor(size.height, !edges), size.width, size.height};
}

} // namespace texelview
