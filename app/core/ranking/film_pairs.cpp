#include "core/ranking/film_pairs.h"

#include "base/messages.h"
#include "core/films/stretches.h"

namespace texelview {

namespace {

/// Empty if they end together, and all that has no partner is sound.
QString whyNotWhole(const PairResult& films, const std::array<io::FileInfo, 2>& infos,
                    const FilmAlignment* alignment) {
    const auto [a, b] = std::pair(infos[0].frameCount, infos[1].frameCount);
    // It may lie in a frame that has no partner.
    if (alignment && !alignment->damage.isEmpty())
        return alignment->damage;
    if (a == b || (alignment && alignment->frames.surplus == 0))
        return {};
    const auto lengthOf = [&](int side) {
        const io::FileInfo& info = infos[side];
        return QString(info.video && info.video->isCutShort ? "%1 is cut short at frame %2"
                       : info.frameCount == 1               ? "%1 has %2 frame"
                                                            : "%1 has %2 frames")
            .arg(films.sides[side].shownName(), QString::number(info.frameCount));
    };
    const auto rateOf = [&](int side) {
        return infos[side].video && !infos[side].video->codec.isEmpty() ? infos[side].video->framesPerSecond
                                                                        : NAN;
    };
    const QString rates =
        std::abs(rateOf(0) / rateOf(1) - 1) > 0.01
            ? QString(", at %1 and %2 a second").arg(rateOf(0), 0, 'g', 4).arg(rateOf(1), 0, 'g', 4)
            : "";
    return "the lengths differ: " + lengthOf(0) + " and " + lengthOf(1) + rates +
           (alignment ? "" : "; --align finds the frames that match");
}

QString noteOnFilms(const PairResult& frame) {
    const ImageRequest& film = frame.sides[1];
    if (film.alignment) {
        const QStringList findings = findingsOf(*film.alignment);
        return findings.isEmpty() ? QString()
                                  : QString("%1 %2; the frames that match are measured.")
                                        .arg(film.shownName(), findings.join(" and "));
    }
    const auto& [a, b] = *frame.prints;
    const QStringList findings = findingsOf({texel::matchFrames(a, b)});
    return findings.isEmpty()
               ? QString()
               : QString(
                     "%1 %2, so these numbers are of frames that do not match; --align pairs those that do.")
                     .arg(film.shownName(), findings.join(" and "));
}

} // namespace

std::vector<PairResult> framesOf(const PairResult& films, const std::array<io::FileInfo, 2>& infos,
                                 const PartChoices& choices) {
    PairResult whole = films;
    whole.awaitsParts = false;
    whole.coverage.frames = choices.coversFrames;
    const auto& alignment = whole.sides[1].alignment =
        choices.align ? choices.align(films) : films.sides[1].alignment;
    const int chosen = films.sides[0].part.frame;
    if (!choices.coversFrames) {
        if (alignment && alignment->partnerOf(chosen) == 0)
            refuse(QString("%1 has no frame that matches frame %2")
                       .arg(films.sides[1].shownName(), QString::number(chosen)));
        whole.sides[1].part.frame = alignment ? alignment->partnerOf(chosen) : films.sides[1].part.frame;
        return {whole};
    }

    if (!alignment) {
        const std::vector<texel::Fingerprint> blank(std::min(infos[0].frameCount, infos[1].frameCount),
                                                    texel::unknownFingerprint());
        whole.prints =
            std::make_shared<std::array<std::vector<texel::Fingerprint>, 2>>(std::array{blank, blank});
    }
    std::vector<PairResult> frames;
    frames.reserve(infos[0].frameCount + 1);
    for (int frame = 1; frame <= infos[0].frameCount; ++frame) {
        const int partner = alignment ? alignment->partnerOf(frame) : frame;
        if (partner == 0 || partner > infos[1].frameCount)
            continue;
        PairResult& pair = frames.emplace_back(whole);
        pair.isOfFilms = true;
        pair.filmLength = infos[0].frameCount;
        pair.partIndex = frame - 1;
        pair.partName = QString("frame %1").arg(frame);
        pair.sides[0].part.frame = frame;
        pair.sides[1].part.frame = partner;
    }
    if (whole.error = whyNotWhole(films, infos, alignment.get()); !whole.error.isEmpty()) {
        whole.partIndex = infos[0].frameCount;
        whole.partName = "the rest";
        whole.filmLength = infos[0].frameCount;
        whole.sides[0].part.frame = std::min(infos[0].frameCount, infos[1].frameCount) + 1;
        frames.push_back(std::move(whole));
    }
    return frames;
}

int Stretches::holding(int frame) const {
    return std::max(int(std::ranges::upper_bound(starts, frame) - starts.begin()) - 1, 0);
}

Stretches stretchesOf(const std::vector<const PairResult*>& frames, const CommandEngine& engine,
                      int references) {
    std::map<Path, io::FileInfo> infos;
    const auto costOf = [&](const ImageRequest& side) {
        const auto [known, isNew] = infos.try_emplace(side.path);
        try {
            if (isNew)
                known->second = side.open()->describe(side.part.at(1, side.part.layer).reading());
        } catch (const texel::Error&) {
            // Reported in its turn.
        }
        return known->second.frameCount > 1 ? costOfStart(known->second, side.part.frame) : 0;
    };
    std::vector<int> costs;
    for (const PairResult* pair : frames) {
        const std::size_t place = pair->sides[0].part.frame - 1;
        costs.resize(std::max(costs.size(), place + 1));
        costs[place] = std::max({costs[place], costOf(pair->sides[0]), costOf(pair->sides[1])});
    }
    std::vector<io::FileInfo> films;
    films.reserve(infos.size());
    for (const auto& [path, info] : infos)
        films.push_back(info);

    Stretches stretches{.atOnce = stretchesAtOnce(films, engine)};
    stretches.starts = cheapestStarts(costs, (stretches.atOnce + references - 1) / references);
    for (int& start : stretches.starts)
        ++start;
    return stretches;
}

void noteAlignment(Candidate& candidate) {
    for (auto first = candidate.pairs.begin(); first != candidate.pairs.end();) {
        const auto end = std::find_if(first + 1, candidate.pairs.end(), [&](const PairResult& pair) {
            return pair.prints != first->prints || pair.sides[1].alignment != first->sides[1].alignment;
        });
        if (const QString note = first->prints || first->sides[1].alignment ? noteOnFilms(*first) : QString();
            !note.isEmpty()) {
            candidate.notes << note;
            if (first->measures)
                first->measures->notes << note;
        }
        first = end;
    }
}

} // namespace texelview
