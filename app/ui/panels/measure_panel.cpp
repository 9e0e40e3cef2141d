#include "ui/panels/panels.h"
#include "ui/widgets/section.h"
#include "ui/widgets/theme.h"

namespace texelview {

QWidget* makeMeasurePanel(ImageSet& images, Comparison& comparison, ViewModel& viewModel,
                          const QList<QAction*>& jumps) {
    auto* panel = new QWidget;
    panel->setObjectName("measurePanel");
    QVBoxLayout* column = makeColumn(panel, 4, {6, 6, 10, 8});
    Section* display = makeDisplaySection(comparison.summaries(), viewModel);
    Section* statistics = makeStatisticsSection(comparison, viewModel);
    for (QWidget* section : std::initializer_list<QWidget*>{
             makeFiguresSection(comparison, viewModel, jumps), makeConvergenceSection(images, comparison),
             makeProfileSection(comparison, viewModel), makeHistogramSection(comparison, viewModel), display,
             statistics})
        column->addWidget(section);

    // An ordinary picture has little use for these two.
    const auto fold = [=, &images, &viewModel] {
        const bool isTechnical = std::ranges::any_of(images.all(), [](const Document* document) {
            const io::FileInfo& info = document->image().info;
            return info.pixelFormat.isData() || traitsOf(info.pixelFormat.depth).isFloat ||
                   document->image().opening != Opening::None;
        });
        display->suggestOpen(isTechnical || viewModel.state().values != ValueSettings{});
        statistics->suggestOpen(isTechnical);
    };
    connectAll(panel, fold, images, &ImageSet::listChanged, &ImageSet::imageChanged);
    QObject::connect(&viewModel, &ViewModel::changed, panel, fold);
    fold();

    return panel;
}

} // namespace texelview
