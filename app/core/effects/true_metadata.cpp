#include "core/effects/true_metadata.h"

#include "base/messages.h"
#include "core/effects/step_changes.h"
#include "io/metadata/calibration.h"
#include "io/metadata/geo_tags.h"

namespace texelview {

using namespace texel;

namespace {

/// How many of the result's pixels lie along one of the source's, across and down the result.
struct Stretch {
    QSizeF factors;
    bool isTransposed;
    bool isOblique;

    explicit Stretch(const Matrix3& m)
        : factors(1 / std::hypot(m[0], m[3]), 1 / std::hypot(m[1], m[4])), isTransposed(m[0] == 0),
          isOblique(m[0] * m[1] != 0) {}

    bool canTake(const std::optional<QSizeF>& density) const {
        return !isOblique || !density || density->width() == density->height();
    }
    QSizeF of(QSizeF density) const {
        density = isTransposed ? density.transposed() : density;
        return {density.width() * factors.width(), density.height() * factors.height()};
    }
};

void followCalibration(io::Metadata& metadata, const StepEffects& effects, QStringList& lost) {
    std::optional<io::Calibration>& calibration = metadata.calibration;
    const Stretch stretch(effects.toSource);
    if (calibration && (effects.lastSpectrum || !stretch.canTake(calibration->pixelsPerUnit))) {
        if (io::hasUnits(*calibration))
            lost << Text::tr("the calibration");
        calibration.reset();
    } else if (calibration) {
        calibration->stretch = stretch.of(calibration->stretch);
        calibration->isTransposed ^= stretch.isTransposed;
    }
    std::optional<QSizeF>& dots = metadata.dotsPerInch;
    if (!dots || effects.keepsPlaces)
        return;
    if (effects.lastSpectrum || !stretch.canTake(dots)) {
        lost << Text::tr("the resolution");
        dots.reset();
    } else if (metadata.wasData) {
        dots = stretch.of(*dots);
    } else if (dots->width() != dots->height()) {
        // A picture keeps the fineness at which it is printed, and only the shape of its pixels follows.
        dots = stretch.of(*dots) / stretch.factors.width();
    }
}

} // namespace

io::Axes axesAfter(io::Axes axes, Size size, std::span<const Step> steps) {
    const auto across = std::ranges::find(axes, 'X', &io::Axis::letter);
    const auto down = std::ranges::find(axes, 'Y', &io::Axis::letter);
    if (across == axes.end() || down == axes.end() || across->spacing == 0 || steps.empty())
        return axes;
    const StepEffects effects = effectsOf(size, steps);
    const Stretch stretch(effects.toSource);
    const QSizeF density(1 / across->spacing, 1 / (down->spacing > 0 ? down->spacing : across->spacing));
    const bool isKept = !effects.lastSpectrum && stretch.canTake(density);
    across->spacing = isKept ? 1 / stretch.of(density).width() : 0;
    down->spacing = isKept ? 1 / stretch.of(density).height() : 0;
    return axes;
}

QStringList keepWhatIsTrue(io::Metadata& metadata, Rect before, std::span<const Step> steps,
                           const Format& result, bool keepsNumbers) {
    const StepEffects effects = effectsOf(before.size(), steps);
    const Size size = resultSize(before.size(), steps);
    io::Changes& changes = metadata.changes;
    changes.geometry = std::max(changes.geometry, geometryOf(before.size(), steps));
    changes.scale = {double(size.width) / before.width, double(size.height) / before.height};
    changes.hasOtherValues |=
        !effects.keepsValues || !keepsNumbers || size.pixels() != before.size().pixels();
    changes.hasOtherUnits |= !keepsUnits(steps) || !keepsNumbers;

    QStringList lost;
    metadata.isBoolean &= result.holdsLabels && keepsNumbers && result.depth == Depth::U8 &&
                          (effects.keepsValues || onlySelects(before.size(), result, steps));
    const bool valueTagsHold = result.isData() ? !changes.hasOtherUnits : effects.keepsValues && keepsNumbers;
    if (!valueTagsHold && io::dropValueTags(metadata, !result.isData()))
        lost << (result.isData() ? Text::tr("GDAL's metadata")
                                 : Text::tr("the no-data value and GDAL's metadata"));

    const Matrix3& m = effects.toSource;
    const bool isPlaced =
        !effects.lastSpectrum && io::moveGeoreferencing(metadata, {m[0], m[3], m[1], m[4], m[2], m[5]});
    if (!isPlaced && io::dropGeoreferencing(metadata))
        lost << Text::tr("georeferencing");

    // A picture that fills its display window still does after a crop.
    const bool hasOwnWindow = metadata.displayWindow.value_or(before) != before;
    if (!effects.keepsPlaces || (!hasOwnWindow && size != before.size()))
        metadata.displayWindow.reset();
    if (hasOwnWindow && !metadata.displayWindow)
        lost << Text::tr("the data and display windows");

    if (metadata.pixelAspect != 1 && (effects.lastSpectrum || Stretch(m).isOblique))
        lost << Text::tr("the pixel aspect");
    metadata.pixelAspect = pixelAspectAfter(metadata.pixelAspect, before.size(), steps);
    followCalibration(metadata, effects, lost);
    return lost.isEmpty() ? lost
                          : QStringList{Text::tr("Dropped, as no longer true: %1.").arg(lost.join("; "))};
}

} // namespace texelview
