#pragma once

#include "core/pairing/listing.h"
#include "core/steps/shared_steps.h"
#include "model/browse/read_ahead.h"
#include "model/files/opener.h"

#include <QFileSystemWatcher>

namespace texelview {

/// What an open image becomes at another place.
struct Move {
    QPointer<Document> document;
    ImageRequest request;
};

/// Walks the folder of the image being edited, with its neighbours read ahead. The open images that are its
/// counterparts in other folders walk with it.
class Browser : public Activity {
    Q_OBJECT

public:
    Browser(ImageSet& images, ViewModel& viewModel, Stage& stage, Notifier& notifier, Opener& opener);

    const Listing& listing() const { return listing_; }
    /// Those of the image being edited, in natural order; empty until the folder has been listed.
    const Paths& paths() const { return paths_; }
    /// Of the image shown, or of the one on its way; -1 if it is not among them.
    int position() const { return position_; }
    /// Null for an image that stays where it is.
    const Listing::Track* trackOf(const Document* document) const;

    void goTo(int index);
    /// To the next image or, with -1, the one before; also from a file that has left the folder.
    void step(int direction);
    /// Variants share their request.
    std::vector<Move> movesTo(int index) const;
    /// Goes there with images that have been read already, one for each move.
    void arriveAt(int index, const std::vector<Frame>& images);

    /// Lists the folders anew if other images walk now, as after a change of `walksInStep`. True if so.
    bool regroup();
    const Activity& readingAhead() const { return ahead_; }
    /// Nothing is read ahead until the image that was asked for is on screen.
    void frameWasShown(texel::Size size, const texel::Look& look);
    /// A player reads ahead by itself, and keeps the zoom.
    void setPlaying(bool isPlaying);

    /// The files of the folder are the frames of one film or render.
    bool isSequence() const;
    /// Several folders, or runs of frames, walk together.
    bool walksSeveral() const { return listing_.tracks.size() > 1; }
    /// The user has opened that folder, and not just a file in it.
    bool isOpenedWhole(const Path& folder) const { return wholeFolders_.contains(folder); }
    /// What the user has asked to open. Steps that come with it go to all.
    void noteOpening(const Paths& paths, bool keepsOthers, bool bringsSteps);

    /// The steps go from image to image. Otherwise each has its own.
    bool carriesSteps() const {
        return carriesSteps_.value_or(carriesPhotoSteps || isSequence() || walksSeveral());
    }
    void setCarriesSteps(bool carries);
    /// The image's steps as they were last set, for other images.
    SharedSteps sharedStepsOf(const Document& document) const;
    /// It is closed once the browser leaves that file, so that it is never measured against another.
    void tieToFile(Document& document, const Path& path) { ties_.emplace_back(&document, path); }

    /// Also between images of different sizes.
    bool keepsZoom = false;
    /// Where nothing else decides it.
    bool carriesPhotoSteps = false;
    bool walksInStep = true;

signals:
    void listed();
    /// A folder was looked at again, whether or not its list has changed.
    void relisted();
    void moved();
    void carryingChanged();
    /// The new images are in the workspace.
    void arrived();

private:
    /// One for each source, with A's first; or only the image being edited.
    QList<QPointer<Document>> candidates() const;
    void followCurrent();
    void followFile();
    void startOver();
    Path currentPath() const { return images_.current() ? images_.current()->path() : Path(); }
    void list();
    void locate();
    /// Replaces what was missing at this place with a file that has come under another name than was guessed.
    void fillGaps();
    void show(const std::vector<Move>& moves, const std::vector<Opened>& images);
    void carryStepsTo(Document& document, const Frame& image);
    void closeWhatIsLeftBehind();
    /// The image that has that file open, and would not move away from it.
    Document* stayingAt(int index) const;
    ViewState viewOnArrival(bool isSameSize) const;
    void readAhead();

    ImageSet& images_;
    ViewModel& viewModel_;
    Notifier& notifier_;
    Opener& opener_;

    Listing listing_;
    Paths paths_;
    /// What the listing was asked for: those that may walk, and their folders.
    QList<QPointer<Document>> candidates_;
    Paths folders_;
    /// One for each track. They are decided when the folders are first listed.
    QList<QPointer<Document>> leaders_;
    int position_ = -1;
    int direction_ = 1;
    bool hasFrameFiles_ = false;
    bool walkedWithVariants_ = false;
    Paths wholeFolders_;
    std::optional<bool> carriesSteps_;
    /// Steps as they were set, and what carrying has last made of them. So a crop comes back as it was.
    std::optional<std::pair<SharedSteps, io::Recipe>> carried_;
    std::vector<std::pair<QPointer<Document>, Path>> ties_;
    bool isArriving_ = false;
    bool isPlaying_ = false;
    /// Of the last frame.
    std::optional<std::pair<texel::Size, texel::Look>> screen_;

    QFileSystemWatcher watcher_;
    /// One change of the images comes as several signals, and files come in bursts.
    Delay listSoon_{0, [this] { list(); }};
    Delay relist_{400, [this] { list(); }};
    LatestJob lister_;
    ReadAhead ahead_;
};

} // namespace texelview
