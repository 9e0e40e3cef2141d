#include "model/document/step_stack.h"

#include "core/steps/step_edits.h"

namespace texelview {

using texel::Step;

template <typename Edit>
void StepStack::edit(Edit change) {
    io::Recipe next = recipe();
    change(next.steps);
    set(std::move(next));
}

void StepStack::set(io::Recipe next) {
    if (next == recipe() || next.steps.size() > io::mostSteps)
        return;
    if (gesture_ == Gesture::Recorded)
        history_.recipes[history_.position] = std::move(next);
    else
        history_.add(std::move(next));
    if (gesture_ == Gesture::Begun)
        gesture_ = Gesture::Recorded;
    emit changed();
}

void StepStack::add(const Step& step) {
    edit([&](auto& steps) { steps.push_back(step); });
}

void StepStack::replace(int index, const Step& step) {
    edit([&](auto& steps) { steps.at(index) = step; });
}

void StepStack::remove(int index) {
    edit([&](auto& steps) { steps.erase(steps.begin() + index); });
}

void StepStack::move(int from, int to) {
    if (to < 0 || to >= std::ssize(steps()))
        return;
    edit([&](auto& steps) {
        const Step moved = steps.at(from);
        steps.erase(steps.begin() + from);
        steps.insert(steps.begin() + to, moved);
    });
}

void StepStack::reset(int index, texel::Size input) {
    const Step& old = steps().at(index);
    Step fresh = stepToStartWith(old.kind, input);
    if (!old.file().empty())
        fresh.setFile(old.file());
    std::tie(fresh.image, fresh.table, fresh.space, fresh.kernel) =
        std::tie(old.image, old.table, old.space, old.kernel);
    replace(index, fresh);
}

void StepStack::setLight(texel::Light light) {
    set({steps(), light});
}

bool StepStack::History::renew(const io::KernelFile& kernel) {
    const bool isChanged = kernel.renew(recipes[position]);
    for (io::Recipe& each : recipes)
        kernel.renew(each);
    return isChanged;
}

void StepStack::renew(const io::KernelFile& kernel) {
    if (history_.renew(kernel))
        emit changed();
}

void StepStack::beginGesture() {
    gesture_ = Gesture::Begun;
}

void StepStack::endGesture() {
    gesture_ = Gesture::None;
}

void StepStack::undo() {
    if (!canUndo())
        return;
    endGesture();
    --history_.position;
    emit changed();
}

void StepStack::redo() {
    if (!canRedo())
        return;
    endGesture();
    ++history_.position;
    emit changed();
}

StepStack::History StepStack::exchange(History other) {
    endGesture();
    std::swap(history_, other);
    emit changed();
    return other;
}

} // namespace texelview
