#pragma once

#include "model/view/frame_renderer.h"

#include <QWidget>

namespace texelview {

/// What a presenter needs from the view that it paints for.
class PresenterClient {
public:
    virtual const RenderedFrame& frame() const = 0;
    /// The painter works in the frame's pixels.
    virtual void paintOver(QPainter& painter) const = 0;
    /// Both are called while painting, so they must leave any change for later.
    virtual void interopFailed(const QString& reason) = 0;
    virtual void openGlFailed(const QString& reason) = 0;

protected:
    ~PresenterClient() = default;
};

/// Puts frames on the screen, one device pixel for each of theirs.
class Presenter {
public:
    virtual ~Presenter() = default;
    virtual QWidget& widget() = 0;
    virtual void frameChanged() = 0;
    virtual QImage capture() = 0;
};

/// Needs no OpenGL, and takes only frames in host memory.
std::unique_ptr<Presenter> makeRasterPresenter(PresenterClient& client);
/// Takes frames on the GPU too. Null where there is no OpenGL.
std::unique_ptr<Presenter> makeOpenGlPresenter(PresenterClient& client);

inline QColor viewBackground() {
    const auto [red, green, blue] = texel::Look{}.background;
    return {red, green, blue};
}

} // namespace texelview
