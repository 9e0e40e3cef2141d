#include "ui/viewport/presenter.h"

#include <texel/error.h>
#include <texel/gl_presenter.h>

#include <QCoreApplication>
#include <QGuiApplication>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QOpenGLTextureBlitter>
#include <QOpenGLWidget>
#include <QPainter>

namespace texelview {
namespace {

class OpenGlPresenter : public QOpenGLWidget, public Presenter, private QOpenGLFunctions {
    Q_DECLARE_TR_FUNCTIONS(OpenGlPresenter)

public:
    explicit OpenGlPresenter(PresenterClient& client) : client_(client) {}
    ~OpenGlPresenter() override {
        disconnect(contextWatch_);
        release();
    }

    QWidget& widget() override { return *this; }
    void frameChanged() override {
        textureIsStale_ = true;
        update();
    }
    QImage capture() override { return grabFramebuffer(); }

protected:
    void showEvent(QShowEvent*) override {
        QTimer::singleShot(0, this, [this] {
            if (!isValid() && isVisible())
                client_.openGlFailed(tr("no OpenGL context could be made"));
        });
    }

    /// Also called for the new context that a widget gets when it moves to another window.
    void initializeGL() override {
        initializeOpenGLFunctions();
        contextWatch_ =
            connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &OpenGlPresenter::release);
        blitter_ = std::make_unique<QOpenGLTextureBlitter>();
        if (!blitter_->create())
            client_.openGlFailed(tr("OpenGL cannot run a shader"));
    }

    void paintGL() override {
        if (!context()->isValid() || !blitter_)
            return client_.openGlFailed(tr("the OpenGL context was lost"));
        QPainter painter(this);
        painter.fillRect(rect(), viewBackground());
        const RenderedFrame& frame = client_.frame();
        if (!frame.engine)
            return;

        painter.beginNativePainting();
        if (textureIsStale_)
            fillTexture(frame);
        textureIsStale_ = false;
        const QRect viewport({}, size() * devicePixelRatio());
        glViewport(0, 0, viewport.width(), viewport.height());
        blitter_->bind();
        blitter_->blit(
            texture_,
            QOpenGLTextureBlitter::targetTransform(QRect(0, 0, size_.width, size_.height), viewport),
            QOpenGLTextureBlitter::OriginTopLeft);
        blitter_->release();
        painter.endNativePainting();

        painter.scale(1 / devicePixelRatio(), 1 / devicePixelRatio());
        client_.paintOver(painter);
    }

private:
    void fillTexture(const RenderedFrame& frame) {
        if (frame.scene.size != size_ || !frame.surface)
            presenter_.reset();
        if (texture_ == 0)
            glGenTextures(1, &texture_);
        glBindTexture(GL_TEXTURE_2D, texture_);
        if (size_ != frame.scene.size) {
            size_ = frame.scene.size;
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size_.width, size_.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         nullptr);
        }
        if (frame.image)
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE,
                            frame.image.row(0));
        glBindTexture(GL_TEXTURE_2D, 0);
        if (!frame.surface)
            return;
        try {
            if (!presenter_)
                presenter_.emplace(*frame.engine, texture_, size_);
            presenter_->present(frame.surface);
        } catch (const texel::Error& error) {
            presenter_.reset();
            client_.interopFailed(error.what());
        }
    }

    void release() {
        if (!blitter_)
            return;
        makeCurrent();
        presenter_.reset();
        blitter_.reset();
        if (QOpenGLContext::currentContext())
            glDeleteTextures(1, &texture_);
        doneCurrent();
        texture_ = 0;
        size_ = {};
        textureIsStale_ = true;
    }

    PresenterClient& client_;
    QMetaObject::Connection contextWatch_;
    std::unique_ptr<QOpenGLTextureBlitter> blitter_;
    std::optional<texel::GlPresenter> presenter_;
    GLuint texture_ = 0;
    texel::Size size_;
    bool textureIsStale_ = true;
};

} // namespace

std::unique_ptr<Presenter> makeOpenGlPresenter(PresenterClient& client) {
    // The offscreen and minimal platforms can make a context, but not show a widget that uses one.
    const bool hasScreen =
        !QStringList{"offscreen", "minimal", "vnc", "linuxfb"}.contains(QGuiApplication::platformName());
    return hasScreen && QOpenGLContext().create() ? std::make_unique<OpenGlPresenter>(client) : nullptr;
}

} // namespace texelview
