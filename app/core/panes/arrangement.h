#pragma once

#include "core/pairs/frame_pair.h"
#include "core/stacks/mosaic.h"
#include "core/view/display_image.h"
#include "core/view/view_state.h"

namespace texelview {

// The pixels of a pane that shows more than one frame: a mosaic, a composite, or overlays.

/// All of an image, perhaps reduced, and a sharper part of it where the view is close.
struct Sheet {
    DisplayImage whole;
    DisplayImage closeup;

    bool operator==(const Sheet&) const = default;
};

/// An overlay, where the image under it lies.
struct OverlayPixels {
    Sheet sheet;
    OverlayKind kind = OverlayKind::Heat;
    /// For a legend: rising, and empty if they are very many.
    std::vector<std::int64_t> labels;
    /// For arrows: the whole sheet, on the host.
    texel::Image vectors;
    bool hasNonFinite = false;
    /// Why it cannot lie there.
    QString problem;
};

struct Arrangement {
    /// Null for one frame.
    std::shared_ptr<const Mosaic> mosaic;
    Sheet tiles;
    bool hasNonFinite = false;
    bool isComposite = false;
    /// Those of a composite that were wished for, each with its label.
    std::vector<std::pair<texel::Surface, QString>> channels;
    std::vector<std::shared_ptr<const OverlayPixels>> overlays;
};

/// All that decides those pixels.
struct PaneWish {
    struct Overlay {
        Subject subject;
        std::optional<OverlayKind> kind;
        bool drawsLines = false;
        /// Of a live one, where the image is a past update; otherwise 0.
        std::int64_t update = 0;

        bool operator==(const Overlay&) const = default;
    };
    /// The tiles are the image's errors against that one's.
    struct Errors {
        Subject reference;
        Matching matching;
        texel::MapKind kind;
        double gain;

        bool operator==(const Errors&) const = default;
    };

    Subject image;
    StackView view = StackView::Frame;
    char tilesAlong = 0;
    std::vector<int> channels;
    std::vector<Overlay> overlays;
    std::optional<Errors> errors;

    /// It is only its image.
    bool isPlain() const { return view == StackView::Frame && overlays.empty(); }
    bool operator==(const PaneWish&) const = default;
};

/// Makes one pane's arrangements, and does not make again what the last one had. For one thread at a time.
class Arranger {
public:
    struct Options {
        /// The cells of a mosaic that are in view, and the level that would do for them.
        std::optional<SheetPlan> closeup;
        std::stop_token stop;
        /// Hears of each tile that is read, and how many there are.
        std::function<void(int done, int count)> progress;
    };

    explicit Arranger(texel::Engine engine) : engine_(std::move(engine)) {}

    /// It takes one launch, and no thread is worth starting for it.
    bool isInstant(const PaneWish& wish) const;
    /// Throws what reading a slice or its steps throw.
    Arrangement arrange(const PaneWish& wish, const Options& options);

private:
    class Job;
    /// What a surface was made from, in so far as it is not in the wish that it is for.
    struct Made {
        PaneWish wish;
        std::vector<Slice> slices;
        SheetPlan plan;
        texel::Surface surface;
    };

    texel::Engine engine_;
    std::vector<Made> made_;
};

} // namespace texelview
