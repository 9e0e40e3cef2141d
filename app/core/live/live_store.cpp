#include "core/live/live_store.h"
#include "base/messages.h"
#include "core/live/intake.h"

namespace texelview {

using namespace texel;

namespace {

constexpr int mostImages = 256;

Missed missing(const QString& name) {
    return Missed(QString("there is no live image \"%1\"").arg(name));
}

} // namespace

void checkTile(Rect tile, Size image) {
    if (tile.x < 0 || tile.y < 0 || tile.x > image.width - tile.width || tile.y > image.height - tile.height)
        throw Missed(QString("a tile of %1x%2 at %3, %4 does not lie within the image, which is %5x%6")
                         .arg(tile.width)
                         .arg(tile.height)
                         .arg(tile.x)
                         .arg(tile.y)
                         .arg(image.width)
                         .arg(image.height));
}

void checkReach(const QString& name, const LiveContents& contents, const QString& host) {
    if (!host.isEmpty() && contents.host != host)
        throw missing(name);
}

void LiveStore::setEngine(const Engine& engine, bool isFinal) {
    const std::scoped_lock lock(mutex_);
    engine_ = engine;
    engineIsFinal_ = isFinal;
    engineChanged_.notify_all();
}

Engine LiveStore::engine() const {
    const std::scoped_lock lock(mutex_);
    return engine_;
}

Engine LiveStore::finalEngine(const std::stop_token& stop) const {
    std::unique_lock lock(mutex_);
    engineChanged_.wait(lock, stop, [this] { return engineIsFinal_; });
    return engine_;
}

void LiveStore::checkRoom(const QString& name, std::size_t bytes, const Engine& engine) const {
    int count = 1;
    for (const auto& source : all()) {
        if (source->name() != name) {
            ++count;
            bytes += source->bytes();
        }
    }
    if (count > mostImages)
        refuse(QString("there are at most %1 live images").arg(mostImages));
    checkBudget(bytes, engine.budget().limit());
}

void LiveStore::show(const QString& name, std::size_t bytes, const Engine& engine,
                     const std::function<void(LiveContents&)>& make) {
    const std::scoped_lock turn(showing_);
    if (name.isEmpty())
        refuse("an image needs a name");
    checkRoom(name, bytes, engine);
    if (const auto old = find(name)) {
        old->replace(engine, make);
    } else {
        LiveContents contents{engine};
        make(contents);
        const std::scoped_lock lock(mutex_);
        sources_.push_back(std::make_shared<LiveSource>(name, std::move(contents), keepsHistory_));
    }
    changed_();
}

void LiveStore::update(const QString& name, const Engine& engine,
                       const std::function<void(LiveContents&)>& edit) {
    at(name)->change(engine, edit);
    changed_();
}

bool LiveStore::close(const QString& name) {
    const auto source = find(name);
    if (source)
        close(*source);
    return source != nullptr;
}

void LiveStore::close(const LiveSource& source) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(sources_, [&](const auto& each) { return each.get() == &source; });
    changed_();
}

std::shared_ptr<LiveSource> LiveStore::find(const QString& name) const {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(sources_, name, &LiveSource::name);
    return found == sources_.end() ? nullptr : *found;
}

std::shared_ptr<LiveSource> LiveStore::at(const QString& name) const {
    auto source = find(name);
    if (!source)
        throw missing(name);
    return source;
}

std::vector<std::shared_ptr<LiveSource>> LiveStore::all() const {
    const std::scoped_lock lock(mutex_);
    return sources_;
}

} // namespace texelview
