#include "ui/panels/panels.h"

#include "base/messages.h"
#include "core/pairs/scores.h"
#include "core/pairs/verdict.h"
#include "ui/widgets/theme.h"

#include <QPushButton>

namespace texelview {

QAbstractButton* makeFoldedMeasures(const ImageSet& images, const Comparison& comparison) {
    auto* button = new QPushButton;
    button->setObjectName("foldedMeasures");
    button->setAccessibleName(Text::tr("Show the measures"));
    button->setToolTip(button->accessibleName());
    button->setFocusPolicy(Qt::TabFocus);
    QLabel* verdict = elidedLabel("foldedVerdict");
    QLabel* numbers = elidedLabel("foldedNumbers");
    QVBoxLayout* column = makeColumn(button, 1, {10, 5, 6, 5});
    column->addWidget(verdict);
    column->addWidget(numbers);
    button->setFixedHeight(2 * button->fontMetrics().height() + 14);
    QObject::connect(&comparison, &Comparison::figuresChanged, button, [=, &images, &comparison] {
        const std::optional<PairMeasures>& measures = comparison.comparer().measures();
        const QString& obstacle = comparison.comparer().whyNotMeasured();
        if (!measures && obstacle.isEmpty() &&
            (comparison.keepsChanging() || (button->isHidden() && comparison.isRunning())))
            return;
        // That a cropped photograph is no longer of its own size is no news.
        button->setHidden(!obstacle.isEmpty() && images.count() == 1);
        QStringList figures;
        for (const Score& score : scoresOf(measures, headlineMetrics(comparison.metrics())))
            figures << labelOf(*score.metric) + ' ' + score.text();
        verdict->setText(measures                                       ? verdictOf(*measures)
                         : obstacle.isEmpty() && comparison.isRunning() ? "…"
                                                                        : Text::tr("Not measured"));
        numbers->setText(obstacle.isEmpty() ? figures.join("  ") : obstacle);
    });
    return button;
}

} // namespace texelview
