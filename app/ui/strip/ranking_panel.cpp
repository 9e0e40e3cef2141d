#include "ui/strip/ranking_panel.h"

#include "ui/panels/panel_parts.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QMenu>
#include <QResizeEvent>
#include <QSortFilterProxyModel>
#include <QStyledItemDelegate>

namespace texelview {

namespace {

/// Makes a row as tall as its remarks need.
class WrappedRemarks : public QStyledItemDelegate {
public:
    explicit WrappedRemarks(QTreeView& view) : QStyledItemDelegate(&view), view_(view) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const int line = option.fontMetrics.height();
        if (index.column() + 1 < index.model()->columnCount())
            return {QStyledItemDelegate::sizeHint(option, index).width(), line + 3};
        const QRect room(0, 0, view_.columnWidth(index.column()) - 10, 0);
        return {0,
                std::max(
                    option.fontMetrics.boundingRect(room, Qt::TextWordWrap, index.data().toString()).height(),
                    line) +
                    3};
    }

private:
    const QTreeView& view_;
};

} // namespace

RankingPanel::RankingPanel(ImageSet& images, Sequence& sequence, const Ranking& ranking)
    : images_(images), sequence_(sequence), ranking_(ranking), model_(new RankingTable(ranking, this)),
      sorted_(new QSortFilterProxyModel(this)) {
    sorted_->setSourceModel(model_);
    sorted_->setSortRole(RankingTable::sortRole);
    setObjectName("rankingTable");
    setAccessibleName(tr("Ranking"));
    setModel(sorted_);
    setItemDelegate(new WrappedRemarks(*this));
    setWordWrap(true);
    setTextElideMode(Qt::ElideMiddle);
    setSortingEnabled(true);
    setMinimumHeight(1);
    header()->setStretchLastSection(false);
    sortByColumn(0, Qt::AscendingOrder);
    connect(this, &QTreeView::activated, this, &RankingPanel::goTo);
    connect(this, &QTreeView::clicked, this, [this](const QModelIndex& index) {
        goTo(index);
        focusImage(this);
    });
    connectAll(this, &RankingPanel::updateGeometry, *this, &QTreeView::expanded, &QTreeView::collapsed);
    connect(&ranking, &Ranking::progressed, this, &RankingPanel::arrange);
    connect(&ranking, &Ranking::wasReset, this, [this] {
        setRootIsDecorated(ranking_.places() > 1);
        if (ranking_.candidates().size() == 1)
            expandAll();
        // The best first, until the user sorts it otherwise.
        if (const MetricList& all = ranking_.metrics();
            ranking_.candidates().size() > 1 && header()->sortIndicatorSection() == 0)
            sortByColumn(int(std::ranges::find(all, ranking_.leadingMetric()) - all.begin()) + 1,
                         Qt::AscendingOrder);
        arrange();
    });
}

QWidget* RankingPanel::makeControls() {
    QLabel* status = elidedLabel("rankingScope");
    status->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    const auto showProgress = [this, status] {
        const int all = ranking_.places();
        const int done = ranking_.placesDone();
        status->setText(all == 0     ? tr("Add a step, an image or a folder to have something to rank.")
                        : done < all ? tr("Measuring…")
                                     : model_->scope());
    };
    connectAll(status, showProgress, ranking_, &Ranking::progressed, &Ranking::wasReset);
    showProgress();
    QToolButton* copy = textButton("copyRanking", tr("Copy as ▾"), tr("Copy the table"));
    copy->setMenu(new QMenu(copy));
    copy->setPopupMode(QToolButton::InstantPopup);
    const auto add = [&](const char* name, const QString& text, const std::function<QString()>& make) {
        copy->menu()
            ->addAction(text, this,
                        [copy, make] {
                            QApplication::clipboard()->setText(make());
                            copy->setText(tr("Copied"));
                            QTimer::singleShot(1500, copy, [copy] { copy->setText(tr("Copy as ▾")); });
                        })
            ->setObjectName(name);
    };
    add("copyCSV", tr("&CSV, with every row and digit"),
        [this] { return table(true, ranking_.metrics()).toCsv(); });
    add("copyMarkdown", tr("&Markdown"),
        [this] { return table(false, ranking_.publishedMetrics()).toMarkdown(); });
    add("copyLaTeX", tr("&LaTeX"), [this] { return table(false, ranking_.publishedMetrics()).toLatex(); });
    auto* controls = new QWidget;
    QHBoxLayout* row = makeRow(controls, 8);
    row->addWidget(status, 1);
    row->addWidget(copy);
    return controls;
}

