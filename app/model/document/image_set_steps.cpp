#include "model/document/image_set.h"

namespace texelview {

// The part of ImageSet that keeps the steps of each file, open or not.

void ImageSet::changeWithOwnSteps(Document& document, const Frame& image) {
    const Path left = document.path();
    const auto waiting = parked_.extract(image.path);
    document.setImage(image);
    StepStack::History steps = document.steps().exchange(waiting ? waiting.mapped() : StepStack::History{});
    // Steps that were carried here lie over the file's own, to which Undo leads back.
    if (const auto own = parked_.find(left); own != parked_.end()) {
        if (own->second.now() != steps.now())
            own->second.add(steps.now());
        emit stepsChanged();
    } else if (steps.recipes.size() > 1 || !steps.now().steps.empty()) {
        parked_[left] = std::move(steps);
        emit stepsChanged();
    }
}

Document* ImageSet::editing(const Path& path) const {
    if (current_ && current_->path() == path)
        return current_;
    const auto found = std::ranges::find(documents_, path, [](const auto& each) { return each->path(); });
    return found == documents_.end() ? nullptr : found->get();
}

std::map<Path, io::Recipe> ImageSet::stepsByFile() const {
    std::map<Path, io::Recipe> recipes;
    for (const auto& [path, history] : parked_)
        recipes[path] = history.now();
    for (const auto& document : documents_)
        recipes[document->path()] = editing(document->path())->steps().recipe();
    std::erase_if(recipes,
                  [](const auto& entry) { return entry.first.isEmpty() || entry.second.steps.empty(); });
    return recipes;
}

bool ImageSet::isEdited(const Path& path) const {
    if (const Document* open = editing(path))
        return open->hasActiveSteps();
    const auto found = parked_.find(path);
    return found != parked_.end() && found->second.now().hasActiveSteps();
}

void ImageSet::giveSteps(const std::map<Path, io::Recipe>& recipes) {
    for (const auto& [path, recipe] : recipes) {
        if (Document* open = editing(path))
            open->steps().set(recipe);
        else
            parked_[path].add(recipe);
    }
    emit stepsChanged();
}

void ImageSet::leaveCopyOfSteps() {
    if (current_ && !current_->path().isEmpty() && !current_->steps().steps().empty())
        parked_[current_->path()] = current_->steps().history();
}

void ImageSet::park(const Path& path, const io::Recipe& recipe) {
    parked_[path] = {{recipe}};
    emit stepsChanged();
}

void ImageSet::moveParkedSteps(const Path& from, const Path& to) {
    if (auto steps = parked_.extract(from))
        parked_[to] = std::move(steps.mapped());
}

void ImageSet::renewKernel(const io::KernelFile& kernel) {
    emit kernelRenewed(kernel);
    bool hasParkedChanged = false;
    for (auto& [path, history] : parked_)
        hasParkedChanged |= history.renew(kernel);
    for (const auto& document : documents_)
        document->steps().renew(kernel);
    if (hasParkedChanged)
        emit stepsChanged();
}

void ImageSet::allowKernel(const Path& path) {
    io::allowKernel(path);
    emit stepsChanged();
}

} // namespace texelview
