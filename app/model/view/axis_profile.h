#pragma once

#include "core/view/pixel_value.h"
#include "model/view/stage.h"

namespace texelview {

/// One pixel of A, and of B, along an axis of their stacks.
class AxisProfile : public Activity {
    Q_OBJECT

public:
    struct Curve {
        int side;
        texel::Format format;
        std::vector<PixelValue> values;
    };
    struct Profile {
        io::Axis axis;
        /// Empty while no pixel is plotted.
        std::vector<Curve> curves;
    };

    AxisProfile(const ImageSet& images, const ViewModel& viewModel, const Stage& stage);

    /// Those of the image being edited.
    QString axes() const;
    char axis() const;
    void setAxis(char letter);
    const Profile& profile() const { return profile_; }

signals:
    void changed();

private:
    struct Question {
        /// With the side that each is.
        std::vector<std::pair<int, Subject>> subjects;
        /// From 0 to 1 across them.
        QPointF place;
        char axis = 0;

        /// The frame's place along the axis itself does not count.
        bool isSameAs(const Question& other) const;
    };

    void update();

    const ImageSet& images_;
    const ViewModel& viewModel_;
    const Stage& stage_;
    char chosen_ = 0;
    Question asked_;
    Profile profile_;
    DisposableJob job_;
};

} // namespace texelview
