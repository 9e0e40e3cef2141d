#pragma once

#include "model/live/live_source.h"
#include <condition_variable>

namespace texelview {

/// The live images by name. Any thread may call it.
class LiveStore {
public:
    /// `changed` is called after every change, on the sender's thread.
    explicit LiveStore(std::function<void()> changed) : changed_(std::move(changed)) {}

    /// The window's. While CUDA is starting, senders that have device memory wait for it.
    void setEngine(const texel::Engine& engine, bool isFinal);
    texel::Engine engine() const;
    texel::Engine finalEngine(const std::stop_token& stop) const;

    /// Makes or replaces an image of so many bytes. `make` gets any old parts that lie on that engine.
    void show(const QString& name, std::size_t bytes, const texel::Engine& engine,
              const std::function<void(LiveSource::Contents&)>& make);
    void update(const QString& name, const texel::Engine& engine,
                const std::function<void(LiveSource::Contents&)>& edit);
    /// False if there is none.
    bool close(const QString& name);
    /// If it is still the one that has its name.
    void close(const LiveSource& source);
    /// Null if there is none.
    std::shared_ptr<LiveSource> find(const QString& name) const;
    /// Throws if there is none.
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
    std::vector<std::shared_ptr<LiveSource>> sources_;
};

} // namespace texelview
