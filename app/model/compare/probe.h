#pragma once

#include "core/view/pixel_value.h"
#include "model/compare/comparer.h"

#include <QLineF>

namespace texelview {

/// Reads single pixels, and the pixels along a line, from A and B without making the UI wait.
class Probe : public Activity {
    Q_OBJECT

public:
    struct Reading {
        texel::Point position;
        /// Empty outside that image.
        std::array<std::optional<PixelValue>, 2> values;
    };
    /// For A and B: their values at even steps along the line.
    using Profile = std::array<std::vector<PixelValue>, 2>;

    Probe();

    /// Both are in A's pixels; a B of another size is read at the same place relative to its edges.
    void pointAt(const Sides& pair, std::optional<QPointF> cursor);
    void drawLine(const Sides& pair, std::optional<QLineF> line);

    /// Those that the reading is of.
    const Sides& pointedAt() const { return pointedAt_; }

    const std::optional<Reading>& reading() const { return reading_; }
    const Profile& profile() const { return profile_; }

signals:
    void changed();
    void failed(const std::exception_ptr& failure);

private:
    void readPixel();
    void readLine();

    Sides pointedAt_;
    Sides pair_;
    std::optional<QPointF> cursor_;
    std::optional<QLineF> line_;
    std::optional<Reading> reading_;
    Profile profile_;
    LatestJob pixelJob_;
    LatestJob lineJob_;
};

} // namespace texelview
