#include "model/image_set.h"

#include <QCoreApplication>

#include <utility>

namespace texelview {

texel::Surface Side::currentSurface() const {
    return document && (!isResult || document->isCurrent()) ? picture().surface : texel::Surface{};
}

QString Side::label() const {
    if (!isResult)
        return QCoreApplication::translate("Side", "%1 (original)").arg(document->name());
    return document->hasActiveSteps()
               ? QCoreApplication::translate("Side", "%1 (result)").arg(document->name())
               : document->name();
}

int ImageSet::indexOf(const Document* document) const {
    return int(std::ranges::find(documents_, document, &std::unique_ptr<Document>::get) - documents_.begin());
}

std::vector<Document*> ImageSet::all() const {
    std::vector<Document*> documents(documents_.size());
    std::ranges::transform(documents_, documents.begin(), &std::unique_ptr<Document>::get);
    return documents;
}

Document& ImageSet::add(LoadedImage image, io::Recipe recipe) {
    Document& document =
        *documents_.emplace_back(std::make_unique<Document>(std::move(image), std::move(recipe)));
    if (count() == 1)
        current_ = &document;
    if (count() <= 2)
        chooseSides();
    emit added(&document);
    emit changed();
    return document;
}

void ImageSet::remove(const Document* document) {
    const int index = indexOf(document);
    // Alive until everyone has heard that it is gone.
    const std::unique_ptr<Document> removed = std::move(documents_.at(index));
    documents_.erase(documents_.begin() + index);
    if (current_ == document)
        current_ = documents_.empty() ? nullptr : &at(std::min(index, count() - 1));
    if (sides_[0].document == document || sides_[1].document == document)
        chooseSides();
    emit changed();
}

void ImageSet::clear() {
    while (current_)
        remove(documents_.back().get());
}

void ImageSet::setCurrent(Document* document) {
    if (std::exchange(current_, document) != document)
        emit changed();
}

void ImageSet::setSide(int index, Side side) {
    sides_.at(index) = side;
    emit changed();
}

void ImageSet::swapSides() {
    std::swap(sides_[0], sides_[1]);
    emit changed();
}

void ImageSet::chooseSides() {
    if (documents_.empty())
        sides_ = {};
    else
        sides_ = {Side{&at(0), count() > 1}, Side{&at(count() > 1 ? 1 : 0), true}};
}

} // namespace texelview
