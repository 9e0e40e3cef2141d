#pragma once

#include "core/live/live_source.h"
#include <condition_variable>
#include <texel/error.h>

namespace texelview {

/// The image is not there, as the user may have closed it; or an update does not lie within it. Neither ends
/// a sender.
class Missed : public texel::Error {
public:
    explicit Missed(const QString& cause) : Error(cause.toStdString()) {}
};

/// Throws Missed for a tile that is not wholly within an image of that size.
void checkTile(texel::Rect tile, texel::Size image);

/// Throws Missed where a sender from that host must not know of the image.
void checkReach(const QString& name, const LiveContents& contents, const QString& host);

/// The live images by name. Any thread may call it.
class LiveStore {
public:
    /// `changed` is called after every change, on the sender's thread.
    explicit LiveStore(std::function<void()> changed) : changed_(std::move(changed)) {}

    /// For the images that are still to come.
    void keepNoHistory() { keepsHistory_ = false; }

    /// The window's. While CUDA is starting, senders that have device memory wait for it.
    void setEngine(const texel::Engine& engine, bool isFinal);
    texel::Engine engine() const;
    texel::Engine finalEngine(const std::stop_token& stop) const;

    /// Makes or replaces an image of so many bytes. `make` gets any old parts that lie on that engine.
    void show(const QString& name, std::size_t bytes, const texel::Engine& engine,
              const std::function<void(LiveContents&)>& make);
    void update(const QString& name, const texel::Engine& engine,
                const std::function<void(LiveContents&)>& edit);
    /// False if there is none.
    bool close(const QString& name);
    /// If it is still the one that has its name.
    void close(const LiveSource& source);
    /// Null if there is none.
    std::shared_ptr<LiveSource> find(const QString& name) const;
    /// Throws Missed if there is none.
    std::shared_ptr<LiveSource> at(const QString& name) const;
    /// The oldest first.
    std::vector<std::shared_ptr<LiveSource>> all() const;

private:
    void checkRoom(const QString& name, std::size_t bytes, const texel::Engine& engine) const;

    const std::function<void()> changed_;
    /// Shows take turns, so that two cannot both take the last room or the same name.
    std::mutex showing_;
    mutable std::mutex mutex_;
    mutable std::condition_variable_any engineChanged_;
    texel::Engine engine_ = texel::Engine::cpu();
    bool engineIsFinal_ = false;
    std::atomic<bool> keepsHistory_ = true;
    std::vector<std::shared_ptr<LiveSource>> sources_;
};

} // namespace texelview
