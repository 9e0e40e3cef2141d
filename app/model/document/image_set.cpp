#include "model/document/image_set.h"

#include "base/messages.h"
#include "model/compare/canvas.h"
#include "model/document/variants.h"

#include <QCoreApplication>

#include <utility>

namespace texelview {
namespace {

ExrWindows windowsOf(const Document& document) {
    return ExrWindows::of(document.image().file);
}

} // namespace

texel::Surface ImageVersion::currentSurface() const {
    return document && ((!isResult && !document->linesUp()) || document->isCurrent()) ? picture().surface
                                                                                      : texel::Surface{};
}

texel::Surface ImageVersion::surfaceOn(const std::optional<texel::Engine>& engine) const {
    return document && document->engine() == engine ? currentSurface() : texel::Surface{};
}

QString ImageVersion::label() const {
    QString text = document->name();
    if (const LoadedImage& image = document->image(); !image.layer.isEmpty())
        text += " · " + image.layer;
    else if (image.frame > 1)
        text = QCoreApplication::translate("Side", "%1 · frame %2").arg(text, QString::number(image.frame));
    if (!isResult && document->linedUp())
        text = QCoreApplication::translate("Side", "%1 (original, lined up)").arg(text);
    else if (!isResult && document->hasActiveSteps())
        text = QCoreApplication::translate("Side", "%1 (original)").arg(text);
    else if (!document->label().isEmpty())
        text = document->label();
    else if (isResult && document->hasActiveSteps() && !document->distinction().isEmpty())
        text = document->distinction();
    else if (document->hasActiveSteps())
        text = QCoreApplication::translate("Side", "%1 (result)").arg(text);
    if (!document->isReadable() || document->lastSeenOnDisk() == document->image().stamp)
        return text;
    return (document->lastSeenOnDisk() == FileStamp{}
                ? QCoreApplication::translate("Side", "%1, deleted")
                : QCoreApplication::translate("Side", "%1, since changed"))
        .arg(text);
}

int ImageSet::indexOf(const Document* document) const {
    return int(std::ranges::find(documents_, document, &std::unique_ptr<Document>::get) - documents_.begin());
}

std::vector<Document*> ImageSet::all() const {
    std::vector<Document*> documents(documents_.size());
    std::ranges::transform(documents_, documents.begin(), &std::unique_ptr<Document>::get);
    return documents;
}

std::vector<ImageVersion> ImageSet::candidates() const {
    std::vector<ImageVersion> others;
    for (const auto& document : documents_)
        if (const ImageVersion result{document.get(), true}; !result.showsSameAs(sides_[0]))
            others.push_back(result);
    return others;
}

Document* ImageSet::find(const Path& path) const {
    const auto found =
        std::ranges::find_if(documents_, [&](const auto& each) { return isSameFile(path, each->path()); });
    return found == documents_.end() ? nullptr : found->get();
}

Paths ImageSet::filesRead() const {
    Paths files;
    for (const auto& document : documents_)
        files << document->path() << io::filesOf(document->steps().recipe());
    return files;
}

void ImageSet::checkNotRead(const Path& output, const Paths& except) const {
    const auto uses = [&](const Paths& paths) {
        return std::ranges::count_if(paths, [&](const Path& path) { return isSameFile(path, output); });
    };
    if (uses(filesRead()) > uses(except))
        refuse(
            tr("%1 is open, and an open file is never written to. Choose another name.").arg(output.shown()));
}

Document& ImageSet::add(LoadedImage image, io::Recipe recipe) {
    Document& document =
        *documents_.emplace_back(std::make_unique<Document>(std::move(image), std::move(recipe)));
    document.setEngine(engine_);
    connect(&document, &Document::imageChanged, this, [this] {
        distinguishNames();
        lineUpSides();
        emit imageChanged();
    });
    connect(&document.steps(), &StepStack::changed, this, [this] {
        distinguishNames();
        emit stepsChanged();
    });
    connect(&document, &Document::resultChanged, this, &ImageSet::resultChanged);
    connect(&document, &Document::failed, this, &ImageSet::failed);
    connect(&document, &Document::failureIsPast, this, &ImageSet::failureIsPast);

    const Document* currentBefore = current_;
    const auto sidesBefore = sides_;
    if (count() == 1)
        current_ = &document;
    // A variant joins its source, whose original stays the reference.
    if (count() == 2 && at(0).image().source == document.image().source)
        sides_ = {ImageVersion{&at(0), false}, ImageVersion{&document, true}};
    else if (count() <= 2)
        chooseSides();
    announceList(currentBefore, sidesBefore);
    return document;
}

Document& ImageSet::addVariant(const Document& of, io::Recipe recipe) {
    LoadedImage image = of.image();
    if (const texel::Surface& pixels = of.original().surface;
        pixels && of.engine() && pixels.size() == image.file.image.size())
        image.uploaded = {*of.engine(), pixels};
    return add(std::move(image), std::move(recipe));
}

void ImageSet::changeWithOwnSteps(Document& document, const LoadedImage& image) {
    const Path left = document.path();
    const auto waiting = parked_.extract(image.path);
    document.setImage(image);
    StepStack::History steps = document.steps().exchange(waiting ? waiting.mapped() : StepStack::History{});
    if (steps.recipes.size() > 1 || !steps.now().steps.empty()) {
        parked_[left] = std::move(steps);
        emit stepsChanged();
    }
}

std::map<Path, io::Recipe> ImageSet::parkedSteps() const {
    std::map<Path, io::Recipe> recipes;
    for (const auto& [path, history] : parked_)
        if (!history.now().steps.empty())
            recipes[path] = history.now();
    return recipes;
}

void ImageSet::park(const Path& path, const io::Recipe& recipe) {
    parked_[path] = {{recipe}};
    emit stepsChanged();
}

void ImageSet::moveParkedSteps(const Path& from, const Path& to) {
    if (auto steps = parked_.extract(from))
        parked_[to] = std::move(steps.mapped());
}

void ImageSet::remove(const Document* document) {
    const int index = indexOf(document);
    // Alive until everyone has heard that it is gone.
    const std::unique_ptr<Document> removed = std::move(documents_.at(index));
    documents_.erase(documents_.begin() + index);
    const Document* currentBefore = current_;
    const auto sidesBefore = sides_;
    if (documents_.empty())
        parked_.clear();
    if (current_ == document)
        current_ = documents_.empty() ? nullptr : &at(std::min(index, count() - 1));
    if (sides_[0].document == document || sides_[1].document == document)
        chooseSides();
    announceList(currentBefore, sidesBefore);
}

void ImageSet::announceList(const Document* currentBefore, const std::array<ImageVersion, 2>& sidesBefore) {
    distinguishNames();
    lineUpSides();
    if (sides_ != sidesBefore)
        emit sidesChanged();
    if (current_ != currentBefore)
        emit currentChanged();
    emit listChanged();
}

void ImageSet::setEngine(const std::optional<texel::Engine>& engine) {
    engine_ = engine;
    for (const auto& document : documents_)
        document->setEngine(engine);
}

void ImageSet::clear() {
    while (current_)
        remove(documents_.back().get());
}

void ImageSet::setCurrent(Document* document) {
    if (std::exchange(current_, document) != document)
        emit currentChanged();
}

void ImageSet::setSide(int index, ImageVersion side) {
    sides_.at(index) = side;
    lineUpSides();
    emit sidesChanged();
}

void ImageSet::swapSides() {
    std::swap(sides_[0], sides_[1]);
    emit sidesChanged();
}

void ImageSet::distinguishNames() {
    const auto tail = [](const Document& document, int folders) {
        return document.path().shown().section('/', -1 - folders).section('.', 0, -2);
    };
    for (const auto& document : documents_) {
        int folders = 0;
        const auto isAlike = [&](const auto& other) {
            return other->path().folder() != document->path().folder() &&
                   tail(*other, folders) == tail(*document, folders);
        };
        while (folders < std::ranges::count(document->path().bytes(), '/') &&
               std::ranges::any_of(documents_, isAlike))
            ++folders;
        document->setFoldersInName(folders);

        std::vector<io::Recipe> recipes;
        int place = 0;
        for (const auto& other : documents_) {
            place = other == document ? int(recipes.size()) : place;
            if (other->image().source == document->image().source)
                recipes.push_back(other->steps().recipe());
        }
        document->setDistinction(recipes.size() > 1 ? distinctionsOf(recipes)[place] : QString());
    }
}

void ImageSet::lineUpSides() {
    const auto [a, b] = std::pair(sides_[0].document, sides_[1].document);
    const bool areLinedUp = a && b && windowsOf(*a).sharesDisplayWith(windowsOf(*b));
    std::vector<ExrWindows> all;
    if (areLinedUp) {
        all.push_back(windowsOf(*a));
        for (const auto& document : documents_)
            all.push_back(windowsOf(*document));
    }
    canvas_ = sharedCanvas(all);
    for (const auto& document : documents_)
        document->setCanvas(canvas_ && windowsOf(*document).sharesDisplayWith(all[0]) ? canvas_
                                                                                      : std::nullopt);
}

std::optional<texel::Rect> ImageSet::partSpannedWith(const ImageVersion& other) const {
    const texel::Surface a =
        canvas_ && other.document && sides_[0].document ? sides_[0].currentSurface() : texel::Surface{};
    return a ? partSpanned(canvas_, windowsOf(*sides_[0].document), windowsOf(*other.document), a.size())
             : std::nullopt;
}

void ImageSet::chooseSides() {
    if (documents_.empty())
        sides_ = {};
    else
        sides_ = {ImageVersion{&at(0), count() > 1}, ImageVersion{&at(count() > 1 ? 1 : 0), true}};
}

} // namespace texelview
