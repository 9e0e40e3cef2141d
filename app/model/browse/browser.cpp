#include "model/browse/browser.h"

#include "io/folder.h"

#include <QScopedValueRollback>
#include <QSet>

namespace texelview {
namespace {

/// The same file opened twice under the same steps is two images, of which one can stay as the reference.
bool isVariantOf(const Document& document, const Document& leader) {
    return &document == &leader || (document.image().source == leader.image().source &&
                                    document.steps().recipe() != leader.steps().recipe());
}

Paths pathsOf(const QList<QPointer<Document>>& documents) {
    Paths paths;
    for (const Document* document : documents)
        paths << (document ? document->path() : Path());
    return paths;
}

Paths foldersOf(const QList<QPointer<Document>>& documents) {
    Paths folders = pathsOf(documents);
    for (Path& path : folders)
        path = path.isEmpty() ? path : path.folder();
    return folders;
}

} // namespace

Browser::Browser(ImageSet& images, ViewModel& viewModel, Stage& stage, Notifier& notifier, Opener& opener)
    : images_(images), viewModel_(viewModel), notifier_(notifier), opener_(opener), ahead_(stage) {
    include({&listSoon_, &lister_});
    connect(&images, &ImageSet::kernelRenewed, this, [this](const io::KernelFile& kernel) {
        if (carried_) {
            kernel.renew(carried_->first.recipe);
            kernel.renew(carried_->second);
        }
    });
    connectAll(this, &Browser::regroup, images, &ImageSet::listChanged, &ImageSet::sidesChanged);
    connect(&images, &ImageSet::currentChanged, this, &Browser::followCurrent);
    connect(&images, &ImageSet::fileReplaced, this, &Browser::followFile);
    // Its folder may have been deleted and made again, which ends the watch on it.
    connect(&images, &ImageSet::fileRewritten, &listSoon_, &Delay::start);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, &relist_, &Delay::start);
    connect(&opener, &Opener::changed, this, &Browser::readAhead);
    // Steps that were carried along would hide each file's own.
    connect(&opener, &Opener::stepsParked, this, [this] { carriesSteps_ = false; });
    connect(this, &Activity::ended, this, &Browser::moved);
}

QList<QPointer<Document>> Browser::candidates() const {
    Document* current = images_.current();
    if (!current || !walksInStep)
        return current ? QList<QPointer<Document>>{current} : QList<QPointer<Document>>();
    QList<QPointer<Document>> found;
    std::vector<Document*> all = images_.all();
    std::erase_if(all, [](const Document* each) { return each->path().isEmpty(); });
    all.insert(all.begin(), {images_.side(0).document, current});
    for (Document* document : all)
        if (std::ranges::none_of(found, [&](const Document* other) {
                return other->image().source == document->image().source;
            }))
            found << (document->image().source == current->image().source && !isVariantOf(*current, *document)
                          ? current
                          : document);
    // Which of the others is being edited must not change the tracks' order.
    std::sort(found.begin() + 1, found.end(),
              [&](const Document* a, const Document* b) { return images_.indexOf(a) < images_.indexOf(b); });
    return found;
}

const Listing::Track* Browser::trackOf(const Document* document) const {
    for (int i = 0; document && i < std::min<qsizetype>(leaders_.size(), std::ssize(listing_.tracks)); ++i)
        if (leaders_[i] && isVariantOf(*document, *leaders_[i]))
            return &listing_.tracks[i];
    return nullptr;
}

bool Browser::regroup() {
    const QList<QPointer<Document>> documents = candidates();
    if (isArriving_ || (documents == candidates_ && foldersOf(documents) == folders_))
        return false;
    startOver();
    return true;
}

void Browser::startOver() {
    candidates_ = candidates();
    folders_ = foldersOf(candidates_);
    leaders_.clear();
    listing_ = {};
    hasFrameFiles_ = false;
    locate();
    emit listed();
    lister_.cancel();
    listSoon_.start();
}

void Browser::followCurrent() {
    if (regroup())
        return;
    if (!trackOf(images_.current()))
        return startOver();
    locate();
    emit listed();
    emit moved();
}

