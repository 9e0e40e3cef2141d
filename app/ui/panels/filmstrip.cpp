#include "ui/panels/filmstrip.h"

#include "model/browse/thumbnails.h"
#include "ui/widgets/theme.h"

#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace texelview {
namespace {

constexpr QSize thumbnailSize(84, 52);
constexpr int padding = 5;

/// Its size is fixed, so that laying out ten thousand asks for none of their thumbnails.
class Cell : public QStyledItemDelegate {
public:
    Cell(const Sequence& sequence, const Ranking& ranking, QObject* parent)
        : QStyledItemDelegate(parent), sequence_(sequence), ranking_(ranking) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override {
        return thumbnailSize + QSize(2 * padding, 2 * padding + option.fontMetrics.height());
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const bool isChosen = option.state.testFlag(QStyle::State_Selected);
        if (isChosen)
            painter->fillRect(option.rect, QColor(0x34527a));
        const QRect box(option.rect.topLeft() + QPoint(padding, padding), thumbnailSize);
        const QVariant thumbnail = index.data(Qt::DecorationRole);
        const auto image = thumbnail.value<QImage>();
        if (image.isNull()) {
            painter->fillRect(box, QColor(0x303030));
            if (thumbnail.isValid())
                unreadable_.paint(painter, box.adjusted(16, 16, -16, -16));
        } else {
            QRect place({}, image.size() / option.widget->devicePixelRatio());
            place.moveCenter(box.center());
            painter->drawImage(place, image);
        }
        if (const Ranking::Verdict verdict =
                sequence_.isOfFrames() ? Ranking::Verdict::Unknown : ranking_.verdictAt(index.row());
            verdict >= Ranking::Verdict::Differs) {
            const QRect badge(box.right() - 15, box.top(), 16, 16);
            const bool differs = verdict == Ranking::Verdict::Differs;
            painter->fillRect(badge, QColor(differs ? 0xf0c060 : 0xe05850));
            painter->setPen(differs ? Qt::black : Qt::white);
            painter->drawText(badge, Qt::AlignCenter, differs ? "≠" : "!");
        }
        painter->setPen(isChosen ? Qt::white : option.palette.placeholderText().color());
        painter->drawText(
            option.rect.adjusted(0, 0, 0, -2), Qt::AlignHCenter | Qt::AlignBottom,
            option.fontMetrics.elidedText(index.data().toString(), Qt::ElideMiddle, box.width()));
    }

private:
    const Sequence& sequence_;
    const Ranking& ranking_;
    QIcon unreadable_ = icon("close");
};

} // namespace

Filmstrip::Filmstrip(Browser& browser, const Sequence& sequence, const Ranking& ranking) {
    connect(&ranking, &Ranking::progressed, viewport(), qOverload<>(&QWidget::update));
    setObjectName("filmstrip");
    setAccessibleName(tr("Images in this folder"));
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    setFont(small);
    setFlow(LeftToRight);
    setUniformItemSizes(true);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
    setItemDelegate(new Cell(sequence, ranking, this));
    setModel(new Thumbnails(browser, thumbnailSize * devicePixelRatio(), this));
    setFixedHeight(thumbnailSize.height() + 2 * padding + QFontMetrics(small).height() + 9);

    setContextMenuPolicy(Qt::CustomContextMenu);
    connect(this, &QWidget::customContextMenuRequested, this, [this, &browser](QPoint at) {
        if (const int row = indexAt(at).row(); row >= 0)
            emit menuWanted(browser.paths().value(row), viewport()->mapToGlobal(at));
    });
    connect(this, &QListView::pressed, &browser,
            [&browser](const QModelIndex& index) { browser.goTo(index.row()); });
    connect(&browser, &Browser::moved, this, [this, &browser] {
        viewport()->update();
        if (const QModelIndex index = model()->index(browser.position(), 0); index != currentIndex()) {
            setCurrentIndex(index);
            scrollTo(index, PositionAtCenter);
        }
    });
}

void Filmstrip::mousePressEvent(QMouseEvent* event) {
    // A menu is about its own file, and leaves the current one as it is.
    if (event->button() == Qt::LeftButton)
        QListView::mousePressEvent(event);
}

void Filmstrip::wheelEvent(QWheelEvent* event) {
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - event->angleDelta().x() -
                                    event->angleDelta().y());
}

} // namespace texelview
