#pragma once

#include "model/browse/browser.h"

namespace texelview {

/// The places that the open images go through together: the frames of the one that leads if it has several,
/// and otherwise the files of its folder.
class Sequence : public QObject {
    Q_OBJECT

public:
    Sequence(ImageSet& images, Browser& browser, Opener& opener);

    bool isOfFrames() const;
    /// Frames, or files that are numbered like them.
    bool isPlayable() const { return isOfFrames() || browser_.listing().isNumbered(); }
    /// Frames, or files that are beyond doubt frames.
    bool isFilm() const { return isOfFrames() || browser_.isSequence(); }
    /// The frame that is shown of the video that leads; null if none does.
    const Frame* video() const;
    /// Several files take part at each place.
    bool hasSeveralTracks() const;
    int count() const;
    /// From 0; -1 for a file that is not in the listing.
    int position() const;
    QString nameAt(int index) const;
    /// What tells an image from the others at every place, where several folders walk together.
    QString nameOf(const ImageVersion& image) const;

    std::vector<Move> movesTo(int index) const;
    void goTo(int index);
    /// With images that have been read already, one for each move.
    void arriveAt(int index, const std::vector<Frame>& images);

signals:
    void changed();

private:
    /// A stack of several axes goes along one, unless it is compared. Otherwise its letter is 0, for all
    /// frames.
    io::Axis axis() const;
    int frameAt(int index) const;

    ImageSet& images_;
    Browser& browser_;
    Opener& opener_;
};

} // namespace texelview
