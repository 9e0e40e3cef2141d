#include "model/browse/film_aligner.h"

#include "core/films/aligner.h"

namespace texelview {

FilmAligner::FilmAligner(ImageSet& images, ViewModel& viewModel, const EngineHost& engines,
                         Notifier& notifier, Opener& opener)
    : images_(images), viewModel_(viewModel), engines_(engines), notifier_(notifier), opener_(opener) {
    include({&soon_, &job_});
    const auto lookSoon = [this] {
        if (question() != asked_)
            soon_.start();
    };
    connectAll(this, lookSoon, images, &ImageSet::sidesChanged, &ImageSet::fileRewritten,
               &ImageSet::fileReplaced);
    connect(&viewModel, &ViewModel::changed, this, lookSoon);
    // A new variant needs its film's alignment.
    connect(&images, &ImageSet::listChanged, this, [this] {
        if (question() != asked_ || !found_.isEmpty())
            soon_.start();
    });
    connect(&job_, &JobQueue::failed, &notifier, &Notifier::handle);
}

FilmAligner::Question FilmAligner::question() const {
    const Document* reference = images_.count() > 0 ? images_.side(0).document : nullptr;
    if (!reference || reference->path().isEmpty())
        return {};
    std::vector<Document*> all = images_.pictures();
    all.insert(all.begin(), images_.side(0).document);
    Question next{.aligns = viewModel_.state().matching.aligns,
                  .resizes = viewModel_.state().matching.resizesB};
    for (const Document* document : all) {
        const Frame& image = document->image();
        const std::pair film{ImageRequest{image.path, {}, image.part.at(1, image.part.layer)},
                             image.revision};
        if (!image.path.isEmpty() && areFilms(reference->image().info, image.info) &&
            std::ranges::count(next.films, film) == 0)
            next.films.push_back(film);
    }
    return next.films.size() < 2 ? Question{} : next;
}

void FilmAligner::look() {
    if (question() == asked_)
        return apply(found_);
    asked_ = question();
    job_.cancel();
    if (!asked_.aligns)
        apply({});
    if (!asked_.films.empty() && engines_.engine())
        asked_.aligns ? align() : advise();
}

void FilmAligner::advise() {
    // A shift shows at the start, and all of a long film would take the decoders from the ranking.
    constexpr int framesLookedAt = 240;
    if (!advises_)
        return;
    job_.start([this, films = asked_.films, engine = *engines_.engine()](const JobContext& context) {
        const CommandEngine given(engine);
        Aligner aligner(given, context.stop);
        const auto lengthOf = [](const ImageRequest& film) {
            return film.open()->describe(film.part.reading()).frameCount;
        };
        const int length = lengthOf(films[0].first);
        Findings misfits;
        QStringList sentences;
        for (const auto& [film, revision] : std::span(films).subspan(1)) {
            QStringList findings = findingsOf(aligner.match(films[0].first, film, framesLookedAt));
            if (const int own = lengthOf(film); own != length)
                findings << tr("has %1 frames to A's %2").arg(own).arg(length);
            if (!findings.isEmpty())
                sentences << (misfits[film.path].misfit =
                                  film.path.name().shown() + ' ' + findings.join(tr(" and ")) + '.');
        }
        if (!sentences.isEmpty())
            context.deliver([this, misfits, sentences] {
                apply(misfits);
                notifier_.post(sentences.join(' '), Severity::Warning);
                notifier_.offer(tr("Align"), [this] { viewModel_.setMatching(&Matching::aligns, true); });
            });
    });
}

void FilmAligner::align() {
    notifier_.post(tr("Finding the frames that match…"), Severity::Information);
    job_.start([this, asked = asked_, engine = *engines_.engine()](const JobContext& context) {
        const CommandEngine given(engine);
        Aligner aligner(given, context.stop);
        Findings alignments;
        QStringList sentences;
        for (const auto& [film, revision] : std::span(asked.films).subspan(1)) {
            const auto& found = alignments[film.path].alignment =
                aligner.align(asked.films[0].first, film, asked.resizes);
            if (const QStringList findings = findingsOf(*found); !findings.isEmpty())
                sentences << film.path.name().shown() + ' ' + findings.join(tr(" and ")) + '.';
        }
        context.deliver([this, alignments, sentences] {
            apply(alignments);
            notifier_.post(sentences.isEmpty() ? tr("The frames were in step already.")
                                               : tr("Aligned: %1").arg(sentences.join(' ')),
                           Severity::Information);
        });
    });
}

void FilmAligner::apply(const Findings& findings) {
    found_ = findings;
    bool hasChanged = false;
    for (Document* document : images_.pictures()) {
        const auto [alignment, misfit] = found_.value(document->path());
        hasChanged |= alignment != document->alignment();
        if (alignment != document->alignment() || misfit != document->misfit())
            document->setAlignment(alignment, misfit);
    }
    if (Document* reference = images_.side(0).document; hasChanged && reference)
        opener_.reopen(*reference, opener_.wantedPartOf(*reference).frame, reference->image().part.layer);
}

} // namespace texelview
