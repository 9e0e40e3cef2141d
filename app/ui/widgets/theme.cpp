#include "ui/widgets/theme.h"

#include "ui/desktop/translation.h"

#include <QApplication>
#include <QFile>
#include <QHeaderView>
#include <QHelpEvent>
#include <QPainter>
#include <QProxyStyle>
#include <QScreen>
#include <QTimer>
#include <QToolTip>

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

class ElidedLabel : public QLabel {
protected:
    void paintEvent(QPaintEvent*) override {
        QPainter(this).drawText(contentsRect(), int(alignment()),
                                fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
    }

    bool event(QEvent* event) override {
        if (event->type() != QEvent::ToolTip ||
            fontMetrics().horizontalAdvance(text()) <= contentsRect().width())
            return QLabel::event(event);
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(),
                           "<p>" + text().toHtmlEscaped() + "</p>", this);
        return true;
    }
};

/// Gives Qt's own dialogs our icons.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    QIcon standardIcon(StandardPixmap which, const QStyleOption* option,
                       const QWidget* widget) const override {
        switch (which) {
        case SP_ArrowBack:
        case SP_FileDialogBack: return icon("left");
        case SP_ArrowForward: return icon("right");
        case SP_FileDialogToParent: return icon("up");
        case SP_FileDialogNewFolder: return icon("add");
        case SP_FileDialogListView: return icon("grid");
        case SP_FileDialogDetailedView: return icon("list");
        case SP_FileIcon:
        case SP_FileLinkIcon: return icon("file");
        case SP_DirIcon:
        case SP_DirHomeIcon:
        case SP_DirOpenIcon:
        case SP_DirClosedIcon:
        case SP_DirLinkIcon:
        case SP_ComputerIcon:
        case SP_DriveHDIcon: return icon("folder");
        case SP_MessageBoxWarning:
        case SP_MessageBoxCritical: return icon("warning");
        case SP_ToolBarHorizontalExtensionButton: return icon("more");
        case SP_LineEditClearButton: return icon("close");
        default: return QProxyStyle::standardIcon(which, option, widget);
        }
    }

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        return metric == PM_ToolBarExtensionExtent ? 28 : QProxyStyle::pixelMetric(metric, option, widget);
    }

    using QProxyStyle::polish;
    void polish(QWidget* widget) override {
        QProxyStyle::polish(widget);
        // A file dialog's sizes and dates would be cut short. It restores its own widths until it is shown.
        if (auto* header = widget->inherits("QFileDialog") ? widget->findChild<QHeaderView*>() : nullptr) {
            QTimer::singleShot(0, header, [header] {
                header->setStretchLastSection(false);
                for (int section = 1;
                     const char* widest : {"0,000.00 KiB", "OpenEXR image", "00 May 0000 00:00:00"})
                    header->resizeSection(section++, header->fontMetrics().horizontalAdvance(widest) + 16);
                header->setSectionResizeMode(0, QHeaderView::Stretch);
            });
        }
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, result);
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

template <typename Layout>
Layout* spaced(Layout* layout, int spacing, QMargins margins) {
    layout->setSpacing(spacing);
    layout->setContentsMargins(margins);
    return layout;
}

} // namespace

void setUpApplication() {
    QApplication::setOrganizationName("texelview");
    QApplication::setApplicationName("texelview");
    QApplication::setApplicationDisplayName("Texelview");
    QApplication::setApplicationVersion(TEXELVIEW_VERSION);
    QApplication::setDesktopFileName("texelview");
    installTranslation();
    QApplication::setStyle(new Style);
    QApplication::setPalette(neutralPalette());
    QApplication::setWindowIcon(icon("texelview"));
    if (QFile sheet(":/theme.qss"); sheet.open(QIODevice::ReadOnly))
        qApp->setStyleSheet(sheet.readAll());
}

QIcon icon(const QString& name) {
    static QHash<QString, QIcon> made;
    if (made.contains(name))
        return made[name];
    if (made.isEmpty())
        qAddPostRoutine([] { made.clear(); });
    QIcon& result = made[name] = QIcon(":/icons/" + name + ".svg");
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

QLabel* elidedLabel(const char* role) {
    auto* label = new ElidedLabel;
    label->setTextFormat(Qt::PlainText);
    label->setObjectName(role);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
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

QComboBox* choiceBox(const QString& name, const QString& description, const QStringList& choices) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(choices);
    box->setAccessibleName(description);
    box->setToolTip(description);
    ignoreWheelUnlessFocused(box);
    return box;
}

void setChoices(QComboBox& box, const QStringList& choices, int current) {
    const QSignalBlocker blocker(box);
    if (box.property("choices") != choices) {
        box.setProperty("choices", choices);
        box.clear();
        box.addItems(choices);
    }
    box.setCurrentIndex(current);
}

QToolButton* buttonFor(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    return button;
}

QToolButton* tabButton(const QString& name, const QString& text) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setProperty("isTab", true);
    button->setCheckable(true);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QScrollArea* scrolling(QWidget* content) {
    auto* scroll = new QScrollArea;
    scroll->setWidget(content);
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return scroll;
}

QHBoxLayout* makeRow(QWidget* parent, int spacing, QMargins margins) {
    return spaced(new QHBoxLayout(parent), spacing, margins);
}

QVBoxLayout* makeColumn(QWidget* parent, int spacing, QMargins margins) {
    return spaced(new QVBoxLayout(parent), spacing, margins);
}

QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

void ignoreWheelUnlessFocused(QWidget* control) {
    control->setFocusPolicy(Qt::StrongFocus);
    control->installEventFilter(new WheelGuard(control));
}

} // namespace texelview