void RankingPanel::arrange() {
    const QFontMetrics metrics = fontMetrics();
    int names = metrics.horizontalAdvance(tr("Candidate")) + 20;
    for (const Candidate& candidate : ranking_.candidates())
        names = std::max({names, metrics.horizontalAdvance(candidate.name),
                          metrics.horizontalAdvance(candidate.pairs[0].title()) * (ranking_.places() > 1)});
    int used = std::min(names + (rootIsDecorated() ? 2 * indentation() : 0) + 12, width() / 3);
    setColumnWidth(0, used);
    const auto widthOf = [&](const texel::MetricInfo* metric) {
        const bool isLong = metric->notation == texel::Notation::SignificantDigits && metric->digits > 4;
        return std::max(metrics.horizontalAdvance(labelOf(*metric)) + 24,
                        metrics.horizontalAdvance(isLong ? "★ 0.000000000" : "★ 00.00 dB") + 10);
    };
    // In a narrow table the lesser metrics give way to the remarks.
    const bool hasRemarks = model_->hasRemarks();
    const int forRemarks = hasRemarks ? metrics.averageCharWidth() * 24 : 0;
    int wanted = used + forRemarks;
    for (const texel::MetricInfo* metric : ranking_.metrics())
        wanted += widthOf(metric);
    const MetricList shown = wanted + 12 <= width() ? ranking_.metrics() : ranking_.publishedMetrics();
    int column = 1;
    for (const texel::MetricInfo* metric : ranking_.metrics()) {
        setColumnHidden(column, std::ranges::count(shown, metric) == 0);
        setColumnWidth(column, widthOf(metric));
        used += columnWidth(column++);
    }
    setColumnHidden(column, !hasRemarks);
    setColumnWidth(column, std::max(width() - used - 12, forRemarks));
    constexpr int mostRowsToWrap = 2000;
    setUniformRowHeights(!hasRemarks ||
                         ranking_.places() * std::ssize(ranking_.candidates()) > mostRowsToWrap);
    scheduleDelayedItemsLayout();
    updateGeometry();
}

void RankingPanel::resizeEvent(QResizeEvent* event) {
    QTreeView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        arrange();
}

QSize RankingPanel::sizeHint() const {
    const int most = 12 * (fontMetrics().height() + 3);
    int height = 0;
    for (QModelIndex row = sorted_->index(0, 0); row.isValid() && height < most; row = indexBelow(row))
        height += indexRowSizeHint(row);
    return {400, header()->sizeHint().height() + std::min(height, most) + 10};
}

void RankingPanel::goTo(const QModelIndex& shown) {
    const QModelIndex index = sorted_->mapToSource(shown);
    const int place = index.parent().isValid() ? index.row() : -1;
    if (const ImageVersion image = ranking_.versionOf(RankingTable::candidateOf(index)); image.document)
        images_.setSide(1, image);
    if (place >= 0)
        sequence_.goTo(place);
}

ScoreTable RankingPanel::table(bool isWhole, const MetricList& metrics) const {
    QModelIndexList rows;
    for (int i = 0; i < sorted_->rowCount(); ++i) {
        const QModelIndex candidate = sorted_->index(i, 0);
        rows << sorted_->mapToSource(candidate);
        for (int pair = 0; (isWhole || isExpanded(candidate)) && pair < sorted_->rowCount(candidate); ++pair)
            rows << sorted_->mapToSource(sorted_->index(pair, 0, candidate));
    }
    return model_->tableOf(rows, metrics);
}

} // namespace texelview
