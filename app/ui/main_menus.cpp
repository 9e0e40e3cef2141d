// The part of MainWindow that declares its commands.
#include "io/step_text.h"
#include "ui/main_window.h"
#include "ui/notice_bar.h"
#include "ui/view_menus.h"

#include <QCoreApplication>
#include <QMenuBar>
#include <QMessageBox>

namespace texelview {

void MainWindow::makeMenus() {
    fillFileMenu(menuBar()->addMenu(tr("&File")));
    fillStepsMenu(menuBar()->addMenu(tr("&Steps")));
    fillViewMenu(menuBar()->addMenu(tr("&View")), commands_, workspace_, *input_);
    fillCompareMenu(menuBar()->addMenu(tr("&Compare")), commands_, workspace_);
    fillWindowMenu(menuBar()->addMenu(tr("&Window")));
}

void MainWindow::fillFileMenu(QMenu* menu) {
    const auto hasImage = [this] { return workspace_.images().count() > 0; };
    commands_.add(menu, "open", tr("&Open…"), "Ctrl+O", [this] { askToOpen(false); }).icon("open");
    commands_
        .add(menu, "addImages", tr("&Add images to compare…"), "Ctrl+Shift+O", [this] { askToOpen(true); })
        .icon("add");
    commands_
        .add(menu, "closeImage", tr("&Close the image"), "Ctrl+W",
             [this] { workspace_.images().remove(workspace_.images().current()); })
        .icon("close")
        .enabledIf(hasImage);
    menu->addSeparator();
    for (const int step : {1, -1}) {
        commands_
            .add(menu, step > 0 ? "nextFrame" : "previousFrame",
                 step > 0 ? tr("Next frame") : tr("Previous frame"), step > 0 ? "." : ",",
                 [this, step] {
                     Document& document = *workspace_.images().current();
                     const int count = document.image().file.info.frameCount;
                     opener_.reopen(document, (document.image().frame - 1 + step + count) % count + 1,
                                    document.image().layer);
                 })
            .enabledIf([=, this] {
                return hasImage() && workspace_.images().current()->image().file.info.frameCount > 1;
            });
    }
    menu->addSeparator();
    commands_
        .add(menu, "saveResult", tr("&Save the result…"), "Ctrl+S", [this] { exporter_->askToSaveResult(); })
        .icon("save")
        .enabledIf(hasImage);
    commands_
        .add(menu, "saveScreenshot", tr("Save a sc&reenshot…"), "Ctrl+Shift+S",
             [this] { exporter_->askToSaveScreenshot(); })
        .icon("screenshot")
        .enabledIf(hasImage);
    commands_
        .add(menu, "copyScreenshot", tr("Cop&y a screenshot"), "Ctrl+C",
             [this] { exporter_->copyScreenshot(); })
        .enabledIf(hasImage);
    commands_
        .add(menu, "exportComparison", tr("&Export the view at full resolution…"), "Ctrl+Shift+E",
             [this] { exporter_->askToExportComparison(); })
        .enabledIf(hasImage);
    menu->addSeparator();
    commands_.add(menu, "quit", tr("&Quit"), "Ctrl+Q", [this] { close(); });
}

void MainWindow::fillStepsMenu(QMenu* menu) {
    const auto hasImage = [this] { return workspace_.images().count() > 0; };
    const auto steps = [this]() -> StepStack& { return workspace_.images().current()->steps(); };
    commands_.add(menu, "undo", tr("&Undo"), "Ctrl+Z", [=] { steps().undo(); }).icon("undo").enabledIf([=] {
        return hasImage() && steps().canUndo();
    });
    commands_.add(menu, "redo", tr("&Redo"), "Ctrl+Shift+Z; Ctrl+Y", [=] { steps().redo(); })
        .icon("redo")
        .enabledIf([=] { return hasImage() && steps().canRedo(); });
    menu->addSeparator();

    addStepMenu_ = menu->addMenu(tr("&Add"));
    addStepMenu_->setToolTipsVisible(true);
    const QHash<QString, QString> keys{{"scale", "Ctrl+L"}, {"rotate", "Ctrl+R"}, {"blur", "Ctrl+B"}};
    for (const texel::StepInfo& info : texel::stepCatalog()) {
        const QString name = io::text(info.name);
        commands_
            .add(addStepMenu_, "add-" + name, QCoreApplication::translate("Steps", info.label.data()),
                 keys.value(name), [=, kind = info.kind] { steps().add(texel::makeStep(kind)); })
            .enabledIf(hasImage)
            .action()
            ->setToolTip(QCoreApplication::translate("Steps", info.help.data()));
    }
    commands_.add(menu, "clearSteps", tr("Remove a&ll"), "Ctrl+Shift+Del", [=] { steps().set({}); })
        .enabledIf([=] { return hasImage() && !steps().steps().empty(); });
}

void MainWindow::fillWindowMenu(QMenu* menu) {
    const auto addPanel = [&](const char* name, const QString& text, const char* keys, bool& isShown) {
        return commands_
            .add(menu, name, text, keys,
                 [&] {
                     isShown = !isShown;
                     refresh();
                 })
            .checkedIf([&] { return isShown; });
    };
    addPanel("stepsPanel", tr("Images and &steps"), "S", showsSteps_);
    addPanel("measures", tr("&Measures"), "M", showsMeasures_).icon("measure");
    commands_.add(menu, "escape", tr("&Clear marks and messages"), "Esc", [this] {
        opener_.cancel();
        notices_->hide();
        view_->setFocus();
        ViewState view = workspace_.view();
        view.region.reset();
        view.line.reset();
        view.marker.reset();
        workspace_.setView(view);
    });
    menu->addSeparator();
    commands_.add(menu, "about", tr("&About Texelview"), "", [this] {
        QMessageBox::about(
            this, tr("About Texelview"),
            tr("<b>Texelview %1</b><p>See what a filter does to an image, and how two images differ.")
                .arg(TEXELVIEW_VERSION));
    });
}

} // namespace texelview
