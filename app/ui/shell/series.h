#pragma once

#include "model/browse/player.h"
#include "model/rank/ranking.h"
#include "model/view/workspace.h"
#include "ui/widgets/commands.h"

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

    void fill(CommandMenu& menu);
    /// After fill().
    QWidget* makeTimeline(const Commands& commands);
    QWidget* makeTable(const Commands& commands);
    /// Shows the panels that are called for, and measures only for those that are.
    void display(bool showsPanels, bool isAttended);

signals:
    void changed();

private:
    bool wantsTimeline() const;
    void pauseRanking();
    void jumpOnceKnown(const std::function<bool()>& jump);
    void tryJump();
    bool goToWorst();
    bool goToDiffering(int direction);

    Workspace& workspace_;
    Sequence sequence_;
    Player player_;
    Ranking ranking_;
    /// What the ranking gives way to.
    Activity foreground_;
    /// A jump that waits for the ranking, and the place that it was asked for at. True once it is made.
    std::function<bool()> jump_;
    int jumpFrom_ = 0;
    Timeline* timeline_ = nullptr;
    RankingPanel* table_ = nullptr;
    bool showsTable_ = false;
    /// Until it is chosen, frames have a timeline and a folder of photographs has none.
    std::optional<bool> showsTimeline_;
};

} // namespace texelview
