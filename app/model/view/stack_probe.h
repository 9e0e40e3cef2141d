#pragma once

#include "core/panes/slice_reader.h"
#include "model/view/stage.h"

namespace texelview {

/// What lies under the pointer besides a frame's own pixel: the tile of a mosaic, a composite's channels, and
/// the overlays' values.
class StackProbe : public Activity {
    Q_OBJECT

public:
    StackProbe(const ImageSet& images, const ViewModel& viewModel, Comparison& comparison,
               const Stage& stage);

    /// "C 38"; empty outside a mosaic.
    const QString& tileName() const { return tileName_; }
    /// "mask 3", for each of those.
    const QStringList& values() const { return values_; }

signals:
    void changed();

private:
    struct Tile {
        Subjects subjects;
        char along = 0;
        int index = -1;

        bool operator==(const Tile&) const = default;
    };

    void update();
    void readTile(const Tile& tile);
    void readStrata(const std::vector<Stratum>& strata, QPointF unit);

    const ImageSet& images_;
    const ViewModel& viewModel_;
    Comparison& comparison_;
    const Stage& stage_;
    Tile tile_;
    /// The tile's own pixels, also where the mosaic is reduced or shows errors; and the pointer's place in
    /// it.
    Sides pixels_;
    std::optional<QPointF> inTile_;
    QString tileName_;
    std::pair<std::vector<Stratum>, QPointF> strata_;
    QStringList values_;
    DisposableJob tileJob_;
    DisposableJob strataJob_;
};

} // namespace texelview
