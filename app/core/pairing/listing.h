#pragma once

#include "base/path.h"

namespace texelview {

/// The places of a walk, with a file for each of the open files that follow it. Any of them may be missing.
struct Listing {
    /// A folder, or the numbered files of one name within it.
    struct Track {
        /// Its place among the files that the listing was made for.
        int file = 0;
        QString name;
        Paths paths;

        bool operator==(const Track&) const = default;
    };

    /// The first is that of the first file.
    std::vector<Track> tracks;

    /// The first file's folder, and that of each other file which is its counterpart by likeliestPairing().
    /// With `follows`, they all count as counterparts.
    static Listing of(const Paths& files, bool follows = false);
    int size() const { return tracks.empty() ? 0 : int(tracks[0].paths.size()); }
    /// Its names differ only by a number, like those of frames.
    bool isNumbered() const;
    /// They are numbered as programs number frames, and not as cameras and people number photographs.
    bool looksLikeFrames() const;
    /// By the headers of a few of the first track's files.
    bool hasOneSize() const;

    bool operator==(const Listing&) const = default;
};

/// A folder stands for its first image. Beside other folders, or beside `open`, it stands for a match.
Paths firstImages(const Paths& paths, const Path& open);

/// The folder does not pair with the reference's own, so each of its images is one more candidate.
bool holdsCandidatesFor(const Path& folder, const Path& reference);

} // namespace texelview
