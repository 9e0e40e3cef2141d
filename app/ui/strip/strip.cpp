#include "ui/strip/strip.h"

#include "ui/widgets/theme.h"

namespace texelview {

Strip::Strip(const std::array<PageParts, 3>& pages, QWidget* player, const QList<QAction*>& jumps)
    : pages_(pages), player_(player), jumps_(new QWidget), summary_(plainLabel({}, "summary")) {
    setObjectName("strip");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
    QVBoxLayout* column = makeColumn(this, 0);
    column->setSizeConstraint(QLayout::SetNoConstraint);
    QHBoxLayout* line = makeRow(nullptr, 0, {4, 1, 8, 1});
    column->addLayout(line);
    const std::array names{"filesTab", "plotTab", "rankingTab"};
    for (int i = 0; i < std::ssize(pages); ++i) {
        line->addWidget(tabs_[i] = tabButton(names[i], pages[i].title));
        connect(tabs_[i], &QToolButton::clicked, this, [this, i] { emit pageChosen(Page(i)); });
        column->addWidget(pages[i].content, 1);
    }
    line->addSpacing(8);
    line->addWidget(player);
    QHBoxLayout* row = makeRow(jumps_, 0, {6, 0, 6, 0});
    summary_->setMinimumWidth(1);
    row->addWidget(summary_);
    row->addSpacing(4);
    for (QAction* jump : jumps)
        row->addWidget(buttonFor(jump));
    line->addWidget(jumps_);
    for (const PageParts& page : pages)
        line->addWidget(page.controls, 1000);
    line->addStretch(1);
}

void Strip::display(const State& state) {
    for (int i = 0; i < std::ssize(pages_); ++i) {
        const bool isShown = state.page == Page(i);
        tabs_[i]->setVisible(state.offers[i] || isShown);
        tabs_[i]->setChecked(isShown);
        pages_[i].content->setVisible(isShown);
        pages_[i].controls->setVisible(isShown);
    }
    player_->setVisible(state.hasPlayer);
    summary_->setText(state.summary);
    jumps_->setVisible(!state.summary.isEmpty());
}

} // namespace texelview
