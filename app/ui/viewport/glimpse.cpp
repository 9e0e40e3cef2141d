#include "ui/viewport/glimpse.h"
#include <QCoreApplication>
#include <QPainter>

namespace texelview {
namespace {

class Glimpse : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(Glimpse)

public:
    using QWidget::QWidget;

    QImage picture;

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.fillRect(rect(), QColor(0x20, 0x20, 0x20));
        QRect place({}, picture.size().scaled(size(), Qt::KeepAspectRatio));
        place.moveCenter(rect().center());
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(place, picture);
        const QString text = tr("Preview");
        const QRect label(QPoint(8, 8), fontMetrics().size(0, text) + QSize(16, 8));
        painter.fillRect(label, QColor(0, 0, 0, 170));
        painter.drawText(label, Qt::AlignCenter, text);
    }
};

} // namespace

void addGlimpse(ImageView& view, const Opener& opener) {
    auto* glimpse = new Glimpse(&view);
    glimpse->setObjectName("glimpse");
    glimpse->hide();
    QObject::connect(&opener, &Opener::glimpsed, glimpse, [&view, &opener, glimpse](const QImage& picture) {
        glimpse->picture = picture;
        glimpse->setGeometry(view.rect());
        glimpse->raise();
        glimpse->setVisible(opener.isRunning());
    });
    const auto giveWay = [&view, &opener, glimpse] {
        if (!opener.isRunning() && !view.work().isRunning())
            glimpse->hide();
    };
    QObject::connect(&opener, &Opener::changed, glimpse, giveWay);
    QObject::connect(&view.work(), &Activity::ended, glimpse, giveWay);
    QObject::connect(&view, &ImageView::frameShown, glimpse, [&opener, glimpse] {
        if (!opener.isRunning())
            glimpse->hide();
    });
}

} // namespace texelview
