#pragma once

#include "core/sources/file_source.h"
#include "core/sources/film_alignment.h"
#include "io/recipes/recipe.h"

namespace texelview {

/// An image to open, and what to do to it.
struct ImageRequest {
    Path path;
    io::Recipe recipe;
    io::Part part;
    /// In place of the path, for one that is open already. It is not saved.
    std::shared_ptr<Source> source;
    QString label;
    /// Of its result, and of its original; empty for the usual ones.
    std::optional<ValueSettings> look;
    std::optional<ValueSettings> originalLook;
    std::optional<OverlayStyle> overlay;
    /// For a command: the steps up to its last projection, which make it a smaller stack before it is taken
    /// apart. `recipe` has the rest.
    io::Recipe folding;
    /// Of a film that is aligned with A. It is not saved.
    std::shared_ptr<const FilmAlignment> alignment;

    std::shared_ptr<Source> open() const;
    /// A folder that is one stack comes with its source.
    bool isFolderOfImages() const { return !source && path.isFolder(); }
    bool isMissing() const { return path.isEmpty() && !source; }
    /// For messages.
    QString shownName() const { return path.isEmpty() && source ? source->name() : path.shown(); }
    bool readsSameAs(const ImageRequest& other) const {
        return path == other.path && part == other.part && source == other.source &&
               overlay.has_value() == other.overlay.has_value();
    }
    bool operator==(const ImageRequest&) const = default;
};

/// To be shown: it comes with its opening, for which every pixel may be looked at.
Frame readFrame(const std::shared_ptr<Source>& source, const io::ReadOptions& options);
Frame unreadableFrame(const ImageRequest& request, const QString& message);
/// Stands for a video's frame that cannot be read, so that no other is taken for it.
Frame lostFrame(const Frame& last, const Frame& unreadable);
Opening openingOf(const Frame& frame);

/// An overlay takes a palette's indices, and a few masks in an array are a batch and not channels.
io::Part partForOverlay(const io::FileInfo& info, io::Part part, const OverlayStyle& style);

/// Gives a frame from the top down. A large file that has tiles comes in bands, and is never in memory whole.
void forEachBand(Source& source, io::ReadOptions options, const std::function<void(const Frame&)>& take);

/// What becomes of a file that cannot be read: a failure, or an empty frame that says why. With Show, a file
/// that only lacks the layer gives its usual one.
enum class Unreadable { Report, Show, Restore };

/// An image with the files of its steps. A step whose file cannot be read is kept, switched off.
struct Opened {
    int request;
    Frame image;
    io::Recipe recipe;
    QString label;
    /// As in the request.
    std::optional<ValueSettings> look;
    std::optional<ValueSettings> originalLook;
    std::optional<OverlayStyle> overlay;
};

/// Reads a few at a time, and what several ask for only once. Of the options, the part does not count.
std::vector<Opened> readAll(const std::vector<ImageRequest>& requests, Unreadable unreadable,
                            const io::ReadOptions& options, QStringList& failures);
io::Recipe withStepFiles(io::Recipe recipe, QStringList& failures);

} // namespace texelview
