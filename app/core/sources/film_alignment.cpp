#include "core/sources/film_alignment.h"

#include "base/messages.h"

#include <algorithm>

namespace texelview {

namespace {

/// "4, 9 to 12 and 3 more"
QString framesText(const std::vector<int>& frames) {
    constexpr int mostRuns = 8;
    QStringList runs;
    auto next = frames.begin();
    while (next != frames.end() && runs.size() < mostRuns) {
        const auto gap =
            std::adjacent_find(next, frames.end(), [](int frame, int after) { return after != frame + 1; });
        const auto last = gap == frames.end() ? gap - 1 : gap;
        runs << (last == next ? QString::number(*next) : Text::tr("%1 to %2").arg(*next).arg(*last));
        next = last + 1;
    }
    return next == frames.end() ? runs.join(", ")
                                : Text::tr("%1 and %2 more").arg(runs.join(", ")).arg(frames.end() - next);
}

} // namespace

int FilmAlignment::partnerOf(int frame) const {
    return frame >= 1 && frame <= std::ssize(frames.partners) ? frames.partners[frame - 1] : 0;
}

int FilmAlignment::nearestTo(int frame) const {
    for (int distance = 0; distance <= std::ssize(frames.partners) + frame; ++distance)
        for (const int other : {frame - distance, frame + distance})
            if (partnerOf(other) != 0)
                return partnerOf(other);
    return 1;
}

int FilmAlignment::referenceFor(int frame) const {
    int found = 1;
    for (int own = 1; own <= std::ssize(frames.partners) && partnerOf(own) <= frame; ++own)
        found = partnerOf(own) != 0 ? own : found;
    return found;
}

QStringList findingsOf(const FilmAlignment& alignment) {
    const texel::FrameMatch& match = alignment.frames;
    QStringList findings;
    const int count = std::abs(match.shift);
    if (count == 1)
        findings << (match.shift > 0 ? Text::tr("is 1 frame late") : Text::tr("is 1 frame early"));
    else if (count > 1)
        findings
            << (match.shift > 0 ? Text::tr("is %1 frames late") : Text::tr("is %1 frames early")).arg(count);
    if (!match.dropped.empty())
        findings << (match.dropped.size() == 1 ? Text::tr("has dropped A's frame %1")
                                               : Text::tr("has dropped A's frames %1"))
                        .arg(framesText(match.dropped));
    if (!match.repeated.empty())
        findings << (match.repeated.size() == 1 ? Text::tr("has repeated a frame as its frame %1")
                                                : Text::tr("has repeated frames as its frames %1"))
                        .arg(framesText(match.repeated));
    if (alignment.shift != texel::Point{})
        findings << Text::tr("is shifted by %1, %2 pixels").arg(alignment.shift.x).arg(alignment.shift.y);
    return findings;
}

} // namespace texelview
