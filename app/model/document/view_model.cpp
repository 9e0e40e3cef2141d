#include "model/document/view_model.h"
#include "core/stacks/projection.h"
#include "core/view/looks.h"

namespace texelview {

ViewModel::ViewModel(const ImageSet& images) : images_(images) {
    connectAll(
        this, [this] { setState(state_); }, images, &ImageSet::listChanged, &ImageSet::stepsChanged);
    connect(&images, &ImageSet::sidesChanged, this, [this] {
        const texel::MapKind usual = images_.count() > 0 ? usualMapOf(images_.side(0).document->image(),
                                                                      images_.side(1).document->image())
                                                         : texel::MapKind::Absolute;
        if (std::exchange(usualMap_, usual) == state_.map)
            set(&ViewState::map, usual);
    });
    flickerTimer_.setInterval(500);
    connect(&flickerTimer_, &QTimer::timeout, this,
            [this] { set(&ViewState::flickerShowsB, !state_.flickerShowsB); });
}

ViewMode ViewModel::naturalMode() const {
    const std::vector<Document*> shown = images_.pictures();
    if (shown.size() > 2)
        return ViewMode::Grid;
    // Two variants of one source come with their original.
    if (shown.size() == 2 && shown[0]->image().source == shown[1]->image().source &&
        shown[0]->steps().recipe() != shown[1]->steps().recipe())
        return ViewMode::Grid;
    const Document* current = images_.currentPicture();
    const bool hasSteps =
        current && !current->steps().steps().empty() && !projects(current->steps().recipe());
    return shown.size() == 2 || hasSteps ? ViewMode::SideBySide : ViewMode::Single;
}

void ViewModel::setState(ViewState next) {
    if (!modeIsChosen_)
        next.mode = naturalMode();
    if (next == state_)
        return;
    const bool isAnotherMode = next.mode != state_.mode;
    state_ = next;
    if (state_.mode != ViewMode::Flicker)
        flickerTimer_.stop();
    emit changed();
    if (isAnotherMode)
        emit modeChanged();
}

void ViewModel::chooseMode(ViewMode mode) {
    modeIsChosen_ = true;
    set(&ViewState::mode, mode);
}

void ViewModel::forgetModeIfAlone() {
    modeIsChosen_ &= images_.pictures().size() != 1 || images_.hasPair();
    setState(state_);
}

void ViewModel::beginEditing(int margin) {
    chosenBeforeEditing_ = modeIsChosen_ ? std::optional(state_.mode) : std::nullopt;
    modeIsChosen_ = true;
    ViewState next = state_;
    next.mode = ViewMode::Single;
    next.zoom.reset();
    next.margin = margin;
    setState(next);
}

void ViewModel::endEditing() {
    ViewState next = state_;
    next.margin = 0;
    if (next.mode == ViewMode::Single) {
        modeIsChosen_ = chosenBeforeEditing_.has_value();
        next.mode = chosenBeforeEditing_.value_or(next.mode);
    }
    setState(next);
}

void ViewModel::setFlickerTimer(bool running) {
    chooseMode(ViewMode::Flicker);
    if (running)
        flickerTimer_.start();
    else
        flickerTimer_.stop();
    emit changed();
}

void ViewModel::setDisplaySpace(const texel::ColorSpace& space) {
    display_ = space;
    emit changed();
}

texel::Look ViewModel::look() const {
    if (state_.showsMaps())
        return {.display = display_};
    return {.exposure = state_.exposure, .channel = state_.channel, .display = display_};
}

void ViewModel::setCursor(std::optional<QPointF> cursor, int pane) {
    cursor_ = cursor;
    pane_ = pane;
    emit cursorMoved();
}

} // namespace texelview
