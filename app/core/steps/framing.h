#pragma once

#include "io/recipes/recipe.h"

#include <QLineF>

namespace texelview {

/// What the crop tool sets: quarter turns, a tilt and a crop, which are up to three steps in a row.
class Framing {
public:
    /// Of the steps around that one. At the recipe's end, it is a new one.
    Framing(io::Recipe recipe, int index, texel::Size source);
    /// The one that decides how the result is framed; a new one if there is none.
    static Framing last(const io::Recipe& recipe, texel::Size source);

    /// With only the steps that do something.
    io::Recipe recipe() const;
    /// Where its steps start in that.
    int first() const { return first_; }
    /// How many of its steps come before the crop.
    int stepsBeforeCrop() const;
    /// Of the image that the crop is taken from.
    texel::Size canvas() const;

    texel::Rect rectangle() const;
    void setRectangle(texel::Rect rectangle);
    /// Width and height, as they are for this image; empty unless the crop is given as a shape.
    std::optional<QSizeF> shape() const;
    /// The largest centred crop. One that is not `isFixed` turns to suit each image.
    void setShape(QSizeF shape, bool isFixed);

    /// Clockwise. The crop turns with the picture.
    void turn(int quarters);
    double tilt() const { return tilt_.number("degrees"); }
    void setTilt(double degrees);
    /// Tilts so that a line, drawn on the picture as it is tilted now, becomes level or upright.
    void level(QLineF line);

private:
    std::vector<texel::Step> turns() const;

    io::Recipe rest_;
    int first_;
    texel::Size input_;
    texel::Step turn_;
    texel::Step tilt_;
    std::optional<texel::Step> crop_;
};

/// A rectangle after those edges are dragged, or with none after it is moved. It stays on the canvas, and
/// keeps any ratio of width to height.
texel::Rect dragged(texel::Rect from, Qt::Edges edges, QPoint by, std::optional<double> ratio,
                    texel::Size canvas);

} // namespace texelview
