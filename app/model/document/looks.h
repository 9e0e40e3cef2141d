#pragma once

#include "core/view/looks.h"
#include "model/document/view_model.h"

namespace texelview {

/// Which image's look is being set, and which others follow it.
class Looks : public QObject {
    Q_OBJECT

public:
    Looks(ImageSet& images, const ViewModel& viewModel);

    /// Each result, and each original that has steps.
    std::vector<ImageVersion> choices() const;
    /// Until one is chosen: the image being edited, unless that is a photograph and another is not. It has no
    /// document when there are no images.
    ImageVersion target() const;
    void choose(const ImageVersion& image);
    /// Some image does not follow the target.
    bool hasOthers() const;

    ValueSettings values() const { return target().document ? target().look() : ValueSettings{}; }
    void setValues(const ValueSettings& look);
    template <typename Value>
    void set(Value ValueSettings::*field, Value value) {
        ValueSettings next = values();
        next.*field = std::move(value);
        setValues(next);
    }
    /// By hand.
    void setRange(texel::Interval range);
    /// By hand starts from what is shown.
    void setRangeMode(RangeMode mode);
    /// For the open images, and for live ones that are still to come.
    void give(const LookOptions& options);

    struct RangeShown {
        const Document* document;
        bool isResult;
        /// As in PaneValues.
        int group;
        texel::Interval range;

        bool operator==(const RangeShown&) const = default;
    };
    /// Those of the frame on screen.
    void setRangesShown(const std::vector<RangeShown>& ranges);
    std::optional<texel::Interval> rangeShown(const ImageVersion& image, int group = 0) const;

signals:
    /// A look, the target, or a range that is shown.
    void changed();

private:
    /// Whether `other` takes this look when the leader does.
    bool follows(const ImageVersion& other, const ImageVersion& leader, const ValueSettings& look) const;
    void welcome(Document& document);
    std::vector<Frame> frames() const;

    ImageSet& images_;
    const ViewModel& viewModel_;
    ImageVersion chosen_;
    LookOptions given_;
    std::vector<RangeShown> rangesShown_;
};

} // namespace texelview
