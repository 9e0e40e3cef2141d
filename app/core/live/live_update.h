#pragma once

#include "core/sources/source.h"

#include <mutex>

namespace texelview {

/// What a sender has sent. Its pixels lie on an engine, and only there.
struct LiveContents {
    texel::Engine engine;
    /// Strips of frames, one below the other; or if their formats name layers, the layers of one picture.
    std::vector<texel::Surface> parts;
    bool isBoolean = false;
    /// As in io::LiveRequest; empty for layers.
    io::Axes axes;
    io::AxesOrigin axesOrigin = io::AxesOrigin::File;
    std::optional<OverlayStyle> overlay;
    /// As in LiveSession.
    QString host;

    texel::Size frameSize() const {
        return axes.empty() ? parts[0].size()
                            : texel::Size{parts[0].size().width, io::axisNamed(axes, 'Y')->length};
    }
    std::size_t bytes() const;
};

/// A stack of small frames then costs one copy, and not one for each.
int framesPerStrip(texel::Size frame);

/// A live image as it was once. It never changes.
class LiveUpdate : public Source {
public:
    LiveUpdate(QString name, std::int64_t number, LiveContents contents)
        : name_(std::move(name)), number_(number), contents_(std::move(contents)) {}

    const LiveContents& contents() const { return contents_; }

    QString name() const override { return name_; }
    Revision revision() const override { return {.update = number_}; }
    /// The sender may have taken away the part that is asked for, which then gives the nearest.
    Frame read(const io::ReadOptions& options) override;
    std::vector<texel::Surface> stripsOn(const texel::Engine& engine) const override;
    bool isLive() const override { return true; }

private:
    /// The same array with other names for its axes. It passes through the host once.
    std::shared_ptr<LiveUpdate> withAxes(const QString& letters);

    const QString name_;
    const std::int64_t number_;
    const LiveContents contents_;
    std::mutex mutex_;
    std::shared_ptr<LiveUpdate> renamed_;
};

} // namespace texelview
