#pragma once

#include <QFrame>

class QLabel;
class QToolButton;

namespace texelview {

/// The one strip under the pictures: a line, over the folder's files, the plot or the ranking.
class Strip : public QFrame {
    Q_OBJECT

public:
    enum class Page { Files, Plot, Ranking };
    struct PageParts {
        QString title;
        QWidget* content;
        /// In the line, while the page is shown.
        QWidget* controls;
    };
    /// What it shows now.
    struct State {
        std::optional<Page> page;
        /// Indexed by Page.
        std::array<bool, 3> offers;
        bool hasPlayer;
        QString summary;
    };

    /// `jumps` stand beside the summary.
    Strip(const std::array<PageParts, 3>& pages, QWidget* player, const QList<QAction*>& jumps);

    void display(const State& state);
    /// The pictures and the window decide its room.
    QSize minimumSizeHint() const override { return {1, 1}; }

signals:
    void pageChosen(texelview::Strip::Page page);

private:
    std::array<PageParts, 3> pages_;
    std::array<QToolButton*, 3> tabs_{};
    QWidget* player_;
    QWidget* jumps_;
    QLabel* summary_;
};

} // namespace texelview
