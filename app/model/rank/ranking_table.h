#pragma once

#include "core/ranking/score_table.h"
#include "model/rank/ranking.h"

#include <QAbstractItemModel>
#include <QModelIndex>
#include <QModelIndexList>
#include <QVariant>

namespace texelview {

/// The ranking as a tree: each candidate with its means, and under it its pairs.
class RankingTable : public QAbstractItemModel {
    Q_OBJECT

public:
    /// A text, or a number that is lower for the better.
    static constexpr int sortRole = Qt::UserRole;

    RankingTable(const Ranking& ranking, QObject* parent);

    QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    QModelIndex parent(const QModelIndex& index) const override;
    int rowCount(const QModelIndex& parent) const override;
    int columnCount(const QModelIndex& parent) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    static int candidateOf(const QModelIndex& index) {
        return index.internalId() == 0 ? index.row() : int(index.internalId()) - 1;
    }
    /// Of these rows, in this order. Pairs get a column if there are any among them.
    ScoreTable tableOf(const QModelIndexList& rows, const MetricList& metrics) const;
    /// What the means are taken over.
    QString scope() const;
    bool hasRemarks() const;

private:
    ScoreTable::Row rowAt(const QModelIndex& index) const;

    const Ranking& ranking_;
    std::vector<Standing> standings_;
};

} // namespace texelview
