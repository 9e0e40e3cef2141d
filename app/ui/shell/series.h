#pragma once

#include "model/browse/player.h"
#include "model/rank/ranking.h"
#include "model/session/workspace.h"
#include "ui/shell/commands.h"

#include <QMenu>
#include <QObject>
#include <QWidget>

namespace texelview {

class RankingPanel;
class Timeline;

/// What the window has for many pairs at once: the ranking, the player, their panels and their commands.
class Series : public QObject {
    Q_OBJECT

public:
    Series(Workspace& workspace, Browser& browser, Opener& opener);

    Sequence& sequence() { return sequence_; }
    Player& player() { return player_; }
    Ranking& ranking() { return ranking_; }

    void fill(QMenu* menu, Commands& commands);
    /// After fill().
    QWidget* makeTimeline(const Commands& commands);
    QWidget* makeTable(const Commands& commands);
    /// Shows the panels that are called for, and measures only for those that are.
    void display(bool showsPanels, bool isAttended);

signals:
    void changed();

private:
    bool wantsTimeline() const;
    void goToDiffering(int direction);

    Workspace& workspace_;
    Opener& opener_;
    Sequence sequence_;
    Player player_;
    Ranking ranking_;
    QTimer lookAgain_;
    Timeline* timeline_ = nullptr;
    RankingPanel* table_ = nullptr;
    bool showsTable_ = false;
    /// Until it is chosen, frames have a timeline and a folder of photographs has none.
    std::optional<bool> showsTimeline_;
};

} // namespace texelview
