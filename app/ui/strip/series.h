#pragma once

#include "model/browse/film_aligner.h"
#include "model/browse/player.h"
#include "model/browse/rewinder.h"
#include "model/rank/ranking.h"
#include "model/view/workspace.h"
#include "ui/strip/filmstrip.h"
#include "ui/strip/strip.h"
#include "ui/widgets/commands.h"

#include <QWidget>

namespace texelview {

class Timeline;

/// What the window has for many images at once: the ranking, the player, their strip and their commands.
class Series : public QObject {
    Q_OBJECT

public:
    Series(Workspace& workspace, Browser& browser, Opener& opener);

    Sequence& sequence() { return sequence_; }
    Player& player() { return player_; }
    Ranking& ranking() { return ranking_; }
    const Activity& aligning() const { return aligner_; }

    void fillJumps(CommandMenu& menu);
    void fillPlayer(CommandMenu& menu);
    /// The commands that show the strip's pages.
    void addRanking(CommandMenu& menu);
    void addFilmstrip(CommandMenu& menu, bool remembers);
    /// After those. `fileControls` stand over the filmstrip.
    Strip* makeStrip(const Commands& commands, Filmstrip* filmstrip, QWidget* fileControls);
    /// Shows what is called for, and measures only for that.
    void display(bool showsPanels, bool isAttended);
    /// Until it is asked for again.
    void hideFilmstrip() { showsFilmstrip_ = false; }

signals:
    void changed();

private:
    bool hasPlayer() const;
    bool hasPlot() const;
    std::optional<Strip::Page> page() const;
    void choose(std::optional<Strip::Page> page);
    void pauseRanking();
    void jumpOnceKnown(const std::function<bool()>& jump);
    void tryJump();
    bool goToWorst();
    bool goToDiffering(int direction);

    Workspace& workspace_;
    const Browser& browser_;
    Sequence sequence_;
    Player player_;
    Ranking ranking_;
    FilmAligner aligner_;
    Rewinder rewinder_;
    /// What the ranking gives way to.
    Activity foreground_;
    /// A jump that waits for the ranking, and the place that it was asked for at. True once it is made.
    std::function<bool()> jump_;
    int jumpFrom_ = 0;
    Timeline* timeline_ = nullptr;
    Strip* strip_ = nullptr;
    /// Without one, a sequence that is compared shows its plot, and all else its files.
    std::optional<Strip::Page> chosen_;
    bool showsFilmstrip_ = true;
    /// The user has played these numbered files, whatever they look like.
    Path playedFolder_;
};

} // namespace texelview
