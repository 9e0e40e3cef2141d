#include "model/browse/browser.h"

#include "base/connections.h"
#include "io/files/folder.h"

#include <QPointer>

namespace texelview {
namespace {

Path folderOf(const Document* document) {
    return document && !document->path().isEmpty() ? document->path().folder() : Path();
}

} // namespace

Listing Listing::of(const Path& folder, const Path& partnerFolder) {
    Listing listing;
    const Paths names = folder.isEmpty() ? Paths() : io::imagesIn(folder);
    if (partnerFolder.isEmpty()) {
        for (const Path& name : names)
            listing.paths << folder / name;
        return listing;
    }
    const Paths others = io::imagesIn(partnerFolder);
    std::vector<io::NamePair> pairs = io::pairByName(names, others);
    if (std::ssize(pairs) == names.size() + others.size()) {
        pairs.clear();
        for (qsizetype i = 0; i < std::max(names.size(), others.size()); ++i)
            pairs.push_back({names.value(i), others.value(i)});
    }
    for (const auto& [name, other] : pairs) {
        listing.paths << folder / (name.isEmpty() ? other : name);
        listing.partners << partnerFolder / (other.isEmpty() ? name : other);
    }
    return listing;
}

Paths firstImages(const Paths& paths, const Path& open) {
    Paths files;
    for (const Path& path : paths)
        files << io::expandFolders({path}).first();
    const bool arePaired = std::ranges::all_of(paths, &Path::isFolder) && paths.size() + !open.isEmpty() == 2;
    if (!arePaired)
        return files;
    const Listing walk = Listing::of(open.isEmpty() ? paths[0] : open.folder(), paths.last());
    for (qsizetype i = 0; i < walk.paths.size(); ++i) {
        if (walk.paths[i] == open)
            return {walk.partners[i]};
        if (open.isEmpty() && walk.paths[i].exists() && walk.partners[i].exists())
            return {walk.paths[i], walk.partners[i]};
    }
    return files;
}

Browser::Browser(ImageSet& images, ViewModel& viewModel, Stage& stage, Notifier& notifier, Opener& opener)
    : images_(images), viewModel_(viewModel), notifier_(notifier), opener_(opener), ahead_(stage) {
    connectAll(this, &Browser::follow, images, &ImageSet::currentChanged, &ImageSet::sidesChanged,
               &ImageSet::imageChanged);
    relist_.setSingleShot(true);
    connect(&relist_, &QTimer::timeout, this, &Browser::list);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] {
        if (!relist_.isActive())
            relist_.start(400);
    });
    connect(&opener, &Opener::changed, this, &Browser::readAhead);
    connect(&lister_, &JobQueue::becameIdle, this, &Browser::moved);
}

Document* Browser::partner() const {
    const ImageSet& images = images_;
    Document* a = images.side(0).document;
    Document* b = images.side(1).document;
    Document* other = images.current() == a ? b : images.current() == b ? a : nullptr;
    return walksInStep && folderOf(other) != folderOf(images.current()) && !folderOf(other).isEmpty()
               ? other
               : nullptr;
}

void Browser::follow() {
    const Document* current = images_.current();
    const std::array folders{folderOf(current), folderOf(partner())};
    const Path path = current ? current->path() : Path();
    const auto stampOfFile = [](const Document* document) {
        return document ? document->lastSeenOnDisk() : FileStamp{};
    };
    const std::array stamps{stampOfFile(current), stampOfFile(partner())};
    const bool isRewritten = std::exchange(stamps_, stamps) != stamps;
    if (std::exchange(folders_, folders) != folders) {
        currentPath_ = path;
        listing_ = {};
        partnerFollows_.reset();
        position_ = -1;
        emit listed();
        list();
    } else if (std::exchange(currentPath_, path) != path) {
        if (!opener_.isBusy() || position_ < 0)
            position_ = int(paths().indexOf(path));
        emit moved();
    } else if (isRewritten) {
        // Its folder may have been deleted and made again, which ends the watch on it.
        relist_.start(0);
    }
}

void Browser::list() {
    const Path partnerPath = partner() ? partner()->path() : Path();
    if (!watcher_.directories().isEmpty())
        watcher_.removePaths(watcher_.directories());
    for (const Path& folder : folders_)
        if (!folder.isEmpty())
            watcher_.addPath(folder.stored());
    lister_.start([this, folders = folders_, follows = partnerFollows_, path = currentPath_,
                   partnerPath](const JobContext& context) {
        Listing listing = Listing::of(folders[0], follows.value_or(true) ? folders[1] : Path());
        // A file that merely lies in another folder, such as a saved result, stays where it is.
        const bool isPair =
            follows.value_or(listing.partners.value(listing.paths.indexOf(path)) == partnerPath);
        if (!isPair && !listing.partners.isEmpty())
            listing = Listing::of(folders[0], {});
        context.deliver([this, listing, isPair] {
            partnerFollows_ = isPair;
            if (std::exchange(listing_, listing) == listing)
                return;
            position_ = int(paths().indexOf(currentPath_));
            emit listed();
            readAhead();
        });
    });
}

Paths Browser::pathsAt(int index) const {
    return paths().mid(index, 1) + listing_.partners.mid(index, 1);
}

void Browser::step(int direction) {
    const auto gap = [this] {
        return std::ranges::lower_bound(paths(), currentPath_, io::isNaturallyBefore) - paths().begin();
    };
    goTo(position_ >= 0 ? position_ + direction : int(gap()) + std::min(direction, 0));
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
    notifier_.withdraw();

    const Paths wanted = pathsAt(index);
    const std::array<QPointer<Document>, 2> documents{images_.current(), partner()};
    std::vector<ImageRequest> requests;
    std::vector<Opener::Opened> ready;
    for (int i = 0; i < wanted.size(); ++i) {
        requests.push_back({.path = wanted[i],
                            .layer = documents[i] ? documents[i]->image().layer : QString(),
                            .asData = documents[i] && documents[i]->image().asData});
        if (const auto image = ahead_.find(wanted[i]);
            image && requests[i].layer.isEmpty() && !requests[i].asData)
            ready.push_back({i, *image});
    }
    const auto receive = [this, documents](const std::vector<Opener::Opened>& images) {
        for (const Opener::Opened& each : images)
            if (documents[each.request])
                show(*documents[each.request], each.image);
        emit arrived();
    };
    if (ready.size() == requests.size()) {
        opener_.cancelBrowsing();
        receive(ready);
        for (const Opener::Opened& each : ready)
            opener_.warnAbout(each.image);
    } else {
        ahead_.cancel();
        opener_.browse(requests, receive);
    }
}

void Browser::show(Document& document, const LoadedImage& image) {
    if (keepsSteps)
        document.setImage(image);
    else
        images_.changeWithOwnSteps(document, image);
    viewModel_.forgetModeIfAlone();
    viewModel_.setState(viewOnArrival());
}

ViewState Browser::viewOnArrival() const {
    ViewState view = viewModel_.state();
    view.marker.reset();
    if (!keepsZoom)
        view.zoom.reset();
    return view;
}

void Browser::frameWasShown(texel::Size size, const texel::Look& look) {
    screen_ = {size, look};
    readAhead();
}

void Browser::readAhead() {
    if (!screen_ || opener_.isBusy())
        return;
    QList<Paths> places;
    for (const int offset : {direction_, -direction_, 2 * direction_})
        if (const int index = position_ + offset; position_ >= 0 && index >= 0 && index < paths().size())
            places << pathsAt(index);
    ahead_.prepare(
        {places, {images_.current(), partner()}, viewOnArrival(), screen_->first, screen_->second});
}

} // namespace texelview
