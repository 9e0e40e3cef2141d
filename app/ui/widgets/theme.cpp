#include "ui/widgets/theme.h"

#include "ui/shell/translation.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QScreen>

namespace texelview {
namespace {

class WheelGuard : public QObject {
public:
    using QObject::QObject;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() != QEvent::Wheel || static_cast<QWidget*>(watched)->hasFocus())
            return false;
        event->ignore();
        return true;
    }
};

/// Pure greys: any tint around an image shifts how its colours are seen.
QPalette neutralPalette() {
    QPalette palette(QColor(0x3e3e3e), QColor(0x2b2b2b));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, QColor(0xe2e2e2));
        palette.setColor(QPalette::Disabled, role, QColor(0x7c7c7c));
    }
    palette.setColor(QPalette::Base, QColor(0x262626));
    palette.setColor(QPalette::AlternateBase, QColor(0x2e2e2e));
    palette.setColor(QPalette::Highlight, QColor(0x3a6fb5));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, QColor(0x8c8c8c));
    palette.setColor(QPalette::Link, QColor(0x8ab8f0));
    return palette;
}

} // namespace

void setUpApplication() {
    QApplication::setOrganizationName("texelview");
    QApplication::setApplicationName("texelview");
    QApplication::setApplicationDisplayName("Texelview");
    QApplication::setApplicationVersion(TEXELVIEW_VERSION);
    QApplication::setDesktopFileName("texelview");
    installTranslation();
    QApplication::setStyle("Fusion");
    QApplication::setPalette(neutralPalette());
    QApplication::setWindowIcon(icon("texelview"));
    if (QFile sheet(":/theme.qss"); sheet.open(QIODevice::ReadOnly))
        qApp->setStyleSheet(sheet.readAll());
}

QIcon icon(const QString& name) {
    QIcon result(":/icons/" + name + ".svg");
    // The style's own greying barely shows on icons that are grey already.
    QPixmap faint(80, 80);
    faint.fill(Qt::transparent);
    QPainter painter(&faint);
    painter.setOpacity(0.3);
    result.paint(&painter, faint.rect());
    painter.end();
    for (const int side : {14, 16, 20})
        for (const QScreen* screen : QApplication::screens())
            result.addPixmap(faint.scaled(QSize(side, side) * screen->devicePixelRatio(), Qt::KeepAspectRatio,
                                          Qt::SmoothTransformation),
                             QIcon::Disabled);
    return result;
}

QLabel* plainLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setObjectName(role);
    return label;
}

QLabel* paragraph(const QString& text, const char* role) {
    QLabel* label = plainLabel(text, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

QToolButton* iconButton(const QString& iconName, const QString& description) {
    auto* button = new QToolButton;
    button->setObjectName(iconName);
    button->setIcon(icon(iconName));
    button->setIconSize({14, 14});
    button->setToolTip(description);
    button->setAccessibleName(description);
    return button;
}

QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

void ignoreWheelUnlessFocused(QWidget* control) {
    control->setFocusPolicy(Qt::StrongFocus);
    control->installEventFilter(new WheelGuard(control));
}

} // namespace texelview
