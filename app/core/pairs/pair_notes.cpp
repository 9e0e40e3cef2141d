#include "core/pairs/pair_notes.h"

#include "base/messages.h"
#include "io/recipes/step_text.h"

#include <texel/range.h>
#include <texel/statistics.h>

namespace texelview {

using namespace texel;

namespace {

QStringList noteOnSpaces(const Subjects& subjects) {
    const auto nameOf = [](const Subject& each) {
        const bool isOwn = each.result.format().space == each.frame.info.pixelFormat.space;
        return each.result.format().space == ColorSpace{}    ? "sRGB"
               : isOwn && !each.frame.info.profile.isEmpty() ? each.frame.info.profile
                                                             : Text::tr("another space");
    };
    const Format& a = subjects[0].result.format();
    const Format& b = subjects[1].result.format();
    const bool areAlike =
        a.storesLight() || b.storesLight() ? a.space.toSrgb == b.space.toSrgb : a.space == b.space;
    if (a.isData() || b.isData() || areAlike)
        return {};
    return {
        Text::tr(
            "A is in %1 and B in %2, so their colours are compared; --data compares their stored numbers.")
            .arg(nameOf(subjects[0]), nameOf(subjects[1]))};
}

QStringList noteOnScales(const Pair& pair) {
    const int bytes = pair.b().format().depth == Depth::U8;
    const std::array both{pair.a(), pair.b()};
    const auto mostOf = [&](int side) {
        return ValueCensus(pair.engine(), both[side]).span().value_or(Interval{}).high;
    };
    if (!both[0].format().isData() || both[bytes].format().depth != Depth::U8 ||
        !traitsOf(both[1 - bytes].format().depth).isFloat || mostOf(bytes) < 32 || mostOf(1 - bytes) > 1.25)
        return {};
    return {Text::tr("One side counts to 255 and the other to 1, and data is compared by its numbers.")};
}

QStringList notesOnFilms(const Subjects& subjects) {
    const auto& [a, b] = subjects;
    QStringList notes;
    if (b.alignment && b.alignment->partnerOf(a.frame.part.frame) == 0)
        notes << Text::tr("B has no frame for this one, and shows its nearest.");
    if (a.hasLuma() && b.hasLuma() && a.frame.info.video->matrix != b.frame.info.video->matrix)
        notes << Text::tr("A is stored as %1 and B as %2, which may change their luma.")
                     .arg(a.frame.info.video->matrix, b.frame.info.video->matrix);
    return notes;
}

QStringList notesOnWindows(const Frame& a, const Frame& b) {
    const std::array windows{a.info.windows, b.info.windows};
    QStringList notes;
    if (const auto canvas = sharedCanvas(windows))
        notes << Text::tr("The data windows differ, and are compared in place, over %1 from %2, %3.")
                     .arg(io::text(canvas->size()))
                     .arg(canvas->x)
                     .arg(canvas->y);
    else if (windows[0].display && windows[1].display && !windows[0].sharesDisplayWith(windows[1]))
        notes << Text::tr("The display windows differ, so the images are compared corner to corner.");
    if (a.info.pixelFormat.isInverted != b.info.pixelFormat.isInverted)
        notes << Text::tr("Only one of the two is shown inverted; their numbers are compared.");
    if (std::abs(a.metadata.pixelAspect / b.metadata.pixelAspect - 1) > 1e-5)
        notes << Text::tr("The pixel aspects differ: %1 and %2.")
                     .arg(a.metadata.pixelAspect)
                     .arg(b.metadata.pixelAspect);
    return notes;
}

} // namespace

QStringList notesOnPair(const Subjects& subjects, const Pair& pair) {
    QStringList notes;
    if (const std::optional<Size> own = pair.resizedFrom())
        notes << Text::tr("B is %1, and is resized only to be measured.").arg(io::text(*own));
    if (const auto [dx, dy] = pair.shift().value_or(Point{}); dx != 0 || dy != 0)
        notes << Text::tr("B is shifted by %1, %2; the overlap is measured.").arg(dx).arg(dy);
    notes << notesOnFilms(subjects) << notesOnWindows(subjects[0].frame, subjects[1].frame)
          << noteOnSpaces(subjects) << noteOnScales(pair);
    return notes;
}

} // namespace texelview
