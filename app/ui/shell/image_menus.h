#pragma once

#include "model/browse/keepers.h"
#include "model/files/opener.h"
#include "ui/widgets/commands.h"

class QMenu;

namespace texelview {

/// What can be done with one image, wherever it is pointed at.
class ImageMenus : public QObject {
    Q_OBJECT

public:
    ImageMenus(ImageSet& images, ViewModel& viewModel, Notifier& notifier, Opener& opener, Keepers& keepers,
               QWidget& window);

    void fill(QMenu& menu, const ImageVersion& image);
    /// For a file, which need not be open.
    void fill(QMenu& menu, const Path& path);

    /// The commands that make variants of the image being edited.
    void fill(CommandMenu& menu);

    /// Joins the open images, if it is not among them.
    void compareAs(int side, const Path& path);
    static void showInFolder(const Path& path);

private:
    void duplicate(const Document& document);
    void askForLabel(Document& document);
    void addPathCommands(QMenu& menu, const Path& path);
    void askToRenameFile(const Path& path);

    ImageSet& images_;
    ViewModel& viewModel_;
    Notifier& notifier_;
    Opener& opener_;
    Keepers& keepers_;
    QWidget& window_;
};

} // namespace texelview
