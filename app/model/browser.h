#pragma once

#include "model/image_cache.h"
#include "model/opener.h"

#include <QFileSystemWatcher>

namespace texelview {

/// Walks the folder of the image being edited, with its neighbours read ahead.
class Browser : public QObject {
    Q_OBJECT

public:
    Browser(Workspace& workspace, Opener& opener);

    /// In natural order; empty until the folder has been listed.
    const QStringList& paths() const { return listings_[0].paths; }
    /// Of the image shown, or of the one on its way; -1 if it is not among them.
    int position() const { return position_; }
    void goTo(int index);
    bool isBusy() const { return lister_.isBusy(); }
    bool isReadingAhead() const { return ahead_.isBusy(); }

    /// The size of the image area, so that the reduced copy that it needs is made ahead too.
    void setViewSize(texel::Size size) { viewSize_ = size; }

    bool keepsZoom = false;
    bool keepsSteps = true;
    /// When A and B are in two folders, the other one follows to its image of the same name.
    bool walksInStep = true;

signals:
    void listed();
    void moved();

private:
    struct Listing {
        QString folder;
        QStringList paths;
        /// By name without the extension.
        QHash<QString, int> byStem;
        bool sharesNames = false;
    };

    /// The other of A and B, if it follows.
    Document* partner() const;
    /// The image at `index`, and its partner's.
    QStringList pathsAt(int index) const;
    void follow();
    void list();
    void show(Document& document, const LoadedImage& image);
    void readAhead();

    Workspace& workspace_;
    Opener& opener_;
    /// Of the current image, and of its partner.
    std::array<Listing, 2> listings_;
    std::array<QString, 2> folders_;
    QString currentPath_;
    /// Stays on a file that could not be read, so that the next key goes past it.
    int position_ = -1;
    int direction_ = 1;
    texel::Size viewSize_{1920, 1080};
    ImageCache cache_{std::size_t{1} << 30};
    QFileSystemWatcher watcher_;
    QTimer relist_;
    LatestJob lister_;
    LatestJob ahead_;
};

} // namespace texelview
