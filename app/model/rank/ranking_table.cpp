#include "model/rank/ranking_table.h"

#include <ranges>

namespace texelview {

RankingTable::RankingTable(const Ranking& ranking, QObject* parent)
    : QAbstractItemModel(parent), ranking_(ranking) {
    connect(&ranking, &Ranking::aboutToReset, this, [this] { beginResetModel(); });
    connect(&ranking, &Ranking::wasReset, this, [this] {
        standings_ = standingsOf(ranking_.candidates(), ranking_.metrics());
        endResetModel();
    });
    connect(&ranking, &Ranking::progressed, this, [this] {
        if (ranking_.placesDone() == 0)
            return;
        standings_ = standingsOf(ranking_.candidates(), ranking_.metrics());
        // One signal sorts the rows again, where one for each would move them singly.
        emit layoutAboutToBeChanged();
        emit layoutChanged();
    });
}

QModelIndex RankingTable::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, parent.isValid() ? parent.row() + 1 : 0)
                                         : QModelIndex();
}

QModelIndex RankingTable::parent(const QModelIndex& index) const {
    return index.internalId() == 0 ? QModelIndex() : createIndex(candidateOf(index), 0);
}

int RankingTable::rowCount(const QModelIndex& parent) const {
    if (!parent.isValid())
        return int(standings_.size());
    return parent.internalId() == 0 && parent.column() == 0 && ranking_.places() > 1 ? ranking_.places() : 0;
}

int RankingTable::columnCount(const QModelIndex&) const {
    return int(ranking_.metrics().size()) + 2;
}

ScoreTable::Row RankingTable::rowAt(const QModelIndex& index) const {
    const int which = candidateOf(index);
    const auto& [name, pairs, notes] = ranking_.candidates()[which];
    if (index.internalId() == 0)
        return {{name, tr("Mean")},
                standings_[which].means,
                (notes + (pairs.size() == 1 ? pairs[0].remarks() : standings_[which].caveats)).join(' ')};
    std::vector<Scores> all;
    std::vector<Scores*> rivals;
    all.reserve(standings_.size());
    rivals.reserve(standings_.size());
    for (const Candidate& candidate : ranking_.candidates())
        rivals.push_back(
            &all.emplace_back(scoresOf(candidate.pairs[index.row()].measures, ranking_.metrics())));
    markBest(rivals);
    return {{name, pairs[index.row()].title()}, all[which], pairs[index.row()].remarks().join(' ')};
}

QVariant RankingTable::data(const QModelIndex& index, int role) const {
    const bool isPair = index.internalId() != 0;
    const int metric = index.column() - 1;
    const bool isScore = metric >= 0 && metric < std::ssize(ranking_.metrics());
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignVCenter | (isScore ? Qt::AlignRight : Qt::AlignLeft));
    if (role == sortRole && metric < 0)
        return index.row();
    if (role == sortRole && isScore && isPair)
        return scoresOf(ranking_.candidates()[candidateOf(index)].pairs[index.row()].measures,
                        {ranking_.metrics()[metric]})[0]
            .badness();

    const auto [names, scores, remarks] = rowAt(index);
    const QString text = metric < 0 ? names[isPair] : isScore ? scores[metric].text() : remarks;
    if (role == sortRole)
        return !isScore                             ? QVariant(text)
               : standings_[index.row()].isComplete ? scores[metric].badness()
                                                    : INFINITY;
    if (role == Qt::DisplayRole)
        return isScore && scores[metric].isBest ? "★ " + text : text;
    if (role == Qt::ToolTipRole && !isScore && !text.isEmpty())
        return "<p>" + text.toHtmlEscaped() + "</p>";
    if (role == Qt::ForegroundRole && metric >= 0)
        return !isScore ? QColor(0xf0b070) : scores[metric].isBest ? QColor(0x8fdc9f) : QVariant();
    return {};
}

QVariant RankingTable::headerData(int section, Qt::Orientation, int role) const {
    const texel::MetricInfo* metric =
        section > 0 && section <= std::ssize(ranking_.metrics()) ? ranking_.metrics()[section - 1] : nullptr;
    if (role == Qt::DisplayRole)
        return metric ? labelOf(*metric) : section == 0 ? tr("Candidate") : tr("Remarks");
    if (role == Qt::TextAlignmentRole)
        return int(Qt::AlignVCenter | (metric ? Qt::AlignRight : Qt::AlignLeft));
    return role == Qt::ToolTipRole && metric ? explanationOf(*metric) : QVariant();
}

ScoreTable RankingTable::tableOf(const QModelIndexList& rows, const MetricList& metrics) const {
    ScoreTable table{{tr("Candidate"), tr("Pair")}, metrics};
    if (std::ranges::count(rows, 0U, &QModelIndex::internalId) == rows.size())
        table.headings.removeLast();
    for (const QModelIndex& index : rows) {
        ScoreTable::Row& row = table.rows.emplace_back(rowAt(index));
        row.names.resize(table.headings.size());
        std::erase_if(row.scores,
                      [&](const Score& score) { return std::ranges::count(metrics, score.metric) == 0; });
    }
    return table;
}

QString RankingTable::scope() const {
    const int all = ranking_.places();
    if (all < 2 || standings_.empty())
        return tr("Against A");
    const auto [least, most] = std::ranges::minmax(standings_ | std::views::transform(&Standing::measured));
    return least == all    ? tr("Means of %1 pairs").arg(all)
           : least == most ? tr("Means of %1 of %2 pairs").arg(least).arg(all)
                           : tr("Means of %1 to %2 of %3 pairs").arg(least).arg(most).arg(all);
}

bool RankingTable::hasRemarks() const {
    const auto isRemarked = [](const Candidate& candidate) {
        return !candidate.notes.isEmpty() || std::ranges::any_of(candidate.pairs, [](const PairResult& pair) {
            return !pair.remarks().isEmpty();
        });
    };
    return std::ranges::any_of(standings_, [](const Standing& each) { return !each.caveats.isEmpty(); }) ||
           std::ranges::any_of(ranking_.candidates(), isRemarked);
}

} // namespace texelview
