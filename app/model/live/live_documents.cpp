#include "model/live/live_documents.h"

namespace texelview {

using namespace texel;

namespace {

/// One update of a live image, which its sender can no longer reach.
class KeptUpdate : public LiveSource {
public:
    using LiveSource::LiveSource;
    bool isOnlyCopy() const override { return true; }
};

/// A document's way to the latest update.
struct Reload {
    QPointer<Document> target;
    std::shared_ptr<Source> source;
    io::Part part;
    Opening opening;
    Frame image;

    void read() {
        image = readFrame(source, part.reading());
        // A range that came and went with the values would flicker.
        if (const Format& format = image.info.pixelFormat;
            opening == Opening::Auto && format.isData() && traitsOf(format.depth).isFloat)
            image.opening = opening;
    }
};

} // namespace

LiveDocuments::LiveDocuments(Workspace& workspace, Opener& opener)
    : workspace_(workspace), opener_(opener), store_([this] {
          if (!hasNews_.exchange(true))
              mailbox_.reply([this] { catchUpSoon(); });
      }) {
    include({&loading_, &catchingUp_});
    earlier_.include({&loading_, &opener, &workspace.comparison, &workspace.stage.arrangements()});
    connect(&workspace.engines, &EngineHost::changed, this, &LiveDocuments::followEngine);
    connect(&workspace.images, &ImageSet::listChanged, this, &LiveDocuments::forgetWhatWasClosed);
    connect(&loading_, &JobQueue::failed, &workspace.notifier, &Notifier::handle);
    connect(&workspace.stage.arrangements(), &Arrangements::changed, this, [this] {
        if (!shown_.empty())
            emit arrived();
    });
    followEngine();
}

void LiveDocuments::setPaused(bool isPaused) {
    isPaused_ = isPaused;
    catchUpSoon();
    emit pausedChanged();
}

void LiveDocuments::followEngine() {
    const EngineHost& engines = workspace_.engines;
    store_.setEngine(engines.engine().value_or(texel::Engine::cpu()), !engines.isStarting());
}

void LiveDocuments::whenShown(const Activity& screen, const std::function<void()>& use) {
    const auto release = [this, use] {
        use();
        --holds_;
        catchUpSoon();
    };
    ++holds_;
    showing_.after(earlier_, [this, &screen, release] {
        catchUp();
        showing_.after(earlier_, [this, &screen, release] { showing_.after(screen, release); });
    });
}

void LiveDocuments::catchUpSoon() {
    if (!catchingUp_.isRunning())
        catchingUp_.after(earlier_, [this] { holds_ == 0 ? catchUp() : void(); });
}

void LiveDocuments::catchUp() {
    hasNews_ = false;
    const auto sources = store_.all();
    closeWhatIsGone(sources);
    for (const auto& source : sources) {
        if (shown_.contains(source))
            continue;
        loading_.add([this, source](const JobContext& context) {
            context.deliver([this, source, image = readFrame(source, {})] {
                add(image, source->name() == wantedInFront_);
                shown_.insert(source);
            });
        });
    }
    std::vector<Document*> outdated = workspace_.images.all();
    std::erase_if(outdated, [](const Document* each) {
        const Frame& old = each->image();
        return !old.source->isLive() || old.part.update != 0 || old.revision == old.source->revision();
    });
    if (!isPaused_ && !outdated.empty())
        reload(outdated);
}

void LiveDocuments::reload(const std::vector<Document*>& documents) {
    std::vector<Reload> reloads;
    reloads.reserve(documents.size());
    for (Document* each : documents)
        reloads.push_back({each, each->image().source, each->image().part, each->image().opening});
    loading_.add([this, reloads](const JobContext& context) mutable {
        for (Reload& each : reloads)
            each.read();
        context.deliver([this, reloads] {
            for (const Reload& each : reloads)
                if (each.target && each.target->image().part == each.part)
                    take(*each.target, each.image);
            if (std::ranges::any_of(reloads, [](const Reload& each) {
                    return each.target && !each.target->hasActiveSteps();
                }))
                emit arrived();
        });
    });
}

void LiveDocuments::take(Document& document, const Frame& image) {
    const bool isOtherRole = image.overlay != document.image().overlay;
    document.setImage(image);
    if (isOtherRole)
        workspace_.images.setOverlay(document, image.overlay);
}

void LiveDocuments::closeWhatIsGone(const std::vector<std::shared_ptr<LiveSource>>& sources) {
    for (const auto& source : std::set(shown_)) {
        if (std::ranges::count(sources, source) > 0)
            continue;
        shown_.erase(source);
        for (const Document* document : workspace_.images.all())
            if (document->image().source == source)
                workspace_.images.remove(document);
        workspace_.viewModel.forgetModeIfAlone();
    }
}

void LiveDocuments::forgetWhatWasClosed() {
    std::set<const Source*> open;
    for (const Document* document : workspace_.images.all())
        open.insert(document->image().source.get());
    for (const auto& source : std::set(shown_)) {
        if (open.contains(source.get()))
            continue;
        store_.close(*source);
        shown_.erase(source);
    }
}

void LiveDocuments::bringForward(const QString& name) {
    wantedInFront_ = name;
    const auto source = store_.find(name);
    for (Document* document : workspace_.images.all())
        if (document->image().source == source)
            workspace_.images.setCurrent(document);
}

void LiveDocuments::add(const Frame& image, bool comesForward) {
    ImageSet& images = workspace_.images;
    Document& document =
        images.add(image, images.count() == 0 && !image.overlay ? firstRecipe : io::Recipe{}, image.overlay);
    if (images.isOverlay(&document))
        return;
    if (images.pictures().size() > 2 && (comesForward || !images.side(1).document->image().source->isLive()))
        images.setSide(1, {&document});
    if (comesForward || images.side(1).document == &document)
        images.setCurrent(&document);
}

void LiveDocuments::keep(const Document& document) {
    const Frame& image = document.image();
    const QString name = tr("%1, update %2").arg(document.name()).arg(image.revision.update);
    LiveContents contents = dynamic_cast<const LiveUpdate&>(*image.snapshot).contents();
    contents.overlay.reset();
    io::Part part = image.part;
    part.update = 0;
    Frame copy = readFrame(std::make_shared<KeptUpdate>(name, contents), part.reading());
    copy.opening = image.opening;
    ImageSet& images = workspace_.images;
    Document& kept = images.add(copy, document.steps().recipe());
    // Alone with its source, the earlier state is the reference.
    if (images.pictures().size() == 2 && images.side(1).document == &kept)
        images.swapSides();
}

void LiveDocuments::compareWithNow(Document& past) {
    ImageSet& images = workspace_.images;
    Document& then = images.addVariant(past, past.steps().recipe());
    for (Document* document : images.pictures())
        if (document != &then && document->image().part.update != 0)
            opener_.goToUpdate(*document, 0, false);
    images.setSide(0, {&then});
    images.setSide(1, {&past});
    images.setCurrent(&then);
}

} // namespace texelview
