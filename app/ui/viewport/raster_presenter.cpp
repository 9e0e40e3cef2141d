#include "io/qt_image.h"
#include "ui/viewport/presenter.h"

#include <QPainter>

#include <cmath>

namespace texelview {
namespace {

class RasterPresenter : public QWidget, public Presenter {
public:
    explicit RasterPresenter(PresenterClient& client) : client_(client) {
        setAttribute(Qt::WA_OpaquePaintEvent);
    }

    QWidget& widget() override { return *this; }
    void frameChanged() override { update(); }
    QImage capture() override { return grab().toImage(); }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.fillRect(rect(), viewBackground());
        if (!client_.frame().image)
            return;
        // At a fractional scale the widget may start between two device pixels; the frame must not.
        const QTransform toDevice = painter.deviceTransform();
        painter.setWorldTransform(
            QTransform::fromTranslate(std::round(toDevice.dx()), std::round(toDevice.dy())) *
            toDevice.inverted());
        painter.drawImage(0, 0, io::toQImage(client_.frame().image));
        client_.paintOver(painter);
    }

private:
    PresenterClient& client_;
};

} // namespace

std::unique_ptr<Presenter> makeRasterPresenter(PresenterClient& client) {
    return std::make_unique<RasterPresenter>(client);
}

} // namespace texelview