void Browser::followFile() {
    if (isArriving_ || regroup())
        return;
    if (!opener_.isRunning() || position_ < 0)
        locate();
    emit moved();
}

void Browser::locate() {
    const Listing::Track* track = trackOf(images_.current());
    paths_ = track ? track->paths : Paths();
    position_ = int(paths_.indexOf(currentPath()));
}

void Browser::fillGaps() {
    if (leaders_.isEmpty() || !leaders_[0] || opener_.isRunning() || isPlaying_)
        return;
    std::vector<Move> moves = movesTo(int(listing_.tracks[0].paths.indexOf(leaders_[0]->path())));
    std::erase_if(moves, [](const Move& move) {
        return move.document->path().exists() || move.document->isReadable() || !move.request.path.exists();
    });
    std::vector<ImageRequest> requests(moves.size());
    std::ranges::transform(moves, requests.begin(), &Move::request);
    if (!moves.empty())
        opener_.browse(requests, [this, moves](const auto& images) {
            show(moves, images);
            locate();
        });
}

void Browser::list() {
    if (!watcher_.directories().isEmpty())
        watcher_.removePaths(watcher_.directories());
    for (const Path& folder : QSet(folders_.begin(), folders_.end()))
        if (!folder.isEmpty())
            watcher_.addPath(folder.stored());
    const bool isDecided = !leaders_.isEmpty();
    const QList<QPointer<Document>> documents = isDecided ? leaders_ : candidates_;
    const auto current = int(std::ranges::find_if(documents,
                                                  [&](const Document* each) {
                                                      return each && images_.current() &&
                                                             isVariantOf(*images_.current(), *each);
                                                  }) -
                             documents.begin());
    lister_.start([=, this, files = pathsOf(documents)](const JobContext& context) {
        Listing listing = Listing::of(files, isDecided);
        // The image being edited walks alone if it is no counterpart of A.
        if (current < files.size() &&
            std::ranges::count(listing.tracks, current, &Listing::Track::file) == 0) {
            listing = Listing::of({files[current]});
            for (Listing::Track& track : listing.tracks)
                track.file = current;
        }
        const bool areFrames = listing.looksLikeFrames() && listing.hasOneSize();
        context.deliver([this, listing, documents, areFrames]() mutable {
            hasFrameFiles_ = areFrames;
            leaders_.clear();
            for (Listing::Track& track : listing.tracks)
                leaders_ << documents[std::exchange(track.file, int(leaders_.size()))];
            if (listing != listing_) {
                listing_ = listing;
                locate();
                emit listed();
                fillGaps();
                readAhead();
            }
            emit relisted();
        });
    });
}

std::vector<Move> Browser::movesTo(int index) const {
    std::vector<Move> moves;
    for (Document* document : images_.all())
        if (const Listing::Track* track = trackOf(document))
            moves.push_back({document,
                             {track->paths.value(index),
                              {},
                              document->image().part.at(1, document->image().part.layer)}});
    return moves;
}

void Browser::step(int direction) {
    const auto gap = [this] {
        return std::ranges::lower_bound(paths(), io::naturalKey(currentPath()), {}, io::naturalKey) -
               paths().begin();
    };
    int index = position_ >= 0 ? position_ + direction : int(gap()) + std::min(direction, 0);
    // Of a pair, one stays as the reference while the other walks past it.
    if (images_.pictures().size() == 2 && stayingAt(index) && !paths().value(index + direction).isEmpty() &&
        viewModel_.state().mode != ViewMode::Single)
        index += direction;
    else if (images_.pictures().size() == 2 && stayingAt(index) == images_.side(0).document &&
             viewModel_.state().mode != ViewMode::Single)
        return;
    goTo(index);
}

Document* Browser::stayingAt(int index) const {
    for (Document* document : images_.all())
        if (!trackOf(document) && !document->path().isEmpty() && document->path() == paths().value(index))
            return document;
    return nullptr;
}

