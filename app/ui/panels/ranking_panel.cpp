#include "ui/panels/ranking_panel.h"

#include "ui/panels/panel_parts.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFontMetrics>
#include <QHeaderView>
#include <QProgressBar>
#include <QSizePolicy>
#include <QSortFilterProxyModel>
#include <QToolTip>
#include <QTreeView>
#include <QVBoxLayout>

namespace texelview {

RankingPanel::RankingPanel(ImageSet& images, Sequence& sequence, const Ranking& ranking, QAction* hide)
    : images_(images), sequence_(sequence), ranking_(ranking), model_(new RankingTable(ranking, this)),
      sorted_(new QSortFilterProxyModel(this)), view_(new QTreeView), status_(plainLabel({}, "hint")),
      progress_(new QProgressBar) {
    sorted_->setSourceModel(model_);
    sorted_->setSortRole(RankingTable::sortRole);
    view_->setObjectName("rankingTable");
    view_->setAccessibleName(tr("Ranking"));
    view_->setModel(sorted_);
    view_->setUniformRowHeights(true);
    view_->setTextElideMode(Qt::ElideMiddle);
    view_->setSortingEnabled(true);
    view_->sortByColumn(0, Qt::AscendingOrder);
    connect(view_, &QTreeView::activated, this, &RankingPanel::goTo);
    connect(view_, &QTreeView::clicked, this, [this](const QModelIndex& index) {
        goTo(index);
        focusImage(this);
    });

    progress_->setFixedSize(120, 8);
    progress_->setTextVisible(false);
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QHBoxLayout* header = makeRow(nullptr, 6);
    header->addWidget(plainLabel(tr("Ranking"), "heading"));
    header->addWidget(status_, 1);
    header->addWidget(progress_);
    header->addWidget(plainLabel(tr("Copy as"), "hint"));
    const auto addCopy = [&](const QString& name, const QString& description,
                             QString (ScoreTable::*format)() const) {
        QToolButton* button = textButton("copy" + name, name, description);
        connect(button, &QToolButton::clicked, this, [=, this] {
            QApplication::clipboard()->setText((table(format == &ScoreTable::toCsv).*format)());
            QToolTip::showText(button->mapToGlobal(button->rect().bottomLeft()), tr("Copied"));
        });
        header->addWidget(button);
    };
    addCopy("CSV", tr("Copy every row, with all digits"), &ScoreTable::toCsv);
    addCopy("Markdown", tr("Copy the rows that are unfolded, as Markdown"), &ScoreTable::toMarkdown);
    addCopy("LaTeX", tr("Copy the rows that are unfolded, as a LaTeX table"), &ScoreTable::toLatex);
    QToolButton* close = iconButton("close", tr("Close the ranking"));
    connect(close, &QToolButton::clicked, hide, &QAction::trigger);
    header->addWidget(close);

    QVBoxLayout* column = makeColumn(this, 2, {10, 2, 6, 4});
    column->addLayout(header);
    column->addWidget(view_);

    connect(&ranking, &Ranking::progressed, this, &RankingPanel::showProgress);
    connect(&ranking, &Ranking::wasReset, this, [this] {
        const QFontMetrics metrics = fontMetrics();
        view_->setRootIsDecorated(ranking_.places() > 1);
        view_->setColumnWidth(0, metrics.averageCharWidth() * 26);
        for (int i = 1; const texel::MetricInfo* metric : ranking_.metrics())
            view_->setColumnWidth(i++, std::max(metrics.horizontalAdvance(labelOf(*metric)),
                                                metrics.horizontalAdvance("★ 00.00 dB")) +
                                           24);
        if (ranking_.candidates().size() == 1)
            view_->expandAll();
        // The best first, until the user sorts it otherwise.
        if (const MetricList& all = ranking_.metrics();
            ranking_.candidates().size() > 1 && view_->header()->sortIndicatorSection() == 0)
            view_->sortByColumn(int(std::ranges::find(all, ranking_.leadingMetric()) - all.begin()) + 1,
                                Qt::AscendingOrder);
        showProgress();
    });
    showProgress();
}

QSize RankingPanel::sizeHint() const {
    return {400, fontMetrics().height() * 11};
}

void RankingPanel::showProgress() {
    const int all = ranking_.places();
    const int done = ranking_.placesDone();
    progress_->setRange(0, all);
    progress_->setValue(done);
    progress_->setVisible(done < all);
    status_->setText(all == 0     ? tr("Add a step, an image or a folder to have something to rank.")
                     : done < all ? tr("Measured so far: %1 of %2").arg(done).arg(all)
                     : all > 1    ? tr("Means of %1 against A").arg(all)
                                  : tr("Against A"));
}

void RankingPanel::goTo(const QModelIndex& shown) {
    const QModelIndex index = sorted_->mapToSource(shown);
    const int place = index.parent().isValid() ? index.row() : -1;
    if (Document* document = ranking_.documentOf(RankingTable::candidateOf(index)))
        images_.setSide(1, {document});
    if (place >= 0)
        sequence_.goTo(place);
}

ScoreTable RankingPanel::table(bool isWhole) const {
    QModelIndexList rows;
    for (int i = 0; i < sorted_->rowCount(); ++i) {
        const QModelIndex candidate = sorted_->index(i, 0);
        rows << sorted_->mapToSource(candidate);
        for (int pair = 0; (isWhole || view_->isExpanded(candidate)) && pair < sorted_->rowCount(candidate);
             ++pair)
            rows << sorted_->mapToSource(sorted_->index(pair, 0, candidate));
    }
    return model_->tableOf(rows);
}

} // namespace texelview
