#pragma once

#include "model/rank/ranking_table.h"

#include <QTreeView>

class QSortFilterProxyModel;

namespace texelview {

/// The table of all candidates and pairs. A click on a row goes there.
class RankingPanel : public QTreeView {
    Q_OBJECT

public:
    RankingPanel(ImageSet& images, Sequence& sequence, const Ranking& ranking);

    /// For the strip's header: what the means cover, and the button that copies the table.
    QWidget* makeControls();
    /// That of its rows, up to a dozen.
    QSize sizeHint() const override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();
    void goTo(const QModelIndex& shown);
    /// The rows that are unfolded, or all, in their order on screen.
    ScoreTable table(bool isWhole, const MetricList& metrics) const;

    ImageSet& images_;
    Sequence& sequence_;
    const Ranking& ranking_;
    RankingTable* model_;
    QSortFilterProxyModel* sorted_;
};

} // namespace texelview
