#pragma once

#include "model/browse/player.h"
#include "model/rank/ranking.h"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QWidget>

namespace texelview {

class Plot;

/// Plays and scrubs a sequence, over a plot of one metric by frame.
class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline(const Sequence& sequence, Player& player, const Ranking& ranking);

    /// For the strip's header: the player's buttons and its place; and the plot's legend and metric.
    QWidget* makePlayer(QAction* play, QAction* loop);
    QWidget* makeControls();

    /// The one that is plotted; null without any.
    const texel::MetricInfo* metric() const;

private:
    void showPlace();
    void plotMetric();

    const Sequence& sequence_;
    Player& player_;
    const Ranking& ranking_;
    const texel::MetricInfo* chosen_ = nullptr;
    QLabel* place_;
    QLabel* legend_;
    QComboBox* metrics_;
    Plot* plot_;
};

} // namespace texelview
