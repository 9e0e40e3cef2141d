#include "ui/strip/filmstrip.h"

#include "model/browse/thumbnails.h"
#include "ui/widgets/theme.h"

#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace texelview {
namespace {

constexpr QSize thumbnailSize(84, 52);
constexpr int padding = 3;
constexpr int badgeSide = 18;

QRect badgeIn(const QRect& cell, Qt::Alignment corner) {
    return QStyle::alignedRect(Qt::LeftToRight, corner, {badgeSide, badgeSide},
                               {cell.topLeft() + QPoint(padding, padding), thumbnailSize});
}

QRect starIn(const QRect& cell) {
    return badgeIn(cell, Qt::AlignLeft | Qt::AlignBottom);
}

/// Its size is fixed, so that laying out ten thousand asks for none of their thumbnails.
class Cell : public QStyledItemDelegate {
public:
    Cell(const Browser& browser, const Filmstrip::Marks& marks, QObject* parent)
        : QStyledItemDelegate(parent), browser_(browser), marks_(marks) {}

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
        paintMarks(*painter, option, index.row());
        painter->setPen(isChosen ? Qt::white : option.palette.placeholderText().color());
        painter->drawText(
            option.rect.adjusted(0, 0, 0, -2), Qt::AlignHCenter | Qt::AlignBottom,
            option.fontMetrics.elidedText(index.data().toString(), Qt::ElideMiddle, box.width()));
    }

private:
    void paintMarks(QPainter& painter, const QStyleOptionViewItem& option, int row) const {

        const Path path = browser_.paths().value(row);
        const auto letter = [&](Qt::Alignment corner, const QString& text, QRgb ground, const QColor& ink) {
            painter.fillRect(badgeIn(option.rect, corner), QColor(ground));
            painter.setPen(ink);
            painter.drawText(badgeIn(option.rect, corner), Qt::AlignCenter, text);
        };
        const auto sign = [&](const QRect& place, const char* name) {
            painter.fillRect(place, QColor(0, 0, 0, 190));
            icon(name).paint(&painter, place.adjusted(1, 1, -1, -1));
        };
        const Ranking::Verdict verdict =
            marks_.sequence.isOfFrames() ? Ranking::Verdict::Unknown : marks_.ranking.verdictAt(row);
        if (verdict == Ranking::Verdict::Differs)
            letter(Qt::AlignRight | Qt::AlignTop, "≠", 0xf0c060, Qt::black);
        if (verdict == Ranking::Verdict::Unmeasured)
            letter(Qt::AlignRight | Qt::AlignTop, "!", 0xe05850, Qt::white);
        const auto pathOf = [this](int side) {
            return marks_.images.count() > 0 ? marks_.images.side(side).document->path() : Path();
        };
        if (pathOf(0) != pathOf(1) && !browser_.walksSeveral() && (path == pathOf(0) || path == pathOf(1)))
            letter(Qt::AlignLeft | Qt::AlignTop, path == pathOf(0) ? "A" : "B", 0x3a6fb5, Qt::white);
        if (marks_.images.isEdited(path) && !browser_.carriesSteps())
            sign(badgeIn(option.rect, Qt::AlignRight | Qt::AlignBottom), "edited");
        if (marks_.keepers.has(path) || option.state.testFlag(QStyle::State_MouseOver))
            sign(starIn(option.rect), marks_.keepers.has(path) ? "keeper" : "star");
    }

    const Browser& browser_;
    Filmstrip::Marks marks_;
    QIcon unreadable_ = icon("close");
};

} // namespace

Filmstrip::Filmstrip(Browser& browser, const Marks& marks) : browser_(browser), keepers_(marks.keepers) {
    const auto repaint = [this] { viewport()->update(); };
    connect(&marks.ranking, &Ranking::progressed, this, repaint);
    connect(&marks.keepers, &Keepers::changed, this, repaint);
    connect(&browser, &Browser::carryingChanged, this, repaint);
    connectAll(this, repaint, marks.images, &ImageSet::sidesChanged, &ImageSet::stepsChanged);
    viewport()->setAttribute(Qt::WA_Hover);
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
    setItemDelegate(new Cell(browser, marks, this));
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
    // A menu or a star is about its own file, and leaves the current one as it is.
    if (event->button() != Qt::LeftButton)
        return;
    const QModelIndex index = indexAt(event->pos());
    if (const Path path = browser_.paths().value(index.row());
        index.isValid() && starIn(visualRect(index)).contains(event->pos()))
        return keepers_.mark({path}, !keepers_.has(path));
    QListView::mousePressEvent(event);
}

void Filmstrip::wheelEvent(QWheelEvent* event) {
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - event->angleDelta().x() -
                                    event->angleDelta().y());
}

} // namespace texelview
