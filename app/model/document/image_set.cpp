#include "model/document/image_set.h"
#include "core/films/aligner.h"
#include "core/stacks/projection.h"
#include "core/view/looks.h"

#include "base/messages.h"
#include "core/figure/panes.h"
#include "core/pairing/names.h"
#include "core/steps/variants.h"

#include <utility>

namespace texelview {
texel::Surface ImageVersion::currentSurface() const {
    return document && ((!isResult && !document->linesUp()) || document->isCurrent()) ? picture().surface
                                                                                      : texel::Surface{};
}

texel::Surface ImageVersion::surfaceOn(const std::optional<texel::Engine>& engine) const {
    return document && document->engine() == engine ? currentSurface() : texel::Surface{};
}

Subject ImageVersion::subjectOn(const std::optional<texel::Engine>& engine) const {
    if (!document)
        return {};
    // An original that is lined up has been through some of the steps.
    return {document->image(), isResult || document->linedUp() ? document->steps().recipe() : io::Recipe{},
            surfaceOn(engine), document->alignment()};
}

QString ImageVersion::label(bool namesFrame) const {
    QString text = document->name();
    const Frame& image = document->image();
    const bool isFold = isResult && projects(document->steps().recipe());
    if (!image.part.layer.isEmpty())
        text += " · " + image.part.layer;
    else if (io::frameAxesOf(image.info.axes).size() > 1 && namesFrame && !isFold)
        text += " · " + io::placeText(image.info.axes, image.part.frame);
    else if (image.part.frame > 1 && namesFrame && !isFold)
        text = Text::tr("%1 · frame %2").arg(text, QString::number(image.part.frame));
    if (image.part.update != 0)
        text = Text::tr("%1 · update %2").arg(text, QString::number(image.part.update));
    if (!isResult && document->linedUp())
        text = Text::tr("%1 (original, lined up)").arg(text);
    else if (!isResult && document->hasActiveSteps())
        text = Text::tr("%1 (original)").arg(text);
    else if (!document->label().isEmpty())
        text = document->label();
    else if (isResult && document->hasActiveSteps() && !document->distinction().isEmpty())
        text = document->distinction();
    else if (document->hasActiveSteps())
        text = Text::tr("%1 (result)").arg(text);
    if (!document->isReadable() || document->lastSeenOnDisk() == document->image().revision)
        return text;
    return (document->lastSeenOnDisk() == Revision{} ? Text::tr("%1, deleted")
                                                     : Text::tr("%1, since changed"))
        .arg(text);
}

ImageRequest ImageVersion::request() const {
    const Frame& image = document->image();
    return {.path = image.path,
            .recipe = isResult ? document->steps().recipe() : io::Recipe{},
            .part = image.part,
            .source = image.path.isEmpty() ? image.source : nullptr,
            .label = isResult || !document->hasActiveSteps() ? document->label() : QString(),
            .alignment = document->alignment()};
}

Document* ImageSet::leader() const {
    Document* reference = side(0).document;
    return current_ && reference && areFilms(reference->image().info, current_->image().info) &&
                   reference->image().info.frameCount > 1 && reference->path() != current_->path()
               ? reference
               : current_;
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
    std::vector<ImageRequest> requests;
    const std::vector<Document*> shown = pictures();
    requests.reserve(shown.size());
    for (Document* document : shown)
        requests.push_back(ImageVersion{document}.request());
    std::vector<ImageVersion> others;
    for (int i = 0; i < std::ssize(shown); ++i) {
        if (addsOriginal(requests, i, sides_[0].request()))
            others.push_back({shown[i], false});
        if (const ImageVersion result{shown[i], true}; !result.showsSameAs(sides_[0]))
            others.push_back(result);
    }
    return others;
}

QStringList ImageSet::methodNames(const QString& referenceLabel) const {
    std::vector panes{sides_[0].request()};
    if (!sides_[0].isResult && sides_[0].document->hasActiveSteps())
        panes[0].label = referenceLabel;
    std::ranges::transform(candidates(), std::back_inserter(panes), &ImageVersion::request);
    return labelsOf(panes);
}

Document* ImageSet::find(const Path& path) const {
    const auto found =
        std::ranges::find_if(documents_, [&](const auto& each) { return isSameFile(path, each->path()); });
    return found == documents_.end() ? nullptr : found->get();
}

SavedComparison ImageSet::snapshot(const ViewState& view) const {
    SavedComparison saved{.current = indexOf(current()), .view = view};
    saved.view.marker.reset();
    saved.view.margin = 0;
    for (const auto& [path, history] : parked_)
        if (!history.now().steps.empty())
            saved.parked.push_back({path, history.now()});
    saved.view.plotted.reset();
    for (const Document* document : all()) {
        const auto unless = [](const ValueSettings& look, const ValueSettings& usual) {
            return look == usual ? std::nullopt : std::optional(look);
        };
        saved.images.push_back({document->path(),
                                document->steps().recipe(),
                                document->image().part,
                                {},
                                document->label(),
                                unless(document->look(), usualLookOf(document->image())),
                                unless(document->look(false), document->look()),
                                document->overlay()});
    }
    for (const int i : {0, 1})
        saved.sides[i] = {indexOf(side(i).document), side(i).isResult};
    return saved;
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

Document& ImageSet::add(Frame image, io::Recipe recipe, const std::optional<OverlayStyle>& overlay) {
    Document& document =
        *documents_.emplace_back(std::make_unique<Document>(std::move(image), std::move(recipe)));
    if (auto waiting = document.steps().steps().empty() ? parked_.extract(document.path())
                                                        : decltype(parked_)::node_type())
        document.steps().exchange(std::move(waiting.mapped()));
    document.setOverlay(overlay);
    include({&document});
    document.setEngine(engine_);
    connect(&document, &Document::fileReplaced, this, &ImageSet::fileReplaced);
    connect(&document, &Document::fileRewritten, this, &ImageSet::fileRewritten);
    connect(&document, &Document::lookChanged, this, &ImageSet::looksChanged);
    connect(&document, &Document::imageChanged, this, [this, &document] {
        distinguishNames();
        lineUpSides();
        for (Document* other : all())
            other->followSecondImage(*document.image().source);
        emit imageChanged();
    });
    connect(&document.steps(), &StepStack::changed, this,
            [this, &document, folds = projects(document.steps().recipe())]() mutable {
                const bool foldedBefore = std::exchange(folds, projects(document.steps().recipe()));
                if (folds != foldedBefore && pictures() == std::vector{&document}) {
                    chooseSides();
                    emit sidesChanged();
                }
                distinguishNames();
                emit stepsChanged();
            });
    connect(&document, &Document::resultChanged, this, &ImageSet::resultChanged);
    connect(&document, &Document::failed, this, &ImageSet::failed);
    connect(&document, &Document::failureIsPast, this, &ImageSet::failureIsPast);

    const Document* currentBefore = current_;
    const auto sidesBefore = sides_;
    const std::vector<Document*> shown = pictures();
    if (shown.size() == 1 && shown[0] == &document)
        current_ = &document;
    // A variant joins its source, whose original stays the reference.
    if (shown.size() == 2 && shown[1] == &document && shown[0]->image().source == document.image().source)
        sides_ = {ImageVersion{shown[0], false}, ImageVersion{&document, true}};
    else if (shown.size() <= 2 && !isOverlay(&document))
        chooseSides();
    emit added(document);
    announceList(currentBefore, sidesBefore);
    return document;
}

Document& ImageSet::addVariant(const Document& of, io::Recipe recipe) {
    Frame image = of.image();
    if (const texel::Surface& pixels = of.original().surface;
        pixels && of.engine() && placeOf(pixels) == image.info.windows.data)
        image.onEngine = {*of.engine(), pixels};
    Document& variant = add(std::move(image), std::move(recipe));
    variant.setLook(of.look());
    return variant;
}

void ImageSet::remove(const Document* document) {
    const int index = indexOf(document);
    // Alive until everyone has heard that it is gone.
    const std::unique_ptr<Document> removed = std::move(documents_.at(index));
    documents_.erase(documents_.begin() + index);
    const Document* currentBefore = current_;
    const auto sidesBefore = sides_;
    // Browsing may come back to it.
    const auto isBeside = [&](const auto& other) {
        return other->path().folder() == removed->path().folder();
    };
    const auto isIt = [&](const auto& other) { return other->path() == removed->path(); };
    if (!removed->path().isEmpty() && !removed->steps().steps().empty() &&
        std::ranges::any_of(documents_, isBeside) && std::ranges::none_of(documents_, isIt))
        parked_[removed->path()] = removed->steps().history();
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
    if (document == current_)
        return;
    current_ = document;
    emit currentChanged();
}

void ImageSet::setSide(int index, ImageVersion side) {
    if (isOverlay(side.document))
        setOverlay(*side.document, {});
    sides_.at(index) = side;
    lineUpSides();
    emit sidesChanged();
}

void ImageSet::swapSides() {
    std::swap(sides_[0], sides_[1]);
    emit sidesChanged();
}

void ImageSet::distinguishNames() {
    Paths files;
    std::map<const Source*, std::vector<Document*>> variants;
    for (Document* document : all()) {
        if (!document->path().isEmpty())
            files << document->path();
        variants[document->image().source.get()].push_back(document);
    }
    for (Document* document : all())
        document->setName(nameAmong(document->path(), files));
    for (const auto& [source, group] : variants) {
        std::vector<io::Recipe> recipes(group.size());
        std::ranges::transform(group, recipes.begin(),
                               [](const Document* each) { return each->steps().recipe(); });
        const QStringList distinctions = group.size() > 1 ? distinctionsOf(recipes) : QStringList();
        for (int i = 0; Document * document : group)
            document->setDistinction(distinctions.value(i++));
    }
}

void ImageSet::lineUpSides() {
    const auto windowsOf = [](const Document* document) { return document->image().info.windows; };
    std::vector<texel::Windows> windows;
    if (count() > 0 && windowsOf(sides_[0].document).sharesDisplayWith(windowsOf(sides_[1].document))) {
        windows.push_back(windowsOf(sides_[0].document));
        std::ranges::transform(all(), std::back_inserter(windows), windowsOf);
    }
    canvas_ = sharedCanvas(windows);
    for (Document* document : all())
        document->setCanvas(canvas_ && windowsOf(document).sharesDisplayWith(windows[0]) ? canvas_
                                                                                         : std::nullopt);
}

void ImageSet::chooseSides() {
    const std::vector<Document*> shown = pictures();
    // A slice is no original of a projection.
    if (shown.empty())
        sides_ = {};
    else
        sides_ = {ImageVersion{shown[0], shown.size() > 1 || projects(shown[0]->steps().recipe())},
                  ImageVersion{shown[shown.size() > 1 ? 1 : 0], true}};
}

} // namespace texelview
