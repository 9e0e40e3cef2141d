#include "model/browser.h"

#include "io/folder.h"

#include <QPointer>

namespace texelview {
namespace {

QString folderOf(const Document* document) {
    return document && !document->path().isEmpty() ? QFileInfo(document->path()).path() : QString();
}

QString stemOf(const QString& path) {
    return path.section('/', -1).section('.', 0, -2);
}

} // namespace

Browser::Browser(Workspace& workspace, Opener& opener) : workspace_(workspace), opener_(opener) {
    connect(&workspace, &Workspace::changed, this, &Browser::follow);
    relist_.setSingleShot(true);
    connect(&relist_, &QTimer::timeout, this, &Browser::list);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!relist_.isActive())
            relist_.start(400);
    });
    connect(&lister_, &LatestJob::becameIdle, this, &Browser::moved);
}

Document* Browser::partner() const {
    const ImageSet& images = workspace_.images();
    Document* a = images.side(0).document;
    Document* b = images.side(1).document;
    Document* other = images.current() == a ? b : images.current() == b ? a : nullptr;
    return folderOf(other) != folderOf(images.current()) && !folderOf(other).isEmpty() ? other : nullptr;
}

void Browser::follow() {
    const Document* current = workspace_.images().current();
    const std::array folders{folderOf(current), folderOf(partner())};
    const QString path = current ? current->path() : QString();
    if (std::exchange(folders_, folders) != folders) {
        currentPath_ = path;
        listings_ = {};
        position_ = -1;
        emit listed();
        list();
    } else if (std::exchange(currentPath_, path) != path) {
        if (!opener_.isBusy() || position_ < 0)
            position_ = int(paths().indexOf(path));
        emit moved();
    }
}

void Browser::list() {
    if (!watcher_.directories().isEmpty())
        watcher_.removePaths(watcher_.directories());
    for (const QString& folder : folders_)
        if (!folder.isEmpty())
            watcher_.addPath(folder);
    lister_.start([this, folders = folders_](const LatestJob::Context& context) {
        std::array<Listing, 2> listings;
        for (const int i : {0, 1}) {
            const QDir folder(listings[i].folder = folders[i]);
            for (const QString& name : folders[i].isEmpty() ? QStringList() : io::imagesIn(folders[i])) {
                listings[i].byStem[stemOf(name)] = int(listings[i].paths.size());
                listings[i].paths << folder.filePath(name);
            }
        }
        listings[1].sharesNames = std::ranges::any_of(listings[1].byStem.keys(), [&](const QString& stem) {
            return listings[0].byStem.contains(stem);
        });
        context.deliver([this, listings] {
            const bool isNew = listings[0].paths != paths();
            listings_ = listings;
            if (!isNew)
                return;
            position_ = int(paths().indexOf(currentPath_));
            emit listed();
            readAhead();
        });
    });
}

QStringList Browser::pathsAt(int index) const {
    QStringList both{paths().at(index)};
    const Listing& other = listings_[1];
    if (!walksInStep || other.paths.isEmpty())
        return both;
    // Its namesake; or where the folders share no names, such as two runs of numbered frames, its place.
    const int namesake = other.byStem.value(stemOf(both[0]), -1);
    if (const int match = other.sharesNames ? namesake : index; match >= 0 && match < other.paths.size())
        both << other.paths[match];
    return both;
}

void Browser::goTo(int index) {
    if (paths().isEmpty())
        return;
    index = std::clamp(index, 0, int(paths().size()) - 1);
    if (index == position_)
        return;
    direction_ = index > position_ ? 1 : -1;
    position_ = index;
    emit moved();

    const QStringList wanted = pathsAt(index);
    if (wanted.size() == 1 && walksInStep && partner())
        emit workspace_.notice(
            tr("%1 has no match in %2, whose image stays.").arg(QFileInfo(wanted[0]).fileName(), folders_[1]),
            Severity::Information);
    const std::array<QPointer<Document>, 2> documents{workspace_.images().current(), partner()};
    std::vector<ImageRequest> requests;
    std::vector<Opener::Opened> ready;
    for (int i = 0; i < wanted.size(); ++i) {
        requests.push_back({wanted[i]});
        if (const auto image = cache_.find(wanted[i]))
            ready.push_back({i, *image});
    }
    const auto receive = [this, documents](const std::vector<Opener::Opened>& images) {
        for (const Opener::Opened& each : images)
            if (documents[each.request])
                show(*documents[each.request], each.image);
        readAhead();
    };
    if (ready.size() == requests.size()) {
        opener_.cancel();
        receive(ready);
    } else {
        ahead_.cancel();
        opener_.read(requests, receive);
    }
}

void Browser::show(Document& document, const LoadedImage& image) {
    document.setImage(image);
    if (!keepsSteps)
        document.steps().set({});
    ViewState view = workspace_.view();
    view.marker.reset();
    if (!keepsZoom)
        view.zoom.reset();
    workspace_.setView(view);
}

void Browser::readAhead() {
    QStringList wanted;
    for (const int offset : {direction_, -direction_, 2 * direction_})
        if (const int index = position_ + offset; position_ >= 0 && index >= 0 && index < paths().size())
            wanted << pathsAt(index);
    const auto& engine = workspace_.engines().engine();
    if (!engine)
        return;
    ahead_.start([this, wanted, engine = *engine, size = viewSize_,
                  mode = workspace_.view().mode](const LatestJob::Context& context) {
        for (int i = 0; i < wanted.size() && !context.stop.stop_requested(); ++i) {
            try {
                if (cache_.find(wanted[i]) || !cache_.hasRoomFor(io::readInfo(wanted[i]), i + 2))
                    continue;
                LoadedImage image = loadImage(wanted[i], {.stop = context.stop});
                const texel::Surface surface = engine.upload(image.file.image);
                const std::vector<Subject> subjects(mode == ViewMode::Single ? 1 : 2, {Picture::of(surface)});
                renderView(engine, size, layOut(size, {.mode = mode}, subjects).enginePanes());
                image.uploaded = {engine, surface};
                cache_.add(image);
            } catch (const std::exception&) { // Reported if the user gets there.
            }
        }
    });
}

} // namespace texelview
