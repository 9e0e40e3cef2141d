#include "io/qt_image.h"
#include "ui/viewport/presenter.h"

#include <QPainter>

#include <cmath>

namespace texelview {
namespace {

class RasterCanvas : public QWidget, public Canvas {
public:
    explicit RasterCanvas(CanvasClient& client) : client_(client) { setAttribute(Qt::WA_OpaquePaintEvent); }

    QWidget& widget() override { return *this; }
    void frameChanged() override { update(); }
    QImage capture() override { return grab().toImage(); }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.fillRect(rect(), canvasBackground());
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
    CanvasClient& client_;
};

} // namespace

std::unique_ptr<Canvas> makeRasterCanvas(CanvasClient& client) {
    return std::make_unique<RasterCanvas>(client);
}

} // namespace texelview
