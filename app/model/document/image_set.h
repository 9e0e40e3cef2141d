#pragma once

#include "core/panes/showing.h"
#include "core/saved/saved_comparison.h"
#include "model/document/document.h"

namespace texelview {

/// An image's own pixels, or the result of its steps.
struct ImageVersion {
    Document* document = nullptr;
    bool isResult = true;

    const DisplayImage& picture() const {
        return isResult              ? document->result()
               : document->linedUp() ? document->linedUp()
                                     : document->original();
    }
    /// The picture's surface once it is exact and up to date; empty before.
    texel::Surface currentSurface() const;
    /// Also empty while it lies on another engine.
    texel::Surface surfaceOn(const std::optional<texel::Engine>& engine) const;
    /// With that surface for its result.
    Subject subjectOn(const std::optional<texel::Engine>& engine) const;
    QString label(bool namesFrame = true) const;
    const ValueSettings& look() const { return document->look(isResult); }
    /// Of its picture; until that has come, of its frame.
    texel::Format format() const {
        return picture() ? picture().surface.format() : document->image().info.pixelFormat;
    }
    /// What would give its picture again.
    ImageRequest request() const;
    /// Without steps, an image and its result are one.
    bool showsSameAs(const ImageVersion& other) const {
        return document == other.document &&
               (isResult == other.isResult || !document || !document->hasActiveSteps());
    }
    bool operator==(const ImageVersion&) const = default;
};

/// The open images: which one is being edited, and which are A and B.
class ImageSet : public Activity {
    Q_OBJECT

public:
    int count() const { return int(documents_.size()); }
    Document& at(int index) const { return *documents_.at(index); }
    int indexOf(const Document* document) const;
    std::vector<Document*> all() const;
    /// Those that are compared, and those that lie over them. With nothing to lie over, an overlay is shown
    /// by itself.
    std::vector<Document*> pictures() const;
    std::vector<Document*> overlays() const;
    bool isOverlay(const Document* document) const;
    /// Without a style it is a picture again.
    void setOverlay(Document& document, const std::optional<OverlayStyle>& style);
    /// The image being edited, or in place of an overlay, A.
    Document* currentPicture() const { return isOverlay(current_) ? sides_[0].document : current_; }
    /// Those that are shown over that one.
    std::vector<Overlay> overlaysOn(const Document& document) const;
    SavedComparison snapshot(const ViewState& view) const;
    /// Null if that file is not open, under whatever name.
    Document* find(const Path& path) const;
    /// The open images, and the files of their steps.
    Paths filesRead() const;
    /// Throws if writing there would replace one of those.
    void checkNotRead(const Path& output, const Paths& except = {}) const;

    /// Null, like the documents of both sides, only when there are no images.
    Document* current() const { return current_; }
    /// The one whose frames the others follow: that, but among films A.
    Document* leader() const;
    /// There is a current image, and it has pixels.
    bool canEdit() const { return current_ && current_->isReadable(); }
    /// 0 is A and 1 is B.
    const ImageVersion& side(int index) const { return sides_.at(index); }

    /// Every result but A, and the originals that addsOriginal() calls for.
    std::vector<ImageVersion> candidates() const;
    /// A's and then the candidates', as a table or a figure calls them.
    QStringList methodNames(const QString& referenceLabel = {}) const;
    /// A and B are not the same picture.
    bool hasPair() const { return !sides_[0].showsSameAs(sides_[1]); }

    /// One image is compared with its result, and a second takes that result's place.
    Document& add(Frame image, io::Recipe recipe, const std::optional<OverlayStyle>& overlay = {});
    /// Another image of the same source, which shares its pixels.
    Document& addVariant(const Document& of, io::Recipe recipe);
    void remove(const Document* document);
    void clear();
    void setCurrent(Document* document);
    void setSide(int index, ImageVersion side);
    void swapSides();
    /// Shows another file in the document with that file's own steps, and keeps those of the last for its
    /// return.
    void changeWithOwnSteps(Document& document, const Frame& image);
    /// Of every file that has steps, open or not. Of several variants, the one being edited counts.
    std::map<Path, io::Recipe> stepsByFile() const;
    bool isEdited(const Path& path) const;
    /// For those files, open or not. Each can undo it.
    void giveSteps(const std::map<Path, io::Recipe>& recipes);
    /// The file being edited keeps its steps, although they are about to be carried to others.
    void leaveCopyOfSteps();
    /// For a file that is not open.
    void park(const Path& path, const io::Recipe& recipe);
    /// The file has been given another name.
    void moveParkedSteps(const Path& from, const Path& to);
    /// Gives a kernel's text as it is now to all steps that name it.
    void renewKernel(const io::KernelFile& kernel);
    /// The user agrees to run it.
    void allowKernel(const Path& path);

    /// For all documents, and those to come.
    void setEngine(const std::optional<texel::Engine>& engine);
    /// That on which OpenEXR files lie.
    std::optional<texel::Rect> canvas() const { return canvas_; }

signals:
    /// An image was added or removed, or has become an overlay or a picture.
    void listChanged();
    /// Just before that.
    void added(texelview::Document& document);
    void currentChanged();
    void sidesChanged();
    /// These pass on the signals of every document.
    void imageChanged();
    void fileReplaced();
    void fileRewritten();
    void stepsChanged();
    void looksChanged();
    void resultChanged();
    void failed(const std::exception_ptr& failure);
    void failureIsPast();
    /// For whoever else holds steps.
    void kernelRenewed(const texelview::io::KernelFile& kernel);

private:
    /// The one that holds the file's steps, if it is open.
    Document* editing(const Path& path) const;
    void chooseSides();
    void lineUpSides();
    /// Gives files the folders that tell them apart, and variants what differs in their steps.
    void distinguishNames();
    void announceList(const Document* currentBefore, const std::array<ImageVersion, 2>& sidesBefore);

    std::optional<texel::Engine> engine_;
    std::vector<std::unique_ptr<Document>> documents_;
    Document* current_ = nullptr;
    std::array<ImageVersion, 2> sides_;
    std::optional<texel::Rect> canvas_;
    std::map<Path, StepStack::History> parked_;
};

} // namespace texelview
