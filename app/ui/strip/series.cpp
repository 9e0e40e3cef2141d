#include "ui/strip/series.h"

#include "ui/strip/ranking_panel.h"
#include "ui/strip/timeline.h"
#include "ui/widgets/theme.h"

#include <QSettings>

namespace texelview {

Series::Series(Workspace& workspace, Browser& browser, Opener& opener)
    : workspace_(workspace), browser_(browser), sequence_(workspace.images, browser, opener),
      player_(sequence_, browser, workspace.engines, workspace.notifier),
      ranking_(workspace.images, workspace.viewModel, workspace.comparison, workspace.engines, browser,
               sequence_),
      aligner_(workspace.images, workspace.viewModel, workspace.engines, workspace.notifier, opener),
      rewinder_(workspace.images, workspace.engines) {
    connect(&player_, &Player::changed, this, &Series::changed);
    connect(&opener, &Opener::opened, this, [this] {
        // A page that was chosen for a comparison has nothing to show of one image.
        if (!workspace_.images.hasPair())
            choose({});
    });
    foreground_.include({&opener, &workspace.stage, &aligner_});
    connectAll(this, &Series::pauseRanking, foreground_, &Activity::began, &Activity::ended);
    connect(&player_, &Player::changed, this, &Series::pauseRanking);
    connect(&ranking_, &Ranking::progressed, this, &Series::tryJump, Qt::QueuedConnection);
    connect(&ranking_, &Ranking::progressed, this, &Series::changed);
}

bool Series::hasPlayer() const {
    return sequence_.isFilm() || (sequence_.isPlayable() && browser_.paths()[0].folder() == playedFolder_);
}

bool Series::hasPlot() const {
    return hasPlayer() || ranking_.places() > 1;
}

std::optional<Strip::Page> Series::page() const {
    using enum Strip::Page;
    if (chosen_ == Ranking)
        return Ranking;
    const bool isComparedFilm = sequence_.isFilm() && (sequence_.isOfFrames() || browser_.walksSeveral());
    // Thumbnails would take the cores from a sequence that plays.
    if (player_.isPlaying() || (chosen_ == Plot && hasPlot()) || (!chosen_ && isComparedFilm))
        return Plot;
    return showsFilmstrip_ && browser_.paths().size() > 1 ? std::optional(Files) : std::nullopt;
}

void Series::choose(std::optional<Strip::Page> page) {
    chosen_ = page;
    emit changed();
}

void Series::addRanking(CommandMenu& menu) {
    const auto isShown = [this] { return page() == Strip::Page::Ranking; };
    menu.add("ranking", tr("&Ranking of all candidates"), "Shift+R",
             [=, this] { choose(isShown() ? std::nullopt : std::optional(Strip::Page::Ranking)); })
        .icon("ranking")
        .shortly(tr("Rank"))
        .checkedIf(isShown)
        .alsoCalled(tr("table means pairs"));
}

void Series::addFilmstrip(CommandMenu& menu, bool remembers) {
    showsFilmstrip_ = !remembers || QSettings().value("filmstrip", true).toBool();
    menu.add("filmstrip", tr("&Filmstrip"), "Shift+F",
             [this] {
                 showsFilmstrip_ = page() != Strip::Page::Files;
                 QSettings().setValue("filmstrip", showsFilmstrip_);
                 choose(Strip::Page::Files);
             })
        .checkedIf([this] { return page() == Strip::Page::Files; });
}

void Series::fillJumps(CommandMenu& menu) {
    const auto isMeasured = [this] {
        return ranking_.isWanted() && sequence_.count() > 1 && ranking_.followsSequence();
    };
    menu.add("nextDiffering", tr("Next pair that &differs"), "Ctrl+N",
             [this] { jumpOnceKnown([this] { return goToDiffering(1); }); })
        .icon("right")
        .enabledIf(isMeasured);
    menu.add("previousDiffering", tr("Previous pair that d&iffers"), "Ctrl+Shift+N",
             [this] { jumpOnceKnown([this] { return goToDiffering(-1); }); })
        .icon("left")
        .enabledIf(isMeasured);
    menu.add("worstFrame", tr("W&orst pair"), "Shift+W",
             [this] { jumpOnceKnown([this] { return goToWorst(); }); })
        .icon("worst")
        .enabledIf(isMeasured)
        .alsoCalled(tr("frame"));
}

void Series::fillPlayer(CommandMenu& menu) {
    const auto isPlayable = [this] { return sequence_.isPlayable(); };
    QAction* play = menu.add("play", tr("Pl&ay"), "Shift+P",
                             [this] {
                                 playedFolder_ = browser_.paths().value(0).folder();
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
    menu.add("timeline", tr("&Plot and timeline"), "",
             [this] { choose(page() == Strip::Page::Plot ? Strip::Page::Files : Strip::Page::Plot); })
        .enabledIf([this] { return hasPlot(); })
        .checkedIf([this] { return page() == Strip::Page::Plot; });
}

Strip* Series::makeStrip(const Commands& commands, Filmstrip* filmstrip, QWidget* fileControls) {
    timeline_ = new Timeline(sequence_, player_, ranking_);
    auto* table = new RankingPanel(workspace_.images, sequence_, ranking_);
    strip_ = new Strip({{{tr("Files"), filmstrip, fileControls},
                         {tr("Plot"), timeline_, timeline_->makeControls()},
                         {tr("Ranking"), table, table->makeControls()}}},
                       timeline_->makePlayer(commands["play"], commands["loop"]),
                       {commands["previousDiffering"], commands["nextDiffering"], commands["worstFrame"]});
    connect(strip_, &Strip::pageChosen, this, [this](Strip::Page page) {
        showsFilmstrip_ |= page == Strip::Page::Files;
        choose(page);
    });
    return strip_;
}

void Series::display(bool showsPanels, bool isAttended) {
    const Strip::State state{page(),
                             {browser_.paths().size() > 1, hasPlot(), workspace_.images.hasPair()},
                             hasPlayer(),
                             ranking_.summary()};
    strip_->display(state);
    strip_->setVisible(showsPanels && isAttended &&
                       (state.page || state.hasPlayer || !state.summary.isEmpty()));
    // Hiding the panels for a while keeps what has been measured.
    ranking_.setWanted(state.page == Strip::Page::Ranking ||
                       (isAttended && (state.page == Strip::Page::Plot || sequence_.hasSeveralTracks())));
    workspace_.stage.setShowsScores(strip_->isHidden() || state.page != Strip::Page::Ranking ||
                                    ranking_.places() > 1);
    workspace_.scoreboard.setMeasuring(!player_.isPlaying());
    aligner_.setAdvises(isAttended);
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
