#include "ui/panels/panels.h"
#include "ui/widgets/section.h"
#include "ui/widgets/theme.h"

namespace texelview {

QWidget* makeMeasurePanel(Workspace& workspace, const QList<QAction*>& jumps) {
    ImageSet& images = workspace.images;
    Comparison& comparison = workspace.comparison;
    ViewModel& viewModel = workspace.viewModel;
    auto* panel = new QWidget;
    panel->setObjectName("measurePanel");
    QVBoxLayout* column = makeColumn(panel, 4, {6, 6, 10, 8});
    Section* display = makeDisplaySection(workspace.looks, viewModel);
    Section* statistics = makeStatisticsSection(comparison, viewModel);
    for (QWidget* section : std::initializer_list<QWidget*>{
             makeAxisSection(workspace.axisProfile, viewModel),
             makeFiguresSection(comparison, viewModel, jumps), makeConvergenceSection(images, comparison),
             makeProfileSection(comparison, viewModel),
             makeHistogramSection(images, comparison, workspace.looks), display, statistics})
        column->addWidget(section);

    // An ordinary picture has little use for these two.
    const auto fold = [=, &images] {
        const bool isTechnical = std::ranges::any_of(images.all(), [](const Document* document) {
            const io::FileInfo& info = document->image().info;
            return info.pixelFormat.isData() || traitsOf(info.pixelFormat.depth).isFloat ||
                   document->image().opening != Opening::None;
        });
        display->suggestOpen(isTechnical || std::ranges::any_of(images.all(), [](const Document* document) {
                                 return document->look() != ValueSettings{};
                             }));
        statistics->suggestOpen(isTechnical);
    };
    connectAll(panel, fold, images, &ImageSet::listChanged, &ImageSet::imageChanged, &ImageSet::looksChanged);
    fold();

    return panel;
}

} // namespace texelview