void Browser::goTo(int index) {
    if (paths().isEmpty())
        return;
    index = std::clamp(index, 0, int(paths().size()) - 1);
    if (index == position_)
        return;
    if (Document* open = stayingAt(index))
        return images_.setCurrent(open);
    direction_ = index > position_ ? 1 : -1;
    position_ = index;
    emit moved();
    notifier_.withdraw();

    const std::vector<Move> moves = movesTo(index);
    std::vector<ImageRequest> requests;
    std::vector<Opened> ready;
    for (const auto& [document, request] : moves) {
        if (const auto image = ahead_.find(request))
            ready.push_back({int(requests.size()), *image});
        requests.push_back(request);
    }
    if (ready.size() == requests.size()) {
        opener_.cancelBrowsing();
        show(moves, ready);
        for (const Opened& each : ready)
            opener_.warnAbout(each.image);
    } else {
        ahead_.cancel();
        opener_.browse(requests, [this, moves](const auto& images) { show(moves, images); });
    }
}

void Browser::arriveAt(int index, const std::vector<Frame>& images) {
    opener_.cancelBrowsing();
    position_ = index;
    std::vector<Opened> ready;
    ready.reserve(images.size());
    for (const Frame& image : images)
        ready.push_back({int(ready.size()), image});
    show(movesTo(index), ready);
}

void Browser::show(const std::vector<Move>& moves, const std::vector<Opened>& images) {
    // Variants are ways to treat any image, so they walk on with their steps.
    const bool hasVariants = moves.size() > std::size_t(leaders_.size());
    if (hasVariants && !walkedWithVariants_ && !carriesSteps())
        images_.leaveCopyOfSteps();
    walkedWithVariants_ = hasVariants;
    bool isSameSize = true;
    {
        // Half way, variants would seem to be images of their own.
        const QScopedValueRollback arriving(isArriving_, true);
        for (const Opened& each : images) {
            const Move& move = moves[each.request];
            if (!move.document)
                continue;
            isSameSize &= move.document->image().info.size == each.image.info.size ||
                          !move.document->isReadable() || !each.image.failure.isEmpty();

            // Among variants and folders that walk in step, a label names the method; alone, it named the
            // file.
            if (leaders_.size() == 1 && moves.size() == 1)
                move.document->setLabel({});
            if (carriesSteps() || hasVariants)
                carryStepsTo(*move.document, each.image);
            else
                images_.changeWithOwnSteps(*move.document, each.image);
        }
    }
    followFile();
    closeWhatIsLeftBehind();
    viewModel_.forgetModeIfAlone();
    viewModel_.setState(viewOnArrival(isSameSize));
    emit arrived();
}

void Browser::closeWhatIsLeftBehind() {
    // A mask that stays is another image's, unless they are frames of one scene.
    for (Document* overlay : images_.overlays()) {
        if (OverlayStyle style = *overlay->overlay(); !trackOf(overlay) && !isSequence()) {
            style.isShown = false;
            overlay->setOverlay(style);
        }
    }
    for (const auto& [document, path] : std::exchange(ties_, {})) {
        if (document && images_.find(path))
            ties_.emplace_back(document, path);
        else if (document)
            images_.remove(document);
    }
}

ViewState Browser::viewOnArrival(bool isSameSize) const {
    ViewState view = viewModel_.state();
    view.marker.reset();
    if (!isSameSize && !keepsZoom && !isPlaying_)
        view.zoom.reset();
    return view;
}

void Browser::frameWasShown(texel::Size size, const texel::Look& look) {
    screen_ = {size, look};
    readAhead();
}

void Browser::setPlaying(bool isPlaying) {
    isPlaying_ = isPlaying;
    if (!isPlaying)
        readAhead();
    else
        ahead_.cancel();
}

void Browser::readAhead() {
    if (!screen_ || isPlaying_ || opener_.isRunning())
        return;
    ReadAhead::Forecast forecast{
        .view = viewOnArrival(true), .frameSize = screen_->first, .look = screen_->second};
    for (const int offset : {direction_, -direction_, 2 * direction_}) {
        const int index = position_ + offset;
        if (position_ < 0 || index < 0 || index >= paths().size())
            continue;
        forecast.documents.clear();
        std::vector<ImageRequest>& place = forecast.places.emplace_back();
        for (const auto& [document, request] : movesTo(index)) {
            forecast.documents.push_back(document);
            place.push_back(request);
        }
    }
    ahead_.prepare(forecast);
}

} // namespace texelview
