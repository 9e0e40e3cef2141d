#include "ui/shell/series.h"

#include "ui/panels/ranking_panel.h"
#include "ui/panels/timeline.h"
#include "ui/widgets/theme.h"

#include <QAction>

namespace texelview {

Series::Series(Workspace& workspace, Browser& browser, Opener& opener)
    : workspace_(workspace), opener_(opener), sequence_(workspace.images, browser, opener),
      player_(sequence_, browser, workspace.engines, workspace.notifier),
      ranking_(workspace.images, workspace.viewModel, workspace.comparison, workspace.engines, browser,
               sequence_) {
    connect(&player_, &Player::changed, this, &Series::changed);
    lookAgain_.setSingleShot(true);
    connect(&lookAgain_, &QTimer::timeout, this, &Series::changed);
    connect(&ranking_, &Ranking::progressed, this, &Series::changed);
}

bool Series::wantsTimeline() const {
    return sequence_.isPlayable() &&
           showsTimeline_.value_or(sequence_.isOfFrames() || sequence_.hasSeveralTracks());
}

void Series::fill(QMenu* menu, Commands& commands) {
    const auto isPlayable = [this] { return sequence_.isPlayable(); };
    const auto isMeasured = [this] { return ranking_.places() > 1 && ranking_.placesDone() > 0; };
    commands
        .add(menu, "ranking", tr("&Ranking of all pairs"), "Shift+R",
             [this] {
                 showsTable_ = !showsTable_;
                 emit changed();
             })
        .icon("ranking")
        .checkedIf([this] { return showsTable_; })
        .action()
        ->setProperty("otherNames", tr("table means"));
    commands.add(menu, "nextDiffering", tr("Next pair that &differs"), "Ctrl+N", [this] { goToDiffering(1); })
        .enabledIf(isMeasured);
    commands
        .add(menu, "previousDiffering", tr("Previous pair that d&iffers"), "Ctrl+Shift+N",
             [this] { goToDiffering(-1); })
        .enabledIf(isMeasured);
    commands
        .add(menu, "worstFrame", tr("W&orst pair"), "Shift+W",
             [this] {
                 player_.setPlaying(false);
                 if (const auto place =
                         timeline_->metric() ? ranking_.worstPlace(*timeline_->metric()) : std::nullopt)
                     player_.seek(*place);
             })
        .icon("worst")
        .enabledIf(isMeasured)
        .action()
        ->setProperty("otherNames", tr("frame"));
    menu->addSeparator();
    QAction* play = commands
                        .add(menu, "play", tr("Pl&ay"), "Shift+P",
                             [this] {
                                 showsTimeline_ = true;
                                 player_.setPlaying(!player_.isPlaying());
                             })
                        .icon("play")
                        .enabledIf(isPlayable)
                        .checkedIf([this] { return player_.isPlaying(); })
                        .action();
    connect(&player_, &Player::changed, play,
            [this, play] { play->setIcon(icon(player_.isPlaying() ? "pause" : "play")); });
    commands.add(menu, "loop", tr("R&epeat"), "", [this] { player_.loops = !player_.loops; })
        .icon("loop")
        .checkedIf([this] { return player_.loops; });
    commands
        .add(menu, "timeline", tr("&Timeline"), "",
             [this] {
                 showsTimeline_ = !wantsTimeline();
                 emit changed();
             })
        .enabledIf(isPlayable)
        .checkedIf([this] { return wantsTimeline(); });
}

QWidget* Series::makeTimeline(const Commands& commands) {
    return timeline_ = new Timeline(sequence_, player_, ranking_,
                                    {commands["play"], commands["loop"], commands["worstFrame"]});
}

QWidget* Series::makeTable(const Commands& commands) {
    return table_ = new RankingPanel(workspace_.images, sequence_, ranking_, commands["ranking"]);
}

void Series::display(bool showsPanels, bool isAttended) {
    timeline_->setVisible(showsPanels && isAttended && wantsTimeline());
    table_->setVisible(showsPanels && showsTable_);
    // Hiding the panels for a while keeps what has been measured.
    ranking_.setWanted(showsTable_ || (isAttended && (wantsTimeline() || sequence_.hasSeveralTracks())));
    const bool givesWay = opener_.isBusy() || workspace_.stage.isBusy();
    ranking_.setPaused(player_.isPlaying() || givesWay);
    // Not all of the stage's work announces its end.
    if (givesWay)
        lookAgain_.start(100);
    workspace_.scoreboard.setMeasuring(!player_.isPlaying());
}

void Series::goToDiffering(int direction) {
    if (const auto place = ranking_.nextDiffering(sequence_.position(), direction))
        player_.seek(*place);
    else
        workspace_.notifier.post(ranking_.placesDone() < ranking_.places() ? tr("No pair differs so far.")
                                                                           : tr("No pair differs."),
                                 Severity::Information);
}

} // namespace texelview
