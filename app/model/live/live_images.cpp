#include "model/live/live_images.h"
#include "base/connections.h"
#include "base/messages.h"
#include <QPointer>

namespace texelview {
namespace {

template <typename Value>
Value await(std::future<Value> answer, const std::stop_token& stop) {
    while (answer.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
        if (stop.stop_requested())
            refuse("the viewer has stopped listening");
    return answer.get();
}

/// One update of a live image, which its sender can no longer reach.
class KeptUpdate : public LiveSource {
public:
    using LiveSource::LiveSource;
    bool isOnlyCopy() const override { return true; }
};

} // namespace

LiveImages::LiveImages(Workspace& workspace, Opener& opener)
    : workspace_(workspace), opener_(opener), store_([this] {
          if (!hasNews_.exchange(true))
              mailbox_.reply([this] { catchUp(); });
      }) {
    connect(&workspace.engines, &EngineHost::changed, this, &LiveImages::followEngine);
    connect(&workspace.images, &ImageSet::listChanged, this, &LiveImages::forgetWhatWasClosed);
    // Queued, so that whoever else hears of the figures sees them before the next update clears them.
    connect(&workspace.comparison, &Comparison::figuresChanged, this, &LiveImages::catchUp,
            Qt::QueuedConnection);
    retry_.setSingleShot(true);
    connect(&retry_, &QTimer::timeout, this, &LiveImages::catchUp);
    connect(&loading_, &JobQueue::becameIdle, this, &LiveImages::catchUp);
    connect(&loading_, &JobQueue::becameIdle, this, &LiveImages::changed);
    connect(&loading_, &JobQueue::failed, &workspace.notifier, &Notifier::handle);
    connect(&screenshotTimer_, &QTimer::timeout, this, &LiveImages::takeScreenshots);
    followEngine();
}

LiveImages::~LiveImages() = default;

void LiveImages::listen(const std::optional<TcpAddress>& tcp) {
    const auto report = [this](const QString& problem) {
        mailbox_.reply([this, problem] {
            if (!problem.isEmpty())
                workspace_.notifier.post(problem, Severity::Warning);
            emit changed();
        });
    };
    if (!server_)
        server_ = std::make_unique<LiveServer>(tcp, store_, static_cast<LiveWindow&>(*this), report);
    else
        server_->setTcp(tcp);
    emit changed();
}

void LiveImages::stopListening() {
    server_.reset();
    emit changed();
}

void LiveImages::setPaused(bool isPaused) {
    isPaused_ = isPaused;
    hasNews_ = true;
    catchUp();
    emit changed();
}

bool LiveImages::isBusy() const {
    return hasNews_ || loading_.isBusy();
}

void LiveImages::followEngine() {
    const EngineHost& engines = workspace_.engines;
    store_.setEngine(engines.engine().value_or(texel::Engine::cpu()), !engines.isStarting());
}

void LiveImages::catchUp() {
    const bool isHeldBack = std::ranges::any_of(screenshots_, &Screenshot::hasCaughtUp);

    if (!hasNews_ || isHeldBack || loading_.isBusy())
        return;
    // Files on their way come first, as they are the reference. Not every job says when it has ended.
    if (opener_.isBusy() || workspace_.comparison.isBusy())
        return retry_.start(20);
    hasNews_ = false;
    for (Screenshot& screenshot : screenshots_)
        screenshot.hasCaughtUp = true;
    const auto sources = store_.all();
    closeWhatIsGone(sources);
    for (const auto& source : sources) {
        if (!shown_.contains(source)) {
            loading_.add([this, source](const JobContext& context) {
                context.deliver([this, source, image = loadImage(source, {})] {
                    add(image, source->name() == wantedInFront_);
                    shown_.insert(source);
                });
            });
        }
    }
    for (Document* document : workspace_.images.all()) {
        const LoadedImage& old = document->image();
        if (isPaused_ || !old.source->isLive() || old.stamp == old.source->revision(old.frame))
            continue;
        loading_.add([this, target = QPointer(document), source = old.source, part = old.part(),
                      opening = old.opening](const JobContext& context) {
            LoadedImage image = loadImage(source, part);
            // A range that came and went with the values would flicker.
            if (opening == Opening::Auto && image.file.info.isData && traitsOf(image.file.info.depth).isFloat)
                image.opening = opening;
            context.deliver([this, target, part, image] {
                if (!target || target->image().frame != part.frame || target->image().layer != part.layer)
                    return;
                target->setImage(image);
                if (!target->hasActiveSteps())
                    emit arrived();
            });
        });
    }
    if (!loading_.isBusy())
        emit changed();
}

void LiveImages::closeWhatIsGone(const std::vector<std::shared_ptr<LiveSource>>& sources) {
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

void LiveImages::forgetWhatWasClosed() {
    std::erase_if(shown_, [this](const auto& source) {
        const bool isOpen = std::ranges::any_of(workspace_.images.all(), [&](const Document* document) {
            return document->image().source == source;
        });
        if (!isOpen)
            store_.close(*source);
        return !isOpen;
    });
}

void LiveImages::add(const LoadedImage& image, bool comesForward) {
    ImageSet& images = workspace_.images;
    Document& document = images.add(image, images.count() == 0 ? firstRecipe : io::Recipe{});
    if (images.count() > 2 && (comesForward || !images.side(1).document->image().source->isLive()))
        images.setSide(1, {&document});
    if (comesForward || images.side(1).document == &document)
        images.setCurrent(&document);
}

void LiveImages::keep(const Document& document) {
    const LoadedImage& image = document.image();
    const QString name = tr("%1, update %2").arg(document.name()).arg(image.stamp.inode);
    LoadedImage copy =
        loadImage(std::make_shared<KeptUpdate>(name, LiveSource::Contents{image.uploaded->first,
                                                                          {image.uploaded->second},
                                                                          image.file.metadata.isBoolean}),
                  {});
    copy.opening = image.opening;
    ImageSet& images = workspace_.images;
    Document& kept = images.add(copy, document.steps().recipe());
    // Alone with its source, the earlier state is the reference.
    if (images.count() == 2 && images.side(1).document == &kept)
        images.swapSides();
}

void LiveImages::openFile(const Path& path, const QString& layer) {
    mailbox_.reply([=, this] {
        const auto receive = [=, this](const std::vector<Opener::Opened>& images) {
            for (const Opener::Opened& each : images) {
                if (!workspace_.images.find(path)) {
                    openedFiles_.insert(each.image.path);
                    add(each.image, true);
                }
                // It is a filter to tev, so one that names no layer is passed over.
                if (each.image.file.info.layers.contains(layer))
                    opener_.reopen(*workspace_.images.find(path), 1, layer);
            }
        };
        opener_.read({{path}}, receive);
    });
}

void LiveImages::closeFile(const Path& path) {
    mailbox_.reply([=, this] {
        if (const Document* document = workspace_.images.find(path);
            document && openedFiles_.erase(document->path()) > 0) {
            workspace_.images.remove(document);
            workspace_.viewModel.forgetModeIfAlone();
        }
    });
}

void LiveImages::bringForward(const QString& name) {
    mailbox_.reply([=, this] {
        wantedInFront_ = name;
        for (Document* document : workspace_.images.all())
            if (document->image().source == store_.find(name))
                workspace_.images.setCurrent(document);
    });
}

LoadedImage LiveImages::openImage(const QString& name, const std::stop_token& stop) {
    const auto found = std::make_shared<std::promise<std::optional<LoadedImage>>>();
    auto answer = found->get_future();
    mailbox_.reply([=, this] {
        const std::vector<Document*> all = workspace_.images.all();
        const auto named = std::ranges::find_if(all, [&](const Document* document) {
            return document->isReadable() && (document->name() == name || document->label() == name);
        });
        found->set_value(named == all.end() ? std::nullopt : std::optional((*named)->image()));
    });
    const std::optional<LoadedImage> image = await(std::move(answer), stop);
    if (!image)
        refuse(QString("there is no image \"%1\"").arg(name));
    return *image;
}

void LiveImages::saveScreenshot(const Path& path, bool mayReplace, const std::stop_token& stop) {
    const Screenshot screenshot{path, std::make_shared<decltype(Screenshot::result)::element_type>()};
    auto answer = screenshot.result->get_future();
    mailbox_.reply([this, screenshot] {
        screenshots_.push_back(screenshot);
        screenshotTimer_.start(5);
        hasNews_ = true;
        catchUp();
    });
    await(std::move(answer), stop)(path, mayReplace);
}

void LiveImages::takeScreenshots() {
    const auto write = screenshots_.front().hasCaughtUp && !loading_.isBusy() ? capture() : nullptr;
    if (!write)
        return;
    const Screenshot screenshot = screenshots_.front();
    screenshots_.erase(screenshots_.begin());
    if (screenshots_.empty())
        screenshotTimer_.stop();
    try {
        workspace_.images.checkNotRead(screenshot.path);
        screenshot.result->set_value(write);
    } catch (const texel::Error&) {
        screenshot.result->set_exception(std::current_exception());
    }
    catchUp();
}

} // namespace texelview
