#pragma once

#include "model/browse/read_ahead.h"
#include "model/document/image_set.h"
#include "model/session/notifier.h"
#include "model/sources/opener.h"
#include "model/view/stage.h"
#include "model/view/view_model.h"

#include <QFileSystemWatcher>

namespace texelview {

/// The places of a walk. With a second folder it has a partner for each, and either file may be missing.
struct Listing {
    Paths paths;
    Paths partners;

    /// Namesakes are paired; or where the folders share no names, such as two runs of numbered frames,
    /// places.
    static Listing of(const Path& folder, const Path& partnerFolder);
    bool operator==(const Listing&) const = default;
};

/// A folder stands for its first image. Beside another folder, or beside `open`, it stands for a match.
Paths firstImages(const Paths& paths, const Path& open);

/// Walks the folder of the image being edited, with its neighbours read ahead.
class Browser : public QObject {
    Q_OBJECT

public:
    Browser(ImageSet& images, ViewModel& viewModel, Stage& stage, Notifier& notifier, Opener& opener);

    /// In natural order; empty until the folder has been listed.
    const Paths& paths() const { return listing_.paths; }
    /// Of the image shown, or of the one on its way; -1 if it is not among them.
    int position() const { return position_; }
    void goTo(int index);
    /// To the next image or, with -1, the one before; also from a file that has left the folder.
    void step(int direction);
    /// Catches up with the workspace, and with `walksInStep`.
    void follow();
    bool isBusy() const { return lister_.isBusy(); }
    bool isReadingAhead() const { return ahead_.isBusy(); }

    /// Nothing is read ahead until the image that was asked for is on screen.
    void frameWasShown(texel::Size size, const texel::Look& look);

    bool keepsZoom = false;
    bool keepsSteps = true;
    /// When A and B are in two folders, the other one follows to its image of the same name.
    bool walksInStep = true;

signals:
    void listed();
    void moved();
    /// The new images are in the workspace.
    void arrived();

private:
    /// The other of A and B, if it follows.
    Document* partner() const;
    /// The image at `index`, and its partner's.
    Paths pathsAt(int index) const;
    void list();
    void show(Document& document, const LoadedImage& image);
    ViewState viewOnArrival() const;
    void readAhead();

    ImageSet& images_;
    ViewModel& viewModel_;
    Notifier& notifier_;
    Opener& opener_;
    Listing listing_;
    /// Of the current image, and of its partner.
    std::array<Path, 2> folders_;
    Path currentPath_;
    std::array<FileStamp, 2> stamps_{};
    /// Decided when the two folders are first listed.
    std::optional<bool> partnerFollows_;
    int position_ = -1;
    int direction_ = 1;
    /// Of the last frame.
    std::optional<std::pair<texel::Size, texel::Look>> screen_;
    QFileSystemWatcher watcher_;
    QTimer relist_;
    LatestJob lister_;
    ReadAhead ahead_;
};

} // namespace texelview
