#pragma once

#include "model/rank/ranking_table.h"

#include <QSize>
#include <QWidget>

class QAction;
class QLabel;
class QProgressBar;
class QSortFilterProxyModel;
class QTreeView;

namespace texelview {

/// The table of all candidates and pairs. A click on a row goes there.
class RankingPanel : public QWidget {
    Q_OBJECT

public:
    RankingPanel(ImageSet& images, Sequence& sequence, const Ranking& ranking, QAction* hide);

    QSize sizeHint() const override;

private:
    void goTo(const QModelIndex& shown);
    void showProgress();
    /// The rows that are unfolded, or all, in their order on screen.
    ScoreTable table(bool isWhole) const;

    ImageSet& images_;
    Sequence& sequence_;
    const Ranking& ranking_;
    RankingTable* model_;
    QSortFilterProxyModel* sorted_;
    QTreeView* view_;
    QLabel* status_;
    QProgressBar* progress_;
};

} // namespace texelview
