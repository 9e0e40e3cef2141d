#include "ui/shell/series.h"

#include "ui/panels/ranking_panel.h"
#include "ui/panels/timeline.h"
#include "ui/widgets/theme.h"

namespace texelview {

Series::Series(Workspace& workspace, Browser& browser, Opener& opener)
    : workspace_(workspace), sequence_(workspace.images, browser, opener),
      player_(sequence_, browser, workspace.engines, workspace.notifier),
      ranking_(workspace.images, workspace.viewModel, workspace.comparison, workspace.engines, browser,
               sequence_) {
    connect(&player_, &Player::changed, this, &Series::changed);
    foreground_.include({&opener, &workspace.stage});
    connectAll(this, &Series::pauseRanking, foreground_, &Activity::began, &Activity::ended);
    connect(&player_, &Player::changed, this, &Series::pauseRanking);
    connect(&ranking_, &Ranking::progressed, this, &Series::tryJump, Qt::QueuedConnection);
    connect(&ranking_, &Ranking::progressed, this, &Series::changed);
}

bool Series::wantsTimeline() const {
    return sequence_.isPlayable() &&
           showsTimeline_.value_or(sequence_.isOfFrames() || sequence_.hasSeveralTracks());
}

void Series::fill(CommandMenu& menu) {
    const auto isPlayable = [this] { return sequence_.isPlayable(); };
    const auto isMeasured = [this] {
        return ranking_.isWanted() && sequence_.count() > 1 && ranking_.followsSequence();
    };
    menu.add("ranking", tr("&Ranking of all pairs"), "Shift+R",
             [this] {
                 showsTable_ = !showsTable_;
                 emit changed();
             })
        .icon("ranking")
        .checkedIf([this] { return showsTable_; })
        .alsoCalled(tr("table means"));
    menu.add("nextDiffering", tr("Next pair that &differs"), "Ctrl+N",
             [this] { jumpOnceKnown([this] { return goToDiffering(1); }); })
        .enabledIf(isMeasured);
    menu.add("previousDiffering", tr("Previous pair that d&iffers"), "Ctrl+Shift+N",
             [this] { jumpOnceKnown([this] { return goToDiffering(-1); }); })
        .enabledIf(isMeasured);
    menu.add("worstFrame", tr("W&orst pair"), "Shift+W",
             [this] { jumpOnceKnown([this] { return goToWorst(); }); })
        .icon("worst")
        .enabledIf(isMeasured)
        .alsoCalled(tr("frame"));
    menu.addSeparator();
    QAction* play = menu.add("play", tr("Pl&ay"), "Shift+P",
                             [this] {
                                 showsTimeline_ = true;
                                 player_.setPlaying(!player_.isPlaying());
                             })
                        .icon("play")
                        .enabledIf(isPlayable)
                        .checkedIf([this] { return player_.isPlaying(); })
                        .action;
    connect(&player_, &Player::changed, play,
            [this, play] { play->setIcon(icon(player_.isPlaying() ? "pause" : "play")); });
    menu.add("loop", tr("R&epeat"), "", [this] { player_.loops = !player_.loops; })
        .icon("loop")
        .checkedIf([this] { return player_.loops; });
    menu.add("timeline", tr("&Timeline"), "",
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
    workspace_.scoreboard.setMeasuring(!player_.isPlaying());
}

void Series::pauseRanking() {
    ranking_.setPaused(player_.isPlaying() || foreground_.isRunning());
}

void Series::jumpOnceKnown(const std::function<bool()>& jump) {
    player_.setPlaying(false);
    jump_ = jump;
    jumpFrom_ = sequence_.position();
    tryJump();
    if (jump_)
        workspace_.notifier.post(tr("Going there as soon as the pairs are measured…"), Severity::Information);
}

void Series::tryJump() {
    // The user may have gone elsewhere meanwhile.
    if (jump_ && (sequence_.position() != jumpFrom_ || jump_()))
        jump_ = nullptr;
}

bool Series::goToWorst() {
    if (ranking_.isRunning())
        return false;
    workspace_.notifier.withdraw();
    if (const auto place = timeline_->metric() ? ranking_.worstPlace(*timeline_->metric()) : std::nullopt)
        player_.seek(*place);
    return true;
}

bool Series::goToDiffering(int direction) {
    const std::optional<int> place = ranking_.nextDiffering(sequence_.position(), direction);
    const bool isKnown = place && ranking_.verdictAt(*place) != Ranking::Verdict::Unknown;
    if (!isKnown && ranking_.isRunning())
        return false;
    workspace_.notifier.withdraw();
    if (isKnown)
        player_.seek(*place);
    else
        workspace_.notifier.post(tr("No pair differs."), Severity::Information);
    return true;
}

} // namespace texelview
