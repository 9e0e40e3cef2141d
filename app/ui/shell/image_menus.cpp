#include "ui/shell/image_menus.h"

#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QUrl>

#include <cstdio>
#include <fcntl.h>

namespace texelview {

ImageMenus::ImageMenus(ImageSet& images, ViewModel& viewModel, Notifier& notifier, Opener& opener,
                       Keepers& keepers, QWidget& window)
    : images_(images), viewModel_(viewModel), notifier_(notifier), opener_(opener), keepers_(keepers),
      window_(window) {}

void ImageMenus::fill(QMenu& menu, const ImageVersion& image) {
    // Each is dropped if its image closes while the menu is open.
    Document* document = image.document;
    for (const int side : {0, 1})
        menu.addAction(side == 0 ? tr("Compare as &A") : tr("Compare as &B"), document,
                       [=, this] { images_.setSide(side, image); })
            ->setEnabled(!images_.side(side).showsSameAs(image));
    if (images_.isOverlay(document))
        menu.addAction(tr("&Show beside the others"), document,
                       [=, this] { images_.setOverlay(*document, {}); });
    else if (images_.pictures().size() > 1)
        menu.addAction(tr("&Lay over the others"), document, [=, this] { opener_.layOver(*document); });
    menu.addSeparator();
    menu.addAction(tr("&Duplicate as variant"), document, [=, this] { duplicate(*document); })
        ->setEnabled(document->isReadable());
    menu.addAction(tr("&Rename…"), document, [=, this] { askForLabel(*document); })
        ->setEnabled(image.isResult || !document->hasActiveSteps());
    addPathCommands(menu, document->path());
    menu.addSeparator();
    menu.addAction(tr("&Close"), document, [=, this] {
        images_.remove(document);
        viewModel_.forgetModeIfAlone();
    });
}

void ImageMenus::fill(QMenu& menu, const Path& path) {
    menu.addAction(tr("Compare as &A"), this, [=, this] { compareAs(0, path); });
    menu.addAction(tr("Compare as &B"), this, [=, this] { compareAs(1, path); });
    menu.addAction(tr("&Duplicate as variant"), this, [=, this] {
        if (const Document* open = images_.find(path))
            return duplicate(*open);
        opener_.read({{path, images_.current()->steps().recipe()}}, [this](const auto& images) {
            for (const Opened& each : images)
                images_.setCurrent(&images_.add(each.image, each.recipe));
        });
    });
    menu.addAction(tr("&Rename the file…"), this, [=, this] { askToRenameFile(path); });
    addPathCommands(menu, path);
}

void ImageMenus::fill(CommandMenu& menu) {
    const auto canEdit = [this] { return images_.canEdit(); };
    menu.add("duplicate", tr("Duplicate as &variant"), "Ctrl+Shift+D",
             [this] { duplicate(*images_.current()); })
        .enabledIf(canEdit);
    menu.add("sweep", tr("S&weep a setting into variants…"), "Ctrl+Shift+W",
             [this] { askToSweep(&window_, images_); })
        .enabledIf([=, this] {
            return canEdit() &&
                   std::ranges::any_of(images_.current()->steps().steps(), [](const texel::Step& step) {
                       return step.enabled && describe(step.kind).numberCount() > 0;
                   });
        });
    menu.add("rename", tr("Re&name the image…"), "F2", [this] { askForLabel(*images_.current()); })
        .enabledIf(canEdit);
}

void ImageMenus::addPathCommands(QMenu& menu, const Path& path) {
    QAction* keeper =
        menu.addAction(tr("&Keeper"), this, [this, path] { keepers_.mark({path}, !keepers_.has(path)); });
    keeper->setCheckable(true);
    keeper->setChecked(keepers_.has(path));
    keeper->setEnabled(!path.isEmpty());
    menu.addAction(tr("Copy the &path"), this, [path] { QApplication::clipboard()->setText(path.shown()); })
        ->setEnabled(!path.isEmpty());
    menu.addAction(tr("Show in its &folder"), this, [path] { showInFolder(path); })
        ->setEnabled(!path.isEmpty());
}

void ImageMenus::duplicate(const Document& document) {
    images_.setCurrent(&images_.addVariant(document, document.steps().recipe()));
}

void ImageMenus::askForLabel(Document& document) {
    const QPointer<Document> target = &document;
    if (const auto label = askForText(&window_, tr("Rename"), tr("&Label"), ImageVersion{&document}.label());
        label && target)
        target->setLabel(*label);
}

void ImageMenus::compareAs(int side, const Path& path) {
    // A stays as the reference, and B is the one that browsing moves on.
    const auto place = [this, side](Document& document) {
        if (images_.side(1 - side).document == &document && images_.side(side).document != &document)
            images_.swapSides();
        else
            images_.setSide(side, {&document});
        images_.setCurrent(images_.side(1).document);
    };
    if (Document* open = images_.find(path))
        return place(*open);
    opener_.read({{path}}, [=, this](const auto& images) {
        for (const Opened& each : images) {
            // Among the photographs of one folder, it takes the place of the one before.
            Document* before = images_.pictures().size() == 2 ? images_.side(side).document : nullptr;
            const auto isBeside = [&](const Document* other) {
                return other->path().folder() == each.image.path.folder();
            };
            const bool replaces = before && std::ranges::all_of(images_.all(), isBeside) &&
                                  images_.at(0).path() != images_.at(1).path() &&
                                  before != images_.side(1 - side).document;
            if (replaces)
                images_.changeWithOwnSteps(*before, each.image);
            place(replaces ? *before : images_.add(each.image, {}));
        }
    });
}

void ImageMenus::showInFolder(const Path& path) {
    QDesktopServices::openUrl(QUrl::fromEncoded(
        "file://" + QByteArray::fromStdString(path.absolute().folder().bytes()).toPercentEncoding("/")));
}

void ImageMenus::askToRenameFile(const Path& path) {
    const auto name = askForText(&window_, tr("Rename"), tr("&File name"), path.name().stored());
    if (!name || name->isEmpty() || *name == path.name().stored())
        return;
    const Path target = path.folder() / *name;
    if (name->contains('/'))
        return notifier_.post(tr("A file's name cannot hold a slash."), Severity::Error);
    if (renameat2(AT_FDCWD, path.c_str(), AT_FDCWD, target.c_str(), RENAME_NOREPLACE) != 0)
        return notifier_.post(
            tr("%1 cannot become %2: %3").arg(path.name().shown(), *name, qt_error_string()),
            Severity::Error);
    images_.moveParkedSteps(path, target);
    if (keepers_.has(path)) {
        keepers_.mark({target}, true);
        keepers_.mark({path}, false);
    }
    for (Document* document : images_.all()) {
        if (document->path() != path)
            continue;
        opener_.read({{.path = target, .part = document->image().part}},
                     [open = QPointer(document)](const auto& images) {
                         if (open && !images.empty())
                             open->setImage(images[0].image);
                     });
    }
}

} // namespace texelview
