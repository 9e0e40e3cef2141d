#include "ui/shell/window_parts.h"

#include "io/recipes/step_text.h"
#include "ui/desktop/translation.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/value_editor.h"

#include <QToolBar>

namespace texelview {

using namespace texel;

void addViewControls(QToolBar& bar, const Commands& commands, ImageSet& images, ViewModel& viewModel,
                     ViewInput& input, ImageView& view) {
    for (const std::string_view name : viewModeNames)
        bar.addAction(commands[io::text(name)]);
    bar.addSeparator();
    bar.addActions({commands["fit"], commands["actual"]});
    auto* zoom = new NumberBox(Text::tr("Zoom"), {zoomRange.low * 100, zoomRange.high * 100}, 1, "%");
    zoom->setToolTip(Text::tr("Zoom, in the screen's own pixels"));

    bar.addWidget(zoom);
    bar.addSeparator();

    QToolButton* maps = buttonFor(commands["gridMaps"]);

    maps->setToolButtonStyle(Qt::ToolButtonTextOnly);
    const QList<QAction*> forGrid{bar.addWidget(maps)};
    auto* map = choiceBox("map", Text::tr("What the map shows"), mapLabels());
    auto* gain = new NumberBox(Text::tr("Gain"), gainRange, 1, "×");
    auto* channel = choiceBox("channel", Text::tr("The channel shown; steps and measures still use all"),
                              channelLabels());
    auto* exposure = new NumberBox(Text::tr("View exposure"), exposureRange, 2, "EV");
    exposure->setToolTip(
        Text::tr("Brightens or darkens the view only: it is not a step, and is not exported"));
    exposure->setSingleStep(0.5);
    const QList<QAction*> forMaps{bar.addWidget(map), bar.addWidget(plainLabel(Text::tr("Gain"))),
                                  bar.addWidget(gain)};
    const QList<QAction*> forImages{bar.addWidget(channel), bar.addWidget(plainLabel(Text::tr("View"))),
                                    bar.addWidget(exposure)};
    for (QComboBox* box : {map, channel})
        box->setFocusPolicy(Qt::TabFocus);
    auto* keep = new QToolButton;
    keep->setObjectName("makeItAStep");
    keep->setText(Text::tr("Make it a step"));
    keep->setProperty("isLink", true);
    QObject::connect(keep, &QToolButton::clicked, commands["keepExposure"], &QAction::trigger);
    const QList<QAction*> forExposure{bar.addWidget(keep)};
    QList<QAction*> forFlicker{bar.addSeparator()};
    for (const char* name : {"flip", "flickerTimer"}) {
        QToolButton* button = buttonFor(commands[name]);
        button->setIconSize(bar.iconSize());
        forFlicker << bar.addWidget(button);
    }

    QObject::connect(zoom, &NumberBox::valueChanged, &bar,
                     [&](double percent) { input.zoomTo(percent / 100); });
    QObject::connect(map, &QComboBox::activated, &bar,
                     [&](int i) { viewModel.set(&ViewState::map, MapKind(i)); });
    QObject::connect(gain, &NumberBox::valueChanged, &bar,
                     [&](double value) { viewModel.set(&ViewState::gain, value); });
    QObject::connect(channel, &QComboBox::activated, &bar,
                     [&](int i) { viewModel.set(&ViewState::channel, Channel(i)); });
    QObject::connect(exposure, &NumberBox::valueChanged, &bar,
                     [&](double value) { viewModel.set(&ViewState::exposure, value); });

    const auto refresh = [=, &images, &viewModel, &view] {
        const ViewState& state = viewModel.state();
        zoom->display(view.scene().zoom() * 100);
        map->setCurrentIndex(int(state.map));
        gain->display(state.gain);
        channel->setCurrentIndex(int(state.channel));
        exposure->display(state.exposure);
        for (const auto& [actions, isShown] : {std::pair{forMaps, state.showsMaps()},
                                               {forImages, !state.showsMaps()},
                                               {forExposure, !state.showsMaps() && state.exposure != 0},
                                               {forGrid, state.mode == ViewMode::Grid},
                                               {forFlicker, state.mode == ViewMode::Flicker}})
            for (QAction* action : actions)
                action->setVisible(isShown);
        for (QWidget* control : std::initializer_list<QWidget*>{zoom, channel, exposure})
            control->setEnabled(images.count() > 0);
    };
    QObject::connect(&images, &ImageSet::listChanged, &bar, refresh);
    QObject::connect(&viewModel, &ViewModel::changed, &bar, refresh);
    QObject::connect(&view, &ImageView::frameShown, &bar, refresh);
    refresh();
}

} // namespace texelview
