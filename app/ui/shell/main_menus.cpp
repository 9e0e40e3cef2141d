// The part of MainWindow that declares its menus.
#include "io/color/icc_profile.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/shell/main_window.h"
#include "ui/shell/window_parts.h"
#include "ui/steps/step_panel.h"

#include <QFileDialog>
#include <QMenuBar>
#include <QSettings>

namespace texelview {

void MainWindow::makeMenus() {
    const auto menu = [this](const QString& title) -> CommandMenu& {
        return *new CommandMenu(commands_, title, menuBar());
    };
    files_.fill(menu(tr("&File")), exporter_);
    CommandMenu& steps = menu(tr("&Steps"));
    steps_.fill(steps);
    imageMenus_.fill(steps);
    fillViewMenu(menu(tr("&View")), workspace_.images, workspace_.viewModel, *input_);
    fillCompareMenu(menu(tr("&Compare")), workspace_.images, workspace_.viewModel, workspace_.comparison,
                    *input_);
    fillBrowseMenu(menu(tr("&Browse")));
    fillLiveMenu(menu(tr("&Live")), live_, workspace_.images, options_.tcp);
    fillWindowMenu(menu(tr("&Window")));
    fillHelpMenu(menu(tr("&Help")));
}

Commands::Builder MainWindow::addSetting(CommandMenu& menu, const char* name, const QString& text,
                                         const char* keys, bool& setting) {
    if (!options_.isUnattended)
        setting = QSettings().value(name, setting).toBool();
    return menu
        .add(name, text, keys,
             [this, name, &setting] {
                 setting = !setting;
                 QSettings().setValue(name, setting);
                 refresh();
             })
        .checkedIf([&setting] { return setting; });
}

void MainWindow::fillBrowseMenu(CommandMenu& menu) {
    const auto add = [&](const char* name, const QString& text, const char* keys,
                         const std::function<void()>& move) {
        QAction* action =
            menu.add(name, text, keys, move)
                .enabledIf([this] { return browser_.paths().size() > (browser_.position() >= 0 ? 1 : 0); })
                .action;
        // Only over the image: sliders and boxes have their own use for these keys.
        removeAction(action);
        view_->addAction(action);
        action->setShortcutContext(Qt::WidgetShortcut);
    };
    add("nextImage", tr("&Next image"), "Right; PgDown; Space", [this] { browser_.step(1); });
    add("previousImage", tr("&Previous image"), "Left; PgUp; Backspace", [this] { browser_.step(-1); });
    add("firstImage", tr("&First image"), "Home", [this] { browser_.goTo(0); });
    add("lastImage", tr("&Last image"), "End", [this] { browser_.goTo(int(browser_.paths().size())); });
    menu.addSeparator();
    series_.fill(menu);
    menu.addSeparator();
    addSetting(menu, "keepZoom", tr("Keep the &zoom"), "K", browser_.keepsZoom);
    addSetting(menu, "keepSteps", tr("Carry the &steps from image to image"), "Shift+K", browser_.keepsSteps);
    connect(addSetting(menu, "walkInStep", tr("&Walk all folders in step"), "", browser_.walksInStep).action,
            &QAction::triggered, &browser_, &Browser::regroup);
}

void MainWindow::fillWindowMenu(CommandMenu& menu) {
    addSetting(menu, "stepsPanel", tr("Images and &steps"), "S", showsSteps_);
    menu.add("editStep", tr("&Go to the last step's controls"), "F6", [this] {
        showsSteps_ = true;
        refresh();
        stepPanel_->focusLastStep();
    });
    addSetting(menu, "measures", tr("&Measures"), "M", showsMeasures_).icon("measure");
    addSetting(menu, "metadata", tr("M&etadata and Exif"), "I", showsMetadata_);
    addSetting(menu, "filmstrip", tr("F&ilmstrip"), "Shift+F", showsFilmstrip_);
    menu.add("fullScreen", tr("&Full screen"), "F11",
             [this] {
                 setWindowState(windowState() ^ Qt::WindowFullScreen);
                 refresh();
             })
        .checkedIf([this] { return isFullScreen(); });
    menu.addSeparator();

    menu.add("displayProfile", tr("Choose the &display profile…"), "", [this] {
        if (const QString path =
                QFileDialog::getOpenFileName(this, tr("Choose the display profile"), "/usr/share/color/icc",
                                             tr("Profiles (*.icc *.icm);;All files (*)"));
            !path.isEmpty())
            useDisplayProfile(path);
    });
    menu.add("srgbDisplay", tr("Take the display to be s&RGB"), "", [this] { useDisplayProfile({}); })
        .checkedIf([this] { return workspace_.viewModel.look().display == texel::ColorSpace{}; });
    menu.addSeparator();

    menu.add("escape", tr("&Clear marks and messages"), "Esc", [this] {
        opener_.cancel();
        steps_.tools().cancel();
        notices_->hide();
        view_->setFocus();
        ViewState view = workspace_.viewModel.state();
        view.clearMarks();
        if (view == workspace_.viewModel.state() && isFullScreen())
            commands_["fullScreen"]->trigger();
        workspace_.viewModel.setState(view);
    });
}

void MainWindow::fillHelpMenu(CommandMenu& menu) {
    menu.add("manual", tr("&Manual"), "Shift+F1", [this] { showManual(this); });
    menu.add("commands", tr("All commands and &keys…"), "Ctrl+K; F1; ?",
             [this] { showCommandPalette(this, commands_); });
    menu.add("about", tr("&About Texelview"), "", [this] { showAbout(this); });
}

void MainWindow::showViewMenu(QPoint at) {
    const Scene scene = view_->scene();
    const std::vector<ImageVersion> shown = workspace_.stage.sidesShown();
    if (shown.empty())
        return;
    const QPointF point = view_->toFrame(at);
    const auto pane = std::ranges::find_if(scene.panes, [&](const ScenePane& each) {
        const auto [x, y, width, height] = each.clip;
        return QRectF(x, y, width, height + scene.footer).contains(point);
    });
    // A map belongs to B.
    const bool isMap = scene.panes.size() < shown.size();
    const ImageVersion image = shown[(pane == scene.panes.end() ? 0 : pane - scene.panes.begin()) + isMap];
    QMenu menu(this);
    menu.addActions({commands_["fit"], commands_["actual"]});
    for (QAction* command : {commands_["cropTool"], commands_["saveResult"]})
        menu.addAction(command->icon(), command->text(), command->shortcut(), image.document,
                       [=, this] {
                           workspace_.images.setCurrent(image.document);
                           command->trigger();
                       })
            ->setEnabled(image.document->isReadable());
    menu.addAction(commands_["copyScreenshot"]);
    menu.addSeparator();
    imageMenus_.fill(menu, image);
    menu.exec(view_->mapToGlobal(at));
}

void MainWindow::useDisplayProfile(const Path& path) {
    try {
        workspace_.viewModel.setDisplaySpace(path.isEmpty() ? texel::ColorSpace{}
                                                            : io::readMatrixProfile(path));
        QSettings().setValue("displayProfile", path.stored());
    } catch (const std::exception&) {
        workspace_.notifier.handle(std::current_exception());
    }
}

} // namespace texelview
